//! Finds the web addresses of the NameNodes behind a URL. Mirrors `DFSUtilClient.getHaNnWebHdfsAddresses` and
//! `DFSUtil.getInfoServer`.

use anyhow::{Result, bail, ensure};

use crate::input::stores::given::{hadoop_key, is_true};
use crate::spark::files::Location;
use crate::spark::settings::{HADOOP_PREFIX, Key, Settings};

pub const WEBHDFS: &str = "/webhdfs/v1";
const RPC_KEY: &str = "dfs.namenode.rpc-address";

struct Protocol {
    scheme: &'static str,
    key: &'static str,
    port: u16,
}

const HTTP: Protocol = Protocol {
    scheme: "http",
    key: "dfs.namenode.http-address",
    port: 9870,
};

const HTTPS: Protocol = Protocol {
    scheme: "https",
    key: "dfs.namenode.https-address",
    port: 9871,
};

/// The name service, or the host with or without a port, that a URL names itself or through `fs.defaultFS`.
pub fn server_of(location: &Location, settings: &Settings) -> Result<String> {
    let own = location.host().map(str::to_owned);
    let Some(server) = own.or_else(|| default_server(location, settings)) else {
        let scheme = location.scheme.as_deref().unwrap_or_default();
        bail!(
            "{location} names no NameNode, and fs.defaultFS names none for {scheme}://. \
             Write {scheme}://HOST{}, or set HADOOP_CONF_DIR",
            location.path
        );
    };
    Ok(server)
}

fn default_server(location: &Location, settings: &Settings) -> Option<String> {
    let default = Location::parse(settings.text(Key::DefaultFileSystem)?);
    let server = default.host().filter(|_| default.scheme == location.scheme);
    server.map(str::to_owned)
}

/// Passing over one of these could show another cluster's files than the job reads.
fn refuse_indirect_addresses(scheme: &str, service: &str, settings: &Settings) -> Result<()> {
    let key = format!("dfs.client.failover.resolve-needed.{service}");
    ensure!(
        is_true(hadoop_key(settings, &key)) != Some(true),
        "{key} finds the NameNodes through DNS, which splitscope does not do. Name the active one, as webhdfs://HOST:PORT"
    );
    let key = format!("fs.{scheme}.impl");
    let mount_table = format!("{HADOOP_PREFIX}fs.viewfs.mounttable.{service}.");
    let mut names = settings.other_conf().keys();
    ensure!(
        !hadoop_key(settings, &key).is_some_and(|class| class.contains(".View"))
            || !names.any(|name| name.starts_with(&mount_table)),
        "{key} sends {service} through a mount table, which splitscope does not follow. Name the path that is mounted"
    );
    Ok(())
}

/// Each is such as `http://nn1.example.org:9870`. A name service has several, of which one is active.
pub fn name_nodes(location: &Location, settings: &Settings) -> Result<Vec<String>> {
    let scheme = location.scheme.as_deref().unwrap_or_default();
    let server = &server_of(location, settings)?;
    refuse_indirect_addresses(scheme, host_of(server), settings)?;
    let policy = hadoop_key(settings, "dfs.http.policy").unwrap_or_default();
    let is_secure =
        scheme == "swebhdfs" || (scheme == "hdfs" && policy.eq_ignore_ascii_case("HTTPS_ONLY"));
    let finder = Finder {
        settings,
        protocol: if is_secure { &HTTPS } else { &HTTP },
        server,
    };
    if let Some(addresses) = finder.of_name_service()? {
        return Ok(addresses);
    }
    if scheme != "hdfs" {
        return Ok(vec![finder.url(server, server)]);
    }
    let is_default =
        default_server(location, settings).is_some_and(|other| has_same_host(&other, server));
    let address = finder.address_of_rpc_server(is_default);
    Ok(vec![finder.url(address.as_deref().unwrap_or(""), server)])
}

struct Finder<'a> {
    settings: &'a Settings,
    protocol: &'static Protocol,
    /// A host, with or without a port, or a name service.
    server: &'a str,
}

impl Finder<'_> {
    fn value(&self, key: &str, suffix: &str) -> Option<String> {
        hadoop_key(self.settings, &format!("{key}{suffix}"))
    }

    fn of_name_service(&self) -> Result<Option<Vec<String>>> {
        let service = host_of(self.server);
        let Some(ids) = self.value("dfs.ha.namenodes.", service) else {
            return Ok(self
                .of_name_node(&format!(".{service}"))
                .map(|url| vec![url]));
        };
        let mut urls = vec![];
        for id in ids.split(',').map(str::trim).filter(|id| !id.is_empty()) {
            urls.extend(self.of_name_node(&format!(".{service}.{id}")));
        }
        if urls.is_empty() {
            let key = self.protocol.key;
            bail!("the name service {service} has no NameNode with a {key}.{service}.ID");
        }
        Ok(Some(urls))
    }

    /// `suffix` ends the keys of one NameNode.
    fn of_name_node(&self, suffix: &str) -> Option<String> {
        match (
            self.value(self.protocol.key, suffix),
            self.value(RPC_KEY, suffix),
        ) {
            (Some(web), Some(rpc)) => Some(self.url(&web, &rpc)),
            (Some(web), None) => Some(self.url(&web, &web)),
            (None, Some(rpc)) => Some(self.url("", &rpc)),
            (None, None) => None,
        }
    }

    /// The site files describe one cluster, and the URL may name another, whose files that one would not show.
    fn address_of_rpc_server(&self, is_default_file_system: bool) -> Option<String> {
        let key = self.protocol.key;
        let plain = self.value(key, "");
        let conf_name = format!("{HADOOP_PREFIX}{key}");
        if self
            .settings
            .own_other_conf()
            .any(|(name, _)| *name == conf_name)
        {
            return plain;
        }
        let rpc_name = format!("{HADOOP_PREFIX}{RPC_KEY}");
        for (name, rpc) in self.settings.other_conf() {
            if let Some(suffix) = name.strip_prefix(&rpc_name)
                && rpc.trim().eq_ignore_ascii_case(self.server)
                && let Some(address) = self.value(key, suffix)
            {
                return Some(address);
            }
        }
        plain.filter(|address| {
            is_default_file_system || is_wildcard(address) || has_same_host(address, self.server)
        })
    }

    /// An address that is empty, or on which a server listens on all interfaces, takes the host of `rpc_server`.
    fn url(&self, address: &str, rpc_server: &str) -> String {
        let (scheme, address) = address
            .split_once("://")
            .unwrap_or((self.protocol.scheme, address));
        let address = address.trim_end_matches('/');
        let host = host_of(if is_wildcard(address) {
            rpc_server
        } else {
            address
        });
        match &address[host_of(address).len()..] {
            "" => format!("{scheme}://{host}:{}", self.protocol.port),
            port => format!("{scheme}://{host}{port}"),
        }
    }
}

/// An IPv6 address keeps its brackets.
pub fn host_of(address: &str) -> &str {
    match address.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => host,
        _ => address,
    }
}

fn has_same_host(one: &str, other: &str) -> bool {
    host_of(one).eq_ignore_ascii_case(host_of(other))
}

fn is_wildcard(address: &str) -> bool {
    matches!(host_of(address), "" | "0.0.0.0" | "[::]")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::settings::{SetBy, SparkVersion};

    /// `site` holds `KEY=VALUE` words, in which `@` stands for `dfs.namenode.`.
    fn settings(site: &str) -> Settings {
        let mut settings = Settings::new(SparkVersion::V4_3, 2);
        for word in site.replace('@', "dfs.namenode.").split_whitespace() {
            let (name, value) = word.split_once('=').unwrap();
            settings.set_from_site_file(name, value, "hdfs-site.xml");
        }
        settings
    }

    fn found(url: &str, settings: &Settings) -> String {
        let urls = name_nodes(&Location::parse(url), settings);
        urls.map_or_else(|error| error.to_string(), |urls| urls.join(" "))
    }

    #[test]
    fn a_url_and_the_site_files_give_the_name_nodes() {
        let pair = "fs.defaultFS=hdfs://lake dfs.ha.namenodes.lake=a,b @rpc-address.lake.a=one:8020 \
                    @http-address.lake.a=0.0.0.0:50070 @rpc-address.lake.b=two:8020";
        let single = "fs.defaultFS=hdfs://nn:8020 @http-address=web:50070";
        for (url, site, expected) in [
            ("hdfs://nn:8020/d", "", "http://nn:9870"),
            ("hdfs://[::1]:8020/d", "", "http://[::1]:9870"),
            ("webhdfs://nn/d", "", "http://nn:9870"),
            ("swebhdfs://nn/d", "", "https://nn:9871"),
            ("webhdfs://nn:14000/d", single, "http://nn:14000"),
            (
                "hdfs://nn/d",
                "dfs.http.policy=HTTPS_ONLY",
                "https://nn:9871",
            ),
            (
                "hdfs://nn/d",
                "@http-address=0.0.0.0:50070",
                "http://nn:50070",
            ),
            ("hdfs://nn/d", single, "http://web:50070"),
            ("hdfs:///d", single, "http://web:50070"),
            ("hdfs://other:8020/d", single, "http://other:9870"),
            ("hdfs:///d", pair, "http://one:50070 http://two:9870"),
            ("webhdfs://lake/d", pair, "http://one:50070 http://two:9870"),
            ("hdfs://one:8020/d", pair, "http://one:50070"),
            ("hdfs://ns2/d", "@http-address.ns2=web:1", "http://web:1"),
        ] {
            assert_eq!(found(url, &settings(site)), expected, "{url} {site}");
        }
    }

    #[test]
    fn an_address_that_the_user_gives_counts_for_any_host() {
        let mut settings = settings("");
        settings.set_conf(
            "spark.hadoop.dfs.namenode.http-address",
            "web:1",
            SetBy::Conf,
        );
        assert_eq!(found("hdfs://nn:8020/d", &settings), "http://web:1");
    }

    #[test]
    fn no_name_node_is_guessed() {
        for site in ["", "fs.defaultFS=s3a://lake"] {
            assert!(found("hdfs:///d", &settings(site)).contains("names no NameNode"));
        }
        assert!(
            found("hdfs://lake/d", &settings("dfs.ha.namenodes.lake=a"))
                .contains("has no NameNode")
        );
    }
}
