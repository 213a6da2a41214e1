//! Stands in for the network in tests, so that what must never be sent cannot be, even if the test fails.

use std::sync::{Arc, Mutex};

use super::client::Client;
use super::failure::RequestFailure;
use super::message::{Request, Response};
use super::network::Transport;
use crate::input::stores::access::Access;
use crate::spark::settings::{Settings, SparkVersion};

/// It answers 404 to everything.
#[derive(Default)]
pub struct RequestRecorder(Mutex<Vec<String>>);

impl RequestRecorder {
    pub fn with_client(asks_instance: bool) -> (Arc<Self>, Client) {
        let mut access = Access::new(&Settings::new(SparkVersion::default(), 1));
        access.asks_instance = asks_instance;
        let recorder = Arc::new(Self::default());
        let client = Client::over(&access, recorder.clone()).unwrap();
        (recorder, client)
    }

    pub fn urls(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

impl Transport for RequestRecorder {
    fn exchange(&self, request: &Request) -> Result<Response, RequestFailure> {
        self.0.lock().unwrap().push(request.url.clone());
        Ok(Response {
            status: 404,
            body: vec![],
            headers: http::HeaderMap::new(),
            shown_url: request.shown_url(),
        })
    }
}

#[test]
fn a_metadata_address_is_asked_only_with_the_flag() {
    let hosts = [
        "169.254.169.254",
        "169.254.170.2:80",
        "2852039166",
        "[::ffff:169.254.169.254]",
        "[fd00:ec2::254]",
        "Metadata.Google.Internal.",
        "100.100.100.200",
    ];
    let mut requests = Vec::from(hosts.map(|host| Request::get(format!("http://{host}/"))));
    requests.push(Request::get("http://127.0.0.1/moved").header("metadata-flavor", "Google"));

    let (recorder, client) = RequestRecorder::with_client(false);
    for request in &requests {
        for client in [&client, &client.for_credentials()] {
            let error = client.send(request).err().unwrap().to_string();
            assert!(error.contains("--instance-credentials"), "{error}");
        }
    }
    client.send(&Request::get("http://127.0.0.1/")).unwrap();
    assert_eq!(recorder.urls(), ["http://127.0.0.1/"]);

    let (recorder, client) = RequestRecorder::with_client(true);
    for request in &requests {
        client.send(request).unwrap();
    }
    assert_eq!(recorder.urls().len(), requests.len());
}
