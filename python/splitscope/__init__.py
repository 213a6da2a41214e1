"""Shows how Spark will cut its input into partitions. Each function runs the command of its name and returns its JSON.

A keyword is a flag: `min_partitions=5` is `--min-partitions 5`, and `recursive=True` is `--recursive`. A list repeats its
flag, and a dictionary gives one `KEY=VALUE` for each item.
"""

from ._command import Answer, Flag, Path, Settings, SplitscopeError, run
from ._session import Session

__all__ = ["SplitscopeError", "plan", "scans", "tune"]


def plan(*paths: Path, spark: Session | None = None, conf: Settings | None = None, **flags: Flag) -> Answer:
    """The partitions, their formulas and the findings, as in `plan("data", api="textFile", min_partitions=5)`.

    `spark` gives a live session's settings, version and cores. `conf` and the flags override them.
    """
    return run("plan", paths, spark, conf, flags)


def tune(*paths: Path, spark: Session | None = None, conf: Settings | None = None, **flags: Flag) -> Answer:
    """The settings that give a count or a size of partitions, as in `tune("data", partitions=16)`."""
    return run("tune", paths, spark, conf, flags)


def scans(log: Path, *, spark: Session | None = None, conf: Settings | None = None, **flags: Flag) -> Answer:
    """The reads, listings and writes in a job's event log. Here `spark` only says how stores and catalogs are reached."""
    return run("scans", [log], spark, conf, flags)
