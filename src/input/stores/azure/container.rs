//! Lists and reads one container.

use std::io;

use anyhow::Result;

use super::az::Az;
use super::identity::Identity;
use super::options::{Api, Options};
use super::signature::{Credential, Signer};
use super::{credentials, page, paths};
use crate::input::stores::access::Access;
use crate::input::stores::http::{Client, Request, Response, escape_path};
use crate::input::stores::keys::{KeyPage, KeyPages, ListedKey, PageQuery};
use crate::input::stores::objects::{Issuers, Renewing, Service, error_code, refusal};
use crate::spark::files::Location;

pub struct Container {
    client: Client,
    url: String,
    api: Api,
    signer: Signer,
    az: Az,
    credential: Renewing<Credential>,
}

impl Container {
    pub fn new(location: &Location, access: &Access) -> Result<Self> {
        let options = Options::new(location, access)?;
        let (url, api) = options.url()?;
        let client = Client::new(access)?;
        let identity = Identity {
            issuers: Issuers::new(&client),
            az: Az::default(),
        };
        Ok(Self {
            client,
            url,
            api,
            signer: Signer::new(&options.account),
            az: identity.az.clone(),
            credential: Renewing::new(move || credentials::find(&options, &identity))?,
        })
    }

    /// Gives a refusal too.
    fn send(&self, request: &Request) -> io::Result<Response> {
        let send = |credential: &Credential| {
            let response = self
                .client
                .send(&self.signer.sign(request.clone(), credential)?)?;
            self.az.note_tenant_in(&response);
            Ok(response)
        };
        self.credential
            .send(&send, |response| response.status == 401)
    }

    fn list(&self, query: &str) -> io::Result<Response> {
        self.send(&Request::get(format!("{}?{query}", self.url)))
    }

    fn page_of_paths(&self, query: &PageQuery) -> io::Result<KeyPage> {
        let response = self.list(&paths::query(query))?;
        if paths::is_of_missing_folder(&response, query) {
            return Ok(KeyPage::default());
        }
        paths::parse(&unless_refused(response)?, query)
    }

    fn page_of_blobs(&self, query: &PageQuery) -> io::Result<KeyPage> {
        let response = self.list(&page::query(query))?;
        // With a hierarchical namespace, a prefix that runs through a file is an error. Azure does not say which.
        if matches!(response.status, 400 | 404 | 409) && self.runs_through_a_file(&query.prefix) {
            return Ok(KeyPage::default());
        }
        page::parse(&unless_refused(response)?)
    }

    /// False too if that cannot be found out.
    fn runs_through_a_file(&self, prefix: &str) -> bool {
        for (slash, _) in prefix.match_indices('/') {
            let query = PageQuery {
                prefix: prefix[..slash].to_owned(),
                by_folder: true,
                ..PageQuery::default()
            };
            let response = self.list(&page::query(&query)).and_then(unless_refused);
            let Ok(page) = response.and_then(|response| page::parse(&response)) else {
                return false;
            };
            let is_the_file = |listed: &ListedKey| listed.key == query.prefix && !listed.is_folder;
            // Without that namespace, a name can be both.
            if page.keys.iter().any(is_the_file) {
                return page.next_token.is_none()
                    && !page.prefixes.contains(&format!("{}/", query.prefix));
            }
        }
        false
    }
}

fn unless_refused(response: Response) -> io::Result<Response> {
    if response.is_success() {
        return Ok(response);
    }
    Err(match error_code(&response).as_str() {
        "BlobArchived" | "BlobBeingRehydrated" => page::ARCHIVED.into(),
        _ => refusal(&response),
    })
}

impl KeyPages for Container {
    fn page(&self, query: &PageQuery) -> io::Result<KeyPage> {
        match self.api {
            Api::Blob => self.page_of_blobs(query),
            Api::DataLake => self.page_of_paths(query),
        }
    }

    fn can_start_after(&self) -> bool {
        false
    }
}

impl Service for Container {
    fn read(&self, key: &str, offset: u64, length: u64) -> io::Result<Response> {
        let request = Request::get(format!("{}/{}", self.url, escape_path(key)));
        unless_refused(self.send(&request.range(offset, length))?)
    }

    fn requests(&self) -> u64 {
        self.client.requests()
    }
}
