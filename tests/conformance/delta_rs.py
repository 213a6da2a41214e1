"""Delta tables that delta-rs writes, and the clauses on which Spark's optimiser decides what is skipped."""

import json
import os
from collections.abc import Iterator
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from random import Random

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from cases import Case
from tables import ROWS

START = datetime(2026, 1, 1, tzinfo=timezone.utc)
CITIES = ["Oslo", "New York", "a/b", "São Paulo", "50%", None]
TYPE_FILTERS = [
    "n IN (5, 45)",
    "n NOT IN (20, 21)",
    "n NOT IN (20)",
    "n = 12.5",
    "n < 12.5",
    "n >= 19.5",
    "n < 2.5e1",
    "id < 2.5e1",
    "n < '25'",
    "CAST(n AS BIGINT) > 25",
    "n + 1 > 35",
    "n = 12 AND (n = 45 OR k = 1)",
    "n <=> 12",
    "NOT (n <=> 20)",
    "same <> 2",
    "price > 30.5",
    "price = 12.255",
    "ratio <= 1.9",
    "ratio > 1.9",
    "length(text) > 1",
    "text LIKE 't1%'",
    "text LIKE 't1%5'",
    "text NOT LIKE 't1%'",
    "text IS NULL AND late < 45",
    "n < 15 AND late IS NOT NULL",
    "n < 15 AND unindexed > 0",
    "n < 15 OR unindexed > 99",
    "flag",
    "flag IS NULL",
    "point.x > 35",
    "point IS NULL",
    "ts > TIMESTAMP '2026-01-05 18:00:00.0005Z'",
    "to_date(ts) = '2026-01-04'",
    "CAST(ts AS DATE) > DATE '2026-01-08'",
    "ts >= DATE '2026-01-08'",
    "day > TIMESTAMP '2026-01-05 10:00:00'",
    "local < TIMESTAMP_NTZ '2026-01-03 00:00:00'",
    "local < TIMESTAMP '2026-01-03 00:00:00'",
    "(n < 5 AND k = 0) OR (n > 45 AND k = 1)",
    "nothing = 1",
]
GENERATED_FILTERS = [
    "ts < TIMESTAMP '2026-01-03 05:00:00'",
    "ts = TIMESTAMP '2026-02-01 06:00:00'",
    "ts IS NULL",
    "later > TIMESTAMP '2026-02-03 05:00:00'",
    "later <= TIMESTAMP '2026-01-20 05:00:00' OR id = 1",
    "text >= 't3x'",
    "hourly >= TIMESTAMP '2026-02-01 06:30:00'",
]
# For each commit, its seconds after START. The third's clock was slow, so Delta makes its time rise.
FILE_TIMES = [0, 7200, 3600, 90_000, 180_000]
OWN_TIMES = [0, 3600, 7200, 10_800, 180_000]
RETENTION_CHECK = "spark.databricks.delta.vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration"
TIMES_ASKED = [
    "2025-12-31 23:59:59Z",
    "2026-01-01 00:00:00Z",
    "2026-01-01 01:30:00Z",
    "2026-01-01 02:00:00Z",
    "2026-01-01 02:00:00.001Z",
    "2026-01-01 10:30:00",
    "2026-01-02",
    "2026-01-02T12:00:00+01:00",
    "2026-01-03 02:00:00Z",
    "2026-01-03 02:00:01Z",
]


def _rows(batch: int) -> pa.Table:
    """The columns of `tables.COLUMNS`."""
    ids = range(batch * ROWS, (batch + 1) * ROWS)
    moments = [START + timedelta(seconds=40 * id) for id in ids]
    return pa.table(
        {
            "id": ids,
            "value": [None if id % 5000 == 4999 else f"k{id // 1000:03}{Random(id).getrandbits(128):x}" for id in ids],
            "day": [moment.date() for moment in moments],
            "city": [CITIES[id % len(CITIES)] for id in ids],
            "ts": moments,
        }
    )


def write_history(rng: Random, path: str, has_checkpoint: bool) -> None:
    by = rng.choice([["city"], ["day", "city"]]) if has_checkpoint else rng.choice([None, ["day"]])
    for batch in range(2):
        write_deltalake(path, _rows(batch), mode="append", partition_by=by)
    DeltaTable(path).delete(f"id % 7 = 0 AND id < {rng.randint(2000, 9000)}")
    if has_checkpoint:
        DeltaTable(path).create_checkpoint()
    write_deltalake(path, _rows(2), mode="append", partition_by=by)


def _asked(table: Case, filters: list[str]) -> Iterator[Case]:
    for number, clause in enumerate(filters):
        conf = {"spark.sql.session.timeZone": "UTC"}
        yield table | {"name": f"{table['name']}-{number}", "where": clause, "conf": conf}


def _set_metadata(path: str, properties: dict[str, str], generated: dict[str, str]) -> None:
    """Commits what delta-rs would refuse to write by."""
    log = Path(path, "_delta_log")
    commits = sorted(log.glob("*.json"))
    actions = [json.loads(line) for commit in commits for line in commit.read_text().splitlines()]
    metadata = [action["metaData"] for action in actions if "metaData" in action][-1]
    schema = json.loads(metadata["schemaString"])
    for field in schema["fields"]:
        if field["name"] in generated:
            field["metadata"] = {"delta.generationExpression": generated[field["name"]]}
    changes: list[Case] = [{"metaData": metadata | {"schemaString": json.dumps(schema), "configuration": properties}}]
    if generated:
        changes.append({"protocol": {"minReaderVersion": 1, "minWriterVersion": 4}})
    (log / f"{len(commits):020}.json").write_text("".join(json.dumps(change) + "\n" for change in changes))


def of_every_type(table: Case) -> Iterator[Case]:
    """Five files with rising ranges. In one, some columns are all null; the first two lack the column `late`."""
    for batch in range(5):
        ids = range(batch * 10, batch * 10 + 10)
        moments = [START + timedelta(hours=6 * id) for id in ids]
        columns = {
            "k": [batch % 2] * 10,
            "id": ids,
            "n": pa.array([20 if batch == 2 else id for id in ids], pa.int32()),
            "same": [batch] * 10,
            "price": pa.array([Decimal(id) + Decimal("0.25") for id in ids], pa.decimal128(10, 2)),
            "ratio": pa.array([id / 10 for id in ids], pa.float32()),
            "text": pa.array([None if batch == 3 else f"t{id:02}" for id in ids], pa.string()),
            "flag": pa.array([None if batch == 3 else batch > 1] * 10, pa.bool_()),
            "point": [{"x": id, "y": -id} for id in ids],
            "ts": moments,
            "day": [moment.date() for moment in moments],
            "local": [moment.replace(tzinfo=None) for moment in moments],
        }
        if batch >= 2:
            columns |= {"late": ids, "unindexed": ids}
        write_deltalake(table["path"], pa.table(columns), mode="append", partition_by=["k"], schema_mode="merge")
    _set_metadata(table["path"], {"delta.dataSkippingNumIndexedCols": "13"}, {})
    return _asked(table, TYPE_FILTERS)


def with_generated_columns(table: Case) -> Iterator[Case]:
    """No column has statistics, so only the generated partition columns can rule files out."""
    generated = {
        "day": "CAST(ts AS DATE)",
        "year": "YEAR(later)",
        "month": "MONTH(later)",
        "start": "SUBSTRING(text, 1, 2)",
        "hour": "DATE_FORMAT(hourly, 'yyyy-MM-dd-HH')",
    }
    moments = [START + timedelta(days=days, hours=6) for days in (0, 2, 3, 31, 40, 70, -5)]
    days: list[date] = [moment.date() for moment in moments]
    columns = {
        "id": range(len(moments)),
        "ts": moments,
        "later": moments,
        "hourly": moments,
        "text": [f"t{id}a" for id in range(len(moments))],
        "day": days,
        "year": pa.array([day.year for day in days], pa.int32()),
        "month": pa.array([day.month for day in days], pa.int32()),
        "start": [f"t{id}" for id in range(len(moments))],
        "hour": [f"{moment:%Y-%m-%d-%H}" for moment in moments],
    }
    write_deltalake(table["path"], pa.table(columns), partition_by=list(generated))
    _set_metadata(table["path"], {"delta.dataSkippingNumIndexedCols": "0"}, generated)
    return _asked(table, GENERATED_FILTERS)


def _log_own_time(commit: Path, seconds: int) -> None:
    """Rewrites a commit as if its table had in-commit timestamps from the start."""
    actions = [json.loads(line) for line in commit.read_text().splitlines()]
    actions.sort(key=lambda action: "commitInfo" not in action)
    actions[0]["commitInfo"]["inCommitTimestamp"] = int(START.timestamp() + seconds) * 1000
    for action in actions:
        if "protocol" in action:
            action["protocol"] = {"minReaderVersion": 1, "minWriterVersion": 7, "writerFeatures": ["inCommitTimestamp"]}
        if "metaData" in action:
            action["metaData"]["configuration"] = {"delta.enableInCommitTimestamps": "true"}
    commit.write_text("".join(json.dumps(action) + "\n" for action in actions))


def at_times(table: Case, has_own_times: bool) -> Iterator[Case]:
    """Each commit adds one file, so the plan shows which version `timestampAsOf` chose."""
    for version in range(len(FILE_TIMES)):
        write_deltalake(table["path"], pa.table({"id": range(100 * version + 1)}), mode="append")
    for version, commit in enumerate(sorted(Path(table["path"], "_delta_log").glob("*.json"))):
        if has_own_times:
            _log_own_time(commit, OWN_TIMES[version])
        modified = START.timestamp() + FILE_TIMES[version]
        os.utime(commit, (modified, modified))
    for number, time in enumerate(TIMES_ASKED):
        conf = {"spark.sql.session.timeZone": "Asia/Tokyo", RETENTION_CHECK: "false"}
        yield table | {"name": f"{table['name']}-{number}", "options": {"timestampAsOf": time}, "conf": conf}
    # Every commit is past the retention, within which Delta 4 keeps all travel but that to the newest.
    for number, options in enumerate([{"versionAsOf": "3"}, {"versionAsOf": "4"}, {"timestampAsOf": "2026-01-02"}]):
        yield table | {"name": f"{table['name']}-retention-{number}", "options": options}
