"""The rules of docs/architecture.md that a program can check. import-linter holds the layers."""

import ast
import dataclasses
import importlib
import inspect
import pkgutil
import re
from functools import cached_property
from pathlib import Path

import pytest
from conftest import LEARNERS, ROOT
from surface import MADE_BY_USERS

import regretless as rl
from regretless.core.machine import Machine
from regretless.engines.vector.game import VectorGame
from regretless.training.algorithms import ALGORITHMS, algorithm_name

SOURCE = ROOT / "src" / "regretless"
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
FOLDERS = sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))


def concrete_types():
    """The names of all kinds of game, form and engine."""
    modules = [one.name for one in pkgutil.walk_packages(rl.__path__, "regretless.")]
    for name in modules:
        if not re.search(r"__main__|avx2|_cython|dask\.|openspiel_policy", name):  # these may not import here
            for kind in vars(importlib.import_module(name)).values():
                if isinstance(kind, type) and kind.__module__ == name and kind not in (rl.Game, Machine):
                    is_form_or_engine = hasattr(kind, "hides_nothing") or hasattr(kind, "restore")
                    if is_form_or_engine or issubclass(kind, rl.Game | Machine | VectorGame):
                        yield kind.__name__


def type_tests(text, names):
    return re.findall(rf".*(?:isinstance\(|issubclass\(|type\(.*\) (?:is|==|in)).*\b(?:{'|'.join(names)})\b.*", text)


def test_nothing_tests_the_concrete_type_of_a_game_form_or_engine():
    names = set(concrete_types())
    assert {"BuiltInGame", "MatrixMachine", "Postflop", "GraphForm", "SampledEngine"} <= names
    assert type_tests("if isinstance(form, int | GraphForm):", names)
    sources = [path for path in SOURCE.rglob("*") if path.suffix in (".py", ".pyx", ".pxi")]
    assert [line for path in sources for line in type_tests(path.read_text(encoding="utf-8"), names)] == []


@pytest.mark.parametrize(
    "path", sorted([*SOURCE.glob("cli/*.py"), *SOURCE.glob("web/*.py")]), ids=lambda path: path.name
)
def test_a_front_end_uses_no_private_name_of_another_layer(path):
    used = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
            used.append(node.attr)
        elif isinstance(node, ast.ImportFrom):
            used += [*node.module.split("."), *(alias.name for alias in node.names)]
    assert [name for name in used if re.match("_[^_]", name)] == []


def test_the_page_names_every_folder_and_none_hides_a_function():
    layers = PAGE.split("## Layers")[1].split("\n## ")[0]
    named = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", layers, re.MULTILINE)))
    assert sorted(named) == FOLDERS
    assert set(FOLDERS) & set(rl.__all__) == {"cards"}  # which is that folder


def test_the_files_that_the_page_names_exist():
    files = re.findall(r"(?<![\w/.*-])(?:\w+/)+\w+\.(?:py|pyx|pxd|pxi|txt|md)\b", PAGE)
    homes = ROOT, SOURCE, SOURCE / "engines", SOURCE / "engines" / "vector"
    assert len(files) > 20
    assert [name for name in files if not any((home / name).exists() for home in homes)] == []


def test_the_tests_mirror_the_package():
    tested = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    engines = {path.parent.relative_to(SOURCE) for path in SOURCE.glob("engines/*/__init__.py")}
    assert tested - {Path(), Path("released")} == {Path(name) for name in FOLDERS if name != "engines"} | engines


def test_every_algorithm_names_its_source_in_the_manual():
    manual = " ".join((ROOT / "docs" / "algorithms.md").read_text(encoding="utf-8").split())
    assert [name for name, one in ALGORITHMS.items() if not (one.source and one.source in manual)] == []


def test_every_algorithm_can_be_asked_for_and_is_on_the_page():
    assert [algorithm_name(name) for name in ALGORITHMS] == list(ALGORITHMS)
    assert [name for name in LEARNERS if f"`{name}`" not in PAGE] == []


def public_things():
    for module in (rl, rl.cards):
        for name in module.__all__:
            if callable(found := getattr(module, name)):
                yield name, found
            if isinstance(found, type):
                own = [vars(base) for base in found.__mro__ if base.__module__.startswith("regretless")]
                for member in sorted({member for members in own for member in members if member[0] != "_"}):
                    if callable(one := getattr(found, member)) or isinstance(one, property | cached_property):
                        yield f"{name}.{member}", one


def test_help_gives_parameters_and_results():
    missing = []
    for name, found in public_things():
        text, wanted = inspect.getdoc(found) or "", [r"\w+"]
        if dataclasses.is_dataclass(found):
            wanted += [field.name for field in dataclasses.fields(found) if field.name[0] != "_"]
        elif found in MADE_BY_USERS or (callable(found) and not isinstance(found, type)):
            signature = inspect.signature(found)
            wanted += [parameter for parameter in signature.parameters if parameter != "self"]
            wanted += ["Returns"] * (signature.return_annotation not in (None, "None", signature.empty))
        missing += [(name, word) for word in wanted if not re.search(rf"\b{word}\b", text)]
    assert missing == []
