"""Tables in a real metastore whose files are laid out by hand, to reach what Spark's own writes never make.

A table is described in full, so `cargo test` can build it again with no server. Its files hold only zeros, apart from
the ORC samples in hive/, whose stripes Hive's reader looks at.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from cases import Case
from catalogs import HERE, metastore
from judge import chunks
from oracle import run_all

# Planning needs no executor, and none fits on this worker.
CLUSTER = {"spark.master": "local-cluster[1,2,1024]", "spark.executor.cores": "3"}
NULL = "__HIVE_DEFAULT_PARTITION__"
DATA = [["id", "bigint"], ["value", "string"]]
BLOCK = "spark.hadoop.fs.local.block.size"
MAPS = "spark.hadoop.mapreduce.job.maps"
INPUT = "spark.hadoop.mapreduce.input.fileinputformat"
STRATEGY = "spark.hadoop.hive.exec.orc.split.strategy"
HIVE_READS = {"spark.sql.hive.convertMetastoreParquet": "false", "spark.sql.hive.convertMetastoreOrc": "false"}
BUCKETED_SCAN = {"spark.sql.sources.bucketing.autoBucketedScan.enabled": "false"}
# For each type of a bucket column, values to ask for.
BUCKET_VALUES = {
    "int": ["17", "-3", "17L", "'17'", "17.0"],
    "tinyint": ["5", "-7"],
    "bigint": ["5000000000", "-1", "2"],
    "string": ["'a'", "'abcde'", "'héllo✓'", "''"],
    "date": ["DATE'2026-01-02'", "'1969-07-20'"],
    "timestamp": ["TIMESTAMP'2026-01-02 03:04:05.678'"],
    "decimal(9,2)": ["1.5", "-20"],
    "decimal(30,3)": ["1.5", "-128", "12345678901234567890.123"],
    "double": ["1.5", "0.0"],
    "float": ["1.5F"],
}

# A table, and its questions: each has `conf`, and may have `where`.
Asked = tuple[Case, list[Case]]


def _by_day(folders: dict[str, dict[str, int | str] | None], **more: object) -> Case:
    """A table with a partition for each folder. `None` is a folder that is gone. A name stands for a sample."""
    return {
        "keys": [["day", "string"]],
        "partitions": [{"values": [day], "folder": f"day={day}"} for day in folders],
        "gone": [f"day={day}" for day, files in folders.items() if files is None],
        "files": {f"day={day}/{name}": size for day, files in folders.items() for name, size in (files or {}).items()},
        **more,
    }


def _sizes(rng: Random, most: int, suffixes: list[str]) -> dict[str, int | str]:
    choices = [0, 1, 99_000, 110_000, 110_001, 250_000, rng.randint(2, 400_000)]
    return {f"{n:06}_0{rng.choice(suffixes)}": rng.choice(choices) for n in range(rng.randint(1, most))}


def _hadoop_conf(rng: Random) -> Case:
    choices: dict[str, list[object]] = {
        BLOCK: [50_000, 100_000],
        MAPS: [0, 1, 3, 7],
        f"{INPUT}.split.minsize": [30_000, 150_000],
        f"{INPUT}.split.maxsize": [20_000],
        "spark.default.parallelism": [1, 16],
        "spark.hadoopRDD.ignoreEmptySplits": ["false"],
        "spark.sql.files.maxPartitionBytes": [10_000],
    }
    return HIVE_READS | {key: str(rng.choice(values)) for key, values in choices.items() if rng.random() < 0.4}


def _sized_tables(rng: Random) -> Iterator[Asked]:
    for stored in ("TEXTFILE", "SEQUENCEFILE", "AVRO", "PARQUET"):
        # No codec keeps a binary format whole, whatever a name says.
        folders = {str(day): _sizes(rng, 3, ["", "", ".gz", ".bz2"]) for day in range(3)}
        table = _by_day({**folders, "empty": {"_SUCCESS": 0}}, stored_as=stored)
        yield table, [{"conf": HIVE_READS}, *({"conf": _hadoop_conf(rng)} for _ in range(5))]


def _orc_tables(rng: Random) -> Iterator[Asked]:
    def conf() -> Case:
        choices: dict[str, list[object]] = {
            BLOCK: [1_500, 4_000],
            MAPS: [1, 3, 7],
            STRATEGY: ["BI", "ETL", "HYBRID"],
            f"{INPUT}.split.minsize": [1_000, 3_000],
            f"{INPUT}.split.maxsize": [1, 2_500, 6_000, 100_000],
        }
        return HIVE_READS | {key: str(rng.choice(values)) for key, values in choices.items() if rng.random() < 0.5}

    few: dict[str, int | str] = {"a": "stripes.orc", "b": "no-rows.orc", "empty": 0, "_hidden": 9}
    nested: dict[str, int | str] = {"a": "stripes.orc", "sub/b": "stripes.orc", "sub/empty": 0}
    table = _by_day({"few": few, "nested": nested, "one": {"a": "stripes.orc"}, "none": {}}, stored_as="ORC")
    questions: list[Case] = [{"conf": HIVE_READS}, {"conf": {}}, {"conf": HIVE_READS | {STRATEGY: "etl"}}]
    yield table, questions + [{"conf": conf()} for _ in range(10)]
    # Up to 100 files in a folder are split by their stripes.
    crowds: dict[str, dict[str, int | str] | None] = {
        str(count): {**{str(n): "no-rows.orc" for n in range(count - 1)}, "a": "stripes.orc", "empty": 0}
        for count in (100, 101)
    }
    yield _by_day(crowds, stored_as="ORC"), [{"conf": HIVE_READS, "where": f"day = '{day}'"} for day in crowds]
    properties = {"hive.exec.orc.split.strategy": "ETL", "mapreduce.input.fileinputformat.split.maxsize": "2500"}
    table = {"stored_as": "ORC", "properties": properties, "files": {"a": "stripes.orc"}}
    yield table, [{"conf": HIVE_READS | more} for more in ({}, {STRATEGY: "BI"}, {f"{INPUT}.split.maxsize": "6000"})]


def _odd_folders(version: str) -> Iterator[Asked]:
    missing = [{}, {"spark.files.ignoreMissingFiles": "true"}, {"spark.sql.files.ignoreMissingFiles": "true"}]
    if version.startswith("3."):
        missing.append({"spark.sql.hive.verifyPartitionPath": "true"})
    nesting = [{}, {f"{INPUT}.input.dir.recursive": "true"}]
    nesting.append({f"{INPUT}.input.dir.nonrecursive.ignore.subdirs": "true"})
    kinds: list[Case] = [{"using": "csv"}, *({"stored_as": name} for name in ("TEXTFILE", "SEQUENCEFILE", "ORC"))]
    for kind in kinds:
        file = "stripes.orc" if kind.get("stored_as") == "ORC" else 500
        table = _by_day({"plain": {"a": file}, "gone": None, "nested": {"a": file, "sub/b": file}}, **kind)
        questions = [{"conf": HIVE_READS | conf, "where": "day <> 'nested'"} for conf in missing]
        yield table, questions + [{"conf": HIVE_READS | conf, "where": "day <> 'gone'"} for conf in nesting]
    for kind in ({"using": "csv"}, {"stored_as": "TEXTFILE"}, {"stored_as": "PARQUET"}):
        yield {**kind, "gone": [""]}, [{"conf": conf} for conf in missing[:3]]
    for kind in ({"using": "csv"}, {"stored_as": "PARQUET"}):
        yield {**kind, "files": {"a": 500, "sub/b": 600, "_c": 700}}, [{"conf": {}}]
        yield {**kind, "files": {"a": 500, "sub/b": 600}, "options": {"recursiveFileLookup": "true"}}, [{"conf": {}}]
    nested = {"a": 500, "sub/b": 600}
    yield {"stored_as": "TEXTFILE", "files": nested, "properties": {"mapred.input.dir.recursive": "true"}}, [{}]
    yield {"stored_as": "SEQUENCEFILE", "files": {"a": 500, "map/data": 600, "map/index": 70}}, [{}]
    for kind in ({"using": "csv"}, {"stored_as": "TEXTFILE"}):
        places = {"1": "shared", "2": "shared", "3": "_hidden"}
        partitions = [{"values": [day], "folder": folder} for day, folder in places.items()]
        table = _by_day({}, **kind) | {"partitions": partitions, "files": {"shared/a": 500, "_hidden/b": 600}}
        yield table, [{"where": "day < '3'"}, {"where": "day = '3'"}]
    small = {"spark.sql.files.maxPartitionBytes": "200"}
    for options in ({"multiLine": "true"}, {"pathGlobFilter": "*.csv"}):
        yield _by_day({"1": {"a.csv": 500, "b": 600}}, using="csv", options=options), [{"conf": small}]


def _typed_keys() -> Iterator[Asked]:
    rows = [["7", "2026-01-02", "a b"], ["10", "2026-01-10", "07"], [NULL, "2025-12-31", NULL]]
    clauses = ["n = '07'", "n < 9", "n IS NULL", "day > '2026-1-3'", "year(day) = 2025", "s = 'a b'", "s IS NOT NULL"]
    clauses += ["s <> '07'", "N = 10 OR id = 1", "1 = 0", "nothing = 1"]
    for kind in ({"using": "parquet"}, {"stored_as": "TEXTFILE"}):
        table = {
            **kind,
            "keys": [["n", "int"], ["day", "date"], ["s", "string"]],
            "partitions": [{"values": values, "folder": f"p{n}"} for n, values in enumerate(rows)],
            "files": {f"p{n}/a": 100 + n for n in range(len(rows))},
        }
        yield table, [{"where": clause} for clause in clauses]


def _bucketed_tables(rng: Random) -> Iterator[Asked]:
    def files(count: int) -> dict[str, int]:
        return {f"part-0-x_{bucket:05}.c000.parquet": 100 + bucket for bucket in range(count)}

    for type_name, values in BUCKET_VALUES.items():
        count = rng.choice([5, 8, 13])
        table: Case = {"using": "parquet", "columns": [["id", type_name], ["value", "string"]], "files": files(count)}
        table["buckets"] = {"count": count, "columns": ["id"]}
        yield table, [{"where": f"id = {value}"} for value in values]
    clauses = ["id IN (1, 2, NULL)", "id <=> 3", "NOT id <> 3", "id = 3 OR value = 'a'", "id + 1 = 3", "1 = 0"]
    clauses += ["(id = 3 AND value = 'a') OR id IS NULL", "id IN (1, 2, 3) AND id IN (3, 4)", "id NOT IN (1, 2)"]
    table = {"using": "parquet", "buckets": {"count": 8, "columns": ["id"]}, "files": files(7)}
    small = {"spark.sql.files.openCostInBytes": "10", "spark.default.parallelism": "3"}
    questions = [{"where": clause, "conf": rng.choice([small, BUCKETED_SCAN])} for clause in clauses]
    switched_off = BUCKETED_SCAN | {"spark.sql.sources.bucketing.enabled": "false"}
    yield table, [*questions, {"where": "1 = 0", "conf": BUCKETED_SCAN}, {"where": "id = 3", "conf": switched_off}]
    both = [{"where": "id = 3 AND value = 'a'", "conf": conf} for conf in ({}, BUCKETED_SCAN)]
    yield table | {"buckets": {"count": 8, "columns": ["id", "value"]}}, both
    yield table | {"files": files(10) | {"000001_3": 50, "no-bytes": 0}}, [*both, {"conf": BUCKETED_SCAN}]
    yield table | {"files": files(8) | {"stray.parquet": 50}}, both
    yield {"stored_as": "PARQUET", "buckets": table["buckets"], "files": files(8)}, both


def _pairs(pairs: dict[str, str]) -> str:
    return ", ".join(f"'{key}' = '{value}'" for key, value in pairs.items())


def _statements(name: str, table: Case, root: Path) -> list[str]:
    def columns(pairs: list[list[str]]) -> str:
        return ", ".join(f"{column} {type_name}" for column, type_name in pairs)

    words = [f"CREATE EXTERNAL TABLE {name} ({columns(table['columns'])})"]
    words.append(f"USING {table['using']}" if "using" in table else f"STORED AS {table['stored_as']}")
    if "keys" in table:
        words.append(f"PARTITIONED BY ({columns(table['keys'])})")
    if buckets := table.get("buckets"):
        words.append(f"CLUSTERED BY ({', '.join(buckets['columns'])}) INTO {buckets['count']} BUCKETS")
    if "options" in table:
        words.append(f"OPTIONS ({_pairs(table['options'])})")
    if "properties" in table:
        words.append(f"TBLPROPERTIES ({_pairs(table['properties'])})")
    said = [f"{' '.join(words)} LOCATION '{root}'"]
    additions = []
    for partition in table.get("partitions", []):
        pairs = zip(table["keys"], partition["values"], strict=True)
        values = ", ".join(f"{key} = {'NULL' if value == NULL else repr(value)}" for (key, _), value in pairs)
        additions.append(f"PARTITION ({values}) LOCATION '{root / partition['folder']}'")
    return [*said, f"ALTER TABLE {name} ADD {' '.join(additions)}"] if additions else said


def _lay_out(table: Case, root: Path) -> None:
    for name, contents in table.get("files", {}).items():
        file = root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((HERE / "hive" / contents).read_bytes() if isinstance(contents, str) else bytes(contents))


def _remove_gone_folders(cases: list[Case]) -> None:
    """The metastore makes the folder of each new table and partition, so this comes after all are made."""
    for case in cases:
        for folder in case["described"].get("gone", []):
            shutil.rmtree(Path(case["root"], folder), ignore_errors=True)


@contextmanager
def hive_layouts(seed: int, root: Path, version: str, on_cluster: bool) -> Iterator[list[Case]]:
    """Only Hive's reader goes by the master, so a cluster is asked about no other."""
    rng = Random(f"hive-layouts/{seed}")
    asked = [*_sized_tables(rng), *_orc_tables(rng)]
    if not on_cluster:
        asked += [*_odd_folders(version), *_typed_keys(), *_bucketed_tables(rng)]
    with metastore(root, version) as session:
        statements = []
        cases = []
        for index, (shape, questions) in enumerate(asked):
            name = f"default.t{index}"
            table = {"columns": DATA, **shape}
            folder = root / f"t{index}"
            _lay_out(table, folder)
            statements += _statements(name, table, folder)
            common = {"api": "table", "table": name, "described": table, "root": str(folder)}
            # The files hold no rows, and a footer of zeros would pass for damage.
            common["flags"] = ["--no-records"]
            common["session"] = session | (CLUSTER if on_cluster else {"spark.master": "local[2]"})
            cases += [{"name": f"layout-{seed}-{index}-{n}", **common, **one} for n, one in enumerate(questions)]
        run_all([{"sql": statements}], version, session)
        _remove_gone_folders(cases)
        yield cases


def record_layouts(file: Path, cases: list[Case]) -> None:
    """One line for each table, as tests/suite/hive/recorded.rs reads them."""
    tables: dict[str, Case] = {}
    for case in cases:
        master = case["session"]["spark.master"]
        new = {"spark": case["spark"], "master": master, "described": case["described"], "questions": []}
        question: Case = {key: case[key] for key in ("name", "conf", "where") if key in case}
        if "error" in case["expected"]:
            question["error"] = case["expected"]["error"]
        else:
            question["partitions"] = [chunks(partition) for partition in case["expected"]["partitions"]]
        portable = json.dumps(question).replace(case["root"] + "/", "").replace(case["root"], "")
        tables.setdefault(case["table"], new)["questions"].append(json.loads(portable))
    file.write_text("".join(json.dumps(table, separators=(",", ":")) + "\n" for table in tables.values()))
