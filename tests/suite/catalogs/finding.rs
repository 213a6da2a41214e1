//! Which catalog a name leads to.

use splitscope::input::StoreOptions;
use splitscope::input::catalogs::tables_in;
use splitscope::spark::settings::{SetBy, Settings, SparkVersion};

use super::metastore::MockTable;
use super::{assert_plans_as, iceberg_metadata, lengths, orders, run, run_with, text_of};
use crate::project_file;
use crate::support::Scratch;

const PLAN: &str = "plan --format json --table";
const ICEBERG: &str = "--conf spark.sql.catalog.prod=org.apache.iceberg.spark.SparkCatalog";

#[test]
fn the_metastore_is_found_wherever_spark_takes_it_from() {
    let (scratch, metastore) = orders();
    let uri = &metastore.uri;
    for key in ["hive", "spark.hive", "spark.hadoop.hive"] {
        let arguments = format!("{PLAN} sales.orders --conf {key}.metastore.uris={uri}");
        assert_eq!(lengths(&run(&scratch, &arguments)), [10, 20, 30], "{key}");
    }
    let property =
        format!("<property><name>hive.metastore.uris</name><value>{uri}</value></property>");
    scratch.write(
        "home/conf/hive-site.xml",
        format!("<configuration>{property}</configuration>"),
    );
    scratch.write(
        "defaults/spark-defaults.conf",
        format!("spark.hadoop.hive.metastore.uris {uri}"),
    );
    for (variable, folder) in [
        ("SPARK_HOME", "home"),
        ("SPARK_CONF_DIR", "home/conf"),
        ("HADOOP_CONF_DIR", "home/conf"),
        ("SPARK_CONF_DIR", "defaults"),
    ] {
        let variables = [(variable, text_of(&scratch, folder))];
        let planned = run_with(&scratch, &variables, &format!("{PLAN} sales.orders"));
        assert_eq!(lengths(&planned), [10, 20, 30], "{variable}={folder}");
    }
}

#[test]
fn a_name_is_read_as_spark_reads_it() {
    let (scratch, metastore) = orders();
    for name in [
        "SALES.Orders",
        "spark_catalog.sales.orders",
        "'`sales`.`orders`'",
        "orders --conf spark.sql.catalog.spark_catalog.defaultDatabase=sales",
    ] {
        let planned = run(&scratch, &format!("{PLAN} {name} {}", metastore.conf()));
        assert_eq!(lengths(&planned), [10, 20, 30], "{name}");
    }
    let fails =
        |name, words| run(&scratch, &format!("{PLAN} {name} {}", metastore.conf())).fails(2, words);
    fails("orders", "there is no table default.orders");
    fails(
        "prod.sales.orders",
        "the settings have no spark.sql.catalog.prod",
    );
    fails("sales..orders", "is not a name");
}

#[test]
fn what_cannot_be_asked_is_refused_with_what_to_do() {
    let (scratch, metastore) = orders();
    let fails = |more: &str, words| run(&scratch, &format!("{PLAN} {more}")).fails(2, words);
    fails(
        "sales.orders",
        "no catalog is set. For a Hive metastore, give",
    );
    let secured = format!(
        "sales.orders {} --conf spark.hadoop.hive.metastore.sasl.enabled=true",
        metastore.conf()
    );
    fails(&secured, "wants Kerberos");
    fails(&secured, "DESCRIBE FORMATTED");
    fails(
        "a.b --conf spark.hadoop.hive.metastore.uris=host:9083",
        "must be like thrift://",
    );
    fails(
        &format!("prod.a.b {ICEBERG} --conf spark.sql.catalog.prod.type=jdbc"),
        "current metadata file",
    );
    fails(
        "prod.a.b --conf spark.sql.catalog.prod=org.apache.paimon.spark.SparkCatalog",
        "cannot ask",
    );
    fails("sales.orders data", "cannot be used with");
}

#[test]
fn a_missing_path_that_looks_like_a_name_gets_a_hint() {
    let scratch = Scratch::new();
    let hint = "For a table of that name, write --table sales.orders";
    run(&scratch, "plan sales.orders").prints(hint);
    run(&scratch, "export sales.orders").fails(2, hint);
    for path in ["orders", "orders.csv", "data/sales.orders"] {
        let planned = run(&scratch, &format!("plan {path}"));
        assert!(!planned.prints("does not exist").stdout.contains("--table"));
    }
}

#[test]
fn icebergs_hive_and_hadoop_catalogs_are_found_by_their_names() {
    let (scratch, metastore) = orders();
    metastore.put("events", MockTable::of_iceberg(&iceberg_metadata(2)));
    let hive = format!(
        "{ICEBERG} --conf spark.sql.catalog.prod.uri={}",
        metastore.uri
    );
    for name in [
        "prod.sales.events",
        "sales.events --conf spark.sql.defaultCatalog=prod",
    ] {
        assert_plans_as(
            &scratch,
            &run(&scratch, &format!("{PLAN} {name} {hive}")),
            &iceberg_metadata(2),
        );
    }
    run(&scratch, &format!("{PLAN} prod.sales.orders {hive}"))
        .fails(2, "reads only Iceberg's tables");

    let warehouse = project_file("tests/tables").display().to_string();
    let hadoop = |catalog: &str| {
        let key = format!("--conf spark.sql.catalog.{catalog}");
        format!("{key}.type=hadoop {key}.warehouse={warehouse}")
    };
    let planned = run(
        &scratch,
        &format!("{PLAN} prod.iceberg.events {ICEBERG} {}", hadoop("prod")),
    );
    assert_plans_as(&scratch, &planned, &iceberg_metadata(9));

    let session = format!(
        "--conf spark.sql.catalog.spark_catalog=org.apache.iceberg.spark.SparkSessionCatalog {} {}",
        hadoop("spark_catalog"),
        metastore.conf()
    );
    assert_plans_as(
        &scratch,
        &run(&scratch, &format!("{PLAN} iceberg.events {session}")),
        &iceberg_metadata(9),
    );
    assert_eq!(
        lengths(&run(&scratch, &format!("{PLAN} sales.orders {session}"))),
        [10, 20, 30]
    );
}

#[test]
fn a_database_gives_the_names_of_its_tables() {
    let (_scratch, metastore) = orders();
    metastore.put("a-b", MockTable::default());
    let mut settings = Settings::new(SparkVersion::default(), 1);
    settings.set_conf(
        "spark.hadoop.hive.metastore.uris",
        &metastore.uri,
        SetBy::Conf,
    );
    let names = |database| tables_in(database, &settings, StoreOptions::default());
    assert_eq!(names("sales").unwrap(), ["sales.`a-b`", "sales.orders"]);
    assert!(
        names("other")
            .unwrap_err()
            .to_string()
            .contains("there is no database other")
    );
}
