"""The files shipped in schema/, and those that a new journal starts with."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SCHEMA_FOLDER = _PACKAGE / "schema" if (_PACKAGE / "schema").is_dir() else _PACKAGE.parent / "schema"
"""In the package once installed, and beside it in a checkout."""

IGNORED = (".journal-*", ".trash/", ".obsidian/workspace*.json", ".DS_Store")
FOLDERS = (
    *(f"raw/{name}" for name in ("filings", "research", "data", "sentiment", "messages", "media", "statements")),
    *(f"journal/{name}" for name in ("theses", "tickers", "reviews", "plans", "adjustments", "accounts", "trades")),
    *(f"journal/{name}" for name in ("playbooks", "days")),
)


def shipped(name: str) -> str:
    return (SCHEMA_FOLDER / name).read_text(encoding="utf-8")


def shipped_in(folder: str) -> dict[str, str]:
    """The text of each file under a folder, by its path from there. Finder and editors leave hidden ones."""
    start = SCHEMA_FOLDER / folder
    names = sorted(file.relative_to(start).as_posix() for file in start.rglob("[!.]*") if file.is_file())
    return {name: shipped(f"{folder}/{name}") for name in names}


def starting_files() -> dict[str, str]:
    """schema/new-journal as it stands, SCHEMA.md, and what git needs."""
    return {
        "SCHEMA.md": shipped("SCHEMA.md"),
        **shipped_in("new-journal"),
        ".gitignore": "".join(f"{pattern}\n" for pattern in IGNORED),
        "raw/.gitattributes": "* -text\n",  # a source keeps its bytes whatever autocrlf says
        **{f"{folder}/.gitkeep": "" for folder in FOLDERS},
    }
