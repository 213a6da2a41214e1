"""Reads a live SparkSession's settings, version and cores. It starts no job."""

import json
from typing import Any, Protocol

HADOOP = "spark.hadoop."


class Session(Protocol):
    """A `SparkSession`. It is described here, so that PySpark need not be installed."""

    @property
    def version(self) -> str: ...

    @property
    def conf(self) -> Any: ...

    def sql(self, sqlQuery: str) -> Any: ...


def flags_of(spark: Session) -> dict[str, str]:
    flags = {"spark_version": spark.version}
    context = _context(spark)
    # That key hides the cores, which then follow from the master and the executors' settings.
    if context is not None and not context.getConf().contains("spark.default.parallelism"):
        flags["cores"] = str(context.defaultParallelism)
    return flags


def settings_of(spark: Session, is_table: bool) -> dict[str, str]:
    # SET hides the values of secrets, and leaves out a time zone that came from the machine.
    keys = [row.key for row in spark.sql("SET").collect()] + ["spark.sql.session.timeZone"]
    of_session = {key: spark.conf.get(key) for key in keys}
    settings = {key: value for key, value in of_session.items() if key.startswith("spark.")}
    context = _context(spark)
    if context is not None:
        # Spark copies these to Hadoop's configuration as it starts, and never looks at them again.
        settings = {key: value for key, value in settings.items() if not key.startswith(HADOOP)}
        settings |= _hadoop_settings(context)
    for key, value in of_session.items():
        # A session's other keys reach Hadoop only in a query, so one that could change textFile's plan is left out.
        reaches_store = key.startswith("fs.") and "block.size" not in key
        if reaches_store or (is_table and not key.startswith("spark.")):
            settings[HADOOP + key] = value
    return settings


def _context(spark: Any) -> Any:
    """A client of Spark Connect has none."""
    return None if "connect" in type(spark).__module__.split(".") else spark.sparkContext


def _hadoop_settings(context: Any) -> dict[str, str]:
    """All but Hadoop's own defaults."""
    hadoop = context._jsc.hadoopConfiguration()
    dump = context._jvm.java.io.StringWriter()
    context._jvm.org.apache.hadoop.conf.Configuration.dumpConfiguration(hadoop, dump)
    properties = json.loads(dump.toString())["properties"]
    keys = [entry["key"] for entry in properties if not entry["resource"].endswith("-default.xml")]
    return {HADOOP + key: hadoop.get(key) for key in keys}
