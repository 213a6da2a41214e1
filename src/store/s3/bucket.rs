//! Lists and reads one bucket.

use std::io;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::page;
use super::signature::{Keys, Scope, sign};
use crate::store::access::Access;
use crate::store::http::{Client, Request, Response, escape_path, query_string};
use crate::store::keys::{KeyPages, Page, PageQuery};
use crate::store::objects::{Service, error_code, hadoop_key, variable};

pub struct Bucket {
    client: Client,
    url: String,
    region: String,
    keys: Keys,
}

impl Bucket {
    pub fn new(name: &str, access: &Access) -> Result<Self> {
        let given = |key, name| hadoop_key(&access.settings, key).or_else(|| variable(name));
        let required = |key, name| given(key, name).with_context(|| format!("{name} is not set"));
        let endpoint = required("fs.s3a.endpoint", "AWS_ENDPOINT_URL")?;
        Ok(Self {
            client: Client::new(&access.cancel)?,
            url: format!("{}/{name}", endpoint.trim_end_matches('/')),
            region: given("fs.s3a.endpoint.region", "AWS_REGION").unwrap_or("us-east-1".into()),
            keys: Keys {
                id: required("fs.s3a.access.key", "AWS_ACCESS_KEY_ID")?,
                secret: required("fs.s3a.secret.key", "AWS_SECRET_ACCESS_KEY")?,
                session_token: given("fs.s3a.session.token", "AWS_SESSION_TOKEN"),
            },
        })
    }

    fn send(&self, request: Request) -> io::Result<Response> {
        let scope = Scope {
            service: "s3",
            region: &self.region,
            time: Timestamp::now(),
        };
        let response = self.client.send(&sign(request, &self.keys, scope))?;
        if response.is_success() {
            return Ok(response);
        }
        Err(response.refusal(&error_code(&response)))
    }
}

impl KeyPages for Bucket {
    fn page(&self, query: &PageQuery) -> io::Result<Page> {
        let query = query_string(&[
            ("continuation-token", query.token.as_deref().unwrap_or("")),
            ("delimiter", if query.by_folder { "/" } else { "" }),
            ("encoding-type", "url"),
            ("list-type", "2"),
            ("prefix", &query.prefix),
            ("start-after", &query.after),
        ]);
        page::parse(&self.send(Request::get(format!("{}/?{query}", self.url)))?)
    }

    fn can_start_after(&self) -> bool {
        true
    }
}

impl Service for Bucket {
    fn read(&self, key: &str, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let request = Request::get(format!("{}/{}", self.url, escape_path(key)));
        let response = self.send(request.range(offset, buffer.len() as u64))?;
        response.fill(offset, buffer)
    }

    fn requests(&self) -> u64 {
        self.client.requests()
    }
}
