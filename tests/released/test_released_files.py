"""A file saved by any release opens, whole, in this one."""

import json

import numpy as np
import pytest
from saved_kinds import SAVED, contents, copied, resumed, runs

import regretless as rl
from regretless.engines.vector.kernel import baseline, kernel_for
from regretless.formats.archive import VERSION, read_archive, write_archive

FILES = [
    pytest.param(index.with_suffix("") / name, expected, id=f"{index.stem}/{name}")
    for index in sorted(SAVED.glob("v*.json"))
    for name, expected in json.loads(index.read_text()).items()
]
RUNS = [case.values[0] for case in FILES if case.id.startswith(f"v{VERSION}/") and "iterations" in case.values[1]]
# Format 1's formulas for these were not their paper's. Only a run that began in that format still follows them.
FORMAT_1_OPTIONS = {"dcfr+": {}, "pdcfr+": {"optimism": 0.33}}
FORMAT_1_POSTFLOP = {"alpha": 1.4, "beta": -0.5, "gamma": 3.0, "lookahead": 0.0}  # its defaults then


def test_every_format_version_has_its_files():
    assert {case.values[0].parent.name for case in FILES} == {f"v{number + 1}" for number in range(VERSION)}
    assert {case.values[0] for case in FILES} == set(SAVED.glob("v*/*"))


@pytest.mark.parametrize(("path", "expected"), FILES)
def test_it_holds_what_it_held_and_goes_on(path, expected, tmp_path):
    if path.stem == "review":
        pytest.importorskip("pokerkit")
    path = copied(path, tmp_path)
    assert contents(path) == pytest.approx(expected, rel=1e-5, abs=1e-9)
    if "iterations" in expected and isinstance(run := resumed(path), rl.Trainer):
        solution = run.run(5)
        assert solution.iterations == expected["iterations"] + 5 * (solution.stopped_by != "solved")


@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.name)
def test_a_run_that_is_saved_again_loses_nothing(path, tmp_path):
    resumed(path).save(tmp_path / "again.rgl")
    (header, arrays), (then, before) = read_archive(tmp_path / "again.rgl"), read_archive(path)
    del then["value"], then["exploitability"]  # only measuring gives these
    if "cells" in before:  # and only for that is a sampled game enumerated
        then["game"].pop("tree_digest", None)
    assert holds(header, then)
    for name, array in before.items():
        np.testing.assert_array_equal(arrays[name], array, err_msg=name)


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], field) for name, field in then.items())
    return now == then


@pytest.mark.parametrize("name", [name for name in runs() if (SAVED / "v1" / f"{name}.rgl").exists()])
def test_the_same_seed_gives_the_same_tables(name, tmp_path):
    """To rounding, since the files were made by the AVX2 kernel and with one C library's pow()."""
    game, algorithm, options = runs()[name]
    options = FORMAT_1_POSTFLOP if name == "game-postflop" else options
    if algorithm in FORMAT_1_OPTIONS:
        rl.trainer(game, algorithm, seed=1, **options | FORMAT_1_OPTIONS[algorithm]).save(tmp_path / "run.rgl")
        untrained, zeros = read_archive(tmp_path / "run.rgl")
        write_archive(tmp_path / "run.rgl", untrained | {"began_in": 1}, zeros)
        rl.load(tmp_path / "run.rgl").run(11, out=tmp_path / "run.rgl")
    else:
        rl.solve(game, algorithm, iterations=11, seed=1, out=tmp_path / "run.rgl", **options)
    (header, arrays), (then, before) = read_archive(tmp_path / "run.rgl"), read_archive(SAVED / "v1" / f"{name}.rgl")
    for game in (header["game"], then["game"]):
        game.pop("labels", None)  # they include those that the timed self-play at the end happened to meet
    header["options"] = {name: header["options"][name] for name in then["options"]}  # later ones have their defaults
    for field in ("game", "algorithm", "options", "threads", "iterations", "arrays"):
        assert header[field] == then[field]
    if header["options"].get("form") == "vector" and (algorithm == "dcfr" or options.get("bits") == 16):
        # These round otherwise than in format 1, which breaks ties between actions otherwise.
        assert arrays["history"][-1, 2] == pytest.approx(before["history"][-1, 2], rel=0.02)  # exploitability
        return
    if header["options"].get("form") == "vector" and kernel_for(32) is baseline.Kernel:
        pytest.skip("the kernels round differently, and a regret near 0 then changes its sign")
    for key in before.keys() - {"history"}:
        np.testing.assert_allclose(arrays[key], before[key], rtol=1e-6, atol=1e-12, err_msg=key)
