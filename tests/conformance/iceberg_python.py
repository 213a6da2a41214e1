"""Iceberg tables that PyIceberg writes through a catalog, with the columns that the seeded filters name."""

import datetime
from pathlib import Path
from typing import Any

from tables import ROWS

# Each one's format version.
PYICEBERG_SHAPES = {"pyiceberg-1": 1, "pyiceberg-2": 2}
CITIES = ["Oslo", "New York", "São Paulo", None]
START = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)


def _rows(batch: int) -> Any:
    import pyarrow

    ids = range(batch * ROWS, (batch + 1) * ROWS)
    times = [START + datetime.timedelta(seconds=40 * id) for id in ids]
    return pyarrow.table(
        {
            "id": ids,
            "value": [None if id % 5000 == 4999 else f"k{id // 1000:03}{id * 2654435761:x}" for id in ids],
            "day": [time.date() for time in times],
            "city": [CITIES[id % len(CITIES)] for id in ids],
            "ts": times,
        }
    )


def written_by_pyiceberg(folder: Path, label: str) -> str:
    """Returns the current metadata file, which is Spark's only way to such a table without its catalog."""
    from pyiceberg.catalog.sql import SqlCatalog  # Only these shapes need it; see requirements.txt.
    from pyiceberg.transforms import BucketTransform, DayTransform

    catalog = SqlCatalog("lake", uri="sqlite:///:memory:")
    catalog.create_namespace("db")
    properties = {"format-version": str(PYICEBERG_SHAPES[label]), "write.parquet.row-group-limit": "700"}
    table = catalog.create_table("db.events", _rows(0).schema, location=f"file://{folder}", properties=properties)
    table.append(_rows(0))
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "first").commit()
    table.update_spec().add_identity("city").commit()
    table.append(_rows(1))
    table.update_spec().add_field("ts", DayTransform()).add_field("id", BucketTransform(2)).commit()
    table.append(_rows(2))
    table.delete("id < 300")
    return str(table.metadata_location).removeprefix("file://")
