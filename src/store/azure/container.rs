//! Lists and reads one container.

use std::io;

use anyhow::Result;

use super::options::Options;
use super::signature::Credential;
use super::{credentials, page};
use crate::listing::Location;
use crate::store::access::Access;
use crate::store::http::{Client, Request, Response, escape_path, query_string};
use crate::store::keys::{KeyPages, Page, PageQuery};
use crate::store::objects::{Renewing, Service, credentials_client, error_code};

pub struct Container {
    client: Client,
    url: String,
    account: String,
    credential: Renewing<Credential>,
}

impl Container {
    pub fn new(location: &Location, access: &Access) -> Result<Self> {
        let options = Options::new(location, access)?;
        let for_tokens = credentials_client(access)?;
        Ok(Self {
            client: Client::new(access)?,
            url: options.url()?,
            account: options.account.clone(),
            credential: Renewing::new(move || credentials::find(&options, &for_tokens))?,
        })
    }

    fn send(&self, request: &Request) -> io::Result<Response> {
        let send = |credential: &Credential| {
            let request = credential.authorize(request.clone(), &self.account);
            self.client.send(&request)
        };
        let response = self
            .credential
            .send(&send, |response| response.status == 401)?;
        if response.is_success() {
            return Ok(response);
        }
        Err(match error_code(&response).as_str() {
            "BlobArchived" | "BlobBeingRehydrated" => page::ARCHIVED.into(),
            code => response.refusal(code),
        })
    }
}

impl KeyPages for Container {
    fn page(&self, query: &PageQuery) -> io::Result<Page> {
        let query = query_string(&[
            ("comp", "list"),
            ("delimiter", if query.by_folder { "/" } else { "" }),
            ("include", "metadata"),
            ("marker", query.token.as_deref().unwrap_or("")),
            ("prefix", &query.prefix),
            ("restype", "container"),
        ]);
        page::parse(&self.send(&Request::get(format!("{}?{query}", self.url)))?)
    }

    fn can_start_after(&self) -> bool {
        false
    }
}

impl Service for Container {
    fn read(&self, key: &str, offset: u64, length: u64) -> io::Result<Response> {
        let request = Request::get(format!("{}/{}", self.url, escape_path(key)));
        self.send(&request.range(offset, length))
    }

    fn requests(&self) -> u64 {
        self.client.requests()
    }
}
