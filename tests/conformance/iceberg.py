"""Seeded Iceberg tables with a history, and several questions about each."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from cases import Case
from tables import QUESTIONS, ROWS, changes, created, questions, selected_rows

MERGE_ON_READ = {"write.delete.mode": "merge-on-read", "write.update.mode": "merge-on-read"}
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
}


def _history(rng: Random, table: str, shape: Case) -> list[str]:
    rows = shape.get("rows", ROWS)
    properties: Case = {"write.parquet.row-group-size-bytes": rng.choice([8_000, 30_000, 1 << 27])}
    if rng.random() < 0.5:
        properties |= {
            "read.split.target-size": rng.randint(20_000, 200_000),
            "read.split.open-file-cost": rng.randint(0, 9_000),
        }
    said = [
        created("iceberg", table, shape, properties),
        f"INSERT INTO {table} {selected_rows(rng, 0, rows)}",
        f"ALTER TABLE {table} CREATE TAG first",
    ]
    own_steps = {"evolve": f"ALTER TABLE {table} ADD PARTITION FIELD day"}
    for batch, step in enumerate(shape["then"], 1):
        said.append((changes(rng, table, batch, rows) | own_steps)[step])
    return said


def _question(rng: Random) -> Case:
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


def iceberg_tables(seed: int, count: int, root: Path) -> Iterator[Case]:
    shapes = list(SHAPES.items())
    catalog = {"": "org.apache.iceberg.spark.SparkCatalog", ".type": "hadoop", ".warehouse": root}
    setup = [f"SET spark.sql.catalog.lake{key}={value}" for key, value in catalog.items()]
    for index in range(-(-count // QUESTIONS)):
        rng = Random(f"iceberg/{seed}/{index}")
        label, shape = shapes[index % len(shapes)]
        folder = root / f"iceberg{index}"
        history = setup + _history(rng, f"lake.{folder.name}", shape)
        table = {"name": f"iceberg-{seed}-{index}-{label}", "api": "read.iceberg", "path": str(folder), "sql": history}
        counts_rows = label not in ("avro", "vectors", "positions", "shared-deletes")  # footers alone cannot give those
        yield from questions(rng, table, _question, counts_rows)
