//! Lists and reads one bucket, and decides which project pays for that.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde::Deserialize;

use super::credentials::CredentialSearch;
use crate::input::stores::access::Access;
use crate::input::stores::given::{cannot_follow, endpoint_url, hadoop_key, variable};
use crate::input::stores::http::{
    Client, NetworkRoute, Proxy, Request, Response, escape, query_string,
};
use crate::input::stores::keys::{KeyPage, KeyPages, ListedKey, PageQuery};
use crate::input::stores::objects::{Issuers, Renewing, Service, refusal};
use crate::spark::files::Obstacle;
use crate::spark::settings::Settings;

/// All of an object's fields would make a page ten times as long.
const FIELDS: &str = "kind,nextPageToken,prefixes,items(name,size,updated,contentEncoding)";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ObjectList {
    /// It must be there, so that some other server's page is not taken for an empty bucket.
    #[serde(rename = "kind")]
    _kind: String,
    next_page_token: Option<String>,
    items: Option<Vec<GcsObject>>,
    prefixes: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GcsObject {
    name: String,
    size: String,
    #[serde(default)]
    updated: String,
    content_encoding: Option<String>,
}

pub struct Bucket {
    client: Client,
    /// Of its objects.
    url: String,
    payer: Payer,
    token: Renewing<Option<String>>,
}

impl Bucket {
    pub fn new(name: &str, access: &Access) -> Result<Self> {
        let settings = &access.settings;
        let universe = hadoop_key(settings, "fs.gs.universe.domain");
        ensure!(
            universe.is_none_or(|domain| domain == "googleapis.com"),
            cannot_follow("fs.gs.universe.domain")
        );
        let of_settings = hadoop_key(settings, "fs.gs.storage.root.url");
        let emulator = variable("STORAGE_EMULATOR_HOST");
        let is_emulated = of_settings.is_none() && emulator.is_some();
        let endpoint = match (of_settings, emulator) {
            (Some(given), _) => endpoint_url(&given, "https")?,
            (None, Some(emulator)) => endpoint_url(&emulator, "http")?,
            (None, None) => "https://storage.googleapis.com".to_owned(),
        };
        let mut access = access.clone();
        // As in Google's own libraries, a real token never goes to an emulator.
        access.is_anonymous |= is_emulated;
        let path = hadoop_key(settings, "fs.gs.storage.service.path");
        let path = path.as_deref().unwrap_or("storage/v1").trim_matches('/');
        let client = Client::by_route(&access, route(settings)?)?;
        let issuers = Issuers::new(&client);
        let finder = CredentialSearch { access, issuers };
        Ok(Self {
            client,
            url: format!("{endpoint}/{path}/b/{name}/o"),
            payer: Payer::new(name, settings)?,
            token: Renewing::new(move || finder.find())?,
        })
    }

    /// The request's URL has a query.
    fn send(&self, request: &Request) -> io::Result<Response> {
        let mut response = self.send_with_token(request)?;
        if self.payer.starts_on(&response) {
            response = self.send_with_token(request)?;
        }
        if response.is_success() {
            return Ok(response);
        }
        Err(refusal(&response))
    }

    fn send_with_token(&self, request: &Request) -> io::Result<Response> {
        let send = |token: &Option<String>| {
            let mut request = request.clone();
            if let Some(project) = self.payer.billed_project() {
                request.url = format!("{}&userProject={}", request.url, escape(project));
            }
            if let Some(token) = token {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            self.client.send(&request)
        };
        self.token.send(&send, |response| response.status == 401)
    }
}

fn route(settings: &Settings) -> io::Result<NetworkRoute> {
    let key = |name: &str| hadoop_key(settings, &format!("fs.gs.proxy.{name}"));
    let proxy = key("address").map(|address| {
        Proxy::parse(&address, "fs.gs.proxy.address")?.with_login("fs.gs.proxy", key)
    });
    Ok(NetworkRoute {
        proxy: proxy.transpose()?,
        certificates: variable("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE").map(Into::into),
    })
}

/// Mirrors `GoogleCloudStorageReadChannel.initMetadata`. No storage class is an obstacle here, not even `ARCHIVE`.
fn obstacle_of(content_encoding: Option<&str>) -> Option<Obstacle> {
    content_encoding?
        .contains("gzip")
        .then_some(Obstacle::GzipEncoded)
}

impl KeyPages for Bucket {
    fn page(&self, query: &PageQuery) -> io::Result<KeyPage> {
        let query = query_string(&[
            ("delimiter", if query.by_folder { "/" } else { "" }),
            ("fields", FIELDS),
            ("pageToken", query.token.as_deref().unwrap_or("")),
            ("prefix", &query.prefix),
            ("startOffset", &query.after),
        ]);
        let response = self.send(&Request::get(format!("{}?{query}", self.url)))?;
        let document: ObjectList = response.json()?;
        let mut keys = vec![];
        for object in document.items.unwrap_or_default() {
            let size = object.size.parse();
            keys.push(ListedKey {
                key: object.name,
                size: size.map_err(|_| response.unreadable("a size is not a number"))?,
                modified: object.updated.parse().map_or(0, Timestamp::as_millisecond),
                obstacle: obstacle_of(object.content_encoding.as_deref()),
                ..ListedKey::default()
            });
        }
        Ok(KeyPage {
            keys,
            prefixes: document.prefixes.unwrap_or_default(),
            next_token: document.next_page_token.filter(|token| !token.is_empty()),
        })
    }

    fn can_start_after(&self) -> bool {
        true
    }
}

impl Service for Bucket {
    fn read(&self, key: &str, offset: u64, length: u64) -> io::Result<Response> {
        let request = Request::get(format!("{}/{}?alt=media", self.url, escape(key)))
            .range(offset, length)
            // Otherwise an object that is stored with `Content-Encoding: gzip` comes unpacked, and whole.
            .header("accept-encoding", "gzip");
        let response = self.send(&request)?;
        match obstacle_of(response.header("content-encoding")) {
            Some(obstacle) => Err(obstacle.into()),
            None => Ok(response),
        }
    }

    fn requests(&self) -> u64 {
        self.client.requests()
    }
}

/// Mirrors the connector's `RequesterPaysOptions`.
#[derive(Default)]
pub struct Payer {
    /// `None` where no project of the user's may be billed.
    project: Option<String>,
    is_billed: AtomicBool,
}

impl Payer {
    pub fn new(bucket: &str, settings: &Settings) -> Result<Self> {
        let key = |name: &str| hadoop_key(settings, &format!("fs.gs.requester.pays.{name}"));
        let buckets = key("buckets").unwrap_or_default();
        let is_named = buckets.split(',').any(|named| named.trim() == bucket);
        let mode = key("mode").map(|mode| mode.to_ascii_uppercase());
        let is_billed = match mode.as_deref().unwrap_or("DISABLED") {
            "ENABLED" => true,
            "CUSTOM" if is_named => true,
            "AUTO" => false,
            "CUSTOM" | "DISABLED" => return Ok(Self::default()),
            _ => bail!("fs.gs.requester.pays.mode must be ENABLED, DISABLED, AUTO or CUSTOM"),
        };
        let project = key("project.id").or_else(|| hadoop_key(settings, "fs.gs.project.id"));
        let project = project.context(
            "fs.gs.requester.pays.mode needs a project, in fs.gs.requester.pays.project.id or fs.gs.project.id",
        )?;
        Ok(Self {
            project: Some(project),
            is_billed: is_billed.into(),
        })
    }

    pub fn billed_project(&self) -> Option<&str> {
        let is_billed = self.is_billed.load(Ordering::Relaxed);
        self.project.as_deref().filter(|_| is_billed)
    }

    /// In the mode `AUTO`, billing starts when the bucket asks for it.
    pub fn starts_on(&self, response: &Response) -> bool {
        let starts = self.project.is_some()
            && response.status == 400
            && String::from_utf8_lossy(&response.body)
                .to_lowercase()
                .contains("requester pays");
        self.is_billed.fetch_or(starts, Ordering::Relaxed);
        starts
    }
}
