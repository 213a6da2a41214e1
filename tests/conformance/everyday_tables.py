"""Seeded `where` clauses as jobs really have them, over Delta and Iceberg tables that end today."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random

from cases import Case
from iceberg import catalog_setup

DAYS = 16
COLUMNS = (
    "id BIGINT NOT NULL, twin BIGINT, value STRING, day DATE, ts TIMESTAMP, "
    "place STRUCT<zip: INT>, tags ARRAY<STRING>, extra MAP<STRING, INT>"
)
# How each format's tables are partitioned.
LAYOUTS = {"delta": ["day"], "iceberg": ["day", "days(ts)"]}
ZONES = ["UTC", "America/Los_Angeles", "+05:30"]
# N is a small number, D one of the days, and I one of the ids.
CLAUSES = [
    # Constants are worked out first.
    "day >= date_sub(current_date(), {N})",
    "day > current_date() - INTERVAL {N} DAYS",
    "ts >= date_trunc('day', current_timestamp()) - INTERVAL {N} DAYS",
    "ts BETWEEN to_timestamp('{D:%d/%m/%Y}', 'dd/MM/yyyy') AND date_add(current_date, 3)",
    "id IN ({I}, abs(-{N}) * 24)",
    "value >= concat('k', lpad({I}, 4, '0'))",
    "CASE WHEN 'daily' = 'full' THEN true ELSE day = '{D}' END",
    "day = coalesce(NULL, DATE '{D}') OR id = CAST(NULL AS INT)",
    # Only Delta's partition filters see through a function.
    "dayofweek(day) IN (1, 7)",
    "date_format(day, 'yyyyMMdd') = '{D:%Y%m%d}'",
    "datediff(current_date(), day) < {N}",
    "coalesce(day, DATE '1970-01-01') < '{D}'",
    "CASE WHEN day < '{D}' THEN 0 ELSE 1 END = 1",
    "day = '{D}' AND year(day) = {D:%Y}",
    "day = '{D}' AND month(day) = 13",
    "from_unixtime(unix_timestamp(ts), 'yyyy-MM-dd') = '{D}'",
    "date_trunc('day', ts) = '{D}'",
    "to_date(ts) = '{D}'",
    "to_date(ts) >= current_date() - {N}",
    # Any function may stand around a data column, and Spark knows of some that they keep no null.
    "md5(value) = 'x' AND day <= '{D}'",
    "get_json_object(value, '$.a') = 'x'",
    "trim(value) = 'x'",
    "value RLIKE '^k00' OR id < {I}",
    "crc32(value) % 10 = 1 AND id > {I}",
    "(soundex(value) = 'K' AND id < {N}) OR id > {I}",
    "startswith(value, 'k01')",
    "contains(value, '01')",
    "value LIKE ANY ('k00%', 'k03%')",
    "value ILIKE 'K00%'",
    "if(twin < {I}, true, false)",
    "CASE WHEN twin < {I} THEN 1 ELSE 0 END = 1",
    "(twin < {I}) IS TRUE",
    "(twin < {I}) = true",
    "coalesce(twin, 0) > {I}",
    "nvl(id, 0) > {I}",
    "try_cast(twin AS BIGINT) > {I}",
    "(id, twin) IN (({I}L, {I}L), (1L, 1L))",
    "array_contains(tags, 'a')",
    "size(tags) > 0 AND exists(tags, id -> id = 'a')",
    "extra['a'] > {I}",
    "extra.a > {I} AND tags[0] = 'a'",
    "place.zip < {I}",
    "place['zip'] < {I}",
    # Columns against each other.
    "twin > id",
    "id = twin AND twin < {I}",
    "day = to_date(ts)",
    "day = '{D}' AND value = 'O''Neil'",
    "twin > rand()",
    "id < {I} AND twin IN (SELECT 1 UNION SELECT 2)",
]
# Delta on Spark 3 keeps each file by chance under these.
SAMPLES = [
    "day < '{D}' AND rand() < 0.1",
    "rand() < 0.1 AND id > {I}",
    "(day = '{D}' AND rand() < 0.1) OR day = current_date()",
]


def _rows(first_day: date) -> str:
    """One an hour. All the rows of one day are null wherever they can be."""
    hour = f"TIMESTAMP '{first_day} 00:00:00Z' + make_dt_interval(0, int(id))"
    nullable = ["id", "concat('k', lpad(id, 4, '0'))", f"date_add(DATE '{first_day}', int(id DIV 24))", hour]
    nullable += ["named_struct('zip', int(id))", "array('a')", "map('a', int(id))"]
    values = ", ".join(f"IF(id < 24, NULL, {value})" for value in nullable)
    return f"SELECT id, {values} FROM range(0, {DAYS * 24}, 1, 1)"


def everyday_tables(form: str, seed: int, count: int, version: str, root: Path) -> Iterator[Case]:
    """A count of 52 asks each clause of each table."""
    clauses = CLAUSES if form == "delta" and version.startswith("3.") else CLAUSES + SAMPLES
    days = [date.today() - timedelta(back) for back in range(DAYS - 2, -2, -1)]
    for number, layout in enumerate(LAYOUTS[form]):
        folder = root / f"{form}{number}"
        table = f"delta.`{folder}`" if form == "delta" else f"lake.{folder.name}"
        making = [
            *(catalog_setup(root) if form == "iceberg" else []),
            f"CREATE TABLE {table} ({COLUMNS}) USING {form} PARTITIONED BY ({layout})",
            f"INSERT INTO {table} {_rows(days[0])}",
        ]
        for index in range(count):
            rng = Random(f"everyday-{form}/{seed}/{number}/{index}")
            values = {"N": rng.randint(1, 9), "D": rng.choice(days[1:]), "I": rng.randrange(24, DAYS * 24)}
            yield {
                "name": f"everyday-{form}-{seed}-{number}-{index}",
                "api": f"read.{form}",
                "path": str(folder),
                "clock": True,
                "sql": [] if index else making,
                "where": clauses[index % len(clauses)].format(**values),
                "conf": {
                    "spark.sql.session.timeZone": rng.choice(ZONES),
                    "spark.databricks.delta.snapshotPartitions": "1",
                },
            }
