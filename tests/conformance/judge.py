"""Puts a case to splitscope, and finds the first way in which its answer is not Spark's.

tests/suite/conformance/ does the same for the recorded answers, without Python.
"""

import json
import posixpath
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from cases import Case

Partition = dict[str, Any]

# Spark's errors, each with the `error.kind` that splitscope must give: two where Spark has one message for both.
CAUSES = json.loads(Path(__file__).with_name("causes.json").read_text())
# A version that cannot be read leaves splitscope no files to plan, so it exits 2. These are the words of both.
VERSION_ERRORS = {
    "BEYOND_DELETED_FILE_RETENTION_DURATION": "is older than the table's",
    "TimestampEarlierThanCommitRetentionException": "before the oldest version",
    "TemporallyUnstableInputException": "after the newest version",
}
# Over several blocks Hadoop names hosts by address, and the test cluster's nodes all have the same one.
ONE_ADDRESS = ["127.0.0.1"]
# Where spark/DescribedFileSystem.java serves a listing.
DESCRIBED_ROOT = "described:/data"


class Chunk(NamedTuple):
    path: str
    offset: int
    length: int


def chunks(partition: Partition) -> list[Chunk]:
    """A URL's scheme and host are left out."""
    return [
        Chunk(re.sub(r"^\w+:(//[^/]*)?(?=/)", "", chunk["path"]), chunk["offset"], chunk["length"])
        for chunk in partition["chunks"]
    ]


def all_chunks(partitions: list[Partition]) -> list[Chunk]:
    return sorted(chunk for partition in partitions for chunk in chunks(partition))


def _command(binary: str, case: Case, listing: Path | None) -> list[str]:
    words = [binary, "plan", "--format", "json", "--cores", "2", "--spark-version", case["spark"]]
    master = case.get("session", {}).get("spark.master", "local[2]")
    words += ["--table", case["table"], "--master", master] if "table" in case else ["--api", case["api"]]
    paths = case.get("path", [])
    words += [paths] if isinstance(paths, str) else paths
    if listing:
        words += ["--listing", str(listing)]
    elif case.get("records"):
        words.append("--records")
    words += case.get("flags", [])
    if "where" in case:
        words += ["--where", case["where"]]
    if "now" in case["expected"]:
        words += ["--now", case["expected"]["now"]]
    if "min_partitions" in case:
        words.append(f"--min-partitions={case['min_partitions']}")
    if "write" in case:
        words += ["--partition-by", ",".join(case["write"]["partition_by"])]
    words += [f"--conf={key}={value}" for key, value in (case.get("session", {}) | case.get("conf", {})).items()]
    words += [f"--option={key}={value}" for key, value in case.get("options", {}).items()]
    return words + [f"--pool={pool}" for pool in case.get("pools", [])]


def _wrong_cause(error: str, status: int, plan: Case) -> str | None:
    kinds = next((kinds for pattern, kinds in CAUSES.items() if re.search(pattern, error)), None)
    if kinds is None:
        return f"causes.json does not know Spark's error: {error}"
    if status != 1 or plan.get("error", {}).get("kind") not in kinds:
        return f"Spark fails with {kinds} ({error}); splitscope exits {status} with {plan.get('error')}"
    return None


def _wrong_outcome(expected: Case, status: int, plan: Case) -> str | None:
    if "error" in plan:
        return f"Spark makes a plan; splitscope says {plan['error']}"
    errors = [finding["message"] for finding in plan["findings"] if finding["severity"] == "error"]
    job_fails = expected.get("job_fails", bool(errors))
    if job_fails != bool(errors):
        return f"the job {'fails' if job_fails else 'runs'} in Spark; splitscope foresees {errors}"
    if status != int(job_fails):
        return f"splitscope exits {status}, and foresees {errors}"
    return None


def _wrong_chunks(ours: list[Partition], theirs: list[Partition]) -> str | None:
    if all_chunks(ours) != all_chunks(theirs):
        odd = sorted(set(all_chunks(ours)) ^ set(all_chunks(theirs)))
        return f"{len(all_chunks(ours))} chunks; Spark has {len(all_chunks(theirs))}. Only one side has {odd[:4]}"
    return None


def _wrong_records(ours: list[Partition], theirs: list[Partition]) -> str | None:
    counts = {tuple(sorted(chunks(their))): their["records"] for their in theirs if "records" in their}
    for our in ours:
        held = tuple(sorted(chunks(our)))
        if held in counts and our.get("records") != counts[held]:
            return f"the partition of {held[:4]} has {our.get('records')} records; in Spark {counts[held]}"
    return None


def _wrong_write(expected: Case, plan: Case) -> str | None:
    if "files_written" not in expected:
        return None
    ours = [plan["write"]["files"], plan["write"]["repartitioned"]["files"]]
    theirs = [expected["files_written"], expected["files_repartitioned"]]
    return None if ours == theirs else f"the write makes {ours} files, without and with repartition; in Spark {theirs}"


def _lengths(partition: Partition) -> list[int]:
    return [chunk.length for chunk in chunks(partition)]


def _knows_url(case: Case) -> bool:
    """Whether splitscope is given the URL that Spark was given, whose hash orders `key=value` folders."""
    return any(key in case for key in ("where", "write", "recorded_root")) or case["name"].startswith("columnar")


def _wrong_partition(case: Case, ours: list[Partition], theirs: list[Partition]) -> str | None:
    api = case["api"]
    if len(ours) != len(theirs):
        return f"{len(ours)} partitions; Spark makes {len(theirs)}"
    # Under another URL, a DataFrame reader's chunks of one length from two folders can swap.
    folders = {posixpath.dirname(chunk.path) for chunk in all_chunks(theirs)}
    may_swap = api.startswith("read.") and not api.endswith(("delta", "iceberg")) and len(folders) > 1
    may_swap = may_swap and not _knows_url(case)
    if "table" in case:
        # Hive's reader takes a table's folders in an order that changes from run to run.
        ours = sorted(ours, key=_lengths)
        theirs = sorted(theirs, key=_lengths)
        may_swap = True
    for index, (our, their) in enumerate(zip(ours, theirs, strict=True)):
        if chunks(our) != chunks(their) and not (may_swap and _lengths(our) == _lengths(their)):
            return f"partition {index} holds {chunks(our)[:4]}; in Spark {chunks(their)[:4]}"
        if their.get("hosts", ONE_ADDRESS) != ONE_ADDRESS and sorted(our["hosts"]) != their["hosts"]:
            return f"partition {index} is on {our['hosts']}; in Spark {their['hosts']}"
    return None


def _difference(case: Case, words: list[str], root: Path | None, in_order: bool) -> str | None:
    """`root` is what a listing's paths are relative to, where Spark's are absolute."""
    run = subprocess.run(words, capture_output=True, text=True, timeout=60)
    expected = case["expected"]
    if any(theirs in expected.get("error", "") and ours in run.stderr for theirs, ours in VERSION_ERRORS.items()):
        return None if run.returncode == 2 else f"splitscope exits {run.returncode}"
    if run.returncode not in (0, 1):
        return f"splitscope exits {run.returncode}: {(run.stderr or run.stdout).strip()[:200]}"
    plan = json.loads(run.stdout)["plans"][0]
    if "error" in expected:
        return _wrong_cause(expected["error"], run.returncode, plan)
    ours = plan["partitions"]
    theirs = expected["partitions"]
    if root:
        for chunk in (chunk for partition in ours for chunk in partition["chunks"]):
            chunk["path"] = str(root / chunk["path"])
    found = _wrong_outcome(expected, run.returncode, plan) or _wrong_chunks(ours, theirs)
    if not found and in_order:
        found = _wrong_partition(case, ours, theirs)
    if not found and "--records" in words:
        found = _wrong_records(ours, theirs)
    return found or _wrong_write(expected, plan)


def _check(case: Case, words: list[str], root: Path | None = None, in_order: bool = True) -> str | None:
    try:
        found = _difference(case, words, root, in_order)
    except (subprocess.TimeoutExpired, ValueError, LookupError) as error:
        found = f"no usable answer: {error!r}"[:200]
    return found and f"{found}\n    {shlex.join(words)}"


def _in_recorded_order(binary: str, case: Case, root: Path) -> str:
    """An export of the tree, with its files in the order that Spark saw."""
    listing = json.loads(subprocess.run([binary, "export", root], stdout=subprocess.PIPE, check=True).stdout)
    names = list(case["tree"])
    listing["files"].sort(key=lambda file: names.index(file["path"]))
    listing.pop("modified", None)
    listing["root"] = case.get("recorded_root", listing["root"])
    return json.dumps(listing)


def problem(binary: str, case: Case, root: Path, recorded: bool) -> str | None:
    """What is wrong, with a command that shows it. `root` is the folder of the case's tree."""
    listing = Path(f"{root}.json")
    if "listing" in case:
        url = {"root": DESCRIBED_ROOT} if _knows_url(case) else {}
        listing.write_text(json.dumps(case["listing"] | url))
        return _check(case, _command(binary, case, listing))
    files_read = {chunk.path for chunk in all_chunks(case["expected"].get("partitions", []))}
    if not recorded or len(files_read) < 2:
        return _check(case, _command(binary, case, None))
    # This machine may list a folder in another order than the one that recorded the answer.
    if found := _check(case, _command(binary, case, None), in_order=False):
        return found
    listing.write_text(_in_recorded_order(binary, case, root))
    as_recorded = json.loads(json.dumps(case).replace(str(root), case.get("recorded_root", str(root))))
    return _check(case, _command(binary, as_recorded, listing), root)
