"""Seeded questions with a `where` clause, over described listings of `key=value` folders."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from cases import MIB, Case

NULL = "__HIVE_DEFAULT_PARTITION__"
# For each key: folder values as writers spell them, and literals as people type them.
KEYS = {
    "day": (
        ["2026-01-30", "2026-01-31", "2026-02-01", "2026-02-10"],
        ["'2026-01-31'", "DATE '2026-02-01'", "'2026-02-05'"],
    ),
    "dt": (["20251231", "20260101", "20260102"], ["20260101", "'20260101'", "20251230"]),
    "hour": (["00", "07", "09", "10", "23"], ["7", "'07'", "9", "10"]),
    "month": (["1", "2", "10", "11"], ["2", "10", "'2'"]),
    "city": (
        ["Oslo", "New York", "a%2Fb", "São Paulo", "oslo", "10"],
        ["'Oslo'", "'New York'", "'a/b'", "'São Paulo'", "'P'"],
    ),
    "price": (["0.5", "1.25", "10"], ["1.25", "1", "0.5"]),
}


def _test(rng: Random, key: str) -> str:
    literals = KEYS[key][1]
    column = rng.choice([key, key, key, key.upper(), f"`{key}`"])
    one, other = rng.sample(literals, 2)
    forms = [f"{column} {sign} {one}" for sign in ("=", "=", "==", "<>", "!=", "<", "<=", ">", ">=")]
    forms += [f"{one} < {column}", f"{column} IN ({one}, {other})", f"{column} not in ({one})"]
    forms += [f"{column} BETWEEN {one} AND {other}", f"{column} IS NULL", f"{column} is not null"]
    if key == "city":
        forms += [f"{column} LIKE 'O%'", f"{column} LIKE '%o'"]
    return rng.choice(forms)


def _clause(rng: Random, keys: list[str]) -> str:
    a, b, c = (_test(rng, rng.choice(keys)) for _ in range(3))
    data = "value = 'x'"  # not a key: it prunes no folder, but changes what the rest of the clause may prune
    return rng.choice(
        [
            a,
            a,
            a,
            f"{a} AND {b}",
            f"{a} OR {b}",
            f"NOT ({a})",
            f"({a} or {b}) and {c}",
            f"{a} AND {data}",
            f"{a} OR {data}",
            f"({a} AND {data}) OR {b}",
        ]
    )


def _everyday(seed: int, count: int) -> Iterator[Case]:
    for index in range(count):
        rng = Random(f"filters/{seed}/{index}")
        keys = rng.sample(sorted(KEYS), rng.choice([1, 1, 2]))
        values = [KEYS[key][0] + [NULL] * (rng.random() < 0.3) for key in keys]
        folders = [
            "/".join(f"{k}={v}" for k, v in zip(keys, row, strict=True))
            for row in product(*values)
            if rng.random() < 0.8
        ]
        files = [
            {"path": f"{folder}/part-{n}", "size": rng.randint(1, rng.choice([MIB, 60 * MIB, 300 * MIB]))}
            for folder in folders or [f"{keys[0]}={values[0][0]}"]
            for n in range(rng.randint(1, 2))
        ]
        conf = {"spark.default.parallelism": str(rng.choice([2, 8, 200]))}
        if rng.random() < 0.1:
            conf["spark.sql.sources.partitionColumnTypeInference.enabled"] = "false"
        yield {
            "name": f"filters-{seed}-{index}",
            "api": "read." + rng.choice(["parquet", "orc", "csv", "json"]),
            "conf": conf,
            "where": _clause(rng, keys),
            "listing": {"block_size": 128 * MIB, "files": sorted(files, key=lambda f: f["path"])},
        }


class Question(NamedTuple):
    """A clause on the key `k`, and that key's value in each folder."""

    values: list[str]
    clause: str


SIGNS = ["=", "<>", "<", "<=", ">", ">="]
INTEGERS = ["TINYINT", "SMALLINT", "INT", "BIGINT"]
# No decimal has just the digits of an integer type: Spark can drop a cast of one that overflows (docs/conformance.md).
NUMBER_TYPES = [*INTEGERS, "FLOAT", "DOUBLE", "DECIMAL(12)", "DECIMAL(3,1)", "DECIMAL(20,8)", "DECIMAL(38,0)"]
# Each list gives its key another type: INT, BIGINT, DECIMAL, DOUBLE twice, and STRING.
NUMBERS = [
    ["0", "5", "-1", "127", "128", "-129", "300", "32768", "16777217", "123456789", "2147483647", "-2147483648"],
    ["5", "2147483648", "3000000000", "-3000000000", "4294967301", "9007199254740993", "9223372036854775807"],
    ["5", "101457092405402533888", "-101457092405402533889", "110680464442257309701", "9" * 38],
    ["0.1", "-0.9", "1.25", "99.95", "127.9", "-128.9", "300.7", "0.001", "0.0001", "0.00000005", "12345678.9", "-0.0"],
    ["0.5", "NaN", "Infinity", "-Infinity", "2147483647.5", "2147483648.5", "9223372036854775808.0", "1.5e300"],
    ["x", "5", "1.9", "-.5", "7.", "1e2", "300", "3000000000", "1.5f", "inf", "nan", "0.05", "0." + "4" * 45],
]
NUMBER_LITERALS = ["0", "5", "-1", "44", "127", "0.1", "0.1F", "0.1D", "100", "16777216F", "2147483647", "'5'"]
ZONES = [
    *("UTC", "Z", "UT", "GMT0", "Etc/GMT+5", "Europe/Paris", "US/Pacific", "EST5EDT", "SystemV/PST8PDT"),
    *("PST", "EST", "MST", "HST", "CST", "IST", "BST", "AET", "JST", "CTT", "NST", "CNT"),
    *("+8", "-08", "+8:00", "+0530", "+05:3", "-5:3", "+053015", "+05:30:00", "-18:00"),
    *("UTC+8", "UTC-08:00", "GMT+5:30", "GMT-0330", "UT+01:00:30"),
]
NOT_ZONES = ["PDT", "utc", "europe/paris", "+19", "+18:01", "+530", "+05:60", "UTCZ", "UTCGMT", "ROC", "z"]
DAYS = ["0001-01-01", "1582-10-10", "1969-12-31", "2026-07-01", "9999-12-30", "9999-12-31"]
FAR_DAYS = ["+10000-01-01", "-0001-12-31", "0000-02-29", "+200000-07-01", "-20000-03-01"]
# In Los Angeles the first does not exist, and the second comes twice.
CLOCK_CHANGES = ["2026-03-08 02:30:00", "2026-11-01 01:30:00"]


def _some(rng: Random, values: list[str]) -> list[str]:
    """Often only a few, since with ANSI one bad value fails the whole query."""
    return rng.choice([values, rng.sample(values, 2)])


def _number_cast(rng: Random) -> Question:
    term = "k"
    for data_type in rng.sample(NUMBER_TYPES, rng.choice([1, 1, 2])):
        forms = [f"CAST({term} AS {data_type})"] + [f"{data_type.lower()}({term})"] * data_type.isalpha()
        term = rng.choice(forms)
    return Question(_some(rng, rng.choice(NUMBERS)), f"{term} {rng.choice(SIGNS)} {rng.choice(NUMBER_LITERALS)}")


def _number_as_text(rng: Random) -> Question:
    text = f"CAST(CAST(k AS {rng.choice(['FLOAT', 'FLOAT', 'DOUBLE', 'DECIMAL(38,8)'])}) AS STRING)"
    tests = [f"length({text}) {rng.choice(SIGNS)} {rng.randint(3, 13)}", f"{text} LIKE '%E%'"]
    tests += [f"{text} IN ('0.1', '1.0E-4', '3.0E9', '2.14748365E9', '1.23456792E8', '5.0', '-0.0', 'Infinity')"]
    return Question(_some(rng, rng.choice(NUMBERS)), rng.choice(tests))


def _function(rng: Random) -> Question:
    if rng.random() < 0.4:
        code = rng.choice([65, 66, 321, -1])
        return Question(["A", "B", "65", "66"], f"k {rng.choice(SIGNS)} {rng.choice(['char', 'chr'])}({code})")
    term = rng.choice(["k + 1", "k - 2", "k * 2", "k * 3000000000", "k % 0", "k % -1"])
    return Question(_some(rng, rng.choice(NUMBERS[:2])), f"{term} {rng.choice(SIGNS)} 0")


def _zone(rng: Random) -> Question:
    day = rng.choice(["2026-01-15", "2026-04-15", "9999-12-31"])
    values = [f"{day} {hour:02}:{minute}:00" for hour in range(0, 24, 3) for minute in ("00", "40")]
    zone = rng.choice(NOT_ZONES if rng.random() < 0.2 else ZONES)
    literal = f"{rng.choice(['', 'TIMESTAMP '])}'{day}{rng.choice(' T')}12:00:00{rng.choice(['', ' ', '.0'])}{zone}'"
    return Question(values, f"k {rng.choice(['<', '>='])} {literal}")


def _far_time(rng: Random) -> Question:
    days = DAYS + FAR_DAYS * (rng.random() < 0.5)
    moments = [f"{day} {time}" for day in days for time in ("00:00:00", "23:59:59")] + CLOCK_CHANGES
    day = rng.choice(DAYS + FAR_DAYS)
    moment = rng.choice(moments)
    sign = rng.choice(SIGNS)
    literals = [f"'{day}'", f"DATE '{day}'", f"'{moment}'", f"TIMESTAMP '{moment}'", f"TIMESTAMP '{moment}.999999Z'"]
    tests = [f"k {sign} {literal}" for literal in literals]
    tests += [f"year(k) {sign} 9999", f"day(k) {sign} 31", f"to_date(k) {sign} '{day}'"]
    tests += [f"date_add(k, 1) {sign} '{day}'", f"CAST(k AS STRING) IN ('{day}', '{moment}')"]
    tests += [f"hour(to_timestamp(k)) {sign} 2", f"CAST(k AS TIMESTAMP_NTZ) {sign} TIMESTAMP_NTZ '{moment}'"]
    return Question(rng.choice([days, moments]), rng.choice(tests))


def _edge_values(seed: int, count: int) -> Iterator[Case]:
    kinds = [_number_cast, _far_time, _number_cast, _zone, _number_as_text, _far_time, _number_cast, _zone, _function]
    for index in range(count):
        rng = Random(f"values/{seed}/{index}")
        values, clause = kinds[index % len(kinds)](rng)
        files = [{"path": f"k={value.replace(':', '%3A')}/part", "size": 100 + n} for n, value in enumerate(values)]
        conf = {"spark.sql.session.timeZone": rng.choice(["PST", rng.choice(ZONES), rng.choice(ZONES)])}
        if rng.random() < 0.5:
            conf["spark.sql.ansi.enabled"] = rng.choice(["true", "false"])
        yield {
            "name": f"values-{seed}-{index}",
            "api": "read.parquet",
            "conf": conf,
            "where": clause,
            "listing": {"block_size": 128 * MIB, "files": sorted(files, key=lambda f: f["path"])},
        }


def filtered(seed: int, count: int) -> Iterator[Case]:
    """Everyday clauses, and twice as many on casts, zones and the ends of each type's range."""
    yield from _everyday(seed, count)
    yield from _edge_values(seed, 2 * count)
