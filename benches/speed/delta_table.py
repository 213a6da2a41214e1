"""Writes the log of a Delta table as one checkpoint, or times delta-rs on it: delta_table.py write|time FOLDER FILES."""

import json
import sys
import time
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable

ROWS = 100_000  # in a data file
FILES_IN_GROUP = 200_000
FILES_IN_PARTITION = 200
NUMBERS = ["id", "customer", "amount", "quantity"]
TEXTS = ["name", "city", "code"]
TYPES = dict.fromkeys(NUMBERS, "long") | dict.fromkeys(TEXTS, "string") | {"ts": "timestamp", "day": "integer"}
STRINGS = pa.map_(pa.string(), pa.string())
ADD = pa.struct(
    {
        "path": pa.string(),
        "partitionValues": STRINGS,
        "size": pa.int64(),
        "modificationTime": pa.int64(),
        "dataChange": pa.bool_(),
        "stats": pa.string(),
    }
)
METADATA = pa.struct(
    {
        "id": pa.string(),
        "format": pa.struct({"provider": pa.string(), "options": STRINGS}),
        "schemaString": pa.string(),
        "partitionColumns": pa.list_(pa.string()),
        "configuration": STRINGS,
    }
)
PROTOCOL = pa.struct({"minReaderVersion": pa.int32(), "minWriterVersion": pa.int32()})
CHECKPOINT = pa.schema({"add": ADD, "metaData": METADATA, "protocol": PROTOCOL})


def added(number: int, rng: Random) -> dict[str, object]:
    def bounds(number: int) -> str:
        numbers = "".join(f'"{name}":{number * ROWS + place},' for place, name in enumerate(NUMBERS))
        texts = "".join(f'"{name}":"{rng.getrandbits(48):012x}",' for name in TEXTS)
        return f'{{{numbers}{texts}"ts":"2026-01-{1 + number % 28:02}T00:00:{number % 60:02}.000Z"}}'

    nulls = ",".join(f'"{name}":0' for name in [*NUMBERS, *TEXTS, "ts"])
    day = str(number // FILES_IN_PARTITION)
    return {
        "path": f"day={day}/part-00000-{rng.getrandbits(144):036x}.c000.snappy.parquet",
        "partitionValues": [("day", day)],
        "size": rng.randint(1 << 20, 100 << 20),
        "modificationTime": 1_767_225_600_000,
        "dataChange": False,
        "stats": f'{{"numRecords":{ROWS},"minValues":{bounds(number)},"maxValues":{bounds(number + 1)},"nullCount":{{{nulls}}}}}',
    }


def write(folder: Path, files: int) -> None:
    fields = [{"name": name, "type": kind, "nullable": True, "metadata": {}} for name, kind in TYPES.items()]
    metadata = {
        "id": "00000000-0000-0000-0000-000000000000",
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps({"type": "struct", "fields": fields}),
        "partitionColumns": ["day"],
        "configuration": {},
    }
    head = [{"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}, {"metaData": metadata}]
    log = folder / "_delta_log"
    log.mkdir(parents=True)
    rng = Random(1)
    with pq.ParquetWriter(log / f"{1:020}.checkpoint.parquet", CHECKPOINT) as writer:
        writer.write_table(pa.Table.from_pylist(head, CHECKPOINT))
        for start in range(0, files, FILES_IN_GROUP):
            numbers = range(start, min(start + FILES_IN_GROUP, files))
            writer.write_table(pa.Table.from_pylist([{"add": added(number, rng)} for number in numbers], CHECKPOINT))
    (log / f"{1:020}.json").write_text('{"commitInfo": {"operation": "WRITE"}}\n')
    (log / "_last_checkpoint").write_text(json.dumps({"version": 1, "size": files + len(head)}))


def main() -> None:
    action, folder, files = sys.argv[1:]
    if action == "write":
        write(Path(folder), int(files))
        return
    start = time.perf_counter()
    actions = DeltaTable(folder).get_add_actions()
    print(time.perf_counter() - start)
    assert actions.num_rows == int(files)


main()
