"""Real HDFS on loopback, holding seeded folders. It stops when the comparison ends."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import Request, urlopen

from cases import MIB, SPLIT, Case
from stores import BLOCK, _folders, _parquet

HERE = Path(__file__).resolve().parent
MINICLUSTER = [
    "org.apache.hadoop:hadoop-client-minicluster:3.5.0",
    "org.junit.jupiter:junit-jupiter-api:5.13.3",
    "org.mockito:mockito-core:4.11.0",
]
# These letters mean something in a URL, and `delete` does to the fsck page.
ODD_FOLDERS = ["odd &delete=1", "odd +é#;delete=1"]
ODD_NAMES = ["a b", "a+b", "a%20b", "a%", "a;b=c", "a#b", "a&b", "été", "日本"]


@contextmanager
def cluster(root: Path) -> Iterator[tuple[str, str]]:
    """The NameNode's RPC and HTTP addresses."""
    # The user who starts the cluster owns it.
    os.environ["HADOOP_USER_NAME"] = "etl"
    jars = subprocess.run([HERE / "fetch-jars", *MINICLUSTER], stdout=subprocess.PIPE, text=True, check=True)
    command = ["java", "-cp", jars.stdout.strip(), str(HERE / "hdfs/Cluster.java"), str(root / "hdfs")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        rpc, http = process.stdout.readline().split()
        yield f"127.0.0.1:{rpc}", f"127.0.0.1:{http}"


def webhdfs(address: str, method: str, path: str, op: str, content: bytes | None = None, **more: object) -> Any:
    query = urlencode({"op": op, "user.name": os.environ["HADOOP_USER_NAME"], "noredirect": "true", **more})
    page = f"/webhdfs/v1/{quote(path)}"
    answer = json.loads(urlopen(Request(f"http://{address}{page}?{query}", method=method)).read() or "{}")
    if content is not None:
        # HDFS leaves some letters of the path unescaped.
        location = urlsplit(answer["Location"])._replace(path=page).geturl()
        urlopen(Request(location, content, {"Content-Type": "application/octet-stream"}, method=method))
    return answer


def _seeded(seed: int, count: int, root: Path, url: str, http: str) -> Iterator[Case]:
    rng = Random(seed)
    for case, files in _folders(seed, count, root / "local", url):
        sizes = rng.choice([[BLOCK], [BLOCK], [BLOCK, 2 * BLOCK]])
        for name, content in files.items():
            webhdfs(http, "PUT", name, "CREATE", content, blocksize=rng.choice(sizes), replication=rng.randint(1, 3))
        yield case


def _uneven(url: str, http: str) -> Iterator[Case]:
    """Erasure-coded files, a file joined from two, and the one that Cluster.java keeps open."""
    webhdfs(http, "PUT", "coded", "MKDIRS")
    webhdfs(http, "PUT", "coded", "SETECPOLICY", ecpolicy="RS-3-2-1024k")
    # Each group has a block on every node. A shorter one can miss a rack, and HDFS then moves it while we ask.
    sizes = {"coded/a": 16 * MIB, "coded/b": 3 * MIB + 100, "joined/a": 700, "joined/b": 9000}
    for name, size in sizes.items():
        block_size = 2 * MIB if name.startswith("coded") else 8 * BLOCK
        webhdfs(http, "PUT", name, "CREATE", bytes(size), replication=2, blocksize=block_size)
    webhdfs(http, "POST", "joined/a", "CONCAT", sources="/joined/b")
    for folder, most in {"coded": 5 * MIB, "joined": 3000, "open": 3000}.items():
        for api in ("textFile", "wholeTextFiles", "combineText"):
            conf = {SPLIT + "maxsize": str(most)} if api == "combineText" else {}
            yield {"name": f"{folder}-{api}", "api": api, "path": f"{url}/{folder}", "conf": conf}


def _odd(url: str, http: str) -> Iterator[Case]:
    """Names that need escaping, in folders that only their owner may read."""
    for number, folder in enumerate(ODD_FOLDERS):
        for lines, name in enumerate(ODD_NAMES, start=1):
            content = b"a line\n" * 100 * lines
            webhdfs(http, "PUT", f"{folder}/{name}", "CREATE", content, replication=2, blocksize=BLOCK)
        webhdfs(http, "PUT", folder, "SETPERMISSION", permission=700)
        for api in ("textFile", "read.text"):
            yield {"name": f"odd-{number}-{api}", "api": api, "path": f"{url}/{folder}", "conf": {}, "records": True}


@contextmanager
def cases(seed: int, count: int, root: Path) -> Iterator[list[Case]]:
    with cluster(root) as (rpc, http):
        url = f"hdfs://{rpc}"
        found = [*_seeded(seed, count, root, url, http), *_uneven(url, http), *_odd(url, http), _parquet(url)]
        with_replicas = [case for case in found if not case["api"].startswith("read.")]
        found += [{**case, "name": f"{case['name']}-fsck", "flags": ["--fsck"]} for case in with_replicas]
        yield [{**case, "conf": case["conf"] | {"spark.hadoop.dfs.namenode.http-address": http}} for case in found]
