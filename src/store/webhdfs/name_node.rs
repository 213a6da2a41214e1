//! Puts a question to whichever NameNode is active, and words its refusals.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::addresses;
use super::answers::{self, Failure, RemoteException};
use crate::cancel::Cancel;
use crate::listing::{ListingInfo, Location};
use crate::store::access::Access;
use crate::store::given::variable;
use crate::store::http::{Client, Request, Response, escape_path, query_string};
use crate::text::shell_word;

pub const WEBHDFS: &str = "/webhdfs/v1";
/// During a failover, no NameNode is active for a moment.
const LONGEST_FAILOVER: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(250);
const NOT_ACTIVE: [&str; 3] = [
    "StandbyException",
    "ObserverRetryOnActiveException",
    "RetriableException",
];
const WHERE_ELSE: &str = "If the NameNode's web address is another, set HADOOP_CONF_DIR, or give \
                          --conf spark.hadoop.dfs.namenode.http-address=HOST:PORT";

pub struct NameNode {
    urls: Vec<String>,
    /// The one that answered last.
    active: AtomicUsize,
    client: Client,
    cancel: Cancel,
    user: String,
    /// What `hdfs fsck` would be given.
    fsck_path: String,
}

impl NameNode {
    pub fn new(location: &Location, access: &Access) -> Result<Self> {
        let urls = addresses::name_nodes(location, &access.settings)?;
        let mut client = Client::new(access)?;
        if urls.len() > 1 {
            client = client.with_most_tries(1);
        }
        let mut fsck_path = format!("/{}", ListingInfo::start_without_wildcards(location));
        if location.scheme.as_deref() == Some("hdfs") {
            fsck_path.insert_str(0, &location.prefix());
        }
        // As in `UserGroupInformation`, the login name stands in.
        let mut names = ["HADOOP_USER_NAME", "USER", "USERNAME"].into_iter();
        Ok(Self {
            urls,
            active: AtomicUsize::new(0),
            client,
            cancel: access.cancel.clone(),
            user: names.find_map(variable).unwrap_or_default(),
            fsck_path,
        })
    }

    pub fn requests(&self) -> u64 {
        self.client.requests()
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
        let query = query_string(&[parameters, &[("user.name", &self.user)]].concat());
        let start = Instant::now();
        loop {
            let first = self.active.load(Ordering::Relaxed);
            let mut problems = vec![];
            for index in (first..self.urls.len()).chain(0..first) {
                let request = Request::get(format!("{}{page}?{query}", self.urls[index]));
                match self.client.send(&adjust(request)) {
                    Ok(response) if self.is_not_active(&response) => {
                        problems.push(self.refusal(&response).to_string());
                    }
                    Ok(response) => {
                        self.active.store(index, Ordering::Relaxed);
                        return self.unless_refused(response);
                    }
                    Err(error) if self.urls.len() == 1 => {
                        return Err(io::Error::new(
                            error.kind(),
                            format!("{error}. {WHERE_ELSE}"),
                        ));
                    }
                    Err(error) => problems.push(error.to_string()),
                }
            }
            if start.elapsed() > LONGEST_FAILOVER || self.cancel.is_requested() {
                let problems = problems.join("; ");
                return Err(io::Error::other(format!(
                    "no NameNode is active: {problems}"
                )));
            }
            thread::sleep(PAUSE);
        }
    }

    fn is_not_active(&self, response: &Response) -> bool {
        if response.status >= 500 && self.urls.len() > 1 {
            return true;
        }
        exception_in(response).is_some_and(|cause| NOT_ACTIVE.contains(&&*cause.exception))
    }

    pub fn unless_refused(&self, response: Response) -> io::Result<Response> {
        if response.is_success() || response.status == 307 {
            return Ok(response);
        }
        Err(self.refusal(&response))
    }

    /// Only HDFS's own word counts as a missing or forbidden path. A bare 404 comes from some other server.
    fn refusal(&self, response: &Response) -> io::Error {
        let cause = exception_in(response);
        let message = cause.as_ref().and_then(|cause| cause.message.as_deref());
        let message = message
            .and_then(|text| text.lines().next())
            .unwrap_or_default();
        let challenge = response.header("www-authenticate").unwrap_or_default();
        if challenge.starts_with("Negotiate") || message.contains("Security enabled") {
            return io::Error::other(format!(
                "the cluster wants Kerberos, which splitscope does not speak. After kinit, pipe in a listing: \
                 hdfs fsck {} -files -blocks -racks -openforwrite | splitscope --listing -",
                shell_word(&self.fsck_path)
            ));
        }
        let error = response.refusal(message);
        let Some(cause) = &cause else {
            return io::Error::other(error.to_string());
        };
        let kind = match &*cause.exception {
            "FileNotFoundException" | "ParentNotDirectoryException" => ErrorKind::NotFound,
            // A path that leads through a file.
            "AccessControlException" if message.contains("is not a directory") => {
                ErrorKind::NotFound
            }
            "AccessControlException" => {
                let message = format!("{error}. HADOOP_USER_NAME sets the user");
                return io::Error::new(ErrorKind::PermissionDenied, message);
            }
            _ if message.starts_with("Offset=") => ErrorKind::UnexpectedEof,
            _ => ErrorKind::Other,
        };
        io::Error::new(kind, error.to_string())
    }
}

fn exception_in(response: &Response) -> Option<RemoteException> {
    if response.is_success() {
        return None;
    }
    Some(answers::parse::<Failure>(response).ok()?.remote_exception)
}
