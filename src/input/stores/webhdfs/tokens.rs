//! Reads Hadoop's delegation tokens from where `UserGroupInformation` finds them, and picks the one for a cluster.

use std::net::{IpAddr, ToSocketAddrs};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use prost::Message;

use super::addresses::host_of;
use crate::input::stores::given::{hadoop_key, variable};
use crate::spark::settings::Settings;

/// A NameNode takes each of these over WebHDFS.
const KINDS: [&str; 3] = [
    "HDFS_DELEGATION_TOKEN",
    "WEBHDFS delegation",
    "SWEBHDFS delegation",
];

/// Hadoop's `TokenProto`. It has no `Debug`, since it is a secret.
#[derive(Message)]
#[prost(skip_debug)]
pub struct Token {
    #[prost(bytes, required, tag = 1)]
    identifier: Vec<u8>,
    #[prost(bytes, required, tag = 2)]
    password: Vec<u8>,
    #[prost(string, required, tag = 3)]
    kind: String,
    /// `ADDRESS:PORT`, or such as `ha-hdfs:NAME` for a name service.
    #[prost(string, required, tag = 4)]
    service: String,
}

/// Hadoop's `CredentialsProto`.
#[derive(Message)]
#[prost(skip_debug)]
struct TokenFile {
    #[prost(message, repeated, tag = 1)]
    entries: Vec<TokenFileEntry>,
}

#[derive(Message)]
#[prost(skip_debug)]
struct TokenFileEntry {
    #[prost(message, optional, tag = 2)]
    token: Option<Token>,
}

/// Those of HDFS, for any cluster.
pub fn given(settings: &Settings) -> Result<Vec<Token>> {
    let lists = |key: &'static str, name: &'static str| {
        let mut items = vec![];
        for (given_in, list) in [(key, hadoop_key(settings, key)), (name, variable(name))] {
            let list = list.unwrap_or_default();
            let words = list
                .split(',')
                .map(str::trim)
                .filter(|word| !word.is_empty());
            items.extend(words.map(|word| (given_in, word.to_owned())));
        }
        items
    };
    let mut tokens = vec![];
    // No error repeats the value, since people put a token where its path belongs.
    for (given_in, path) in lists("hadoop.token.files", "HADOOP_TOKEN_FILE_LOCATION") {
        let bytes = std::fs::read(path).with_context(|| format!("{given_in} cannot be read"))?;
        let in_file = tokens_in_file(&bytes);
        tokens.extend(in_file.with_context(|| format!("{given_in} is not a token file"))?);
    }
    for (given_in, text) in lists("hadoop.tokens", "HADOOP_TOKEN") {
        let token = Token::from_url_string(&text);
        tokens.push(token.with_context(|| format!("{given_in} is not a delegation token"))?);
    }
    tokens.retain(|token| KINDS.contains(&token.kind.as_str()));
    Ok(tokens)
}

/// The token whose service is one of `servers`, each a name service, `HOST` or `HOST:PORT`.
///
/// A token usually names the port for RPC, which a web address does not tell. So the same host is enough.
pub fn pick<'a>(tokens: &'a [Token], servers: &[String]) -> Option<&'a Token> {
    let exact = |token: &&Token| servers.iter().any(|server| server == token.server());
    let on_same_host = |token: &&Token| {
        let host = host_of(token.server());
        servers.iter().any(|server| is_host(host_of(server), host))
    };
    // Of two for one service, Hadoop keeps the later.
    let latest_first = || tokens.iter().rev();
    latest_first()
        .find(exact)
        .or_else(|| latest_first().find(on_same_host))
}

/// By default, a token names its NameNode by address.
fn is_host(name: &str, in_token: &str) -> bool {
    let resolves_to = |address: IpAddr| {
        let found = (name, 0).to_socket_addrs();
        found.is_ok_and(|mut found| found.any(|socket| socket.ip() == address))
    };
    name.eq_ignore_ascii_case(in_token) || in_token.parse().is_ok_and(resolves_to)
}

/// Mirrors `Credentials.readTokenStorageStream`.
fn tokens_in_file(bytes: &[u8]) -> Option<Vec<Token>> {
    let (format, mut rest) = bytes.strip_prefix(b"HDTS")?.split_first()?;
    match format {
        0 => {
            let count = read_length(&mut rest)?;
            let next = |_| {
                let _alias = read_field(&mut rest)?;
                Token::read(&mut rest)
            };
            (0..count).map(next).collect()
        }
        1 => {
            let entries = TokenFile::decode_length_delimited(rest).ok()?.entries;
            entries.into_iter().map(|entry| entry.token).collect()
        }
        _ => None,
    }
}

impl Token {
    /// The name service or the `HOST:PORT` that it is for.
    pub fn server(&self) -> &str {
        match self.service.split_once(':') {
            Some(("ha-hdfs" | "ha-webhdfs" | "ha-swebhdfs", name)) => name,
            _ => &self.service,
        }
    }

    /// Mirrors `Token.encodeToUrlString`.
    pub fn to_url_string(&self) -> String {
        let mut bytes = vec![];
        let (kind, service) = (self.kind.as_bytes(), self.service.as_bytes());
        for field in [&self.identifier, &self.password, kind, service] {
            write_length(field.len(), &mut bytes);
            bytes.extend(field);
        }
        BASE64_URL_SAFE_NO_PAD.encode(bytes)
    }

    fn from_url_string(text: &str) -> Option<Self> {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text.trim_end_matches('='));
        Self::read(&mut &bytes.ok()?[..])
    }

    /// Mirrors `Token.readFields`.
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self {
            identifier: read_field(bytes)?,
            password: read_field(bytes)?,
            kind: String::from_utf8(read_field(bytes)?).ok()?,
            service: String::from_utf8(read_field(bytes)?).ok()?,
        })
    }
}

fn read_field(bytes: &mut &[u8]) -> Option<Vec<u8>> {
    let length = read_length(bytes)?;
    bytes.split_off(..length).map(<[u8]>::to_vec)
}

/// In Hadoop's `VInt`, a first byte of this less N means that the number is in the next N bytes.
const LONG_FORM: u8 = 0x90;

/// Mirrors `WritableUtils.readVInt`, for a number that is not negative.
fn read_length(bytes: &mut &[u8]) -> Option<usize> {
    match *bytes.split_off_first()? {
        small @ ..0x80 => Some(small.into()),
        first @ 0x8c..LONG_FORM => {
            let digits = bytes.split_off(..usize::from(LONG_FORM - first))?.iter();
            Some(digits.fold(0, |number, &digit| number << 8 | usize::from(digit)))
        }
        _ => None,
    }
}

fn write_length(length: usize, bytes: &mut Vec<u8>) {
    if length < 0x80 {
        return bytes.push(length as u8);
    }
    let digits = &length.to_be_bytes()[length.leading_zeros() as usize / 8..];
    bytes.push(LONG_FORM - digits.len() as u8);
    bytes.extend(digits);
}
