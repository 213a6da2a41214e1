"""Seeded questions with a `where` clause, over described listings of `key=value` folders."""

from collections.abc import Iterator
from itertools import product
from random import Random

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


def filtered(seed: int, count: int) -> Iterator[Case]:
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
