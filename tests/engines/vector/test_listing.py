"""A vector strategy, listed and written many views at a time, is the one that looking up each view gives."""

import csv
import json
from pathlib import Path

import pytest

import regretless as rl
from regretless.engines.vector import listing

TURN = {"board": "Td9d6hQc", "oop": "AA,87s", "ip": "KK,JTs:0.4", "pot": 10, "stack": 20, "bets": "50%", "raises": "a"}
SOLVES = {
    "leduc": lambda: rl.solve("leduc", "dcfr", form="vector", iterations=9),
    "bluff": lambda: rl.solve("bluff(sides=3)", "dcfr", bits=64, iterations=9),
    "flop": lambda: rl.solve("flop_holdem(ranks=4, suits=2, bets=2)", "dcfr", bits=16, iterations=9),
    "unseen": lambda: rl.solve("flop_holdem(ranks=4, suits=2, bets=1)", "pcs", iterations=3),
    "turn": lambda: rl.postflop(**TURN, iterations=9),
    "locked": lambda: rl.postflop(**TURN, iterations=9, locks=["check | KK | check=1/3, bet 5=2/3"]),
}


@pytest.fixture(params=SOLVES, scope="module")
def strategy(request):
    return SOLVES[request.param]().strategy


def looked_up(strategy):
    return [{view: strategy[view] for view in strategy.player(player)} for player in (0, 1)]


@pytest.fixture(scope="module")
def tables(strategy):
    return looked_up(strategy)


@pytest.mark.parametrize("group_size", [1, 50, 2000])
def test_items(strategy, tables, group_size, monkeypatch):
    monkeypatch.setattr(listing, "_GROUP_SIZE", group_size)
    first, second = tables
    assert list(strategy.items()) == [*first.items(), *second.items()]
    assert list(strategy.player(1).items()) == list(second.items())
    assert list(strategy.values()) == [*first.values(), *second.values()]
    assert len(strategy.items()) == len(first) + len(second)
    assert next(iter(first.items())) in strategy.items()


def test_files(strategy, tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rl.save_strategy(strategy, "all.json")
    assert Path("all.json").read_text() == json.dumps({"players": tables}) + "\n"
    rl.save_strategy(strategy, "all.csv")
    with open("all.csv", newline="") as file:
        assert list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))[1:] == [
            [player, view, action, share]
            for player, table in enumerate(tables)
            for view, mix in table.items()
            for action, share in mix.items()
        ]


def test_the_command_shows_the_same(cli):
    tables = looked_up(rl.postflop(**TURN, iterations=9, out="turn.rgl").strategy)
    assert cli("show", "turn.rgl", "--json").json["players"] == tables
    rl.save_strategy(rl.Strategy(tables), "plain.csv")
    assert cli("show", "turn.rgl", "--format", "csv").out == Path("plain.csv").read_text()
