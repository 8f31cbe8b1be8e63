"""Every call that a release accepted is still accepted, and means the same.

Each release's surface.txt is a copy of tests/surface.txt as it then stood. tests/freeze.py makes it, only once.
"""

import ast
import inspect
import json
import re
from pathlib import Path

import pytest
from freeze import DIGESTS, digest
from surface import surface

FROZEN = json.loads(DIGESTS.read_text())
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def frozen(release):
    return (Path(__file__).parent / release / "surface.txt").read_text(encoding="utf-8").splitlines()


def by_name(lines):
    """What follows each name: a signature, options, "(required)" or nothing."""
    split = (re.fullmatch(r"(.*?)(\(.*|: .*| \(required\)|)", line).groups() for line in lines)
    return {name: rest for name, rest in split if not name.endswith(".pxd")}


def parameters(signature):
    return inspect.signature(eval(f"lambda {signature[1:-1]}: None")).parameters


def accepts_calls(now, then):
    """Old parameters keep their names, places and defaults, and new ones are optional."""
    new, old = parameters(now), parameters(then)
    positions = [[name for name, one in both.items() if one.kind in _POSITIONAL] for both in (new, old)]
    return (
        positions[0][: len(positions[1])] == positions[1]
        and all(name in new and new[name].kind == one.kind for name, one in old.items())
        and all(one.default is one.empty or new[name].default == one.default for name, one in old.items())
        and all(name in old or one.default is not one.empty or one.kind in _VARIADIC for name, one in new.items())
    )


def is_kept(name, now, then):
    if then.startswith("("):
        return now.startswith("(") and accepts_calls(now, then)
    if name.startswith("game "):  # its options may be given by position
        new, old = (list(ast.literal_eval(options[2:]).items()) for options in (now, then))
        return new[: len(old)] == old
    if name.startswith("algorithm "):
        return set(ast.literal_eval(then[2:])) <= set(ast.literal_eval(now[2:]))
    return now == then or (now, then) == ("", " (required)")


def arguments_of(command, names):
    """Those that go by position, in order."""
    return [name for name in names if re.fullmatch(rf"{command} [A-Z_]+", name)]


def breaks(today, released):
    """The names that a program written against `released` could no longer use as it did."""
    now, then = by_name(today), by_name(released)
    found = [name for name in then if name not in now or not is_kept(name, now[name], then[name])]
    for command in {name.rpartition(" ")[0] for name in then if name.startswith("regretless ")}:
        added = [name for name in now.keys() - then.keys() if name.rpartition(" ")[0] == command]
        found += [name for name in added if now[name] == " (required)"]
        old = arguments_of(command, then)
        found += [command] * (arguments_of(command, now)[: len(old)] != old)
    for file in ("machine.pxd", "searchable.pxd"):
        new, old = ([line for line in lines if line.startswith(file)] for lines in (today, released))
        found += [file] * (bool(old) and new != old)
    return found


def test_every_copy_is_listed():
    assert {path.parent.name for path in Path(__file__).parent.glob("*/surface.txt")} == set(FROZEN)


@pytest.mark.parametrize("release", FROZEN)
def test_the_copy_is_as_it_was_released(release):
    assert digest(frozen(release)) == FROZEN[release]


@pytest.mark.parametrize("release", FROZEN)
def test_every_released_call_is_accepted(release):
    assert breaks(surface(), frozen(release)) == []


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("rl.Match.unseen\n", "", ["rl.Match.unseen"]),
        ("rl.load(path, game=None)", "rl.load(file, game=None)", ["rl.load"]),
        ("rl.load(path, game=None)", "rl.load(path, strict=False, game=None)", ["rl.load"]),
        ("rl.load(path, game=None)", "rl.load(path, *, game=None)", ["rl.load"]),
        ("rl.load(path, game=None)", "rl.load(path, game)", ["rl.load"]),
        ("rl.load(path, game=None)", "rl.load(path, game=None, *, strict)", ["rl.load"]),
        ("rl.load(path, game=None)", "rl.load(path, game=None, strict=False)", []),
        ("strategy, player=0)", "strategy, player=1)", ["rl.best_response"]),
        ("threads=1, **options)\nrl.value", "threads=1)\nrl.value", ["rl.trainer"]),
        ("rl.Trainer.iterations\n", "rl.Trainer.iterations(self)\n", ["rl.Trainer.iterations"]),
        ("regretless show --view", "regretless show --views", ["regretless show --view"]),
        ("regretless show --view", "regretless show --view (required)", ["regretless show --view"]),
        ("regretless show --view", "regretless show --view\nregretless show --x (required)", ["regretless show --x"]),
        ("regretless show FILE", "regretless show GAME\nregretless show FILE", ["regretless show"]),
        ("regretless show --view", "regretless show --view\nregretless new GAME (required)", []),
        ("{'sticks': 20, 'take': 3}", "{'take': 3, 'sticks': 20}", ["game sticks"]),
        ("{'sticks': 20, 'take': 3}", "{'sticks': 20, 'take': 3, 'misere': True}", []),
        ("['keep']", "[]", ["algorithm hats"]),
        ("cdef readonly int players", "cdef readonly long players", ["machine.pxd"]),
    ],
)
def test_a_break_is_told_from_an_addition(old, new, broken):
    released = "\n".join(frozen("0.1.0"))
    assert old in released
    assert breaks(released.replace(old, new).splitlines(), released.splitlines()) == broken
