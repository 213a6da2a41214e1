"""Seeded Delta tables with a history, and several questions about each."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from cases import Case
from tables import QUESTIONS, ROWS, changes, created, questions, selected_rows

SHAPES: dict[str, Case] = {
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
# Shapes above once more, each with a setting that changes how it is written or read.
VARIANTS = {
    "vectors-whole": ("vectors", {"spark.databricks.delta.deletionVectors.useMetadataRowIndex": "false"}),
    "sidecars-parquet": ("sidecars", {"spark.databricks.delta.checkpointV2.topLevelFileFormat": "parquet"}),
}


def history_of(rng: Random, table: str, shape: Case) -> list[str]:
    said = [created("delta", table, shape, {}), f"INSERT INTO {table} {selected_rows(rng, 0, ROWS)}"]
    source = table.removesuffix("`") + "-source`"
    own_steps = {"optimize": f"OPTIMIZE {table}", "clone": f"CREATE TABLE {table} SHALLOW CLONE {source}"}
    for batch, step in enumerate(shape["then"], 1):
        if step == "clone":
            said = [statement.replace(table, source) for statement in said]
        said.append((changes(rng, table, batch, ROWS) | own_steps)[step])
    return said


def question(rng: Random) -> Case:
    conf = {"spark.default.parallelism": rng.choice([2, 16])}
    if rng.random() < 0.8:
        conf |= {
            "spark.sql.files.maxPartitionBytes": rng.randint(20_000, 300_000),
            "spark.sql.files.openCostInBytes": rng.choice([0, 4_000]),
        }
    return {"conf": conf, "options": {"versionAsOf": 1} if rng.random() < 0.2 else {}}


def _written_by_spark(rng: Random, table: Case, label: str) -> Iterator[Case]:
    history = history_of(rng, f"delta.`{table['path']}`", SHAPES[label])
    table = table | {"sql": ["SET spark.databricks.delta.checkpoint.partSize=3", *history]}
    # Which chunk of a file holds its deleted rows, only the vector itself says.
    return questions(rng, table, question, counts_rows=label != "vectors")


def delta_tables(seed: int, count: int, root: Path) -> Iterator[Case]:
    """A count of 96 reaches every shape."""
    for case in _cases(seed, count, root):
        # Each look at a log takes 50 tasks by default, which is most of the time. Two tables keep that default.
        if Path(case["path"]).name not in ("delta0", "delta1"):
            case["conf"] = case.get("conf", {}) | {"spark.databricks.delta.snapshotPartitions": "3"}
        yield case


def _cases(seed: int, count: int, root: Path) -> Iterator[Case]:
    labels = [*SHAPES, "delta-rs", "delta-rs-checkpoint", "types", "generated", *VARIANTS, "file-times", "own-times"]
    for index in range(-(-count // QUESTIONS)):
        rng = Random(f"delta/{seed}/{index}")
        label = labels[index % len(labels)]
        table = {"name": f"delta-{seed}-{index}-{label}", "api": "read.delta", "path": str(root / f"delta{index}")}
        if label in SHAPES:
            yield from _written_by_spark(rng, table, label)
            continue
        if label in VARIANTS:
            shape, conf = VARIANTS[label]
            yield from (case | {"conf": case["conf"] | conf} for case in _written_by_spark(rng, table, shape))
            continue
        import delta_rs  # Only these shapes need its imports; see requirements.txt.

        if label == "types":
            yield from delta_rs.of_every_type(table)
        elif label == "generated":
            yield from delta_rs.with_generated_columns(table)
        elif label.endswith("times"):
            yield from delta_rs.at_times(table, has_own_times=label == "own-times")
        else:
            delta_rs.write_history(rng, table["path"], has_checkpoint=label.endswith("checkpoint"))
            yield from questions(rng, table | {"sql": []}, question, counts_rows=True)
