import ast
from importlib.util import resolve_name
from pathlib import Path

import journal_skill
from journal_skill import operations
from journal_skill.operations.registry import REGISTERED

PACKAGE = Path(journal_skill.__file__).parent
HEIGHT = {
    "model": 0,
    "analytics": 1,
    "store": 1,
    "importers": 1,
    "sync": 1,
    "operations": 2,
    "journal": 3,
    "interfaces": 4,
}


def imported_layers(file):
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("journal_skill."))


def test_imports_run_one_way():
    checked = 0
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not own.startswith("__"):
            for layer in set(imported_layers(file)) - {own}:
                assert HEIGHT[layer] < HEIGHT[own], f"{file} imports {layer}"
                checked += 1
    assert checked


def test_the_catalogue_lists_every_operation():
    assert {operation.name for operation in operations.every()} == set(REGISTERED)
