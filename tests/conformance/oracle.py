"""Puts cases to real Spark, through `ask-spark`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from cases import Case

HERE = Path(__file__).resolve().parent
# This machine's site files and spark-defaults.conf would reach splitscope and spark-submit, and not ask-spark.
for variable in ("HADOOP_CONF_DIR", "SPARK_CONF_DIR", "SPARK_HOME"):
    os.environ.pop(variable, None)


def _connectors(cases: list[Case]) -> list[str]:
    """What these cases need beyond Spark's own jars."""
    apis = {case["api"] for case in cases}
    needed = [name for name in ("avro", "delta", "iceberg") if f"read.{name}" in apis]
    if any("s3a://" in str(case.get("path")) for case in cases):
        needed.append("s3a")
    return needed


def answers(questions: list[Case], version: str) -> list[Case]:
    command = [str(HERE / "ask-spark"), version, *_connectors(questions)]
    lines = "".join(json.dumps(question) + "\n" for question in questions)
    # Errors quote the working folder, so it must not be the caller's.
    said = subprocess.run(
        command, cwd=tempfile.gettempdir(), input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return [json.loads(line) for line in said.stdout.split("\n") if line]


def answered(cases: list[Case], version: str) -> list[Case]:
    """The cases with Spark's answers as `expected`. A `job` is asked twice: for its plan, and to read its data."""
    jobs = [{**case, "records": True} for case in cases if case.get("job")]
    said = answers(cases + jobs, version)
    plans = said[: len(cases)]
    job_fails = {job["name"]: "error" in answer for job, answer in zip(jobs, said[len(cases) :], strict=True)}
    for case, plan in zip(cases, plans, strict=True):
        if case.get("job"):
            plan["job_fails"] = job_fails[case["name"]]
    return [{**case, "spark": version, "expected": plan} for case, plan in zip(cases, plans, strict=True)]
