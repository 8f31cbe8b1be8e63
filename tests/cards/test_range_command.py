import os
from pathlib import Path

import pytest

from regretless.cards import Range

HANDS = "QQ+,AK:0.25,AQs,AQo:0.5,KQs,7h6h:0.125"


def test_pios_own_form_has_no_spans(cli):
    assert cli("range", HANDS).out == "AA,KK,QQ,AK:0.25,AQs,AQo:0.5,KQs,7h6h:0.125\n"
    assert cli("range", "AKs,KK", "--board", "Ks").out == "KhKd,KhKc,KdKc,AhKh,AdKd,AcKc\n"


@pytest.mark.parametrize("form", ["pio", "weights", "short", "gto+", "csv"])
def test_what_is_written_reads_back(cli, tmp_path, form):
    (tmp_path / "out.txt").write_text(cli("range", HANDS, "--board", "As7d2c", "--format", form).out)
    found = cli("range", "out.txt", "--json").json
    assert Range(found["hands"]) == Range(found["range"]) == Range(HANDS).without("As7d2c")


def test_the_chart_and_the_size_allow_for_the_board(cli):
    lines = cli("range", "AA,AKs:0.5", "--board", "As7d2c", "--format", "chart").out.splitlines()
    assert (lines[0].split()[:3], lines[-1]) == (["AA", "AKs▄", "·"], "4.5 of 1,176 combinations (0.4%)")
    assert cli("range", "AA", "--board", "As7d2c", "--json").json["share"] == 3 / 1176


def test_weights_in_another_order_come_out_in_pios(cli):
    given = " ".join(["1"] + ["0"] * 1325)
    assert cli("range", given, "--hand-order", "openspiel").out == "2s2h\n"
    assert cli("range", given, "--format", "weights").out == given + "\n"


def test_an_empty_range_is_refused(cli):
    cli("range", "AhKh", "--board", "Ah").refuses("leaves no hand")
    cli("range", "AA:0").refuses("empty")


def test_pios_own_file_is_reproduced(cli):
    """bkushigian/Pious has this tree, in which PioSolver wrote each range both as text and as weights."""
    folder = os.environ.get("REGRETLESS_OUTSIDE")
    if not (path := folder and next(Path(folder).rglob("25bbHU-2sizes.txt"), None)):
        pytest.skip("REGRETLESS_OUTSIDE has no 25bbHU-2sizes.txt")
    lines = path.read_text(encoding="utf-8").splitlines()
    for starts in ("#Range0#", "set_range OOP "), ("#Range1#", "set_range IP "):
        text, weights = (next(line[len(start) :] for line in lines if line.startswith(start)) for start in starts)
        assert cli("range", weights).out == text + "\n"
        assert cli("range", text, "--format", "weights").out == weights.strip() + "\n"
