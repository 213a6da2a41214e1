"""What the seeded Delta and Iceberg tables have in common: their rows, their history, and the questions about each."""

from collections.abc import Callable, Iterator
from random import Random

from cases import Case

COLUMNS = "id BIGINT, value STRING, day DATE, city STRING, ts TIMESTAMP"
CITIES = "array('Oslo', 'New York', 'a/b', 'São Paulo', '50%', NULL)"
ROWS = 6000  # in one insert; ids, days and times rise from one insert to the next, so that statistics can skip files
QUESTIONS = 6
FILTERS = [
    "day = '2026-01-02'",
    "day >= DATE '2026-01-04'",
    "city = 'New York'",
    "city IN ('a/b', '50%')",
    "city IS NULL",
    "city <> 'Oslo' AND day < '2026-01-05'",
    "id < 2500",
    "id = 7001",
    "id IN (5, 17000)",
    "id BETWEEN 5000 AND 9000",
    "NOT (id < 9000)",
    "id < 100 OR id > 15000",
    "id > 11000 OR city = 'Oslo'",
    "id > 99999",
    "value LIKE 'k007%'",
    "value IS NULL",
    "value >= 'k012'",
    "day < '2026-01-20'",
    "ts < TIMESTAMP '2026-01-02 06:00:00Z'",
]


def selected_rows(rng: Random, batch: int, rows: int) -> str:
    value = "IF(id % 5000 = 4999, NULL, concat('k', lpad(string(id DIV 1000), 3, '0'), md5(string(id))))"
    moment = "timestamp_seconds(1767225600 + id * 40)"
    day, city = "date_add(DATE '2026-01-01', int(id DIV 2160))", f"{CITIES}[int(pmod(hash(id), 6))]"
    return f"SELECT id, {value}, {day}, {city}, {moment} FROM range({batch * rows}, {(batch + 1) * rows}, 1, {rng.randint(2, 4)})"


def created(form: str, table: str, shape: Case, properties: Case) -> str:
    listed = ", ".join(f"'{key}' = '{value}'" for key, value in (properties | shape.get("set", {})).items())
    partitioned = f" PARTITIONED BY ({shape['by']})" if "by" in shape else ""
    return f"CREATE TABLE {table} ({COLUMNS}) USING {form}{partitioned}" + (
        f" TBLPROPERTIES ({listed})" if listed else ""
    )


def changes(rng: Random, table: str, batch: int, rows: int) -> dict[str, str]:
    """The statement for each step that both formats have."""
    return {
        "insert": f"INSERT INTO {table} {selected_rows(rng, batch, rows)}",
        "overwrite": f"INSERT OVERWRITE {table} {selected_rows(rng, batch, rows)}",
        "delete": f"DELETE FROM {table} WHERE id % {rng.randint(7, 50)} = 0 AND id < {rng.randint(2000, 9000)}",
        "update": f"UPDATE {table} SET value = 'changed' WHERE id BETWEEN 4000 AND {rng.randint(4001, 4500)}",
    }


def questions(rng: Random, table: Case, ask: Callable[[Random], Case], counts_rows: bool) -> Iterator[Case]:
    """`table` has a name, an API, a path, and the `sql` with which Spark makes it at the first question."""
    for number in range(QUESTIONS):
        case = table | {"name": f"{table['name']}-{number}"}
        case |= {part: {key: str(value) for key, value in pairs.items()} for part, pairs in ask(rng).items()}
        if number > 0:
            del case["sql"]
        if number >= 2:
            case["where"] = rng.choice(FILTERS)
        elif counts_rows:
            case["records"] = True
        yield case
