"""Puts cases to real Spark, through `ask-spark`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import Case

HERE = Path(__file__).resolve().parent
# This machine's site files and spark-defaults.conf would reach splitscope and spark-submit, and not ask-spark.
for variable in ("HADOOP_CONF_DIR", "SPARK_CONF_DIR", "SPARK_HOME"):
    os.environ.pop(variable, None)


def _connectors(cases: list[Case]) -> list[str]:
    """What these cases need beyond Spark's own jars."""
    apis = {case.get("api") for case in cases}
    needed = [name for name in ("avro", "delta", "iceberg") if f"read.{name}" in apis]
    if any("s3a://" in str(case.get("path")) for case in cases):
        needed.append("s3a")
    if any(str(case.get("table")).startswith("in_glue.") for case in cases):
        needed.append("glue")
    return needed


def answers(questions: list[Case], version: str, session: dict[str, str] | None = None) -> list[Case]:
    """`session` holds the settings that Spark starts with."""
    environment = os.environ.copy()
    if session:
        environment["JAVA_TOOL_OPTIONS"] = " ".join(f"-D{key}={value}" for key, value in session.items())
    command = [str(HERE / "ask-spark"), version, *_connectors(questions)]
    lines = "".join(json.dumps(question) + "\n" for question in questions)
    # Errors quote the working folder, so it must not be the caller's.
    said = subprocess.run(
        command,
        cwd=tempfile.gettempdir(),
        env=environment,
        input=lines,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return [json.loads(line) for line in said.stdout.split("\n") if line]


def run_all(questions: list[Case], version: str, session: dict[str, str]) -> None:
    """For questions that are asked for their effect: tables, files or an event log."""
    for answer in answers(questions, version, session):
        if "error" in answer:
            sys.exit(f"Spark failed: {answer['error']}")


def logging_to(folder: Path) -> dict[str, str]:
    """Makes the folder, and gives the settings that leave one plain event log in it."""
    folder.mkdir()
    return {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": str(folder),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }


def answered(cases: list[Case], version: str) -> list[Case]:
    """The cases with Spark's answers as `expected`. A `job` is asked twice: for its plan, and to read its data."""
    jobs = [{**case, "records": True} for case in cases if case.get("job")]
    said = answers(cases + jobs, version, cases[0].get("session"))
    plans = said[: len(cases)]
    job_fails = {job["name"]: "error" in answer for job, answer in zip(jobs, said[len(cases) :], strict=True)}
    for case, plan in zip(cases, plans, strict=True):
        if case.get("job"):
            plan["job_fails"] = job_fails[case["name"]]
    return [{**case, "spark": version, "expected": plan} for case, plan in zip(cases, plans, strict=True)]
