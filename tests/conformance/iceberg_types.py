"""Iceberg tables with a column of every type, and seeded clauses over them.

In `types` statistics alone decide. `every-transform` has none, and a new partition spec for each insert.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from cases import Case

TYPED_SHAPES = ("types", "every-transform")
CLAUSES = 150


class Column(NamedTuple):
    type: str
    # In terms of `v`, which runs from -12 to 11, or is null. Dates and times lie around 1970, where transforms round.
    value: str
    constants: list[str]


DAYS = ["'1970-01-01'", "DATE '1969-12-12'", "'1969-12-31'", "'1970-03-02'", "DATE '1970-02-01'"]
TIMES = ["'1970-01-01 00:00:00'", "'1969-12-31 23:00:00'", "'1970-01-01 01:00:00'", "'1969-12-30 18:00:00'"]
NUMBERS = ["-10", "-5", "-4", "0", "1", "4", "5", "9", "2.5", "-4.5", "3.0", "7D", "'5'", "3000000000"]
COLUMNS = {
    "n": Column("INT", "v", NUMBERS),
    "big": Column("BIGINT", "v * 1000", ["-5000", "0", "4999", "5000", "8000", "2.5", "3e3", "'1000'"]),
    "price": Column("DECIMAL(9, 2)", "v * 1.25", ["-5", "0", "1.25", "4.99", "5.00", "1.251", "2.5D", "123456789"]),
    "f": Column("FLOAT", "v / 10", ["-0.5", "0", "0.1", "0.3", "0.3F", "0.8", "1"]),
    "d": Column("DOUBLE", "IF(v IN (-4, 5), double('NaN'), v / 4)", ["-1", "0", "0.25", "1.1", "2.75", "9"]),
    "flag": Column("BOOLEAN", "v > 1", ["true", "false"]),
    "name": Column(
        "STRING",
        "get(array('a', 'ab', 'abc', 'abd', 'b_', 'k', 'é😀', 'é😀x'), int((v + 12) DIV 3))",
        ["'a'", "'ab'", "'abc'", "'abz'", "'b_'", "'é😀'", "'z'", "''"],
    ),
    "day": Column("DATE", "date_add(DATE '1970-01-01', int(v * 20))", [*DAYS, "TIMESTAMP '1970-01-21 06:00:00'"]),
    "ts": Column("TIMESTAMP", "timestamp_seconds(v * 600)", [*TIMES, "DATE '1970-01-01'"]),
    "clock": Column(
        "TIMESTAMP_NTZ", "CAST(timestamp_seconds(v * 21600) AS TIMESTAMP_NTZ)", [*TIMES, "TIMESTAMP '1970-01-02'"]
    ),
    "raw": Column("BINARY", "binary(string(v DIV 6))", []),
    "nested": Column("STRUCT<k: INT>", "IF(v IS NULL, NULL, named_struct('k', int(v DIV 4)))", []),
    "tags": Column("ARRAY<BIGINT>", "array(v)", []),
}
CONSTANTS = {name: column.constants for name, column in COLUMNS.items() if column.constants} | {
    "id": ["0", "3", "12", "23"],
    "nested.k": ["-1", "0", "2"],
    "to_date(ts)": DAYS,
    "date(clock)": DAYS,
    "year(day)": ["1970"],
    "n + 1": ["0"],
    "upper(name)": ["'AB'"],
    "concat(name, 'x')": ["'ax'"],
    "substring(name, 1, 1)": ["'a'"],
    "CAST(n AS BIGINT)": ["4"],
    "CAST(n AS STRING)": ["'4'"],
}
PATTERNS = ["a%", "ab%", "abc%", "é😀%", "%b", "a%c", "a_", "%b%", r"b\\_%", "ab"]
SPECS = [
    ["flag", "bucket(2, name)"],
    ["truncate(5, n)", "bucket(2, big)"],
    ["truncate(5000, big)", "bucket(2, n)"],
    ["truncate(500, price)", "bucket(2, price)"],
    ["truncate(2, name)", "years(day)"],
    ["months(day)", "bucket(2, day)"],
    ["hours(ts)", "bucket(2, ts)"],
    ["days(clock)", "months(ts)"],
    ["years(clock)", "days(ts)", "bucket(2, raw)", "nested.k"],
    ["d", "f", "price", "name", "ts", "raw", "days(day)"],
]


def _insert(table: str, rows: str, value_of_v: list[str]) -> str:
    columns = zip(COLUMNS.values(), value_of_v, strict=True)
    values = [re.sub(r"\bv\b", f"({v})", column.value) for column, v in columns]
    return f"INSERT INTO {table} SELECT id, {', '.join(values)} FROM {rows}"


def typed_history(table: str, label: str) -> list[str]:
    columns = ", ".join(f"{name} {column.type}" for name, column in COLUMNS.items())
    create = f"CREATE TABLE {table} (id BIGINT NOT NULL, {columns}) USING iceberg"
    if label == "types":
        # Each column has files that hold only nulls, some nulls, one value, and a range.
        mixed = [
            f"CASE (id DIV 3 + {place}) % 5 WHEN 0 THEN NULL WHEN 1 THEN IF(id % 3 = 0, NULL, id - 12)"
            " WHEN 2 THEN id DIV 3 * 3 - 12 ELSE id - 12 END"
            for place in range(len(COLUMNS))
        ]
        return [
            f"{create} TBLPROPERTIES ('write.avro.compression-codec' = 'zstd')",
            _insert(table, "range(0, 24, 1, 8)", mixed),
            _insert(table, "range(0, 24, 1, 4)", mixed[::-1]),
        ]
    said = [f"{create} TBLPROPERTIES ('write.metadata.metrics.default' = 'none')"]
    for place, spec in enumerate(SPECS):
        said += [f"ALTER TABLE {table} ADD PARTITION FIELD {field}" for field in spec]
        rows = f"range({place % 3 * 4}, {16 + place % 3 * 4}, 1, 1)"
        said.append(_insert(table, rows, ["IF(id = 10, NULL, id - 12)"] * len(COLUMNS)))
        said += [f"ALTER TABLE {table} DROP PARTITION FIELD {field}" for field in spec]
    return said


def _test(rng: Random) -> str:
    subject, constants = rng.choice(list(CONSTANTS.items()))
    negation = rng.choice(["", "", "NOT "])
    kind = rng.randrange(12)
    if kind == 0:
        return f"{rng.choice([subject, subject, 'raw', 'nested', 'tags'])} IS {negation}NULL"
    if kind == 1:
        return f"name {negation}LIKE '{rng.choice(PATTERNS)}'"
    if kind < 4:
        return f"{subject} {negation}IN ({', '.join(rng.choices(constants, k=rng.randint(1, 3)))})"
    return f"{subject} {rng.choice(['=', '=', '<>', '<', '<=', '>', '>=', '<=>'])} {rng.choice(constants)}"


def _is_refused(tests: list[str]) -> bool:
    """Whether splitscope may refuse a clause of them: for a null test of a cast, or a function beside its column."""
    for column in COLUMNS:
        naming = [test for test in tests if re.search(rf"\b{column}\b", test)]
        if len(naming) > 1 and any(re.search(r"\w\(|\+|'|\d[De]", test) for test in naming):
            return True
    return any(re.match(r"(CAST|to_date|date)\(.* IS ", test) for test in tests)


def _clause(rng: Random) -> str:
    tests = [_test(rng) for _ in range(3)]
    if _is_refused(tests):
        return tests[0]
    forms = ["{0}"] * 6 + ["NOT ({0})", "{0} AND {1}", "{0} OR {1}", "NOT ({0} OR {1})", "{0} AND ({1} OR {2})"]
    return rng.choice([*forms, "({0} AND {1}) OR ({0} AND {2})"]).format(*tests)


def typed_questions(rng: Random, table: Case, history: list[str]) -> Iterator[Case]:
    table = table | {"conf": {"spark.sql.session.timeZone": "UTC"}}
    yield table | {"name": f"{table['name']}-0", "sql": history, "records": True}
    for number in range(1, CLAUSES + 1):
        yield table | {"name": f"{table['name']}-{number}", "where": _clause(rng)}
