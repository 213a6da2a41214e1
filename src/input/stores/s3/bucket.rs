//! Lists and reads one bucket.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::Result;
use aws_credential_types::Credentials;
use http::Method;

use super::address::Address;
use super::archive::{self, ListedArchives};
use super::credentials::CredentialSearch;
use super::options::Options;
use super::page;
use super::sdk::Sdk;
use super::signature::{Scope, sign};
use crate::input::stores::access::Access;
use crate::input::stores::given::is_true;
use crate::input::stores::http::{Client, Request, Response, escape_path, query_string};
use crate::input::stores::keys::{KeyPage, KeyPages, PageQuery};
use crate::input::stores::objects::{Issuers, Renewing, Service, element, error_code, refusal};

pub struct Bucket {
    client: Client,
    address: Address,
    /// As the store last named it.
    region: Mutex<String>,
    keys: Renewing<Option<Credentials>>,
    pays_for_requests: bool,
    listed_archives: ListedArchives,
}

impl Bucket {
    pub fn new(name: &str, access: &Access) -> Result<Self> {
        let options = Options::new(name, access)?;
        let profiles = options.profiles()?;
        let address = Address::find(&options, &profiles)?;
        let client = Client::by_route(access, options.route(&profiles)?)?;
        let finder = CredentialSearch {
            options: options.clone(),
            sdk: Sdk {
                issuers: Issuers::new(&client),
                region: address.region.clone(),
            },
        };
        Ok(Self {
            client,
            region: Mutex::new(address.region.clone()),
            address,
            pays_for_requests: is_true(options.key("requester.pays.enabled")).unwrap_or(false),
            listed_archives: ListedArchives::of(&options)?,
            keys: Renewing::new(move || finder.find())?,
        })
    }

    fn region(&self) -> MutexGuard<'_, String> {
        self.region.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The request's URL is only what follows the bucket's.
    fn send(&self, request: &Request) -> io::Result<Response> {
        let region = self.region().clone();
        let mut response = self.send_to(&region, request)?;
        if !response.is_success()
            && let Some(named) = region_named_by(&response)
            && named != region
            && self.address.allows(&named)
        {
            self.region().clone_from(&named);
            response = self.send_to(&named, request)?;
        }
        if response.is_success() {
            return Ok(response);
        }
        Err(match archive::obstacle_in(&response) {
            Some(archived) => archived.into(),
            None => refusal(&response),
        })
    }

    fn send_to(&self, region: &str, request: &Request) -> io::Result<Response> {
        let send = |keys: &Option<Credentials>| {
            let mut request = request.clone();
            request.url.insert_str(0, &self.address.url(region));
            if self.pays_for_requests {
                request = request.header("x-amz-request-payer", "requester");
            }
            if let Some(keys) = keys {
                let scope = Scope {
                    service: "s3",
                    region,
                    time: SystemTime::now(),
                };
                request = sign(request, keys, scope)?;
            }
            self.client.send(&request)
        };
        self.keys.send(&send, have_keys_ended)
    }
}

fn region_named_by(refusal: &Response) -> Option<String> {
    let header = refusal.header("x-amz-bucket-region");
    header
        .or_else(|| element(refusal, "Region"))
        .map(Into::into)
}

fn have_keys_ended(response: &Response) -> bool {
    // MinIO forgets the keys that have ended.
    let codes = ["ExpiredToken", "TokenRefreshRequired", "InvalidAccessKeyId"];
    !response.is_success() && codes.contains(&error_code(response).as_str())
}

impl KeyPages for Bucket {
    fn page(&self, query: &PageQuery) -> io::Result<KeyPage> {
        let query = query_string(&[
            ("continuation-token", query.token.as_deref().unwrap_or("")),
            ("delimiter", if query.by_folder { "/" } else { "" }),
            ("encoding-type", "url"),
            ("list-type", "2"),
            ("prefix", &query.prefix),
            ("start-after", &query.after),
        ]);
        let request = Request::get(format!("/?{query}"))
            .header("x-amz-optional-object-attributes", "RestoreStatus");
        page::parse(&self.send(&request)?, self.listed_archives)
    }

    fn can_start_after(&self) -> bool {
        true
    }
}

impl Service for Bucket {
    fn read(&self, key: &str, offset: u64, length: u64) -> io::Result<Response> {
        let request = Request::get(format!("/{}", escape_path(key)));
        self.send(&request.range(offset, length))
    }

    fn headers(&self, key: &str) -> io::Result<Response> {
        let request = Request::get(format!("/{}", escape_path(key)));
        self.send(&request.with_body(Method::HEAD, String::new()))
    }

    fn has_head_request(&self) -> bool {
        true
    }

    fn requests(&self) -> u64 {
        self.client.requests()
    }
}
