"""The examples in the README and the docs run, and the references name everything that is public."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT

import regretless as rl
from regretless.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path):
    if "openspiel:" in page.read_text(encoding="utf-8"):
        pytest.importorskip("pyspiel")
    if "cluster=" in page.read_text(encoding="utf-8"):
        pytest.importorskip("distributed")
    if "regretless review" in page.read_text(encoding="utf-8"):
        pytest.importorskip("pokerkit")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {"__name__": "example"}
    for language, block in re.findall(r"```(\w*)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        if language == "python":
            exec(block, names)
        for arguments in re.findall(r"(?:^|&& )(?:\.venv/bin/)?regretless (.*)", block, re.MULTILINE):
            if language == "sh":
                result = cli(*shlex.split(arguments, comments=True))
                assert result.code == 0, result.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_guide_shows_the_example_as_it_is():
    shown = (ROOT / "docs" / "own-game.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]
    assert shown in (ROOT / "examples" / "perudo.py").read_text(encoding="utf-8")


def test_the_stub_names_what_is_public():
    stub = Path(rl.__file__).with_suffix(".pyi").read_text()
    assert sorted(re.findall(r" as (\w+)", stub)) == rl.__all__


def test_the_references_are_complete():
    api, commands, poker = (
        (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8") for name in ("api", "cli", "poker")
    )
    assert [name for name in rl.__all__ if not re.search(rf"`(rl\.|regretless\.)?{name}\b", api)] == []
    assert [name for name in rl.cards.__all__ if f"`{name}" not in poker] == []
    assert [command.name for command in app.registered_commands if f"`{command.name}" not in commands] == []
