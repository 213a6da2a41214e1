"""Makes the small tables of tests/tables/iceberg anew, with Spark's answers. `cargo test` replays them.

Run it with the packages of requirements.txt. It writes in /tmp/warehouse/iceberg, which the tables' metadata then names.
"""

import gzip
import json
import shutil
from pathlib import Path
from random import Random

from cases import Case
from iceberg import MERGE_ON_READ, catalog_setup
from iceberg_python import written_by_pyiceberg
from iceberg_types import TYPED_SHAPES, typed_history, typed_questions
from oracle import answered
from tables import FILTERS

WAREHOUSE = Path("/tmp/warehouse/iceberg")
KEPT = Path(__file__).resolve().parent.parent / "tables" / "iceberg"
SPARK = "4.1.4"
# Each delete file then changes how the files are packed.
TIGHT = {"split-size": "3500", "file-open-cost": "700", "lookback": "2"}
EVENT_FILTERS = ["id < 150", "id >= 400", "id = 310", "city = 'Oslo'", "city IS NULL", "value > 'v5'", "nothing = 1"]


def _created(name: str, partitioned: str, properties: Case) -> str:
    listed = ", ".join(f"'{key}' = '{value}'" for key, value in (MERGE_ON_READ | properties).items())
    columns = "id BIGINT, value STRING, city STRING"
    return f"CREATE TABLE lake.{name} ({columns}) USING iceberg {partitioned} TBLPROPERTIES ({listed})"


def _inserted(name: str, start: int, end: int, files: int) -> str:
    city = "IF(id % 4 = 0, NULL, 'Oslo')"
    return f"INSERT INTO lake.{name} SELECT id, concat('v', id), {city} FROM range({start}, {end}, 1, {files})"


def _equality(where: str) -> Case:
    return {"table": "lake.events", "query": f"SELECT * FROM lake.events WHERE {where}", "keys": ["id"]}


HISTORIES: dict[str, list[str | Case]] = {
    # Its manifests are not compressed, so that a changed byte reaches their records.
    "events": [
        _created(
            "events", "", {"write.parquet.row-group-size-bytes": 100, "write.avro.compression-codec": "uncompressed"}
        ),
        _inserted("events", 0, 400, 2),
        "ALTER TABLE lake.events CREATE TAG first",
        _equality("id BETWEEN 10 AND 19"),
        "ALTER TABLE lake.events ADD PARTITION FIELD city",
        _inserted("events", 400, 600, 1),
        "ALTER TABLE lake.events CREATE BRANCH work",
        "DELETE FROM lake.events WHERE id BETWEEN 300 AND 329",
        _equality("id IN (501, 502)"),
    ],
    "vectors": [
        _created("vectors", "", {"format-version": 3, "write.metadata.compression-codec": "gzip"}),
        _inserted("vectors", 0, 600, 6),
        "DELETE FROM lake.vectors WHERE id < 130 OR id = 599",
    ],
}


def _asked(name: str, path: str, clauses: list[str], versions: list[Case]) -> list[Case]:
    table: Case = {"name": name, "api": "read.iceberg", "path": path, "conf": {"spark.sql.session.timeZone": "UTC"}}
    cases = [table | {"options": options, "records": True} for options in [{}, TIGHT]]
    cases += [table | {"options": TIGHT, "where": clause} for clause in clauses]
    return cases + [table | {"options": TIGHT | version, "records": True} for version in versions]


def _cases() -> list[Case]:
    versions = [{"versionAsOf": "first"}, {"branch": "work"}, {"timestampAsOf": "2200-01-01"}]
    cases = []
    for name, history in HISTORIES.items():
        asked = _asked(name, str(WAREHOUSE / name), EVENT_FILTERS, versions if name == "events" else [])
        asked[0]["sql"] = [*catalog_setup(WAREHOUSE), *history]
        cases += asked
    for label in TYPED_SHAPES:
        name = label.replace("-", "_")
        table = {"name": name, "api": "read.iceberg", "path": str(WAREHOUSE / name)}
        cases += typed_questions(Random(label), table, typed_history(f"lake.{name}", label))
    return cases + _asked("pyiceberg", written_by_pyiceberg(WAREHOUSE / "pyiceberg", "pyiceberg-1"), FILTERS, [])


def _keep(table: Path) -> None:
    """All of `events`, and of the others only what the newest snapshot needs of their metadata."""
    if table.name == "events":
        shutil.copytree(table, KEPT / table.name, ignore=shutil.ignore_patterns(".*"))
        return
    unwanted = shutil.ignore_patterns(".*", "*.json", "snap-*")
    metadata = shutil.copytree(table / "metadata", KEPT / table.name / "metadata", ignore=unwanted)
    for pattern in ["[v0]*.json", "snap-*"]:
        shutil.copy(max((table / "metadata").glob(pattern), key=lambda file: file.stat().st_mtime_ns), metadata)


def main() -> None:
    for folder in [WAREHOUSE, KEPT]:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    lines = "".join(json.dumps(case) + "\n" for case in answered(_cases(), SPARK))
    (KEPT / "answers.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
    for table in WAREHOUSE.iterdir():
        _keep(table)


if __name__ == "__main__":
    main()
