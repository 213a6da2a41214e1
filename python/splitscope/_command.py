"""Runs the binary that was installed with this package."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import files
from typing import Any

from ._session import Session, flags_of, settings_of

Answer = dict[str, Any]
Path = str | os.PathLike[str]
Value = Path | int | float | bool
Settings = Mapping[str, Value]
Flag = Value | Sequence[Value] | Settings | None


class SplitscopeError(Exception):
    """The command did not exit 0. The message is what it said."""

    status: int
    """1 if Spark would fail, 2 for a wrong call or unreadable input, and 3 above a limit."""
    answer: Answer | None
    """The JSON that it printed all the same."""


def run(
    command: str, paths: Sequence[Path], spark: Session | None, conf: Settings | None, flags: Mapping[str, Flag]
) -> Answer:
    if "format" in flags:
        raise TypeError(f"{command}() returns the JSON, so it takes no format. For another form, run the command")
    settings = {key: _text(value) for key, value in (conf or {}).items()}
    if spark is not None:
        settings = settings_of(spark, is_table=bool(flags.get("table"))) | settings
        # An event log has its own version and cores.
        if command != "scans" and not flags.get("event_log"):
            flags = {**flags_of(spark), **flags}
        # The session has read its spark-defaults.conf already.
        flags = {"properties_file": os.devnull, **flags}
    words = [word for name, value in flags.items() for word in _words(name, value)]
    # Settings can hold secrets, and any user of the machine can see a command line.
    line = [_binary(), command, "--format=json", "--conf-stdin", *words, "--", *map(_text, paths)]
    done = subprocess.run(line, input=json.dumps(settings), capture_output=True, encoding="utf-8")
    if done.returncode == 0:
        answer: Answer = json.loads(done.stdout)
        return answer
    # The usage line that follows an unknown flag would show flags that the caller never gave.
    message = done.stderr.partition("\n\nUsage: splitscope ")[0]
    error = SplitscopeError("\n".join(said.removeprefix("splitscope: ") for said in message.splitlines()))
    error.status = done.returncode
    # A signal can end it in the middle of its output.
    error.answer = json.loads(done.stdout) if done.stdout and done.returncode > 0 else None
    raise error


def _words(name: str, value: Flag) -> Iterator[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        yield flag
    elif isinstance(value, Mapping):
        yield from (f"{flag}={key}={_text(item)}" for key, item in value.items())
    elif isinstance(value, Sequence) and not isinstance(value, str):
        yield from (f"{flag}={_text(item)}" for item in value)
    elif value is not None and value is not False:
        yield f"{flag}={_text(value)}"


def _text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


@cache
def _binary() -> str:
    """It need not be on the PATH, as in a notebook whose environment was never activated."""
    installed = files("splitscope") or []
    return next(str(file.locate()) for file in installed if file.name in ("splitscope", "splitscope.exe"))
