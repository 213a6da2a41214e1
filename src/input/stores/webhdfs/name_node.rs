//! Puts a question to whichever NameNode is active, and words its refusals.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;

use super::addresses::{self, WEBHDFS};
use super::answers::{self, ErrorAnswer, RemoteException};
use super::login::{self, Login};
use crate::input::stores::access::Access;
use crate::input::stores::http::{
    Client, Request, Response, Retries, Setback, Trouble, TryOutcome, escape_path, query_string,
};
use crate::spark::files::Location;

const BUSY: Trouble = Trouble::Busy {
    retry_after: Duration::ZERO,
};
const WHERE_ELSE: &str = "If the NameNode's web address is another, set HADOOP_CONF_DIR, or give \
                          --conf spark.hadoop.dfs.namenode.http-address=HOST:PORT";

pub struct NameNode {
    urls: Vec<String>,
    /// The one that answered last.
    active: AtomicUsize,
    /// It tries once, since the next try may be for another NameNode.
    client: Client,
    retries: Retries,
    pub login: Login,
    login_parameters: Vec<(&'static str, String)>,
    location: Location,
}

impl NameNode {
    pub fn new(location: &Location, access: &Access) -> Result<Self> {
        let mut urls = addresses::name_nodes(location, &access.settings)?;
        login::refuse_other_logins(location, &urls, &access.settings)?;
        let login = Login::find(location, &urls, &access.settings)?;
        if let Login::Knox(gateway) = &login {
            urls = vec![gateway.url.clone()];
        }
        let (client, retries) = Client::new(access)?.without_retries();
        Ok(Self {
            urls,
            active: AtomicUsize::new(0),
            client,
            retries,
            login_parameters: login.parameters(),
            login,
            location: location.clone(),
        })
    }

    pub fn requests(&self) -> u64 {
        self.client.requests()
    }

    pub fn uses_tls(&self) -> bool {
        self.urls[0].starts_with("https:")
    }

    /// One operation of WebHDFS.
    pub fn ask(&self, path: &str, parameters: &[(&str, &str)]) -> io::Result<Response> {
        let page = format!("{WEBHDFS}/{}", escape_path(path.trim_start_matches('/')));
        self.get(&page, parameters, |request| request)
    }

    /// A success or a redirect. `page` is escaped already.
    pub fn get(
        &self,
        page: &str,
        parameters: &[(&str, &str)],
        adjust: fn(Request) -> Request,
    ) -> io::Result<Response> {
        let mut parameters = parameters.to_vec();
        let of_login = self.login_parameters.iter();
        parameters.extend(of_login.map(|(name, value)| (*name, value.as_str())));
        let query = query_string(&parameters);
        let request_to = |url: &str| {
            let request = Request::get(format!("{url}{page}?{query}"));
            self.login.authorize(adjust(request))
        };
        self.retries.keep_trying(|| self.try_each(request_to))
    }

    /// Asks each NameNode once, until one answers as the active one.
    fn try_each(&self, request_to: impl Fn(&str) -> Request) -> TryOutcome<Response> {
        let first = self.active.load(Ordering::Relaxed);
        let mut trouble = Trouble::Down;
        let mut problems = vec![];
        for index in (first..self.urls.len()).chain(0..first) {
            let request = request_to(&self.urls[index]);
            let response = match self.client.send(&request) {
                Ok(response) => response,
                Err(error) if self.urls.len() == 1 && !matches!(self.login, Login::Knox(_)) => {
                    problems.push(format!("{error}. {WHERE_ELSE}"));
                    continue;
                }
                Err(error) => {
                    problems.push(error.to_string());
                    continue;
                }
            };
            match self.trouble_in(&response) {
                None => {
                    self.active.store(index, Ordering::Relaxed);
                    return Ok(self.unless_refused(&request, response));
                }
                Some(busy @ Trouble::Busy { .. }) => trouble = busy,
                Some(Trouble::Down) => {}
            }
            problems.push(self.refusal(&request, &response).to_string());
        }
        let mut message = problems.join("; ");
        if self.urls.len() > 1 {
            message.insert_str(0, "no NameNode is active: ");
        }
        Err(Setback::error(trouble, io::Error::other(message)))
    }

    fn trouble_in(&self, response: &Response) -> Option<Trouble> {
        let Some(cause) = exception_in(response) else {
            return Trouble::of(response);
        };
        // A standby that is asked to check a token wraps its answer in a `SecurityException`.
        let wraps_standby = cause.first_line().contains("StandbyException");
        match &*cause.exception {
            "RetriableException" => Some(BUSY),
            name if wraps_standby
                || matches!(name, "StandbyException" | "ObserverRetryOnActiveException") =>
            {
                // Where only one NameNode is known, a standby is more likely the wrong one than a failover.
                Some(if self.urls.len() > 1 {
                    BUSY
                } else {
                    Trouble::Down
                })
            }
            _ => Trouble::of(response),
        }
    }

    pub fn unless_refused(&self, request: &Request, response: Response) -> io::Result<Response> {
        if response.is_success() || response.status == 307 {
            return Ok(response);
        }
        Err(self.refusal(request, &response))
    }

    pub fn refusal(&self, request: &Request, response: &Response) -> io::Error {
        let cause = exception_in(response);
        let reason = cause.as_ref().map_or("", RemoteException::first_line);
        let challenge = response.header("www-authenticate").unwrap_or_default();
        let challenge = challenge.to_ascii_lowercase();
        let wants_kerberos =
            challenge.starts_with("negotiate") || reason.contains("Security enabled");
        if wants_kerberos && matches!(self.login, Login::Name(_)) {
            let way_out = login::instead_of_kerberos(&self.location);
            return io::Error::other(format!("the cluster wants {way_out}"));
        }
        // Only HDFS's own word counts as a missing or forbidden path. A bare 404 comes from some other server.
        let Some(cause) = &cause else {
            let error = response.refusal("");
            return io::Error::other(match self.login {
                Login::Knox(_) if matches!(response.status, 401 | 403) => {
                    format!("{error}. {}", self.login.advice())
                }
                _ if challenge.starts_with("basic") => {
                    format!("{error}. {}", login::how_to_log_in_to_knox())
                }
                _ => error.to_string(),
            });
        };
        let kind = match &*cause.exception {
            "FileNotFoundException" | "ParentNotDirectoryException" => ErrorKind::NotFound,
            // A path that leads through a file.
            "AccessControlException" if reason.contains("is not a directory") => {
                ErrorKind::NotFound
            }
            "AccessControlException" => ErrorKind::PermissionDenied,
            _ if reason.starts_with("Offset=") => ErrorKind::UnexpectedEof,
            _ if response.status == 400 => ErrorKind::InvalidInput,
            _ => ErrorKind::Other,
        };
        let (url, status) = (request.shown_url(), response.status);
        let mut message = format!("{url} answered {status} {}: {reason}", cause.exception);
        if kind == ErrorKind::PermissionDenied {
            message = format!("{message}. {}", self.login.advice());
        }
        io::Error::new(kind, message)
    }
}

fn exception_in(response: &Response) -> Option<RemoteException> {
    if response.is_success() {
        return None;
    }
    Some(
        answers::parse::<ErrorAnswer>(response)
            .ok()?
            .remote_exception,
    )
}
