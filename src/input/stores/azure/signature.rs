//! Puts a credential on a request.

use std::io;

use reqsign_azure_storage::{Credential as ForReqsign, RequestSigner};
use reqsign_core::{Context, SignRequest};

use crate::input::stores::http::{Request, block_on, malformed};
use crate::input::stores::objects::signing_context;

const API_VERSION: &str = "2021-12-02";

/// Unlike reqsign's, it can be compared, which renewing needs.
#[derive(Clone, PartialEq)]
pub enum Credential {
    Anonymous,
    AccountKey(String),
    /// A shared access signature: a query, escaped already.
    Sas(String),
    Token(String),
}

pub struct Signer {
    account: String,
    library: RequestSigner,
    context: Context,
}

impl Signer {
    pub fn new(account: &str) -> Self {
        Self {
            account: account.to_owned(),
            library: RequestSigner::new(),
            context: signing_context(),
        }
    }

    pub fn sign(&self, request: Request, credential: &Credential) -> io::Result<Request> {
        let request = request.header("x-ms-version", API_VERSION);
        let credential = match credential {
            Credential::Anonymous => return Ok(request),
            Credential::AccountKey(key) => ForReqsign::with_shared_key(&self.account, key),
            Credential::Sas(query) => ForReqsign::with_sas_token(query),
            Credential::Token(token) => ForReqsign::with_bearer_token(token, None),
        };
        let mut head = request.head()?;
        let signing = self
            .library
            .sign_request(&self.context, &mut head, Some(&credential), None);
        block_on(signing).map_err(malformed)?;
        request.with_head(&head)
    }
}
