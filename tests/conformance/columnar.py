"""Seeded Parquet and ORC folders, written by Spark, pyarrow, DuckDB and Polars, whose rows Spark counts."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import duckdb
import polars
import pyarrow
import pyarrow.orc
import pyarrow.parquet
from cases import Case

WRITERS = ["spark", "spark-orc", "pyarrow", "pyarrow-orc", "duckdb", "polars"]


def _table(rng: Random) -> pyarrow.Table:
    rows, distinct = rng.choice([0, 1, 50, 3000, 20000, 20000]), rng.choice([5, 1 << 60])
    values = pyarrow.array([f"{rng.randrange(distinct):x}" for _ in range(rows)], pyarrow.string())
    return pyarrow.table({"value": values, "id": pyarrow.array(range(rows), pyarrow.int64())})


def _write(rng: Random, writer: str, file: Path) -> None:
    table, group = _table(rng), rng.choice([2048, 5000, 1_000_000])
    codec: Any = rng.choice(["snappy", "zstd", "gzip", "uncompressed"])
    if writer == "pyarrow":
        compression = codec.replace("uncompressed", "none")
        pyarrow.parquet.write_table(
            table, file, row_group_size=group, compression=compression, use_dictionary=rng.random() < 0.7
        )
    elif writer == "pyarrow-orc":
        pyarrow.orc.write_table(table, file, stripe_size=group * 8, compression=codec.replace("gzip", "zlib"))
    elif writer == "duckdb":
        duckdb.from_arrow(table).write_parquet(str(file), row_group_size=group, compression=codec)
    else:
        polars.DataFrame(table).write_parquet(file, row_group_size=group, compression=codec)


def _spark_statement(rng: Random, form: str, folder: Path) -> str:
    size = rng.choice([20_000, 100_000, 1 << 27])
    codec = rng.choice(["snappy", "zstd", "none", "gzip" if form == "parquet" else "zlib"])
    options = f"'parquet.block.size' '{size}', 'orc.stripe.size' '{size}', 'compression' '{codec}'"
    rows = f"SELECT md5(string(id % {rng.choice([7, 10**9])})) value, id FROM range(0, {rng.choice([10, 30000, 60000])}, 1, {rng.randint(1, 3)})"
    return f"INSERT OVERWRITE DIRECTORY '{folder}' USING {form} OPTIONS ({options}) {rows}"


def columnar(seed: int, count: int, root: Path) -> Iterator[Case]:
    for index in range(count):
        rng = Random(f"columnar/{seed}/{index}")
        writer = WRITERS[index % len(WRITERS)]
        name = f"columnar-{seed}-{index}-{writer}"
        top = root / name
        form = "orc" if writer.endswith("orc") else "parquet"
        conf = {
            "spark.sql.files.maxPartitionBytes": str(rng.randint(8_000, 400_000)),
            "spark.sql.files.openCostInBytes": str(rng.choice([0, 4_000, 4 << 20])),
            "spark.default.parallelism": str(rng.choice([2, 16])),
        }
        case: Case = {
            "name": name,
            "api": f"read.{form}",
            "path": str(top),
            "conf": conf,
            "records": True,
        }
        folders = [top / f"day={day}" for day in (1, 2, 3)] if rng.random() < 0.35 else [top]
        if len(folders) > 1 and rng.random() < 0.6:
            case["where"] = rng.choice(["day = 2", "day > 1"])
        for folder in folders:
            if writer.startswith("spark"):
                case.setdefault("sql", []).append(_spark_statement(rng, form, folder))
                continue
            folder.mkdir(parents=True)
            for number in range(rng.randint(1, 4)):
                _write(rng, writer, folder / f"part-{number}.{form}")
        yield case
