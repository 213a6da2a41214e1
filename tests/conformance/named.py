"""Delta and Iceberg tables by name in each kind of catalog, and Hive's tables in Glue. Every server is on loopback."""

import logging
import math
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import delta
import iceberg
from cases import Case
from catalogs import METASTORE_URIS, java_server, metastore, spark_jars
from stores import name_invented_aws
from tables import QUESTIONS, questions

HERE = Path(__file__).resolve().parent
REST_JARS = [
    "org.apache.iceberg:iceberg-core:1.12.0",
    "org.apache.iceberg:iceberg-core:1.12.0:tests",
    "org.eclipse.jetty.ee10:jetty-ee10-servlet:12.0.21",
    "org.xerial:sqlite-jdbc:3.49.1.0",
]
GLUE_CLIENT = "com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory"
GLUE_FILTERS = [
    "day = '2026-01-02' AND id < 100",
    "day >= DATE '2026-01-02' AND hour < 10",
    "hour IN (7, 23) OR city = 'Oslo'",
    "city > 'New' AND hour = '7'",
    "city LIKE 'N%'",
    "day = '2026-01-01' OR id < 100",
    "hour = 5",
]


@contextmanager
def _glue() -> Iterator[Any]:
    """A client of moto's Glue. The environment names it to every program started from here."""
    import boto3  # Only these suites need them; see requirements.txt.
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").disabled = True
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    name_invented_aws(f"http://127.0.0.1:{server.get_host_and_port()[1]}")
    try:
        yield boto3.client("glue", region_name=os.environ["AWS_REGION"])
    finally:
        server.stop()


def _without_options(cases: Iterator[Case], session: dict[str, str]) -> list[Case]:
    """`spark.table` takes none."""
    return [case | {"options": {}, "session": session} for case in cases]


def _in_glue_too(glue: Any, folder: Path, session: dict[str, str]) -> list[Case]:
    """Spark has no client for Glue, so it reads a table in the metastore, and splitscope the same one in Glue."""
    keys = {"day": "date", "hour": "int", "city": "string"}
    values = [(f"2026-01-0{day}", hour, city) for day in (1, 2) for hour, city in (("7", "Oslo"), ("10", "Nice"))]
    declared = ", ".join(f"{name} {kind}" for name, kind in keys.items())
    made = [f"CREATE TABLE sales.visits (id BIGINT) STORED AS PARQUET PARTITIONED BY ({declared}) LOCATION '{folder}'"]

    def descriptor(location: str) -> Case:
        return {
            "Columns": [{"Name": "id", "Type": "bigint"}],
            "Location": location,
            "InputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
            "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
        }

    columns = [{"Name": name, "Type": kind} for name, kind in keys.items()]
    table = {"Name": "visits", "StorageDescriptor": descriptor(f"file:{folder}"), "PartitionKeys": columns}
    glue.create_database(DatabaseInput={"Name": "sales"})
    glue.create_table(DatabaseName="sales", TableInput=table)
    for number, (day, hour, city) in enumerate(values, 1):
        spec = f"day = '{day}', hour = {hour}, city = '{city}'"
        made.append(f"INSERT INTO sales.visits PARTITION ({spec}) SELECT id FROM range(0, {number * 1000}, 1, 2)")
        location = f"file:{folder}/day={day}/hour={hour}/city={city}"
        partition = {"Values": [day, hour, city], "StorageDescriptor": descriptor(location)}
        glue.create_partition(DatabaseName="sales", TableName="visits", PartitionInput=partition)
    flags = [f"--conf=spark.hadoop.hive.metastore.client.factory.class={GLUE_CLIENT}"]
    case = {"api": "table", "table": "sales.visits", "session": session, "flags": flags}
    filtered = [case | {"name": f"glue-{number}", "where": where} for number, where in enumerate(GLUE_FILTERS)]
    return [case | {"name": "glue", "sql": made}, *filtered]


@contextmanager
def in_sparks_catalog(seed: int, count: int, root: Path, version: str) -> Iterator[list[Case]]:
    with metastore(root, version) as session, _glue() as glue:
        cases = []
        labels = [label for label, shape in delta.SHAPES.items() if "clone" not in shape["then"]]
        for index in range(math.ceil(count / QUESTIONS)):
            rng = Random(f"named-delta/{seed}/{index}")
            label = rng.choice(labels)
            name = f"sales.delta{index}"
            made = [
                f"CREATE DATABASE IF NOT EXISTS sales LOCATION '{root}/sales'",
                "SET spark.databricks.delta.snapshotPartitions=3",
                *delta.history_of(rng, name, delta.SHAPES[label]),
            ]
            table = {"name": f"named-delta-{seed}-{index}-{label}", "api": "read.delta", "table": name, "sql": made}
            cases += _without_options(questions(rng, table, delta.question, label != "vectors"), session)
        yield cases + _in_glue_too(glue, root / "visits", session)


def _rest_server(root: Path, version: str) -> Any:
    jars = subprocess.check_output([HERE / "fetch-jars", *REST_JARS], text=True).strip()
    return java_server(HERE / "rest/RestCatalog.java", f"{jars}:{spark_jars(version)}", root)


@contextmanager
def in_icebergs_catalogs(seed: int, count: int, root: Path, version: str) -> Iterator[list[Case]]:
    with metastore(root, version) as session, _glue(), _rest_server(root, version) as port:
        on_disk = {"io-impl": "org.apache.iceberg.hadoop.HadoopFileIO"}
        catalogs = {
            "rest": {"uri": f"http://127.0.0.1:{port}", "credential": "invented:invented-secret"},
            "hive": {"uri": session[METASTORE_URIS], "warehouse": f"{root}/hive"},
            "glue": {"glue.endpoint": os.environ["AWS_ENDPOINT_URL"], "warehouse": f"{root}/glue"} | on_disk,
            "hadoop": {"warehouse": f"{root}/hadoop"},
        }
        # The metastore has no tables for locks.
        session = {"spark.hadoop.iceberg.engine.hive.lock-enabled": "false"}
        for kind, properties in catalogs.items():
            key = f"spark.sql.catalog.in_{kind}"
            session |= {key: "org.apache.iceberg.spark.SparkCatalog", f"{key}.type": kind}
            session |= {f"{key}.{name}": value for name, value in properties.items()}
        cases = []
        for index in range(math.ceil(count / QUESTIONS)):
            rng = Random(f"named-iceberg/{seed}/{index}")
            label = rng.choice(list(iceberg.SHAPES))
            kind = list(catalogs)[index % len(catalogs)]
            name = f"in_{kind}.sales.iceberg{index}"
            made = [
                f"CREATE NAMESPACE IF NOT EXISTS in_{kind}.sales",
                *iceberg.history_of(rng, name, iceberg.SHAPES[label]),
            ]
            table = {"name": f"named-{kind}-{seed}-{index}-{label}", "api": "read.iceberg", "table": name, "sql": made}
            cases += _without_options(questions(rng, table, iceberg.question, label not in iceberg.UNCOUNTED), session)
        yield cases
