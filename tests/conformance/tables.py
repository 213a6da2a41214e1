"""Seeded Delta and Iceberg tables with a history, written by Spark, and several questions about each."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from cases import Case

COLUMNS = "id BIGINT, value STRING, day DATE, city STRING, ts TIMESTAMP"
CITIES = "array('Oslo', 'New York', 'a/b', 'São Paulo', '50%', NULL)"
ROWS = 6000  # in one insert; ids, days and times rise from one insert to the next, so that statistics can skip files
QUESTIONS = 6
FILTERS = [
    "day = '2026-01-02'",
    "day >= DATE '2026-01-04'",
    "city = 'New York'",
    "city IN ('a/b', '50%')",
    "city IS NULL",
    "city <> 'Oslo' AND day < '2026-01-05'",
    "id < 2500",
    "id = 7001",
    "id IN (5, 17000)",
    "id BETWEEN 5000 AND 9000",
    "NOT (id < 9000)",
    "id < 100 OR id > 15000",
    "id > 11000 OR city = 'Oslo'",
    "id > 99999",
    "value LIKE 'k007%'",
    "value IS NULL",
    "value >= 'k012'",
    "day < '2026-01-20'",
    "ts < TIMESTAMP '2026-01-02 06:00:00Z'",
]

DELTA_SHAPES: dict[str, Case] = {
    "plain": {"then": ["overwrite", "insert"]},
    "partitioned": {"by": "city", "then": ["insert", "delete"]},
    "checkpoint": {"by": "day, city", "set": {"delta.checkpointInterval": 2}, "then": ["insert", "delete"]},
    "vectors": {
        "set": {"delta.enableDeletionVectors": "true", "delta.checkpointInterval": 3},
        "then": ["delete", "update", "delete"],
    },
    "mapped": {"by": "day", "set": {"delta.columnMapping.mode": "name"}, "then": ["insert", "update"]},
    "sidecars": {
        "by": "day",
        "set": {"delta.checkpointPolicy": "v2", "delta.checkpointInterval": 2},
        "then": ["insert", "optimize", "insert"],
    },
    "parts": {
        "set": {"delta.checkpointInterval": 2, "delta.checkpoint.writeStatsAsJson": "false"},
        "then": ["insert", "insert"],
    },
    "clone": {"set": {"delta.dataSkippingNumIndexedCols": 1}, "then": ["clone", "insert"]},
}
MERGE_ON_READ = {"write.delete.mode": "merge-on-read", "write.update.mode": "merge-on-read"}
ICEBERG_SHAPES: dict[str, Case] = {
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


def _rows(rng: Random, batch: int, rows: int) -> str:
    value = "IF(id % 5000 = 4999, NULL, concat('k', lpad(string(id DIV 1000), 3, '0'), md5(string(id))))"
    moment = "timestamp_seconds(1767225600 + id * 40)"
    day, city = "date_add(DATE '2026-01-01', int(id DIV 2160))", f"{CITIES}[int(pmod(hash(id), 6))]"
    return f"SELECT id, {value}, {day}, {city}, {moment} FROM range({batch * rows}, {(batch + 1) * rows}, 1, {rng.randint(2, 4)})"


def _history(rng: Random, form: str, table: str, shape: Case) -> list[str]:
    properties: Case = {}
    rows = shape.get("rows", ROWS)
    if form == "iceberg":
        properties["write.parquet.row-group-size-bytes"] = rng.choice([8_000, 30_000, 1 << 27])
        if rng.random() < 0.5:
            properties |= {
                "read.split.target-size": rng.randint(20_000, 200_000),
                "read.split.open-file-cost": rng.randint(0, 9_000),
            }
    listed = ", ".join(f"'{key}' = '{value}'" for key, value in (properties | shape.get("set", {})).items())
    create = f"CREATE TABLE {table} ({COLUMNS}) USING {form}" + (
        f" PARTITIONED BY ({shape['by']})" if "by" in shape else ""
    )
    said = [create + (f" TBLPROPERTIES ({listed})" if listed else ""), f"INSERT INTO {table} {_rows(rng, 0, rows)}"]
    if form == "iceberg":
        said.append(f"ALTER TABLE {table} CREATE TAG first")
    source = table.removesuffix("`") + "-source`"
    for batch, step in enumerate(shape["then"], 1):
        if step == "clone":
            said = [statement.replace(table, source) for statement in said]
        said.append(
            {
                "insert": f"INSERT INTO {table} {_rows(rng, batch, rows)}",
                "overwrite": f"INSERT OVERWRITE {table} {_rows(rng, batch, rows)}",
                "delete": f"DELETE FROM {table} WHERE id % {rng.randint(7, 50)} = 0 AND id < {rng.randint(2000, 9000)}",
                "update": f"UPDATE {table} SET value = 'changed' WHERE id BETWEEN 4000 AND {rng.randint(4001, 4500)}",
                "optimize": f"OPTIMIZE {table}",
                "clone": f"CREATE TABLE {table} SHALLOW CLONE {source}",
                "evolve": f"ALTER TABLE {table} ADD PARTITION FIELD day",
            }[step]
        )
    return said


def _delta_question(rng: Random) -> Case:
    conf = {"spark.default.parallelism": rng.choice([2, 16])}
    if rng.random() < 0.8:
        conf |= {
            "spark.sql.files.maxPartitionBytes": rng.randint(20_000, 300_000),
            "spark.sql.files.openCostInBytes": rng.choice([0, 4_000]),
        }
    return {"conf": conf, "options": {"versionAsOf": 1} if rng.random() < 0.2 else {}}


def _iceberg_question(rng: Random) -> Case:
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


def tables(form: str, seed: int, count: int, root: Path) -> Iterator[Case]:
    """Spark makes each table with the first of its questions."""
    shapes = list((DELTA_SHAPES if form == "delta" else ICEBERG_SHAPES).items())
    setup = ["SET spark.databricks.delta.checkpoint.partSize=3"]
    if form == "iceberg":
        catalog = {"": "org.apache.iceberg.spark.SparkCatalog", ".type": "hadoop", ".warehouse": root}
        setup = [f"SET spark.sql.catalog.lake{key}={value}" for key, value in catalog.items()]
    for index in range(-(-count // QUESTIONS)):
        rng = Random(f"{form}/{seed}/{index}")
        label, shape = shapes[index % len(shapes)]
        folder = root / f"{form}{index}"
        history = setup + _history(rng, form, f"delta.`{folder}`" if form == "delta" else f"lake.{folder.name}", shape)
        for number in range(QUESTIONS):
            asked = (_delta_question if form == "delta" else _iceberg_question)(rng)
            case: Case = {"name": f"{form}-{seed}-{index}-{label}-{number}", "api": f"read.{form}", "path": str(folder)}
            case |= {part: {key: str(value) for key, value in pairs.items()} for part, pairs in asked.items()}
            if number == 0:
                case["sql"] = history
            if number >= 2:
                case["where"] = rng.choice(FILTERS)
            elif label not in ("avro", "vectors", "positions", "shared-deletes"):  # rows that footers alone cannot give
                case["records"] = True
            yield case
