"""A file saved by any release opens, whole, in this one."""

import json
import shutil

import pytest
from saved_kinds import SAVED, contents, resumed

import regretless as rl
from regretless.formats.archive import VERSION

FILES = [
    pytest.param(index.with_suffix("") / name, expected, id=f"{index.stem}/{name}")
    for index in sorted(SAVED.glob("v*.json"))
    for name, expected in json.loads(index.read_text()).items()
]


def test_every_format_version_has_its_files():
    assert {case.values[0].parent.name for case in FILES} == {f"v{number + 1}" for number in range(VERSION)}
    assert {case.values[0] for case in FILES} == set(SAVED.glob("v*/*"))


@pytest.mark.parametrize(("path", "expected"), FILES)
def test_it_holds_what_it_held_and_goes_on(path, expected, tmp_path):
    path = tmp_path / shutil.copy(path, tmp_path)
    assert contents(path) == pytest.approx(expected, rel=1e-5, abs=1e-9)
    if "iterations" in expected and isinstance(run := resumed(path), rl.Trainer):
        solution = run.run(5)
        assert solution.iterations == expected["iterations"] + 5 * (solution.stopped_by != "solved")
