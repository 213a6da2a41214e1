//! Answers as S3 does, with the bucket in the path. It checks no signature: real servers do that.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use quick_xml::escape::escape;

use super::bucket::{Bucket, MODIFIED, Storage};
use super::odd_order::StartAfter;
use super::server::{Received, Reply};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b' ');

pub fn error(status: u16, code: &str) -> Reply {
    Reply::new(status, format!("<Error><Code>{code}</Code></Error>"))
}

pub fn answer(bucket: &Bucket, request: &Received) -> Reply {
    let path = &request.path[1..];
    match path.split_once('/').unwrap_or((path, "")) {
        ("lake", "") => list(bucket, request),
        ("lake", key) if request.method == "HEAD" => head(bucket, key),
        ("lake", key) if bucket.storage_of(key).is_offline => {
            let class = bucket.storage_of(key).class;
            let fields =
                format!("<Code>InvalidObjectState</Code><StorageClass>{class}</StorageClass>");
            Reply::new(403, format!("<Error>{fields}</Error>"))
        }
        ("lake", key) => bucket
            .read(key, request.header("range"))
            .unwrap_or_else(|| error(404, "NoSuchKey")),
        _ => error(404, "NoSuchBucket"),
    }
}

fn head(bucket: &Bucket, key: &str) -> Reply {
    let Some(object) = bucket.objects.get(key) else {
        return Reply::new(404, "");
    };
    let reply =
        Reply::without_body(object.size).header("Last-Modified", "Tue, 14 Nov 2023 22:13:20 GMT");
    match object.storage.class {
        "" | "STANDARD" => reply,
        class => reply.header("x-amz-storage-class", class),
    }
}

fn list(bucket: &Bucket, request: &Received) -> Reply {
    let start_after = bucket.odd_order.map(|order| order.start_after);
    let after = match request.parameter("start-after") {
        "" => String::new(),
        _ if start_after == Some(StartAfter::Refused) => return error(501, "NotImplemented"),
        after => format!("{after}\0"),
    };
    let token = request.parameter("continuation-token");
    let by_folder = request.parameter("delimiter") == "/";
    let listed = bucket.list(request.parameter("prefix"), by_folder, &after, token);

    let is_escaped = request.parameter("encoding-type") == "url";
    let encode = |key: &str| {
        if is_escaped {
            let escaped = utf8_percent_encode(key, ESCAPED).to_string();
            return escaped.replace(' ', "+");
        }
        escape(key).into_owned()
    };
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ListBucketResult><Name>lake</Name><IsTruncated>{}</IsTruncated>",
        listed.next.is_some()
    );
    if is_escaped {
        xml += "<EncodingType>url</EncodingType>";
    }
    if let Some(next) = listed.next.map(escape) {
        write!(xml, "<NextContinuationToken>{next}</NextContinuationToken>").unwrap();
    }
    let wants_status = request.header("x-amz-optional-object-attributes") == "RestoreStatus";
    for (key, object) in listed.keys {
        let Storage {
            class,
            is_offline,
            has_restore_status,
            ..
        } = object.storage;
        let status = if wants_status && has_restore_status {
            format!(
                "<RestoreStatus><IsRestoreInProgress>{is_offline}</IsRestoreInProgress></RestoreStatus>"
            )
        } else {
            String::new()
        };
        write!(
            xml,
            "<Contents><Key>{}</Key><LastModified>{MODIFIED}</LastModified><ETag>&quot;0&quot;</ETag>\
             <Size>{}</Size><StorageClass>{class}</StorageClass>{status}</Contents>",
            encode(key),
            object.size
        )
        .unwrap();
    }
    for prefix in listed.prefixes.into_iter().map(encode) {
        write!(
            xml,
            "<CommonPrefixes><Prefix>{prefix}</Prefix></CommonPrefixes>"
        )
        .unwrap();
    }
    Reply::new(200, xml + "</ListBucketResult>")
}
