"""The examples in the README and the docs run, and the references name everything that is public.

A page's fenced blocks are taken in order, in one folder:

- a block whose first line is a comment with only a file's name, such as `# liar.py`, is saved as that file;
- a `python` block is run, and so is each `regretless` command of an `sh` block;
- an `output` block shows lines that the block before it printed. Numbers may differ, and `...` stands for anything.
"""

import io
import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import ROOT

import regretless as rl
from regretless.cli import app

README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands_in(block):
    found = re.findall(r"(?:^|&& )(?:\.venv/bin/)?regretless (.*)", block, re.MULTILINE)
    return [shlex.split(arguments, comments=True) for arguments in found]


def without_numbers(text):
    return " ".join(re.sub(r"[-+]?\d+([,.]\d+)*(e[-+]\d+)?", "N", text).split())


def was_printed(line, printed):
    parts = [re.escape(without_numbers(part)) for part in line.split("...")]
    return re.search(".*".join(parts), without_numbers(printed)) is not None


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch, capsys):
    text = text_of(page)
    for sign, package in {"openspiel:": "pyspiel", "cluster=": "distributed", "regretless review": "pokerkit"}.items():
        if sign in text:
            pytest.importorskip(package)
    if not page.name.startswith("tutorial-"):  # whose reader has only the installed package
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())  # a prompt finds that its player has left
    names, printed = {"__name__": "example"}, ""
    for language, block in BLOCK.findall(text):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            Path(named[1]).write_text(block, encoding="utf-8")
        if language == "python":
            exec(block, names)
            printed = capsys.readouterr().out
        elif language == "sh":
            printed = ""
            for arguments in commands_in(block):
                result = cli(*arguments)
                assert result.code == 0, result.err
                printed += result.err + result.out
        elif language == "output":
            assert [line for line in block.splitlines() if not was_printed(line, printed)] == [], printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_there(name, anchor):
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(page)))
    assert [link for link in links if not is_there(*link)] == []


def test_the_readme_lists_every_page():
    contents = text_of(README).partition("\n## Manual\n")[2]
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in contents] == []


def test_the_readme_shows_the_example_as_it_is():
    excerpt = next(block for language, block in BLOCK.findall(text_of(README)) if language == "python")
    source = text_of(ROOT / "examples" / "perudo.py").splitlines()
    assert [line for line in excerpt.splitlines() if line.partition("  # ")[0] not in source] == []


def test_the_readme_has_the_benchmarks_own_figures():
    figures = re.findall(r"[\d,.]+×", text_of(README))
    assert figures
    assert [figure for figure in figures if f"| {figure} |" not in text_of(DOCS / "benchmarks.md")] == []


def test_the_stub_names_what_is_public():
    stub = Path(rl.__file__).with_suffix(".pyi").read_text()
    assert sorted(re.findall(r" as (\w+)", stub)) == rl.__all__


def test_the_references_are_complete():
    api, commands, poker = (text_of(DOCS / f"{name}.md") for name in ("api", "cli", "poker"))
    assert [name for name in rl.__all__ if not re.search(rf"`(rl\.|regretless\.)?{name}\b", api)] == []
    assert [name for name in rl.cards.__all__ if f"`{name}" not in poker] == []
    assert [command.name for command in app.registered_commands if f"`{command.name}" not in commands] == []
