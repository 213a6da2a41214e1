"""Questions written one by one, for the corners that random cases miss, and for the claims that findings make.

`job` marks a case in which Spark also reads the data. That must fail exactly if splitscope says that the job fails.
"""

import gzip
import json
from collections.abc import Iterator
from typing import Any

from cases import INPUT, SPLIT, Case, Tree

RDD_READERS = ["textFile", "wholeTextFiles", "combineText", "binaryFiles"]
SQL = "spark.sql.files."
RECURSIVE: Case = {"conf": {INPUT + "input.dir.recursive": "true"}, "options": {"recursiveFileLookup": "true"}}
LINES = "hello\n" * 3


def _tree(*names: str) -> Tree:
    """A name with `empty` in it has no bytes, and one that ends in a slash is a folder."""
    return {name: "" if "empty" in name or name.endswith("/") else LINES for name in names}


def _ask(tree: Tree, api: str, path: str = "", **more: Any) -> Case:
    return {"api": api, "tree": tree, "path": path if "$ROOT" in path else f"$ROOT/{path}", **more}


def _paths() -> Iterator[Case]:
    plain = _tree("f/a", "f/b")
    for path in [
        "$ROOT/f,",
        "$ROOT/f, $ROOT/f",
        "$ROOT/f,$ROOT/f",
        "file:$ROOT/f",
        "f/../f/./a",
        "f/a/",
        "f/a/*",
        "f/\\a",
        "f/[a",
        "f/[!a]",
        "f/\\w*",
        "f/a}",
        "f/[*]",
        "f/[]a]",
        "f/{a",
        "f/{a,a}",
        "{f/a,f/a,f/b}",
        "{f/a,none/b}",
        "{f/,f/}",
        "{f/,f/a}",
        "none",
    ]:
        yield from (_ask(plain, api, path) for api in ["textFile", "read.text"])
    yield _ask(plain, "read.text", "{f/,f/}", **RECURSIVE)
    odd = _tree(
        *(
            "a" + end
            for end in [
                " b",
                "!b",
                "$b",
                "&b",
                "%b",
                "#b",
                "-b",
                "éb",
                "\u00a0b",
                "[b",
                "^b",
                "~b",
                "Zb",
                "😀",
                "\uff21",
                "?b",
                '"b',
            ]
        )
    )
    yield _ask(odd, "wholeTextFiles", "a*", min_partitions=1)
    yield _ask(_tree("a/x", "a-b/x", "a.b/x"), "wholeTextFiles", "*/x", min_partitions=1)
    for api in ["textFile", "wholeTextFiles", "read.text"]:
        yield from (
            _ask(_tree("a,b/x", "c[1]/y", "c1/z"), api, path) for path in ["a,b", "a{\\,}b", "c[1]", "c\\[1\\]"]
        )
        colons = _tree("d/a:b", "d/c", "x:y/a", "e/s/t", "e/u:v")
        yield from (_ask(colons, api, path) for path in ["d", "d/c*", "d/a:b", "x:y", "x:y/a", "x:y/*", "e/*/t"])
        hidden = _tree("_t/a", "_t/s/b", "_temporary/k=1/a", "c._COPYING_", ".d")
        yield from (
            _ask(hidden, api, path) for path in ["_t", "_t/a", "*/a", "_t/s", "_temporary", "c._COPYING_", ".d", "_*"]
        )
        yield _ask(_tree("void/"), api, "void")
        yield _ask({"a": LINES, "loop": {"link": "."}}, api, "*/*/a")
    for api in [*RDD_READERS, "read.text"]:
        ignoring = {"spark.files.ignoreMissingFiles": "true", SQL + "ignoreMissingFiles": "true"}
        yield _ask(plain, api, "$ROOT/f,$ROOT/none", conf=ignoring)
    yield _ask(_tree("a", "sub/b"), "textFile", conf={INPUT + "input.dir.nonrecursive.ignore.subdirs": "true"})
    yield _ask(_tree("a", "sub/"), "textFile")


def _several_paths() -> Iterator[Case]:
    tree = _tree("f/a", "f/b", "g/c", "t/k=1/d", "t/k=2/e", "u/k=1/h")
    for paths in [
        ["g", "f"],
        ["f", "f"],
        ["f/a", "f/a"],
        ["f", "f/a"],
        ["f/*", "f"],
        ["f", "none"],
        ["f", "none*"],
        ["t/k=1", "t/k=2"],
        ["t", "t"],
        ["t", "u"],
        ["t", "f"],
    ]:
        for api in ["textFile", "read.text"]:
            yield {"api": api, "tree": tree, "path": [f"$ROOT/{path}" for path in paths]}
    yield {"api": "read.text", "tree": tree, "path": ["$ROOT/t", "$ROOT/t/k=1"], **RECURSIVE}


def _formats() -> Iterator[Case]:
    tree = {"a": {"size": 250}, "b.gz": {"size": 240}, "c.bz2": {"size": 230}, "d.avro": {"size": 220}, "empty": ""}
    conf = {SQL + "maxPartitionBytes": "100", SQL + "openCostInBytes": "0"}
    for api in ["read.avro", "read.xml", "read.binaryFile"]:
        yield _ask(tree, api, conf=conf)
    yield _ask(tree, "read.xml", conf=conf, options={"multiLine": "false"})
    # Whole files, full chunks and last chunks of one length keep the order of their files.
    tied = {f"{size}": {"size": size} for size in [50, 100, 150, 200, 250]} | {"50.gz": {"size": 50}}
    yield _ask(tied, "read.text", conf=conf)


def _keys() -> Iterator[Case]:
    for names in [
        ["k=/a"],
        ["=1/a"],
        ["k=1/k=2/a"],
        ["k=1/a", "K=2/b"],
        ["k=1/a", "k=1/j=2/b"],
        ["k=1/p/j=1/a"],
        ["p/k=1/a", "P/k=2/a"],
        ["p/k=1/a", "b"],
        ["k=1/a", "p/empty"],
        ["k=1/a", "d._COPYING_/b"],
        ["k%41=1/a", "kA=2/a"],
        ["k=/p/j=1/a"],
        ["k=1/a", ".j=1/b"],
        ["k=1/a", "_metadata/b"],
        ["k=1/a", "p/_metadata"],
        ["_metadata", "a", "_k=1"],
    ]:
        yield _ask(_tree(*names), "read.text")
    yield _ask(_tree("_metadata", "a", "_metadata_old/b"), "read.text", **RECURSIVE)
    yield _ask(_tree("p/k=1/a", "b"), "read.text", conf={SQL + "ignoreInvalidPartitionPaths": "true"})
    yield _ask(_tree("k=1/a", "K=2/b"), "read.text", conf={"spark.sql.caseSensitive": "true"})
    keyed = _tree("t/k=1/a", "t/k=1/p/b", "t/k=2/c", "other/d")
    for path, options in [
        ("t/k=1", {}),
        ("t/k=1", {"basePath": "$ROOT/t"}),
        ("t/k=1/a", {"basePath": "$ROOT/t"}),
        ("t/k=1", {"basePath": "$ROOT/other"}),
        ("t", {"pathGlobFilter": "[ab]"}),
        ("t/k=1", {"RECURSIVEFILELOOKUP": "TRUE"}),
        ("t", {"recursiveFileLookup": "yes"}),
        ("t", {"multiLine": "1"}),
        ("t", {"wholetext": "1"}),
    ]:
        yield _ask(keyed, "read.csv", path, options=options)

    def log(*names: str) -> str:
        entry = {
            "size": len(LINES),
            "isDir": False,
            "modificationTime": 1,
            "blockReplication": 1,
            "blockSize": 1 << 25,
            "action": "add",
        }
        return "v1" + "".join("\n" + json.dumps({"path": f"file://$ROOT/{name}", **entry}) for name in names)

    data = _tree("a", "b c", "d", "orphan")
    for logs in [
        {"": ""},
        {"0": log("a"), "1": log("b%20c")},
        {"8": log("orphan"), "9.compact": log("a", "d"), "10": log("b%20c")},
    ]:
        tree = {**data, **{f"_spark_metadata/{name}": text for name, text in logs.items()}}
        yield from (_ask(tree, "read.text", path) for path in ["", "*"])


def _values() -> Iterator[Case]:
    plain = _tree("a", "b")
    for value in [" 7 ", "+7", "0x7", "-0x7", "", "7.0", "-5", "07", "1k"]:
        yield _ask(plain, "textFile", conf={SPLIT + "minsize": value}, min_partitions=9)
    yield _ask(plain, "textFile", conf={"spark.hadoop.mapred.min.split.size": "7"}, min_partitions=9)
    for value in ["7b", "7B", " 7 ", "1k", "1kb", "1ki", "1kib", "1 k", "1.5k", "-7", "0", "+7", "1pb", "0x7", ""]:
        yield _ask(plain, "read.text", conf={SQL + "maxPartitionBytes": value, SQL + "openCostInBytes": "0"})
    for value in ["-7", "0", "1kib"]:
        yield _ask(plain, "binaryFiles", conf={"spark.files.maxPartitionBytes": value})
        yield _ask(plain, "read.text", conf={SQL + "openCostInBytes": value})
    for key in [SQL + "minPartitionNum", SQL + "maxPartitionNum", "spark.sql.leafNodeDefaultParallelism"]:
        yield from (_ask(plain, "read.text", conf={key: value}) for value in ["0", " 1 "])
    yield _ask(plain, "read.text", conf={SQL + "minPartitionNum": "100", SQL + "openCostInBytes": "0"})
    yield from (
        _ask(_tree("s/a"), "textFile", conf={INPUT + "input.dir.recursive": value})
        for value in ["TRUE", " true ", "yes"]
    )
    for api in [*RDD_READERS, "read.text"]:
        for key, value in [
            ("spark.hadoop.fs.local.block.size", "1m"),
            ("spark.default.parallelism", "0"),
            (SPLIT + "maxsize", "1m"),
            (SPLIT + "minsize", "1m"),
            ("spark.hadoopRDD.ignoreEmptySplits", "x"),
            ("mapreduce.input.fileinputformat.split.minsize", "99"),
        ]:
            yield _ask(plain, api, conf={key: value})
    yield from (_ask(plain, api, min_partitions=-3) for api in ["textFile", "wholeTextFiles", "binaryFiles"])
    for size in [36_909_875, 36_909_876]:
        yield _ask({"a": {"size": size}}, "textFile", min_partitions=1)


def _jobs() -> Iterator[Case]:
    for api in ["textFile", "wholeTextFiles", "combineText", "read.text"]:
        yield _ask(_tree("a:b", "c"), api, job=True)
        yield _ask(_tree("s:t/a", "c"), api, job=True, **RECURSIVE)
        yield from (
            _ask(_tree("empty." + suffix, "a"), api, job=True) for suffix in ["gz", "deflate", "bz2", "snappy", "lz4"]
        )
    yield _ask(_tree("empty.gz", "a"), "textFile", job=True, conf={"spark.hadoopRDD.ignoreEmptySplits": "false"})
    yield _ask(_tree("empty.gz"), "combineText", job=True)
    yield _ask(_tree("empty.gz", "a"), "binaryFiles", job=True)
    packed = {"a.gzip": {"hex": gzip.compress(b"a\n" * 1000, mtime=0).hex()}}
    yield from (_ask(packed, "read.text", job=True, conf={SQL + "maxPartitionBytes": size}) for size in ["20", "1k"])
    yield _ask(_tree("a.xz", "b.zip", "c._COPYING_"), "textFile", job=True)
    ignoring = {"spark.files.ignoreCorruptFiles": "true", SQL + "ignoreCorruptFiles": "true"}
    yield from (_ask(_tree("empty.gz", "a"), api, job=True, conf=ignoring) for api in ["wholeTextFiles", "combineText"])
    yield _ask(packed, "read.text", job=True, conf={**ignoring, SQL + "maxPartitionBytes": "20"})


def edges() -> Iterator[Case]:
    for index, case in enumerate([*_paths(), *_keys(), *_values(), *_jobs(), *_several_paths(), *_formats()]):
        yield {"name": f"edge-{index}", **case}
