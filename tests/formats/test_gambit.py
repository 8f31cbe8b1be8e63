"""Gambit's .efg and .nfg files."""

import json
from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import any_games

import regretless as rl
from regretless.formats.tokens import Tokens

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")

FOLDER = ROOT.parent / "shared" / "gambit"
FILES = sorted(FOLDER.glob("*.?fg")) or [pytest.param(None, marks=pytest.mark.skip("Gambit's files are absent"))]
EFG = 'EFG 2 R "" { "A" "B" }\n'
NFG = 'NFG 1 R "" { "A" "B" } '


@pytest.fixture
def read(tmp_path):
    def game(text):
        path = tmp_path / f"game.{'nfg' if 'NFG' in text else 'efg'}"
        path.write_bytes(text.encode())
        return rl.game(path)

    return game


@pytest.mark.parametrize("path", FILES, ids=lambda path: path and path.name)
def test_gambits_own_files(path, tmp_path):
    game, expected = rl.game(path), json.loads((FOLDER / "expected.json").read_text()).get(path.name)
    rl.save_game(game, tmp_path / path.name)
    copy = rl.game(tmp_path / path.name)
    solved, solved_copy = (rl.solve(one, "cfr", iterations=3) for one in (game, copy))
    assert (solved.infosets, solved.value) == (solved_copy.infosets, solved_copy.value)
    if expected:
        assert rl.value(game, "uniform") == pytest.approx(expected["uniform_value"], abs=1e-9)
        assert (solved.exploitability is not None) == expected["perfect_recall"]
    if expected and "value" in expected:
        assert rl.solve(game, "lp").value == pytest.approx(expected["value"], abs=1e-9)
        assert rl.solve(game, target=1e-7).value == pytest.approx(expected["value"], abs=2e-7)


@pytest.mark.parametrize("source", [*FILES, "leduc", "rock_paper_scissors"], ids=lambda one: getattr(one, "name", one))
def test_pygambit_opens_what_we_write(source, tmp_path):
    pygambit = pytest.importorskip("pygambit")
    ending = getattr(source, "suffix", ".efg")
    rl.save_game(source, tmp_path / f"out{ending}")
    theirs = getattr(pygambit, f"read_{ending[1:]}")(str(tmp_path / f"out{ending}"))
    profile = theirs.mixed_behavior_profile() if ending == ".efg" else theirs.mixed_strategy_profile()
    assert [profile.payoff(player) for player in theirs.players] == pytest.approx(rl.value(source, "uniform"))


def test_pygambit_takes_awkward_labels(tmp_path):
    pygambit = pytest.importorskip("pygambit")
    game = rl.matrix_game([[0.1] * 7] * 7, [" a  b ", "a b", 'say "hi"', "é\n", "", "back\\", 1])
    for ending, reader in ((".efg", pygambit.read_efg), (".nfg", pygambit.read_nfg)):
        rl.save_game(game, tmp_path / f"out{ending}")
        assert [len(player.strategies) for player in reader(str(tmp_path / f"out{ending}")).players] == [7, 7]


@settings(max_examples=15)
@given(any_games)
def test_any_game_survives_writing(tmp_path, game):
    rl.save_game(game, tmp_path / "game.efg")
    assert rl.exploitability(tmp_path / "game.efg", "uniform") == pytest.approx(rl.exploitability(game, "uniform"))


def test_the_whole_grammar(read):
    game = read(
        '\ufeffEFG 2 R "a \\"title\\"" { "" "" } "two\r\nlines"\r\n'
        'c "" 7 "" { "x" .333 "x" .333 "" +.333 "never" 0 } 9 "ante" { -1, 1e0 }\r\n'
        '  p "" 1 40 "say \\"hi\\"" { "a" "a" } 0  t "" 1 "" { 1/3 1e2 }  t "" 0\r\n'
        '  p "" 1 40 9  t "" 1  t "" 1 "again" { 1/3, 100 }\r\n'
        '  p "" 2 40 "" { "only" } 0 t "" 0\r\n'
        '  t "" 2 "" {5,5}'
    )
    assert rl.value(game, "uniform") == pytest.approx((-1 - 1 / 3 + 1 / 6, 1 + 1 / 3 + 50))
    assert game.chances(0) == {"x #1": Fraction(1, 3), "x #2": Fraction(1, 3), "3": Fraction(1, 3), "never": 0}
    assert list(rl.solve(game, iterations=1).strategy) == ['say "hi"', "40"]


def test_the_first_players_strategy_varies_fastest(read):
    flat = read(NFG + "{ 3 2 } 1 -1 2 -2 3 -3 4 -4 5 -5 0 0")
    listed = read(
        NFG + '{ {"a" "b" "c"} {"x" "y"} } "" { {"" 5,-5} {"" 4 -4} {"" 3 -3} {"" 2 -2} {"" 1 -1} } 5 4 3 2 1 0'
    )
    assert flat.machine.matrices[0].tolist() == listed.machine.matrices[0].tolist() == [[1, 4], [2, 5], [3, 0]]


def test_a_deep_file(read, tmp_path):
    nodes = "".join(f'p "" {1 + n % 2} {n} "" {{ "stop" "go" }} 0 t "" 0\n' for n in range(5000))
    rl.save_game(read(EFG + nodes + 't "" 1 "" { 1 1 }'), tmp_path / "copy.efg")
    assert rl.solve(tmp_path / "copy.efg").value == (1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EFG + 'c "" 1 "" { "a" 0.5 "b" 0.4 } 0 t "" 0 t "" 0', "line 2: the probabilities add up to 0.9"),
        (EFG + 'c "" 1 "" { "a" 1.5 "b" -0.5 } 0 t "" 0 t "" 0', "negative"),
        (EFG + 't "" 1 "" { 1/0 0 }', "found '1/0'"),
        (EFG + 't "" 1 "" { nan 0 }', "found 'nan'"),
        (EFG + 't "" 1 "" { 1e999999999 0 }', "a number such as"),
        (EFG + 't "" 1 "" { 1 2 3 }', "expected 2 payoffs"),
        (EFG + 't "" 1', "expected {"),
        (EFG + 't "" 0 "" { 1 2 }', "stands for none"),
        (EFG + 'p "" 3 1 "" { "a" } 0 t "" 0', "no player 3"),
        (EFG + 'p "" 1 1 "" { } 0', "no actions"),
        (EFG + 'p "" 1 1 "" { "a" } 0\np "" 1 1 "" { "b" } 0 t "" 0', "line 3: information set 1 was first"),
        (EFG + 'p "" 1 1 "" { "a" } 1 "" { 1 2 } t "" 1 "" { 2 1 }', "outcome 1 was first"),
        (EFG + 'p "" 1 1 "" { "a" "b" } 0 t "" 0', "found the end of the file"),
        (EFG + 't "" 0\nt "" 0', "line 3: expected the end"),
        (EFG + 't "oops 0', "never closed"),
        ("hello", "expected EFG"),
        (NFG + "{ 2 2 } 1 2 3 4 5 6 7", "expected 8"),
        (NFG + "{ 2 2 } 1 2 3 4 5 6 7 8 9", "expected 8"),
        (NFG + "{ 99999999999 99999999999 } 1 2", "but found 2"),
        (NFG + "{ 2 0 }", "at least one strategy"),
        (NFG + '{ 1 1 } { { "" 1 2 } } 2', "no outcome 2"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(rl.Error, match=message):
        read(text)


def test_the_limits_of_depth_and_size(read, tmp_path):
    with pytest.raises(rl.Error, match="deeper than the limit of 100,000"):
        read(EFG + 'p "" 1 1 "" { "a" } 0\n' + 'p "" 1 1 0\n' * 100_000 + 't "" 0')
    with (tmp_path / "huge.efg").open("wb") as sparse:
        sparse.truncate(10**9)
    with pytest.raises(rl.Error, match="at most 500 MB"):
        rl.game(tmp_path / "huge.efg")


def test_export_from_the_command_line(cli):
    assert cli("export", "kuhn", "kuhn.efg").code == 0
    assert cli("solve", "kuhn.efg", "--algorithm", "lp", "--json").json["value"][0] == pytest.approx(-1 / 18)
    cli("export", "kuhn", "kuhn.nfg").refuses("matrix game")
    cli("export", "liars_dice(dice=2)", "big.efg").refuses("nodes")
    cli("solve", "khun.efg").refuses("Did you mean 'kuhn.efg'")


NUMERALS = st.sampled_from(["-0", "+.5", "7.", "1e-320"]) | st.floats(-1e99, 1e99).map(repr) | st.integers().map(str)


@pytest.mark.parametrize("by_outcome", [False, True])
@given(st.lists(NUMERALS, min_size=12, max_size=12) | st.lists(st.fractions().map(str), min_size=12, max_size=12))
def test_an_nfgs_payoffs_are_read_at_once_and_rounded_once(read, monkeypatch, by_outcome, numerals):
    monkeypatch.setattr(Tokens, "number", None)
    cells = [numerals[at : at + 2] for at in range(0, 12, 2)]
    body = " ".join(numerals)
    if by_outcome:
        body = "{" + "".join(f'{{ "}} 1" {one}, {other} }}\n' for one, other in reversed(cells)) + "} 6 5 4 3 2 0"
        cells[-1] = ["0", "0"]
    matrices = read(f'NFG 1 R "" {{ "A" "B" }} {{ 2 3 }} {body}').machine.matrices
    assert matrices.T.tobytes() == np.array([[float(Fraction(one)) for one in cell] for cell in cells]).tobytes()
