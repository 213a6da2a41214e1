"""The installed wheel, used as a user would. `.ci/wheel` runs this."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import splitscope


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    for number in range(6):
        (folder / f"part-{number}").write_text("123456789\n" * 100)
    return folder


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = SparkSession.builder.master("local[3]").config("spark.ui.enabled", "false")
    builder = builder.config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
    session = builder.config("spark.hadoop.fs.s3a.secret.key", "invented-secret").getOrCreate()
    yield session
    session.stop()


def count(answer):
    [plan] = answer["plans"]
    return plan["partition_count"]


def test_the_wheel_holds_the_command():
    said = subprocess.check_output([Path(sys.executable).with_name("splitscope"), "--version"], text=True)
    assert said.startswith("splitscope ")


def test_keywords_are_flags(data):
    # The goal is 6,000 B / 12, so each file is cut in two.
    assert count(splitscope.plan(data, api="textFile", min_partitions=12, recursive=False, where=None)) == 12
    assert "partitions" not in splitscope.plan(data, api=["textFile"], summary=True)["plans"][0]
    assert count(splitscope.plan(data, api="textFile", conf={"spark.hadoop.fs.local.block.size": 250})) == 24
    only_one = {"pathGlobFilter": "part-1", "wholetext": True}
    assert count(splitscope.plan(data, api="read.text", option=only_one)) == 1


def test_a_path_is_never_taken_for_a_flag(data, monkeypatch):
    monkeypatch.chdir(data.parent)
    data.rename("--help")
    assert count(splitscope.plan("--help", api="textFile")) == 6


def test_tune(data):
    advice = splitscope.tune(data, api="wholeTextFiles", partitions=6)
    assert "minPartitions=6" in str(advice)


def test_scans():
    log = Path(__file__).parents[1] / "event_logs" / "spark-4.3" / "log.zstd"
    scans = splitscope.scans(log)["scans"]
    assert len(scans) > 1
    assert [scan["scan"] for scan in splitscope.scans(log, scan=2)["scans"]] == [2]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ({"min_partition": 2}, 2, "--min-partitions"),
        ({"max_partitions": 1}, 3, "--max-partitions 1 is exceeded"),
    ],
)
def test_an_error_has_our_message(data, flags, status, words):
    with pytest.raises(splitscope.SplitscopeError, match=words) as raised:
        splitscope.plan(data, **flags)
    assert raised.value.status == status


def test_an_unknown_keyword_is_named_without_the_usage(data):
    with pytest.raises(splitscope.SplitscopeError, match="minPartitions") as raised:
        splitscope.plan(data, minPartitions=4)
    assert "--conf-stdin" not in str(raised.value)


def test_the_format_cannot_be_chosen(data):
    with pytest.raises(TypeError, match="takes no format"):
        splitscope.plan(data, format="markdown")


def test_where_spark_fails_the_error_keeps_the_answer(tmp_path):
    with pytest.raises(splitscope.SplitscopeError, match="does not exist") as raised:
        splitscope.plan(tmp_path / "missing", api="textFile")
    assert raised.value.answer["plans"][0]["error"]["kind"] == "path_not_found"


def test_a_session_gives_its_version_and_cores(data, spark):
    answer = splitscope.plan(data, api="read.text", spark=spark)
    assert spark.version.startswith(answer["spark_version"])
    assert answer["cores"] == 3
    assert count(answer) == spark.read.text(str(data)).rdd.getNumPartitions()


def test_a_session_gives_what_was_set_after_its_start(data, spark):
    spark.conf.set("spark.sql.files.maxPartitionBytes", "300")
    spark.sparkContext._jsc.hadoopConfiguration().set("mapreduce.input.fileinputformat.split.minsize", "400")
    # Neither of these reaches textFile.
    spark.conf.set("spark.hadoop.mapreduce.input.fileinputformat.split.minsize", "1000")
    spark.conf.set("mapreduce.input.fileinputformat.split.minsize", "1000")
    frame = spark.read.text(str(data))
    assert count(splitscope.plan(data, api="read.text", spark=spark)) == frame.rdd.getNumPartitions()
    lines = spark.sparkContext.textFile(str(data), 60)
    assert count(splitscope.plan(data, api="textFile", min_partitions=60, spark=spark)) == lines.getNumPartitions()


def test_no_secret_is_on_the_command_line(data, spark, monkeypatch):
    calls = []
    real_run = subprocess.run

    def recording_run(line, **options):
        calls.append((" ".join(line), options["input"]))
        return real_run(line, **options)

    monkeypatch.setattr(subprocess, "run", recording_run)
    answer = splitscope.plan(data, spark=spark, conf={"spark.hadoop.fs.s3a.session.token": "invented-token"})
    [(line, standard_input)] = calls
    assert "invented" not in line + str(answer)
    assert "invented-secret" in standard_input
    assert "invented-token" in standard_input
