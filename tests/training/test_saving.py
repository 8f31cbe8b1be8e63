"""Saved runs: exact resume, and files that are not what they should be."""

import json
import os
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest
from conftest import BUILT_IN, CFR_RULES, LEARNERS, run_python
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.formats.archive import read_archive, write_archive
from regretless.training.algorithms import ALGORITHMS

RUNS = [("leduc", name, 1) for name in [*CFR_RULES, *LEARNERS]]
RUNS += [(game, name, 3) for name in LEARNERS for game in ("leduc", "kuhn(players=8)")]


@pytest.fixture(autouse=True)
def _quick_estimates(monkeypatch):
    """These tests never look at the value that a large game's run estimates as it ends."""
    monkeypatch.setattr("regretless.training.trainer._ESTIMATE_SECONDS", 0.002)


def assert_same_table(one, other):
    assert one.entries() == other.entries()
    for name, column in one.columns.items():
        assert np.array_equal(column, other.columns[name])


def test_resuming_in_a_new_process_is_exact(tmp_path):
    for number, (game, algorithm, threads) in enumerate(RUNS):
        rl.solve(game, algorithm, iterations=200, seed=5, threads=threads, out=tmp_path / f"{number}.rgl")
    run_python("import os, regretless as rl\nfor f in os.listdir(): rl.load(f).run(200, out=f)", cwd=tmp_path)
    for number, (game, algorithm, threads) in enumerate(RUNS):
        straight = rl.trainer(game, algorithm, seed=5, threads=threads)
        solution = straight.run(400)
        assert_same_table(rl.load(tmp_path / f"{number}.rgl").table(), straight.table())
        assert rl.load_strategy(tmp_path / f"{number}.rgl") == solution.strategy


@settings(max_examples=25)
@given(st.sampled_from(RUNS), st.lists(st.integers(1, 150), min_size=2, max_size=4))
def test_any_split_gives_the_same_tables(tmp_path, run, pieces):
    game, algorithm, threads = run
    split, straight = (rl.trainer(game, algorithm, threads=threads) for _ in range(2))
    for piece in pieces:
        split.run(piece, out=tmp_path / "run.rgl")
        split = rl.load(tmp_path / "run.rgl")
    straight.run(sum(pieces))
    assert_same_table(split.table(), straight.table())


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_game_is_saved_and_resumed(name, tmp_path):
    straight, split = (rl.trainer(name, "outcome") for _ in range(2))
    straight._engine.advance(40)
    split.run(20, out=tmp_path / "run.rgl")
    resumed = rl.load(tmp_path / "run.rgl")
    resumed._engine.advance(20)
    assert_same_table(resumed.table(), straight.table())


def test_seeds_differ():
    one, other = (rl.solve("kuhn", "results", iterations=500, seed=seed).strategy for seed in (1, 2))
    assert one != other


def test_options_and_history_are_saved(tmp_path):
    path = tmp_path / "run.rgl"
    first = rl.solve("liars_dice(dice=(2, 1), sides=2)", "dcfr", gamma=3, iterations=20, history=True, out=path)
    assert rl.load(path).run(1).history[:-1] == first.history
    with np.load(path, allow_pickle=False) as archive:
        header = json.loads(archive["header.json"])
        assert archive["regrets"].dtype == "<f8"
    assert header["options"] == ALGORITHMS["dcfr"].options | {"gamma": 3, "form": "tree"}


@pytest.mark.parametrize("algorithm", ["cfr", "results"])
def test_an_untrained_trainer_can_be_saved(algorithm, tmp_path):
    rl.trainer("kuhn(players=8)" if algorithm == "results" else "kuhn", algorithm).save(tmp_path / "new.rgl")
    assert rl.load(tmp_path / "new.rgl").iterations == 0
    assert len(rl.load_strategy(tmp_path / "new.rgl")) == (0 if algorithm == "results" else 12)


@pytest.fixture
def saved(tmp_path):
    rl.solve("kuhn", "results", iterations=100, threads=2, out=tmp_path / "kuhn.rgl")
    return tmp_path / "kuhn.rgl"


@pytest.mark.parametrize("game", ["leduc", "kuhn(players=3)"])
def test_another_game_is_refused(saved, game):
    with pytest.raises(rl.Error, match="trained on another game: kuhn, not"):
        rl.load(saved, game=game)


def test_a_newer_file_is_refused(saved):
    header, arrays = read_archive(saved)
    write_archive(saved, header | {"version": 999}, arrays)
    with pytest.raises(rl.Error, match="version 999.*newer"):
        rl.load(saved)


def test_a_file_cut_anywhere_is_refused(saved):
    whole = saved.read_bytes()
    for size in range(0, len(whole), 97):
        saved.write_bytes(whole[:size])
        with pytest.raises(rl.Error, match="Cannot read"):
            rl.load(saved)


def test_a_changed_byte_is_refused_or_harmless(saved):
    whole, expected, refused = saved.read_bytes(), rl.load_strategy(saved), 0
    for position in range(0, len(whole), 7):
        saved.write_bytes(whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :])
        try:
            assert rl.load_strategy(saved) == expected
        except rl.Error:
            refused += 1
    assert refused > len(whole) / 14


@pytest.mark.parametrize("name", ["views/firsts", "views/menus", "views/keys", "cells", "batch1/origins", "upcoming"])
@pytest.mark.parametrize("spoil", [lambda a: a[:-1], lambda a: np.float32(a + 0.5), lambda a: a[::-1] - 10**9 + np.inf])
def test_inconsistent_arrays_are_refused(saved, name, spoil):
    header, arrays = read_archive(saved)
    write_archive(saved, header, arrays | {name: spoil(arrays[name].astype(np.int64))})
    with pytest.raises(rl.Error, match="Cannot read"):
        rl.load(saved)


def test_an_array_that_claims_terabytes_is_refused(saved, tmp_path):
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(tmp_path / "lying.rgl", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"(24, 2), }          ", b"(240000000000, 2), }"))
    with pytest.raises(rl.Error, match="not the array that it claims"):
        rl.load(tmp_path / "lying.rgl")


@pytest.mark.parametrize("out", ["missing/run.rgl", ".", "folder/"])
def test_an_unwritable_path_is_found_before_training(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trainer = rl.trainer("kuhn")
    with pytest.raises(OSError, match="Cannot write"):
        trainer.run(5, out=out)
    assert trainer.iterations == 0


def test_a_failed_save_leaves_the_old_file_and_no_litter(saved, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(rl.Error, match="No space left"):
        rl.trainer("leduc").save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_kill_during_a_save_leaves_a_whole_file(tmp_path):
    path = tmp_path / "run.rgl"
    code = "import regretless as rl; t = rl.trainer('liars_dice'); t.run(3)\nwhile True: t.save('run.rgl')"
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as saver:
        while saver.poll() is None and not (path.exists() and list(tmp_path.glob(".*.tmp"))):
            time.sleep(0.001)
        saver.kill()
    assert rl.load(path).iterations == 3


@pytest.mark.parametrize("options", [{"form": "tree"}, *({"form": "vector", "bits": bits} for bits in (16, 32, 64))])
@pytest.mark.parametrize("gamma", [20, 40, 41])
def test_the_heaviest_weights_stay_within_what_a_file_may_hold(options, gamma, tmp_path):
    trainer = rl.trainer("liars_dice(sides=2)", "dcfr", gamma=gamma, **options)
    for iterations in (1, 2, 4, 9, 30, 100, 500, 3000):
        trainer.run(iterations, out=tmp_path / "run.rgl")
        assert rl.load(tmp_path / "run.rgl").strategy() == trainer.strategy()
