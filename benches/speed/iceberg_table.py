"""Writes the metadata of an Iceberg table with statistics on eight columns, and times PyIceberg on it.

iceberg_table.py write FOLDER COUNT
iceberg_table.py time FOLDER COUNT

PyIceberg writes one manifest. The others are copies of it with other file names, since it is slow at writing.
"""

import copy
import json
import struct
import sys
import time
import zlib
from pathlib import Path
from typing import Any

from pyiceberg import manifest
from pyiceberg.io.pyarrow import PyArrowFileIO
from pyiceberg.partitioning import PartitionSpec
from pyiceberg.schema import Schema
from pyiceberg.table import StaticTable
from pyiceberg.typedef import Record

FILES_IN_A_MANIFEST = 5000
TYPES = ["long", "timestamptz", "string", "string", "double", "int", "date", "long"]
SCHEMA = {
    "type": "struct",
    "schema-id": 0,
    "fields": [{"id": id, "name": f"c{id}", "type": name, "required": False} for id, name in enumerate(TYPES, 1)],
}
SPEC = {"spec-id": 0, "fields": [{"source-id": 7, "field-id": 1000, "name": "c7", "transform": "identity"}]}
# In each path of the first manifest.
BATCH = b"batch-00000"


def _bound(type_name: str, number: int) -> bytes:
    if type_name == "string":
        return f"user-{number:011}".encode()
    return struct.pack({"double": "<d", "int": "<i", "date": "<i"}.get(type_name, "<q"), number)


def _file(folder: Path, number: int) -> Any:
    scattered = number * 2654435761 % 1_000_003
    day = 20_000 + number // 100
    columns = list(enumerate(TYPES, 1))
    return manifest.DataFile.from_args(
        content=manifest.DataFileContent.DATA,
        file_path=f"{folder}/data/c7={day}/{number:05}-{scattered**6 % 16**32:032x}-{BATCH.decode()}.parquet",
        file_format=manifest.FileFormat.PARQUET,
        partition=Record(day),
        record_count=1000 + scattered,
        file_size_in_bytes=100_000 + 20 * scattered,
        column_sizes={id: scattered + id for id, _ in columns},
        value_counts={id: 1000 + scattered for id, _ in columns},
        null_value_counts={id: scattered % id for id, _ in columns},
        nan_value_counts={5: 0},
        lower_bounds={id: _bound(name, scattered * id) for id, name in columns},
        upper_bounds={id: _bound(name, scattered * id + 5000) for id, name in columns},
        split_offsets=[4],
    )


def _number(value: int) -> bytes:
    """A number that is not negative, as Avro writes it."""
    rest = value << 1
    encoded = bytearray()
    while rest > 0x7F:
        encoded.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*encoded, rest])


def _after_number(data: bytes) -> bytes:
    return data[next(place for place, byte in enumerate(data) if byte < 0x80) + 1 :]


def write(folder: Path, count: int) -> None:
    # The folder is renamed once it is whole, and PyIceberg goes by the paths inside.
    final = folder.with_suffix("")
    metadata = folder / "metadata"
    metadata.mkdir(parents=True, exist_ok=True)
    io = PyArrowFileIO()
    first = metadata / "m0.avro"
    schema = Schema.model_validate(SCHEMA)
    spec = PartitionSpec.model_validate(SPEC)
    with manifest.write_manifest(2, spec, schema, io.new_output(str(first)), 1, "deflate") as writer:
        for number in range(FILES_IN_A_MANIFEST):
            status = manifest.ManifestEntryStatus.ADDED
            writer.add_entry(manifest.ManifestEntry.from_args(status=status, data_file=_file(final, number)))
    written = first.read_bytes()
    marker = written[-16:]
    header, *blocks, _ = written.split(marker)
    records = b"".join(zlib.decompress(_after_number(_after_number(block)), wbits=-15) for block in blocks)

    listed = []
    for batch in range(count // FILES_IN_A_MANIFEST):
        packed = zlib.compress(records.replace(BATCH, b"batch-%05d" % batch), wbits=-15)
        block = _number(FILES_IN_A_MANIFEST) + _number(len(packed)) + packed
        length = (metadata / f"m{batch}.avro").write_bytes(header + marker + block + marker)
        entry = copy.deepcopy(writer.to_manifest_file())
        entry[0] = f"{final}/metadata/m{batch}.avro"
        entry[1] = length
        listed.append(entry)
    with manifest.write_manifest_list(2, io.new_output(f"{metadata}/list.avro"), 1, None, 1, "deflate") as list_writer:
        list_writer.add_manifests(listed)

    snapshot = {"snapshot-id": 1, "sequence-number": 1, "timestamp-ms": 1, "summary": {"operation": "append"}}
    state = {
        "format-version": 2,
        "table-uuid": "00000000-0000-0000-0000-000000000000",
        "location": str(final),
        "last-updated-ms": 1,
        "last-sequence-number": 1,
        "last-column-id": len(TYPES),
        "current-schema-id": 0,
        "schemas": [SCHEMA],
        "partition-specs": [SPEC],
        "current-snapshot-id": 1,
        "snapshots": [snapshot | {"manifest-list": f"{final}/metadata/list.avro"}],
    }
    (metadata / "v1.metadata.json").write_text(json.dumps(state))


def time_pyiceberg(folder: Path, count: int) -> None:
    """Prints the seconds of the planning alone, without starting Python."""
    table = StaticTable.from_metadata(f"{folder}/metadata/v1.metadata.json")
    start = time.perf_counter()
    tasks = list(table.scan().plan_files())
    print(time.perf_counter() - start)
    assert len(tasks) == count


action, folder, count = sys.argv[1:]
{"write": write, "time": time_pyiceberg}[action](Path(folder), int(count))
