"""Writes Parquet files with pyarrow, and times DuckDB on their footers.

parquet_files.py write FOLDER COUNT
parquet_files.py time FOLDER COUNT
"""

import datetime
import os
import sys
import time


def write(folder: str, count: int) -> None:
    import pyarrow
    import pyarrow.parquet

    ids = range(400)
    start = datetime.datetime(2026, 1, 1)
    table = pyarrow.table(
        {
            "id": ids,
            "time": [start + datetime.timedelta(seconds=id) for id in ids],
            "user": [f"user-{id * 7919 % 1000}" for id in ids],
            "region": [["eu", "us", "apac"][id % 3] for id in ids],
            "amount": [id * 1.25 for id in ids],
            "quantity": [id % 9 or None for id in ids],
            "is_paid": [id % 4 > 0 for id in ids],
            "tags": [["new", "sale"][: id % 3] for id in ids],
        }
    )
    os.makedirs(folder, exist_ok=True)
    for number in range(count):
        rows = table.slice(0, 50 + number * 37 % 350)
        pyarrow.parquet.write_table(rows, f"{folder}/part-{number:07}.snappy.parquet", row_group_size=200)


def time_duckdb(folder: str, count: int) -> None:
    """Prints the seconds of the query alone, without starting Python or DuckDB."""
    import duckdb

    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    query = "select count(*), sum(num_rows) from parquet_file_metadata(?)"
    start = time.perf_counter()
    files, _ = connection.execute(query, [f"{folder}/*.parquet"]).fetchone()
    print(time.perf_counter() - start)
    assert files == count


action, folder, count = sys.argv[1:]
{"write": write, "time": time_duckdb}[action](folder, int(count))
