//! Answers as Azure's Blob API does, with the account in the path. It checks no signature: real servers do that.

use std::collections::BTreeSet;

use quick_xml::escape::escape;

use super::bucket::Bucket;
use super::s3::error;
use super::server::{Received, Reply};

const MODIFIED: &str = "Tue, 14 Nov 2023 22:13:20 GMT";

pub fn answer(bucket: &Bucket, request: &Received) -> Reply {
    match request.path.strip_prefix("/invented/lake") {
        Some("") => list(bucket, request),
        Some(key) if bucket.storage_of(&key[1..]).is_offline => error(409, "BlobArchived"),
        Some(key) if key.starts_with('/') => bucket
            .read(&key[1..], request.header("range"))
            .unwrap_or_else(|| error(404, "BlobNotFound")),
        _ => error(404, "ContainerNotFound"),
    }
}

fn list(bucket: &Bucket, request: &Received) -> Reply {
    let prefix = request.parameter("prefix");
    let by_folder = request.parameter("delimiter") == "/";
    let listed = bucket.list(prefix, by_folder, "", request.parameter("marker"));

    let blob = |name: &str, size: u64, metadata: &str| {
        format!(
            "<Blob><Name>{}</Name><Properties><Last-Modified>{MODIFIED}</Last-Modified>\
             <Content-Length>{size}</Content-Length><AccessTier>{}</AccessTier></Properties>\
             <Metadata>{metadata}</Metadata></Blob>",
            escape(name),
            bucket.storage_of(name).class
        )
    };
    let marker = |key: &str| {
        blob(
            &key[..key.len() - 1],
            0,
            "<hdi_isfolder>true</hdi_isfolder>",
        )
    };
    // Blobs and prefixes come mixed, in the order of their names.
    let mut items = BTreeSet::new();
    for (key, object) in listed.keys {
        if !key.ends_with('/') {
            items.insert((key, blob(key, object.size, "")));
        } else if key != prefix {
            items.insert((key, marker(key)));
        }
    }
    for key in listed.prefixes {
        if bucket.objects.contains_key(key) {
            items.insert((key, marker(key)));
        }
        let name = escape(key);
        items.insert((key, format!("<BlobPrefix><Name>{name}</Name></BlobPrefix>")));
    }
    let blobs: String = items.into_iter().map(|(_, xml)| xml).collect();
    let next = escape(listed.next.unwrap_or_default());
    let xml = format!(
        "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?><EnumerationResults ContainerName=\"lake\">\
         <Blobs>{blobs}</Blobs><NextMarker>{next}</NextMarker></EnumerationResults>"
    );
    Reply::new(200, xml)
}
