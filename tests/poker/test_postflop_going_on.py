"""Solving from earlier work: a tighter target, a new lock, and a refinement on the command line."""

import gc
import os
import pickle
import signal
import weakref
from pathlib import Path

import numpy as np
import pytest

import regretless as rl
from regretless.engines.vector.engine import VectorCfr
from regretless.engines.vector.public_states import PublicState
from regretless.engines.vector.strategy import Average
from regretless.engines.vector.tables import VectorTable
from regretless.engines.vector.warm_start import warm_tables
from regretless.support import stopping

RIVER = {"board": "Td9d6hQc2s", "oop": "66+,A9s+,KJs+,87s,54s", "ip": "QQ-44,AJs+,KQ,J9s+", "pot": 100, "stack": 400}
TURN = {"board": "Td9d6d2d", "oop": "TT+,AQs,87s,54s", "ip": "JJ-88,AJs,KQs", "pot": 100, "stack": 150, "raises": "a"}


def flags(spot):
    return [word for name, value in spot.items() for word in (f"--{name}", value)]


@pytest.fixture
def rough(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return rl.postflop(**RIVER, target_pct=1, out="rough.rgl")


@pytest.mark.parametrize("bits", [16, 32])
def test_a_run_goes_on_exactly_and_leaves_its_source_alone(bits, tmp_path):
    first = rl.postflop(**TURN, iterations=10, bits=bits, out=(path := tmp_path / "s.rgl"))
    before, table = path.read_bytes(), first._average.table.cells.copy()
    whole = rl.postflop(**TURN, iterations=25, bits=bits)
    for source in path, str(path), first, first, rl.load_postflop(path):
        more = rl.postflop(source, iterations=15)
        assert (more.iterations, more.strategy) == (25, whole.strategy)
    assert path.read_bytes() == before
    assert np.array_equal(first._average.table.cells, table)


@pytest.mark.parametrize("out", [None, "fine.rgl", "rough.rgl"])
def test_a_tighter_target_goes_on_whatever_out_is(rough, cli, out):
    before, reports = Path("rough.rgl").read_bytes(), []
    fine = rl.postflop(rough, target_pct=0.05, on_progress=reports.append)
    assert reports[0].iterations > rough.iterations
    result = cli("postflop", "rough.rgl", "--target-pct", 0.05, "--json", *["--out", out] * bool(out))
    assert (result.json["iterations"], result.json["ev"], result.err) == (fine.iterations, list(fine.ev), "")
    assert (Path("rough.rgl").read_bytes() == before) == (out != "rough.rgl")
    assert set(os.listdir()) == {"rough.rgl", out or "rough.rgl"}
    assert rl.postflop("rough.rgl", target_pct=0.05, out=out).iterations == fine.iterations
    assert not out or rl.load(out).iterations == fine.iterations


def test_a_target_that_is_met_does_no_work(rough, monkeypatch):
    rough.save("alone.rgl")
    monkeypatch.setattr("regretless.engines.vector.engine.VectorCfr.advance", None)
    written = os.stat("rough.rgl").st_mtime_ns
    for source, out in (rough, None), ("rough.rgl", "rough.rgl"), ("rough.rgl", "run.rgl"), ("alone.rgl", "copy.rgl"):
        same = rl.postflop(source, target_pct=2, out=out)
        assert (same.iterations, same.stopped_by, same.strategy) == (rough.iterations, "target", rough.strategy)
    assert os.stat("rough.rgl").st_mtime_ns == written
    assert rl.load("run.rgl").iterations == rl.load_postflop("copy.rgl").iterations == rough.iterations


def test_going_on_to_save_only_a_part_keeps_the_run(rough, cli):
    before = Path("rough.rgl").read_bytes()
    more = cli("postflop", "rough.rgl", "--iterations", 5, "--best-response", "ip", "--out", "rough.rgl", "--json")
    assert more.json["iterations"] == rough.iterations + 5
    assert Path("rough.rgl.bak").read_bytes() == before


def test_without_regrets_it_begins_from_the_strategy(tmp_path, monkeypatch):
    fine, cold = rl.postflop(**TURN, target_pct=0.05), rl.postflop(**TURN, iterations=10)
    fine.save(tmp_path / "alone.rgl")
    monkeypatch.setenv("REGRETLESS_MEMORY", str(4 * fine._average.table.cells.nbytes))  # too little to keep them
    for source in tmp_path / "alone.rgl", pickle.loads(pickle.dumps(fine)), rl.postflop(**TURN, target_pct=0.05):
        warm = rl.postflop(source, target_pct=0.03)
        assert warm.exploitability_pct <= 0.03
        assert rl.postflop(source, iterations=10).exploitability_pct < cold.exploitability_pct / 2
        assert "began from the earlier strategy" in warm.notes[0]


def test_without_regrets_a_far_target_is_solved_afresh(rough, caplog):
    rough.save("alone.rgl")
    for limit in {"target_pct": 0.1}, {"iterations": 10 * rough.iterations}:
        assert rl.postflop("alone.rgl", **limit).strategy == rl.postflop(**RIVER, **limit).strategy
    assert caplog.text.count("solved afresh") == 2


def test_without_regrets_a_short_run_begins_from_the_strategy():
    fine = pickle.loads(pickle.dumps(rl.postflop(**RIVER, iterations=300)))
    for limit in {"seconds": fine.seconds / 10}, {"target_pct": 1e-4, "iterations": 5}:
        assert "began from the earlier strategy" in rl.postflop(fine, **limit).notes[0]
    assert rl.postflop(fine, **limit).exploitability_pct < rl.postflop(**RIVER, **limit).exploitability_pct / 10


def test_a_refinement_that_goes_on_is_still_one():
    whole = rl.postflop(**RIVER, locks="| check")
    part = whole.node("bet 66").solve(iterations=5)
    for keywords in {"iterations": 50}, {"iterations": 3, "bits": 64}, {"target_pct": 0.01, "algorithm": "cfr+"}:
        further = rl.postflop(part, **keywords)
        assert further.notes[:2] == part.notes
        assert further.merged().game.name == whole.game.name


def test_a_safe_refinement_is_not_trained_plainly(tmp_path):
    safe = rl.postflop(**RIVER).node("bet 66").solve(safe=True, out=tmp_path / "safe.rgl")
    for source in safe, tmp_path / "safe.rgl":
        with pytest.raises(rl.Error, match="would give up its safety"):
            rl.postflop(source, iterations=5)
        assert rl.postflop(source, target_pct=100).ev == pytest.approx(safe.ev)


def test_a_refinement_holds_no_regrets_of_the_whole_and_pickles_without_it():
    whole = rl.postflop(**TURN, iterations=5)
    part, regrets = whole.node("check, check, 3h").solve(), weakref.ref(whole._run["regrets"])
    size = len(pickle.dumps(whole))
    del whole
    gc.collect()
    assert regrets() is None
    pickled = pickle.dumps(part)
    assert len(pickled) < size / 10
    with pytest.raises(rl.Error, match="Merge it before pickling"):
        pickle.loads(pickled).merged()


def test_a_file_with_another_tree_is_not_read(tmp_path, monkeypatch):
    whole = rl.postflop(**TURN, bets="33%,66%", iterations=1, out=tmp_path / "s.rgl")
    monkeypatch.setenv("REGRETLESS_MEMORY", str(whole._average.table.cells.nbytes))
    assert rl.postflop(tmp_path / "s.rgl", bets="a", iterations=1).node().actions == ("check", "all in 150")


@pytest.mark.parametrize("safe", [False, True])
@pytest.mark.parametrize("wrong", [{"out": "x.html"}, {"threads": 9999}, {"bits": 0}, {"bits": 7}, {"progress": "x"}])
def test_either_form_refuses_wrong_keywords_before_it_trains(safe, wrong, rough, monkeypatch):
    monkeypatch.setattr("regretless.engines.vector.engine.VectorCfr.advance", None)
    monkeypatch.setattr("regretless.poker.postflop.safety.Resolving", None)
    with pytest.raises(rl.Error):
        rough.node("check").solve(safe=safe, **wrong)


def test_a_refinements_changes_get_a_spots_warnings(rough):
    with pytest.warns(rl.GameWarning, match="37,5"):
        rough.node("check").solve(bets="37,5%")


def test_a_file_without_its_rivers_is_solved_afresh(tmp_path, caplog):
    rl.postflop(**TURN, iterations=30).save(tmp_path / "early.rgl", "turn")
    assert rl.postflop(tmp_path / "early.rgl", target_pct=5).strategy == rl.postflop(**TURN, target_pct=5).strategy
    assert "solved afresh" in caplog.text


def test_the_regrets_are_freed_with_the_solution():
    solution = rl.postflop(**RIVER, iterations=1)
    regrets = weakref.ref(solution._run["regrets"])
    del solution
    gc.collect()
    assert regrets() is None


@pytest.mark.parametrize("bits", [16, 32, 64])
def test_made_up_regrets_play_the_strategy_in_the_units_of_each_pot(bits):
    start = rl.postflop(**TURN, iterations=10)._average
    spot, arrays = start.game, warm_tables(start, bits, 2, in_place=False)
    regrets, sums = (VectorTable.restored(spot, bits, arrays, name) for name in ("regrets", "strategy_sums"))
    for state in PublicState.first(start).within(2):
        if (node := state.line.node).own_rows:
            expected = 2 * sum(node.put_in) * spot.priors[1 - node.mover].sum() * state.mixes
            expected *= start.table.read(spot, state.line, state.board).any(axis=0)  # with none, play is uniform
            assert np.allclose(regrets.read(spot, state.line, state.board), expected, atol=1e-3 * expected.max())
            assert bits == 16 or np.allclose(Average(spot, sums).mixes(state.line, state.board), state.mixes, atol=1e-5)


@pytest.mark.parametrize("lock", ["check, bet 66 | 87s | fold", "check, check, 3h | check", "| AsAh | check"])
def test_a_lock_begins_from_the_solution_and_ends_as_a_cold_solve_does(lock, cli):
    first = rl.postflop(**TURN, out="s.rgl")
    table = first._average.table.cells.copy()
    warm, cold = rl.postflop(first, locks=lock), rl.postflop(**TURN, locks=lock)
    assert rl.exploitability(cold.game, warm.strategy) <= 0.1
    assert warm.ev == pytest.approx(cold.ev, abs=0.2)
    assert warm.iterations < cold.iterations
    assert np.array_equal(first._average.table.cells, table)
    assert cli("postflop", "s.rgl", "--lock", lock, "--json").json["ev"] == list(warm.ev)


def test_a_locked_spot_remembers_its_solution_and_no_earlier_one():
    first, lock = rl.postflop(**TURN), "| AA | check"
    second = rl.postflop(first.locked(lock))
    assert second.strategy == rl.postflop(first, locks=lock).strategy != rl.postflop(**TURN, locks=lock).strategy
    third, table = second.locked("| KK | check"), weakref.ref(first._average.table)
    del first, second
    gc.collect()
    assert table() is None
    assert "began from the earlier strategy" in rl.postflop(third).notes[0]


def test_a_locked_river_is_solved_from_the_start():
    lock = "| AA | check"
    assert rl.postflop(rl.postflop(**RIVER).locked(lock)).strategy == rl.postflop(**RIVER, locks=lock).strategy


def test_another_tree_or_fewer_suits_told_apart_begin_cold():
    first = rl.postflop(**TURN, locks="| AsAh | check", iterations=10)
    for change in {"locks": ()}, {"bets": "50%"}, {"ip": "JJ"}:
        cold = rl.postflop(first.game, **change, iterations=5)
        assert rl.postflop(first, **change, iterations=5).strategy == cold.strategy


def test_a_run_of_another_game_is_no_spot(tmp_path):
    rl.solve("kuhn", iterations=1, out=tmp_path / "kuhn.rgl")
    with pytest.raises(rl.Error, match="not a postflop solution"):
        rl.postflop(tmp_path / "kuhn.rgl")
    with pytest.raises(rl.Error, match="Cannot read"):
        rl.postflop(tmp_path / "missing.rgl")


def test_flags_given_with_refine_are_the_refinements(cli):
    whole = rl.postflop(**TURN, iterations=20, out="s.rgl")
    before, line = Path("s.rgl").read_bytes(), "check, check, 3h, check"
    changes = ["--bets", "25%", "--add-line", "bet 10", "--lock", "| JJ | check", "--iterations", 7]
    result = cli("postflop", "s.rgl", "--line", line, "--refine", *changes, "--out", "r.rgl", "--report", "r.html")
    assert (result.code, result.err) == (0, "")
    part = whole.node(line).solve(bets="25%", add_lines="bet 10", locks="| JJ | check", iterations=7)
    saved = rl.load_postflop("r.rgl")
    assert (saved.node().actions, saved.strategy) == (("check", "bet 10", "bet 25"), part.strategy)
    assert "bet 25" in Path("r.html").read_text(encoding="utf-8")
    assert Path("s.rgl").read_bytes() == before


@pytest.mark.parametrize("how", ["--refine", "--safe"])
def test_a_refinement_saved_over_its_source_keeps_it(rough, cli, how):
    before = Path("rough.rgl").read_bytes()
    result = cli("postflop", "rough.rgl", "--line", "check, bet 40", how, "--out", "rough.rgl", "--json").json
    assert (result["node"]["pot"], result["node"]["actions"][:2]) == (140, ["fold", "call"])
    assert ("Safe form" in " ".join(result["notes"])) == (how == "--safe")
    assert Path("rough.rgl.bak").read_bytes() == before
    assert rl.load_postflop("rough.rgl").node().pot == 140


def test_a_new_spot_is_solved_and_then_refined(cli):
    result = cli("postflop", *flags(RIVER), "--line", "bet 66", "--refine", "--out", "r.rgl", "--json").json
    assert result["node"]["pot"] == rl.load_postflop("r.rgl").node().pot == 166
    assert os.listdir() == ["r.rgl"]


@pytest.fixture
def ctrl_c(monkeypatch):
    """It comes as soon as any training begins."""
    real = VectorCfr.advance

    def advance(engine, count):
        real(engine, count)
        if not stopping.is_stopping():
            signal.raise_signal(signal.SIGINT)

    return lambda: monkeypatch.setattr(VectorCfr, "advance", advance)


@pytest.mark.parametrize("part", [["--streets", "turn"], ["--best-response", "ip"], ["--line", "x", "--refine"]])
def test_a_run_that_is_stopped_is_saved_whole(part, cli, ctrl_c):
    ctrl_c()
    assert "gets the whole run" in cli("postflop", *flags(TURN), "--out", "s.rgl", *part).err
    assert rl.load("s.rgl").iterations > 0


@pytest.mark.parametrize("how", [["--line", "check, bet 40", "--refine"], ["--line", "check", "--safe"]])
def test_a_refinement_that_is_stopped_before_its_last_solve_gives_no_answer(how, rough, cli, ctrl_c):
    ctrl_c()
    result = cli("postflop", "rough.rgl", *how, "--out", "part.rgl")
    assert (result.code, result.out, os.listdir()) == (130, "", ["rough.rgl"])


def test_a_refinement_says_where_it_starts(rough):
    part = rough.node("check, bet 66").solve()
    assert "after check, bet 66, then call" in str(part.node("call"))
    assert "from where the refinement starts" in part.node().notes[0]
    for wrong in lambda: part.node("check"), lambda: part.locked("check | fold"):
        with pytest.raises(rl.Error, match="Lines count from after 'check, bet 66'"):
            wrong()
    with pytest.raises(rl.Error, match=r"solve\(add_lines=\['bet 40'\]\)"):
        rough.node("check, bet 40")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--line", "check, bet 40"], "With --refine, that bet is added"),
        (["--line", "check, bet 999", "--refine"], "all in is 150"),
        (["--line", "check, check", "--refine", "--remove-line", "check"], "take away 'check'"),
        (["--line", "check", "--refine", "--pot", 5], "pot cannot be changed"),
        (["--line", "check, check, 3h", "--refine", "--streets", "turn", "--out", "r.rgl"], "nothing to save"),
    ],
)
def test_refinements_that_cannot_be(cli, arguments, message):
    rl.postflop(**TURN, iterations=1, out="s.rgl")
    cli("postflop", "s.rgl", *arguments).refuses(message)


@pytest.mark.parametrize(
    ("after", "shown"),
    [
        ("bet 75, call", "bet 75, call, 2h"),
        ("check, check, check, bet 75, call, check", "check, check, 9s, check, bet 75, call, 2h, check"),
    ],
)
def test_a_heading_has_the_cards_between_earlier_streets(after, shown):
    part = rl.postflop(board="Kh7c2d9s2h", oop="AA", ip="QQ", pot=100, stack=300, after=after, iterations=1)
    assert str(part.node()).startswith(f"Kh7c2d9s2h, pot 250, after {shown}, ")
