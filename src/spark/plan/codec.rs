//! Hadoop knows a compressed file by its suffix alone. Mirrors `CompressionCodecFactory.getCodec`.

use strum::VariantArray;

use super::failure::{Failure, FailureKind, NoPlan};
use crate::spark::files::names;
use crate::spark::settings::{Key, Settings};

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum Codec {
    Gzip,
    Zstd,
    Snappy,
    Lz4,
    Deflate,
    Bzip2,
    /// Only where `io.compression.codecs` names it, as on EMR. The same holds for the next.
    Lzop,
    Lzo,
}

impl Codec {
    fn suffix(self) -> &'static str {
        match self {
            Self::Gzip => "gz",
            Self::Zstd => "zst",
            Self::Snappy => "snappy",
            Self::Lz4 => "lz4",
            Self::Deflate => "deflate",
            Self::Bzip2 => "bz2",
            Self::Lzop => "lzo",
            Self::Lzo => "lzo_deflate",
        }
    }

    fn of_class(class: &str) -> Option<Self> {
        let (package, name) = class.rsplit_once('.')?;
        let is_hadoops = package == "org.apache.hadoop.io.compress";
        match name {
            "LzopCodec" => Some(Self::Lzop),
            "LzoCodec" => Some(Self::Lzo),
            _ if !is_hadoops => None,
            "GzipCodec" => Some(Self::Gzip),
            "ZStandardCodec" => Some(Self::Zstd),
            "SnappyCodec" => Some(Self::Snappy),
            "Lz4Codec" => Some(Self::Lz4),
            "DefaultCodec" | "DeflateCodec" => Some(Self::Deflate),
            "BZip2Codec" => Some(Self::Bzip2),
            _ => None,
        }
    }

    /// Whether it is a `SplittableCompressionCodec`.
    pub fn can_be_cut(self) -> bool {
        self == Self::Bzip2
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Snappy => "snappy",
            Self::Lz4 => "lz4",
            Self::Deflate => "deflate",
            Self::Bzip2 => "bzip2",
            Self::Lzop | Self::Lzo => "LZO",
        }
    }
}

/// The codecs that Hadoop has under some settings.
#[derive(Clone, PartialEq)]
pub struct InstalledCodecs {
    codecs: Vec<Codec>,
    takes_any_case: bool,
}

impl InstalledCodecs {
    pub fn under(settings: &Settings) -> Self {
        let is_installed = |codec: &Codec| {
            let is_built_in = !matches!(codec, Codec::Lzop | Codec::Lzo);
            is_built_in || classes(settings).any(|class| Codec::of_class(class) == Some(*codec))
        };
        Self {
            codecs: Codec::VARIANTS
                .iter()
                .copied()
                .filter(is_installed)
                .collect(),
            takes_any_case: settings.version.behaviour().codec_suffix_in_any_case,
        }
    }

    pub fn for_name(&self, name: &str) -> Option<Codec> {
        let suffix = names::suffix(name);
        self.codecs.iter().copied().find(|codec| {
            if self.takes_any_case {
                suffix.eq_ignore_ascii_case(codec.suffix())
            } else {
                suffix == codec.suffix()
            }
        })
    }
}

fn classes(settings: &Settings) -> impl Iterator<Item = &str> {
    let list = settings.text(Key::Codecs).unwrap_or_default();
    let names = list.split(',').map(str::trim);
    names.filter(|class| !class.is_empty())
}

/// Another codec can claim any suffix, and can make even gzip splittable.
pub fn check_classes_are_known(settings: &Settings) -> Result<(), NoPlan> {
    let Some(class) = classes(settings).find(|class| Codec::of_class(class).is_none()) else {
        return Ok(());
    };
    let message = format!(
        "{} names {class}, and splitscope does not know which files that keeps whole",
        Key::Codecs.full_name()
    );
    let remedy = "If it is not for these files, plan without it.";
    let failure = Failure::new(FailureKind::NotModelled, message, remedy);
    Err(failure.mended_by(Key::Codecs).refused())
}
