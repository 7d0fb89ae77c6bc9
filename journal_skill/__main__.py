"""The `journal` program. Most of a quick command's time goes to starting and ending, so both are kept short."""

import gc
import os


def run() -> int:
    gc.disable()  # importing makes many objects and no garbage
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every installed package
    from .interfaces.cli import main

    status = main(when_loaded=_collect_from_here)
    gc.freeze()  # the journal is closed, so there is nothing for a last collection to find
    return status


def _collect_from_here() -> None:
    gc.freeze()
    gc.enable()


if __name__ == "__main__":
    raise SystemExit(run())
