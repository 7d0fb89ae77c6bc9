"""Runs a reader of other people's files apart, within limits of time and memory.

A few kilobytes can make a reader ask for any amount of memory, loop for ever or crash. Only its own process then ends.
"""

import contextlib
import re
import runpy
import sys
from typing import Literal, NamedTuple

MEMORY = 1500 * 2**20

Failure = Literal["time", "memory", "error"]


class Finished(NamedTuple):
    output: bytes
    """As much as it had written."""
    failure: Failure | None = None
    last_words: str = ""


def run(program: str, given: bytes, seconds: float) -> Finished:
    """`program` is a Python file that reads `given` on its input. It may also time a step of its own, with
    `faulthandler.dump_traceback_later(exit=True)`."""
    import subprocess  # the child has no need of it

    try:
        done = subprocess.run(
            [sys.executable, "-P", __file__, program], input=given, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired as expired:
        return Finished(expired.stdout or b"", "time")
    if not done.returncode:
        return Finished(done.stdout)
    said = done.stderr.decode(errors="replace").strip()
    if re.search(r"(?m)^Timeout \(", said):
        return Finished(done.stdout, "time")
    if re.search(r"(?i)memory ?(allocation|error)|out of memory|bad_alloc", said):
        return Finished(done.stdout, "memory")
    return Finished(done.stdout, "error", said.rpartition("\n")[2][:200])


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # macOS has no such limit, or a lower one is set
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


if __name__ == "__main__":
    _limit_memory()
    runpy.run_path(sys.argv[1], run_name="__main__")
