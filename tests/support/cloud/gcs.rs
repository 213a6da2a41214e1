//! Answers as the JSON API of Google Cloud Storage does.

use serde_json::{Value, json};

use super::bucket::{Bucket, MODIFIED};
use super::server::{Received, Reply};

pub fn answer(bucket: &Bucket, request: &Received) -> Reply {
    let not_found = || Reply::new(404, r#"{"error": {"code": 404}}"#);
    let Some(rest) = request.path.strip_prefix("/storage/v1/b/lake/o") else {
        return not_found();
    };
    if let Some(key) = rest.strip_prefix('/') {
        let reply = bucket.read(key, request.header("range"));
        let reply = reply.unwrap_or_else(not_found);
        if bucket.storage_of(key).is_gzip_encoded {
            return reply.header("Content-Encoding", "gzip");
        }
        return reply;
    }
    let after = request.parameter("startOffset");
    let token = request.parameter("pageToken");
    let by_folder = request.parameter("delimiter") == "/";
    let listed = bucket.list(request.parameter("prefix"), by_folder, after, token);

    // Google leaves out the fields that are empty.
    let mut page = json!({"kind": "storage#objects"});
    if let Some(next) = listed.next {
        page["nextPageToken"] = next.into();
    }
    if !listed.prefixes.is_empty() {
        page["prefixes"] = listed.prefixes.into();
    }
    let mut items = vec![];
    for (key, object) in listed.keys {
        let mut item = json!({"name": key, "size": object.size.to_string(), "updated": MODIFIED});
        item["storageClass"] = object.storage.class.into();
        let wants_encoding = request.parameter("fields").contains("contentEncoding");
        if wants_encoding && object.storage.is_gzip_encoded {
            item["contentEncoding"] = "gzip".into();
        }
        items.push(item);
    }
    if !items.is_empty() {
        page["items"] = Value::Array(items);
    }
    Reply::new(200, page.to_string())
}
