"""One real PySpark, with Delta and Iceberg or with a metastore, that runs the programs it is given."""

import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Runs each line of its input as a program, in one session, and answers with the last line that it printed.
RUNNER = """
import contextlib, io, json, sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(json.loads(line), {"spark": spark})
    print(printed.getvalue().strip().rpartition("\\n")[2], flush=True)
"""


def _lake_settings(scratch: Path) -> dict[str, str]:
    return {
        # Fifty tasks for each look at a log would take most of the time.
        "spark.databricks.delta.snapshotPartitions": "2",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,"
        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type": "hadoop",
        "spark.sql.catalog.lake.warehouse": str(scratch),
        # Iceberg reads a path through this catalog. Left to itself, it would look for Hive and keep old properties.
        "spark.sql.catalog.default_iceberg": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.default_iceberg.type": "hadoop",
        "spark.sql.catalog.default_iceberg.warehouse": str(scratch),
    }


class Session:
    """One PySpark for all snippets, since its start takes longer than they do."""

    def __init__(self, version: str, scratch: Path, metastore: dict[str, str] | None = None) -> None:
        command: list[str | Path] = [HERE / "ask-spark", version, *([] if metastore else ["delta", "iceberg"])]
        jars = subprocess.check_output(command, env={**os.environ, "ONLY_PRINT_JARS": "1"}, text=True).strip()
        home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ask-spark" / version
        conf = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.extraJavaOptions": "-Diceberg.scan.plan-in-worker-pool=false -XX:TieredStopAtLevel=1",
            **(metastore or _lake_settings(scratch)),
        }
        flags = " ".join(f"--conf '{key}={value}'" for key, value in conf.items())
        own = {
            "PYTHONPATH": os.pathsep.join(map(str, [home, *(home / "pyspark/python/lib").glob("py4j*.zip")])),
            "SPARK_HOME": str(home / "pyspark"),
            "SPARK_DIST_CLASSPATH": jars,
            "PYSPARK_PYTHON": sys.executable,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "LC_ALL": "C.UTF-8",
            "PYSPARK_SUBMIT_ARGS": f"--master local[2] {flags} pyspark-shell",
        }
        self.log = scratch / "spark.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", RUNNER],
                env={**os.environ, **own},
                cwd=scratch,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def run(self, program: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(program), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            sys.exit(f"Spark fails on:\n{program}\n{self.log.read_text()[-3000:]}")
        return str(answer.strip())

    def sql(self, statement: str) -> str:
        """The first value of the result."""
        return self.run(f"for row in spark.sql({statement!r}).take(1): print(row[0])")
