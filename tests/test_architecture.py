"""The shape of the package, as docs/architecture.md describes it."""

import ast
import graphlib
import pkgutil
import re
import sys
import tomllib
from collections import Counter
from importlib import import_module
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

from radon.complexity import cc_visit_ast

import journal_skill
from journal_skill import operations
from journal_skill.operations.registry import REGISTERED

PACKAGE = Path(journal_skill.__file__).parent
HEIGHT = {
    "model": 0,
    "child_process": 0,
    "analytics": 1,
    "store": 1,
    "importers": 1,
    "sync": 1,
    "operations": 2,
    "journal": 3,
    "interfaces": 4,
}
FILES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}
TREES = {module: ast.parse(file.read_text(encoding="utf-8")) for module, file in FILES.items()}
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE FROM|CREATE TABLE|WHERE|PRAGMA) ")
READ_OTHERS_DATABASES = {"journal_skill.importers.parsing.database"}
"""For the formats that are themselves SQLite."""
GIT_CALL = re.compile(r"git\.(start|attempt|run|text|ask|about|read)$")


def imports(module):
    """Wherever they stand, in a function or under TYPE_CHECKING too."""
    package = ".".join(FILES[module].relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" if f"{base}.{alias.name}" in FILES else base for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layer(module):
    return module.split(".")[1] if module.startswith("journal_skill.") else None


def test_imports_run_one_way():
    crossings = {
        (module, other)
        for module in FILES
        for other in imports(module)
        if layer(module) in HEIGHT and layer(other) not in (None, layer(module))
    }
    assert crossings
    assert [pair for pair in crossings if HEIGHT[layer(pair[1])] >= HEIGHT[layer(pair[0])]] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imports(module)) & FILES.keys() for module in FILES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


def test_a_folder_can_be_taken_in_at_a_glance():
    sizes = Counter(file.parent for file in FILES.values() if file.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_the_catalogue_lists_every_operation_under_its_module():
    for module in pkgutil.walk_packages(operations.__path__, f"{operations.__name__}."):
        import_module(module.name)
    homes = {
        name: found.function.__module__.removeprefix(f"{operations.__name__}.") for name, found in REGISTERED.items()
    }
    assert homes == operations.CATALOGUE


def outside_store():
    return [(module, node) for module in FILES if layer(module) != "store" for node in ast.walk(TREES[module])]


def test_sql_stays_in_the_store():
    def is_sql(node):
        written = isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value)
        return written or (isinstance(node, ast.Attribute) and re.search(r"\bindex\.(rows|db)$", ast.unparse(node)))

    assert any(map(is_sql, ast.walk(TREES["journal_skill.store.index.index"])))
    assert {module for module, node in outside_store() if is_sql(node)} <= READ_OTHERS_DATABASES


def test_git_commands_stay_in_the_store():
    def runs_git(node):
        if isinstance(node, ast.List | ast.Tuple):  # a command line for subprocess
            return bool(node.elts) and ast.unparse(node.elts[0]) == "'git'"
        return isinstance(node, ast.Attribute) and GIT_CALL.search(ast.unparse(node))

    assert any(map(runs_git, ast.walk(TREES["journal_skill.store.git.history"])))
    assert {module for module, node in outside_store() if runs_git(node)} == set()
    users = {module for module in FILES for other in imports(module) if other.partition(".")[0] == "git"}
    assert users == {"journal_skill.store.git.command"}


def test_no_function_has_more_branches_than_a_reader_can_hold():
    """By radon's count, which unlike ruff's includes `and`, `or` and comprehensions."""
    complexity = {
        f"{module}:{node.lineno} {node.name}": cc_visit_ast(node)[0].complexity
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    }
    assert complexity
    assert {name: found for name, found in complexity.items() if found > 20} == {}


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = {re.split(r"[<>=;]", line)[0] for line in (*project["dependencies"], *extras["narrative"])}
    libraries = {name.partition(".")[0] for module in FILES for name in imports(module)}
    homes = packages_distributions()
    may_be_absent = {"MetaTrader5", "yfinance", "inotify_simple", "psutil"}
    for library in libraries - sys.stdlib_module_names - {"journal_skill"} - may_be_absent:
        assert declared & {home.lower().replace("_", "-") for home in homes[library]}, library
