"""A real S3 server on loopback, holding seeded folders or tables. It stops when the comparison ends."""

import json
import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from cases import MIB, Case, on_disk
from delta import delta_tables
from iceberg import iceberg_tables
from trees import laid_out

BLOCK = 1024


def _folders(seed: int, count: int, root: Path, url: str) -> Iterator[tuple[Case, dict[str, bytes]]]:
    """The cases of local folders, moved to a store, each with the files to put there."""
    for case in on_disk(seed, count, blocks=(BLOCK,)):
        if case["name"].endswith("links"):
            continue
        folder = root / case["name"]
        laid_out(case, folder)
        files = {f"{case['name']}/{name}": (folder / name).read_bytes() for name in sorted(case.pop("tree"))}
        case["conf"].pop("spark.hadoop.fs.local.block.size", None)
        moved = json.dumps(case).replace("file://", "").replace("$ROOT", f"{url}/{case['name']}")
        yield json.loads(moved), files


def _parquet(url: str) -> Case:
    rows = "SELECT md5(string(id)) value FROM range(0, 40000, 1, 2)"
    write = f"INSERT OVERWRITE DIRECTORY '{url}/parquet' USING parquet OPTIONS ('parquet.block.size' '200000') {rows}"
    conf = {"spark.sql.files.maxPartitionBytes": "150000"}
    return {
        "name": "parquet",
        "api": "read.parquet",
        "path": f"{url}/parquet",
        "sql": [write],
        "conf": conf,
        "records": True,
    }


def minio_program() -> str:
    """Installs it if it is missing."""
    home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ask-spark/minio")
    minio = shutil.which("minio") or str(home / "bin/minio")
    if not Path(minio).exists():
        subprocess.run(
            ["micromamba", "create", "-q", "-y", "-p", home, "-c", "conda-forge", "minio-server"], check=True
        )
    return minio


def name_invented_aws(url: str) -> None:
    os.environ.update(
        AWS_ENDPOINT_URL=url,
        AWS_ACCESS_KEY_ID="invented",
        AWS_SECRET_ACCESS_KEY="invented-secret",
        AWS_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )


@contextmanager
def s3_server(root: Path) -> Iterator[Any]:
    """A client of MinIO. The environment names it, with invented keys, to every program started from here."""
    import boto3  # Only this suite needs it; see requirements.txt.

    minio = minio_program()
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    name_invented_aws(f"http://{address}")
    settings = {
        "MINIO_ROOT_USER": "invented",
        "MINIO_ROOT_PASSWORD": "invented-secret",
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }
    command = [minio, "server", "--quiet", "--address", address, str(root / "minio")]
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            client = boto3.client("s3", config=boto3.session.Config(retries={"max_attempts": 8}))
            client.list_buckets()  # retries until the server is up
            yield client
        finally:
            server.terminate()


@contextmanager
def s3_lake(root: Path) -> Iterator[Any]:
    """A client of MinIO with the bucket `lake`, which a Spark started from here can reach."""
    with s3_server(root) as client:
        client.create_bucket(Bucket="lake")
        reach = {
            "endpoint": os.environ["AWS_ENDPOINT_URL"],
            "path.style.access": "true",
            "impl.disable.cache": "true",
            "endpoint.region": "us-east-1",
            "access.key": "invented",
            "secret.key": "invented-secret",
        }
        os.environ["JAVA_TOOL_OPTIONS"] = " ".join(
            f"-Dspark.hadoop.fs.s3a.{key}={value}" for key, value in reach.items()
        )
        yield client


@contextmanager
def s3_tables(form: str, seed: int, count: int, root: Path) -> Iterator[list[Case]]:
    """The cases of local tables, which Spark writes to the bucket instead."""
    cases = {"delta": delta_tables, "iceberg": iceberg_tables}[form](seed, count, root)
    # A table that exists already was written here by another library.
    unwritten = [case for case in cases if not Path(case["path"]).exists()]
    with s3_lake(root):
        yield json.loads(json.dumps(unwritten).replace(str(root), "s3a://lake/tables"))


@contextmanager
def s3(seed: int, count: int, root: Path) -> Iterator[list[Case]]:
    with s3_lake(root) as client:
        rng, url, cases = Random(seed), "s3a://lake", []
        objects = {"large/a": bytes(100 * MIB), "large/b.gz": bytes(40 * MIB)} | {
            f"paged/{n}": bytes(n % 97) for n in range(2300)
        }
        objects |= {
            "marked/": b"",
            "marked/a": b"a\n",
            "marked/empty": b"",
            "marked/old_$folder$": b"folder",
            "hollow/a": b"a\n",
            "hollow/sub/": b"",
        }
        for case, files in _folders(seed, count, root / "local", url):
            objects |= files
            case["conf"][f"spark.hadoop.fs.s3a.{rng.choice(['', 'bucket.lake.'])}block.size"] = str(BLOCK)
            cases.append(case)
        for key, content in objects.items():
            client.put_object(Bucket="lake", Key=key, Body=content)
        for folder in ("large", "paged", "marked", "hollow"):
            cases += [
                {"name": f"{folder}-{api}", "api": api, "path": f"{url}/{folder}"}
                for api in ("textFile", "wholeTextFiles", "read.text")
            ]
        yield [*cases, _parquet(url)]
