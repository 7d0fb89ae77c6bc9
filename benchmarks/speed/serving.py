"""`journal serve`, on a free port."""

import contextlib
import os
import subprocess
import sys

TOKEN = "a-token-for-the-benchmark"


@contextlib.contextmanager
def served(root):
    command = [sys.executable, "-m", "journal_skill", "--root", root, "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"JOURNAL_TOKEN": TOKEN}
    ) as server:
        try:
            yield next(line.partition("/?")[0] for line in server.stdout if line.startswith("http"))
        finally:
            server.terminate()
