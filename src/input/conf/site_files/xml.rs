//! The properties of one site file, with those of the files that it includes. Mirrors `Configuration.Parser`.

use std::io::Read;
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::input::decode;

/// A file that includes itself would never end.
const MOST_INCLUDES: usize = 100;
const DAMAGED: &str = "its XML is cut off or damaged, and Spark would not start with it";

#[derive(Default)]
pub struct Property {
    pub name: String,
    pub value: String,
    pub is_final: bool,
}

/// As on a class path, the first folder that has the name counts.
pub fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut paths = folders.iter().map(|folder| folder.join(name));
    paths.find(|path| path.exists())
}

pub fn read(path: &Path, folders: &[PathBuf]) -> Result<Vec<Property>> {
    let mut parser = Parser {
        folders,
        properties: vec![],
        includes: 0,
    };
    parser.read_file(path)?;
    Ok(parser.properties)
}

struct Parser<'a> {
    folders: &'a [PathBuf],
    properties: Vec<Property>,
    includes: usize,
}

/// Where the parser stands in one file.
#[derive(Default)]
struct Position {
    open_elements: usize,
    has_root: bool,
    property: Property,
    text: String,
    /// An include that was not found, until its fallback comes.
    missing_include: Option<String>,
}

impl Parser<'_> {
    fn read_file(&mut self, path: &Path) -> Result<()> {
        let mut bytes = vec![];
        decode::utf8(&decode::read_small_file(path)?[..]).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut reader = Reader::from_str(&text);
        reader.config_mut().expand_empty_elements = true;
        self.read_elements(&mut reader, path).with_context(|| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            format!("line {}", before.filter(|&byte| byte == b'\n').count() + 1)
        })
    }

    fn read_elements(&mut self, reader: &mut Reader<&[u8]>, path: &Path) -> Result<()> {
        let mut at = Position::default();
        loop {
            // The parser's own errors quote the file.
            match reader.read_event().ok().context(DAMAGED)? {
                Event::Start(element) => self.start(&element, &mut at, path)?,
                Event::End(element) => self.end(element.local_name().as_ref(), &mut at)?,
                Event::Text(text) => at.text.push_str(&text.xml10_content()),
                Event::CData(text) => at.text.push_str(&text.xml10_content()),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", &*name);
                    let message = "it uses an entity that XML does not define, which splitscope does not follow";
                    at.text.push_str(&unescape(&entity).ok().context(message)?);
                }
                Event::Eof => {
                    ensure!(at.has_root && at.open_elements == 0, DAMAGED);
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    fn start(&mut self, element: &BytesStart, at: &mut Position, path: &Path) -> Result<()> {
        at.open_elements += 1;
        at.has_root = true;
        at.text.clear();
        match element.local_name().as_ref() {
            "property" => {
                at.property = Property {
                    name: attribute(element, "name")?,
                    value: attribute(element, "value")?,
                    is_final: attribute(element, "final")? == "true",
                };
            }
            "include" => {
                let target = attribute(element, "href")?;
                if !self.include(&target, path)? {
                    at.missing_include = Some(target);
                }
            }
            // Hadoop reads a fallback's properties even if the file was found.
            "fallback" => at.missing_include = None,
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, element: &str, at: &mut Position) -> Result<()> {
        at.open_elements -= 1;
        let text = mem::take(&mut at.text);
        match element {
            "name" => at.property.name = text,
            "value" if !text.is_empty() => at.property.value = text,
            "final" => at.property.is_final = text == "true",
            "property" => self.properties.push(mem::take(&mut at.property)),
            "include" => {
                if let Some(target) = &at.missing_include {
                    bail!("it includes {target}, which does not exist, so Spark would not start");
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the file was found: in the folders, or else beside the file that includes it.
    fn include(&mut self, target: &str, from: &Path) -> Result<bool> {
        let name = target.strip_prefix("file://").unwrap_or(target);
        let name = name.strip_prefix("file:").unwrap_or(name);
        ensure!(
            !name.contains("://"),
            "it includes a URL, which splitscope does not fetch"
        );
        let beside = || Some(from.with_file_name(name)).filter(|path| path.exists());
        let Some(path) = find(name, self.folders).or_else(beside) else {
            return Ok(false);
        };
        self.includes += 1;
        ensure!(
            self.includes <= MOST_INCLUDES,
            "more than {MOST_INCLUDES} includes, which is the limit"
        );
        let result = self.read_file(&path);
        result.map_err(|error| {
            // In a circle, the chain of files would fill the screen.
            if self.includes > MOST_INCLUDES {
                return anyhow::anyhow!("{}", error.root_cause());
            }
            error.context(format!("the included file {}", path.display()))
        })?;
        Ok(true)
    }
}

/// Empty if the element has none.
fn attribute(element: &BytesStart, name: &str) -> Result<String> {
    let Some(attribute) = element.try_get_attribute(name).ok().context(DAMAGED)? else {
        return Ok(String::new());
    };
    let value = attribute.normalized_value(XmlVersion::Explicit1_0);
    Ok(value.ok().context(DAMAGED)?.into_owned())
}
