"""Seeded Iceberg tables with a history, and several questions about each."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from cases import Case
from iceberg_python import PYICEBERG_SHAPES, written_by_pyiceberg
from iceberg_types import TYPED_SHAPES, typed_history, typed_questions
from tables import QUESTIONS, ROWS, changes, created, questions, selected_rows

MERGE_ON_READ = {"write.delete.mode": "merge-on-read", "write.update.mode": "merge-on-read"}
# Footers alone cannot give the rows of these.
UNCOUNTED = ("avro", "vectors", "positions", "shared-deletes", "equality", "partition-equality")
SHAPES: dict[str, Case] = {
    "plain": {"then": ["overwrite", "insert"]},
    "identity": {"by": "city", "set": {"format-version": 1}, "then": ["insert", "delete"]},
    "transforms": {
        "by": "days(ts), bucket(3, id)",
        "set": {"write.metadata.compression-codec": "gzip"},
        "then": ["insert"],
    },
    "positions": {"by": "day", "set": MERGE_ON_READ, "then": ["delete", "update", "insert"]},
    "shared-deletes": {
        "set": MERGE_ON_READ | {"write.delete.granularity": "partition"},
        "then": ["delete", "insert", "delete"],
    },
    "vectors": {"set": MERGE_ON_READ | {"format-version": 3}, "then": ["delete", "update", "delete"]},
    "evolved": {"by": "truncate(4, value)", "then": ["evolve", "insert"]},
    "manifests": {"by": "day", "then": ["insert", "delete"] + ["insert"] * 13},
    "large": {
        "rows": 300 * ROWS,
        "set": {"write.parquet.row-group-size-bytes": 2 << 20, "read.split.target-size": 1 << 27},
        "then": ["insert"],
    },
    "orc": {"set": {"write.format.default": "orc"}, "then": ["insert"]},
    "avro": {"set": {"write.format.default": "avro"}, "then": ["insert"]},
    "equality": {"set": MERGE_ON_READ, "then": ["equality", "insert", "delete", "equality", "by-city", "null-key"]},
    "partition-equality": {"then": ["equality", "by-city", "insert", "equality", "insert", "null-key"]},
    "void": {"by": "city", "set": {"format-version": 1}, "then": ["evolve", "not-by-city", "insert", "branch"]},
    "snappy": {"by": "bucket(2, value)", "set": {"write.avro.compression-codec": "snappy"}, "then": ["insert"]},
}


def _own_step(rng: Random, table: str, step: str) -> str | Case:
    """An object asks for equality deletes; see spark/iceberg/EqualityDeletes.java."""
    if step == "equality":
        start = rng.randrange(ROWS)
        query = f"SELECT id, value, city FROM {table} WHERE id BETWEEN {start} AND {start + rng.choice([9, 4000])}"
        return {"table": table, "query": query, "keys": rng.choice([["id"], ["id", "value"]])}
    if step == "null-key":
        return {"table": table, "query": "SELECT string(NULL) AS value, 'Oslo' AS city", "keys": ["value"]}
    return {
        "evolve": f"ALTER TABLE {table} ADD PARTITION FIELD day",
        "by-city": f"ALTER TABLE {table} ADD PARTITION FIELD city",
        "not-by-city": f"ALTER TABLE {table} DROP PARTITION FIELD city",
        "branch": f"ALTER TABLE {table} CREATE BRANCH work",
    }[step]


def history_of(rng: Random, table: str, shape: Case) -> list[str | Case]:
    rows = shape.get("rows", ROWS)
    properties: Case = {"write.parquet.row-group-size-bytes": rng.choice([8_000, 30_000, 1 << 27])}
    if rng.random() < 0.5:
        properties |= {
            "read.split.target-size": rng.randint(20_000, 200_000),
            "read.split.open-file-cost": rng.randint(0, 9_000),
        }
    said: list[str | Case] = [
        created("iceberg", table, shape, properties),
        f"INSERT INTO {table} {selected_rows(rng, 0, rows)}",
        f"ALTER TABLE {table} CREATE TAG first",
    ]
    for batch, step in enumerate(shape["then"], 1):
        said.append(changes(rng, table, batch, rows).get(step) or _own_step(rng, table, step))
    return said


def question(rng: Random) -> Case:
    chances = {
        "split-size": rng.randint(5_000, 300_000),
        "file-open-cost": rng.choice([0, 3_000, 20_000]),
        "lookback": rng.randint(1, 3),
    }
    options: Case = {key: value for key, value in chances.items() if rng.random() < 0.45}
    if rng.random() < 0.2:
        options["versionAsOf"] = "first"
    conf = {"spark.sql.shuffle.partitions": rng.choice([1, 4, 200]), "spark.sql.files.maxPartitionBytes": 10_000}
    return {"conf": conf, "options": options}


def catalog_setup(warehouse: Path) -> list[str]:
    catalog = {"": "org.apache.iceberg.spark.SparkCatalog", ".type": "hadoop", ".warehouse": warehouse}
    return [f"SET spark.sql.catalog.lake{key}={value}" for key, value in catalog.items()]


def iceberg_tables(seed: int, count: int, root: Path) -> Iterator[Case]:
    """`count` goes by six questions a table, though the tables of every type are asked many more."""
    labels = [*SHAPES, *TYPED_SHAPES, *PYICEBERG_SHAPES]
    setup = catalog_setup(root)
    for index in range(-(-count // QUESTIONS)):
        rng = Random(f"iceberg/{seed}/{index}")
        label = labels[index % len(labels)]
        folder = root / f"iceberg{index}"
        name = f"lake.{folder.name}"
        table: Case = {"name": f"iceberg-{seed}-{index}-{label}", "api": "read.iceberg", "path": str(folder)}
        if label in TYPED_SHAPES:
            yield from typed_questions(rng, table, setup + typed_history(name, label))
        elif label in PYICEBERG_SHAPES:
            table |= {"path": written_by_pyiceberg(folder, label), "sql": []}
            yield from questions(rng, table, question, True)
        else:
            table["sql"] = [*setup, *history_of(rng, name, SHAPES[label])]
            yield from questions(rng, table, question, label not in UNCOUNTED)
