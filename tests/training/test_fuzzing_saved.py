"""Saved runs, spoiled inside sound archives so that no checksum notices, are used or refused. Nothing else happens.

A refusal must come from a check. A reader that merely trips over a file gives users an rl.Error too, but fails here.

For a longer search: REGRETLESS_FUZZ=2000 .ci/sanitize tests/training/test_fuzzing_saved.py
"""

import copy
import os
import random
from itertools import islice

import numpy as np
import pytest
from saved_kinds import SAVED, resumed

import regretless as rl
from regretless.core.names import StoredNames
from regretless.formats.archive import read_archive, write_archive
from regretless.support.errors import UncheckedFormatError
from regretless.training import saved_run

CASES = int(os.environ.get("REGRETLESS_FUZZ", 25))
FILES = sorted((SAVED / "v1").glob("*.rgl"))
VALUES = [None, True, -1, 0, 1, 3, 64, 2**31, 2**63, -(2**63), 0.5, 1e308, "", "x", "vector", [], [0], [[0, 0]], {}]
CELLS = [0, 1, 2, -1, 63, 255, 2**15, 2**31 - 1, 2**62, -(2**31), 1e38, 1e308, -1e308, np.inf, np.nan, 5e-324]
TYPES = ["?", "u1", "i2", "i4", "i8", "u8", "f2", "f4", "f8"]


def spoil_header(header, draw):
    """Without an option a game would be of its full size, which takes minutes, so game options are never dropped."""
    holder, key = header, draw.choice([*header, "game", "game", "options"])
    while isinstance(holder[key], dict | list) and holder[key] and draw.random() < 0.9:
        holder = holder[key]
        key = draw.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    options = header["game"].get("options") if isinstance(header["game"], dict) else None
    if holder is options or holder[key] is not options:
        holder[key] = copy.deepcopy(draw.choice(VALUES))
        if holder is not options and draw.random() < 0.15:
            del holder[key]


def spoil_array(arrays, draw):
    name = draw.choice(list(arrays))
    array, way = arrays[name].copy(), draw.randrange(8)
    if way == 0:
        array = array.astype(draw.choice(TYPES))
    elif way == 1:
        array = draw.choice([array[:0], array[1:], array.ravel(), array[None], np.concatenate([array, array])])
    elif way == 2:
        array = draw.choice([array[::-1], arrays[draw.choice(list(arrays))]])
    elif array.size:
        place = slice(None) if way == 3 else draw.randrange(array.size)
        array.reshape(-1)[place] = np.array(draw.choice(CELLS)).astype(array.dtype)
    arrays[name] = array
    if draw.random() < 0.1:
        del arrays[name]


def use_strategy(path):
    strategy = rl.load_strategy(path)
    for player in range(strategy.players):
        for mix in islice(strategy.player(player).values(), 30):
            assert all(0 <= share <= 1 for share in mix.values())


def go_on(path):
    run = resumed(path)
    str(run.table())
    if isinstance(run, rl.Trainer):
        run._engine.advance(1)  # run() would add a tenth of a second of self-play in a large game
        rl.match(run._played.game, [run.strategy()], games=20)
    else:
        episode = run.episode()
        episode.choose(0, 17, ["a", 1])
        episode.finish([1] * run.players)
    run.save(path.with_name("again.rgl"))


def browse(path):
    str(rl.load_postflop(path).node("all in").table())


def meets_foreign_keys(error, original, path):
    """The one accident allowed: only a compiled game knows its keys, and it refuses one by failing to label it."""
    (header, arrays), (sound, before) = read_archive(path), read_archive(original)
    same_keys = all(np.array_equal(arrays.get(name), before[name]) for name in before if "views/" in name)
    return "has no label" in str(error) and not (same_keys and header["game"] == sound["game"])


def fuzz(original, path):
    uses = use_strategy, go_on, *[browse] * ("postflop" in path.stem)
    write_archive(path, *read_archive(original))
    for use in {"postflop-early": [browse], "postflop-whole": [use_strategy, browse]}.get(path.stem, uses):
        use(path)  # so that a reader cannot pass by refusing everything
    for case in range(CASES):
        draw, (header, arrays) = random.Random(f"{original.stem} {case}"), read_archive(original)
        with np.errstate(all="ignore"):
            spoil_header(header, draw) if case % 2 else spoil_array(arrays, draw)
        write_archive(path, header, arrays)
        for use in uses:
            print(case, use.__name__)
            try:
                use(path)
            except UncheckedFormatError as error:
                if not meets_foreign_keys(error, original, path):
                    raise
            except rl.Error:
                continue


@pytest.mark.filterwarnings("ignore::regretless.GameWarning")
@pytest.mark.parametrize("original", FILES, ids=lambda path: path.stem)
def test_spoiled_runs(original, tmp_path):
    fuzz(original, tmp_path / original.name)


@pytest.mark.parametrize(
    ("owner", "name", "stand_in"),
    [
        (saved_run, "entry", lambda fields, name, kind: fields[name]),  # a check is missing
        (saved_run, "_history", lambda arrays: arrays["history"][5]),  # bugs
        (StoredNames, "view_label", lambda names, key: names.views[key[0]]),
    ],
)
def test_an_accident_is_not_taken_for_a_refusal(owner, name, stand_in, tmp_path, monkeypatch):
    monkeypatch.setattr(owner, name, stand_in)
    labelled = [original for original in FILES if original.stem.startswith(("python", "learner"))]
    with pytest.raises(UncheckedFormatError, match="damaged"):
        [fuzz(original, tmp_path / original.name) for original in labelled]
