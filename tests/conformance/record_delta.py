"""Renews tests/tables/delta: the logs of some seeded tables, and Spark's answers, which `cargo test` replays."""

import json
import shutil
import tempfile
from pathlib import Path

from cases import Case
from delta import delta_tables
from oracle import answered

FOLDER = Path(__file__).resolve().parents[1] / "tables" / "delta"
# Each kept shape, with the name of its folder.
KEPT = {label: label for label in ("plain", "partitioned", "vectors", "sidecars", "parts", "types", "generated")}
KEPT |= {"mapped": "mapped", "delta-rs-checkpoint": "delta-rs"}


def _copy_log(table: Path, copy: Path) -> None:
    """All commits and the newest checkpoint, without the folder in which they were made."""
    log = table / "_delta_log"
    newest = max((file.name[:20] for file in log.glob("[0-9]*.checkpoint.*")), default="")
    for file in log.rglob("[0-9_]*"):
        if file.is_dir() or file.suffix == ".crc" or (".checkpoint." in file.name and not file.name.startswith(newest)):
            continue
        target = copy / file.relative_to(table)
        target.parent.mkdir(parents=True, exist_ok=True)
        contents = file.read_bytes()
        target.write_bytes(contents.replace(bytes(table), b"/table") if file.suffix == ".json" else contents)


def _answer(case: Case, name: str) -> Case:
    arguments = [f"--spark-version={case['spark']}"]
    arguments += [f"--conf={key}={value}" for key, value in case["conf"].items()]
    arguments += [f"--option={key}={value}" for key, value in case.get("options", {}).items()]
    if "where" in case:
        arguments.append(f"--where={case['where']}")
    answer: Case = {"table": name, "arguments": arguments}
    if "error" in case["expected"]:
        assert "UNRESOLVED_COLUMN" in case["expected"]["error"], case
        return answer | {"error": "bad_filter"}
    partitions = [
        [[chunk["path"].removeprefix(f"{case['path']}/"), chunk["offset"], chunk["length"]] for chunk in each["chunks"]]
        for each in case["expected"]["partitions"]
    ]
    return answer | {"partitions": partitions}


def record(cases: list[Case]) -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    lines = []
    for case in cases:
        label = "-".join(case["name"].split("-")[3:-1])
        if name := KEPT.get(label):
            _copy_log(Path(case["path"]), FOLDER / name)
            lines.append(json.dumps(_answer(case, name), separators=(",", ":"), ensure_ascii=False) + "\n")
    (FOLDER / "answers.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asked = list(delta_tables(1, 72, Path(scratch).resolve()))
        of_written_tables: list[Case] = [case | {"sql": []} for case in asked]
        record(answered(asked, "4.1.4") + answered(of_written_tables, "3.5.10"))
