import csv
import io
import shlex

import pytest

import regretless as rl
from regretless.formats.amounts import amounts

TABLE = ("pushfold", "--stacks", "12,8,20", "--iterations", 20)


@pytest.fixture(autouse=True)
def _few_deals(monkeypatch):
    monkeypatch.setattr("regretless.poker.tournament.runs._DEALS_A_SEAT", 30_000)


def test_json_is_the_result_from_python(cli):
    data = cli(*TABLE, "--prizes", "50,30,20", "--ante", 0.1, "--json").json
    result = rl.tournament([12, 8, 20], [50, 30, 20], ante=0.1, iterations=20)
    assert [data[name] for name in ("value", "gains", "exploitability")] == [
        *(result.value, result.gains, result.exploitability)
    ]
    assert data["decisions"] == [dict(decision) for decision in result.decisions]
    assert rl.game(data["game"]).machine is result.game.machine


def test_every_option_gets_to_the_game(cli):
    flags = "--stacks 2.4k/1600/4000 --blinds 75/200 --big-blind-ante 200 --prizes $50,$30,$20 --field 2@900,3000"
    flags += " --bounties 5 --progressive --lock BB|15% --lock SB:none --iterations 5 --seed 3 --threads 2 --json"
    options = {"blinds": (75, 200), "big_blind_ante": 200, "field": [900, 900, 3000], "bounties": 5, "seed": 3}
    locks = {"BB": "15%", "SB": "none"}
    result = rl.tournament([2400, 1600, 4000], [50, 30, 20], progressive=True, locks=locks, iterations=5, **options)
    assert cli("pushfold", *flags.split()).json["value"] == result.value


def test_text_and_charts(cli, tmp_path):
    out = cli(*TABLE, "--prizes", "50,30,20,10").out
    assert out.count("Gain over folding, in prize money") == 6
    for words in ("Risk premium", "95% interval", "no guarantee", "4 prizes for 3 players"):
        assert words in out
    out = cli(*TABLE, "--show", "BB vs BTN", "--show", "first in", "--chart", "charts.svg").out
    assert out.count("Gain over folding") == (tmp_path / "charts.svg").read_text().count('font-size="15"') == 3
    assert "Risk premium" not in out
    assert cli(*TABLE, "--show", "none").out.startswith("Decision")
    assert len(cli(*TABLE, "--show", "vs BTN", "--json").json["decisions"]) == 2
    assert len(cli(*TABLE, "--show", "BB", "--json").json["decisions"]) == 3


@pytest.mark.parametrize("file", ["ranges.json", "ranges.csv"])
def test_saved_ranges_are_measured_matched_and_drilled(cli, monkeypatch, tmp_path, file):
    solved = cli(*TABLE, "--out", file, "--json").json
    measured = cli(*TABLE[:3], "--strategy", file, "--json").json
    for one, other in zip(solved["decisions"], measured["decisions"], strict=True):
        assert one["hands"] == pytest.approx(other["hands"], abs=1e-6)
    assert cli("match", solved["game"], file, "uniform", "--games", 3000).code == 0
    monkeypatch.setattr("sys.stdin", io.StringIO("fold\ncall\n"))
    done = cli("play", solved["game"], "--strategy", file, "--seat", "bb", "--hands", "AA", "--log", "log.csv")
    assert "Score: 1 of 2 right" in done.out
    assert "the strategy that was given calls 100%" in done.out
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text().splitlines()))
    assert [(row["decision"][:2], row["action"], float(row["loss"]) > 1) for row in rows] == [
        *[("BB", "fold", True), ("BB", "call", False)]
    ]


@pytest.mark.parametrize("how", [[], ["--algorithm", "external"]])
def test_play_solves_and_drills(cli, monkeypatch, how):
    monkeypatch.setattr("sys.stdin", io.StringIO("shove\n"))
    done = cli("play", "tournament", *how, "--seconds", 0.2, "--line", "SB first in", "--hands", "AA", "--games", 1)
    assert "BTN folds.\nSB first in. You hold AA, with 9.5 big blinds behind." in done.out
    assert "Right. With AA, a shove is worth +" in done.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pushfold --stacks 10,0,5", "stacks is zero"),
        ("pushfold --stacks 10@10", "2 to 9 seats, not 10"),
        ("pushfold --stacks 10,10 --prizes 30,50", "cannot rise"),
        ("pushfold --stacks 10,10 --prizes 50,-30", "cannot be negative"),
        ("pushfold --stacks 10,10 --stack 10", "--stack is for heads-up"),
        ("pushfold --stacks 10,10 --algorithm cfr", "--algorithm is for heads-up"),
        ("pushfold --prizes 50,30", "--prizes needs --stacks"),
        ("pushfold --stacks 10,10 --bounties \u20a95", "is in big blinds, unlike"),
        ("pushfold --stacks 10,10 --ante 0,1", "The decimal mark is a point"),
        ("pushfold --stacks 10,10 --blinds 100/200/25", "Give an ante with --ante"),
        ("pushfold --stacks 10bb,10bb --blinds 100/200", "is in chips"),
        ("pushfold --stacks 10,10 --show CO", "not a seat"),
        ("pushfold --stacks 10,10 --out ranges.rgl", ".json or .csv"),
        ("play tournament --line CO", "not a seat"),
        ("play tournament --seat BTN --line BB", "no decision"),
        ("pushfold --stacks 12000,9000 --blinds 1,200", "their thousands"),
        ("play tournament --seat oop", "not a seat"),
        ("pushfold --stacks 10,10 --bounties $50", "is in big blinds, unlike $50"),
        ("pushfold --stacks 10,10 --prizes 65%,35% --bounties 25", "both be money"),
        ("pushfold --stack 12,8,20", "give --stacks 12,8,20"),
        ("icm --stacks 5000,12bb --prizes 1", "is in chips"),
        ("icm --stacks 12.500/950 --prizes 1", "meant for thousands"),
        ("icm --stacks 5,3 --prizes $50,30%", "money and percentages"),
        ("play kuhn --seat BTN", "--seat must be"),
        ("icm --stacks 5,0 --prizes 1", "is zero"),
    ],
)
def test_refusals(cli, arguments, message):
    cli(*arguments.split()).refuses(message)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, [12, 8.5, 20]) for text in ["12,8.5,20", " [12, 8.5, 20,] ", "12 8.5\t20", "12 / 8.5 / 20"]),
        *((text, [12, 8.5, 20]) for text in ["12bb;8.5 BB;20bb", "12 ,8.5 ,20"]),
        *((text, [1500, 900, 12000]) for text in ["1,500 900 12,000", "1,500, 900, 12,000", "1.5k,900,12K"]),
        ("10,100", [10, 100]),
        ("125,000, 80,500", [125000, 80500]),
        ("500,300,200", [500, 300, 200]),
        ("2 @ 25, 7", [25, 25, 7]),
    ],
)
def test_amounts_as_people_type_them(text, expected):
    assert amounts("--stacks", text, "big blinds") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "their thousands") for text in ["5,000,3,000", "1,500,2,500", "900,1,050", "500,300, 200", "1,200"]),
        *((text, "is not one") for text in ["7,5 10", "12,,8", "", "ten,5", "5 000, 3 000", "20x40"]),
        ("99999999999@1", "The count"),
        ("99999@1,99999@1", "more than 100,000"),
    ],
)
def test_doubtful_amounts_are_refused(text, message):
    with pytest.raises(rl.Error, match=message):
        amounts("--stacks", text, "chips")


@pytest.mark.parametrize("text", ["50%,30%", "$50, $ 30", "50/30"])
def test_prizes_as_people_type_them(text):
    assert amounts("--prizes", text, "money") == [50, 30]


@pytest.mark.parametrize("ante", ["25k", "25,000", "12.5%", "0.125bb"])
def test_an_ante_as_people_type_it(cli, ante):
    data = cli("pushfold", "--stacks", "2m,2m", "--blinds", "100k/200k", "--ante", ante, "--json").json
    assert data["value"][0] == pytest.approx(cli("pushfold", "--ante", "12.5%", "--json").json["value"], abs=1e-5)


def test_the_command_for_a_drill_can_be_pasted(cli, monkeypatch):
    command = cli(*TABLE, "--prizes", "2,1", "--out", "my ranges.json").out.partition("ranges: regretless ")[2]
    monkeypatch.setattr("sys.stdin", io.StringIO("fold\n"))
    assert "Score:" in cli(*shlex.split(command.splitlines()[0])).out


def test_icm(cli):
    assert "1 to 300" in cli("icm", "--stacks", "5,300@2", "--prizes", "1").out
    assert "38.3929" in cli("icm", "--stacks", "5000,3000,2000", "--prizes", "50,30,20").out
    data = cli("icm", "--stacks", "100@7", "--prizes", "60,40", "--json").json
    assert data["value"] == pytest.approx([1] * 100, abs=data["error"])
    assert not data["exact"]
