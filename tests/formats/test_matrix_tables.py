"""A matrix is read as it was meant, or else a message names the cause and the flag."""

import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.formats.matrix import grid as matrix_grid

GAME = [[2.5, -1, 4], [-1, 1, 0]]
DILEMMA = [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]
PLAIN_ROWS, PLAIN_COLUMNS = (0, 1), (0, 1, 2)


@pytest.fixture
def read(tmp_path):
    """Gives the machine and the warnings, from a table's text or the name of one of the inputs."""

    def read(text, **layout):
        if not (path := INPUTS / f"matrix-{text[:30]}").is_file():
            (path := tmp_path / "m.csv").write_bytes(text.encode())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            return rl.game(path, **layout).machine, " ".join(str(one.message) for one in caught)

    return read


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        # NumPy, and MATLAB
        ("2.5e+00 -1.0e+00 4.0e+00\n-1.0e+00 1.0e+00 0.0e+00\n", PLAIN_ROWS, PLAIN_COLUMNS),
        ("# L,M,R\n2.500,-1.000,4.000\n-1.000,1.000,0.000\n# done\n", PLAIN_ROWS, PLAIN_COLUMNS),
        ("# my game\n   2.500  -1.000   4.000\n  -1.000   1.000   0.000\n", PLAIN_ROWS, PLAIN_COLUMNS),
        # pandas: to_csv, with its index and without; to_string; to_markdown
        (",0,1,2\n0,2.5,-1,4\n1,-1.0,1,0\n", "01", "012"),
        ("L,M,R\n2.5,-1,4\n-1.0,1,0\n", PLAIN_ROWS, "LMR"),
        (",move,L,M,R\n0,U,2.5,-1,4\n1,D,-1.0,1,0\n", "UD", "LMR"),
        ("     L  M  R\nU  2.5 -1  4\nD -1.0  1  0", "UD", "LMR"),
        ("     0  1  2\n0  2.5 -1  4\n1 -1.0  1  0", "01", "012"),
        (
            "|    |    0 |   1 |   2 |\n|---:|-----:|----:|----:|\n|  0 |  2.5 |  -1 |   4 |\n|  1 | -1 | 1 | 0 |",
            "01",
            "012",
        ),
        # R: write.csv, write.csv2 and write.table
        ('"","V1","V2","V3"\n"1",2.5,-1,4\n"2",-1,1,0\n', "12", ("V1", "V2", "V3")),
        ('"";"L";"M";"R"\n"U";2,5;-1;4\n"D";-1;1;0\n', "UD", "LMR"),
        ('"L" "M" "R"\n"go up" 2.5 -1 4\n"D" -1 1 0\n', ("go up", "D"), "LMR"),
        ('"L","M","R"\n"1",2.5,-1,4\n"2",-1,1,0\n', "12", "LMR"),
        # Spreadsheets
        (',L,M,R\nU,"2,5",-1,4\nD,-1,1,0\n', "UD", "LMR"),
        (";L;M;R\nU;2,50 €;-1,00 €;4,00 €\nD;-1,00 €;1,00 €; -   € \n", "UD", "LMR"),
        (",L,M,R\nU, $2.50 , $(1.00), $4.00 \nD, $(1.00), $1.00 , $-   \n", "UD", "LMR"),
        (",,Bob,,\n,,L,M,R\nAnn,U,2.5,-1,4\n,D,-1,1,0\n", "UD", "LMR"),
        ("Payoffs, in dollars\n,L,M,R\nU,2.5,-1,4\nD,-1,1,0\n\nSource: me,,,\n", "UD", "LMR"),
        ("Author:,Ann\nYear:,2024\n\n,L,M,R\nU,2.5,-1,4\nD,-1,1,0\n", "UD", "LMR"),
        (",L,M,R\r\r\nU,2.5,-1,4\r\r\nD,-1,1,0\r\r\n", "UD", "LMR"),
        # Typed
        ("| A\\B | L | M | R |\n|---|---|---|---|\n| **U** | **2.5** | -1 | 4 |\n| D | -1 | 1 | 0 |\n", "UD", "LMR"),
        ("2,5 -1 4\n-1 1,0 0\n", PLAIN_ROWS, PLAIN_COLUMNS),
        ("5/2, -1, 4\n−1, 1, 0", PLAIN_ROWS, PLAIN_COLUMNS),
        ("None,2.5,-1,4\nAll,-1,1,0\n", ("None", "All"), PLAIN_COLUMNS),
        ("All,2.5,-1,4\nNone,-1,1,0\n", ("All", "None"), PLAIN_COLUMNS),
        ("U|2,5|-1|4\nD|-1|1,0|0\n", "UD", PLAIN_COLUMNS),
        ("-,L,None,R\nU,2.5,-1,4\nD,-1,1,0\n", "UD", ("L", "None", "R")),
        (",10,20,30\n5,2.5,-1,4\n15,-1,1,0\n", ("5", "15"), ("10", "20", "30")),
        (",Min,Mid,Max\n#1,2.5,-1,4\n#2,-1,1,0\n", ("#1", "#2"), ("Min", "Mid", "Max")),
    ],
)
def test_a_clear_table_is_read_without_a_warning(read, text, rows, columns):
    machine, warned = read(text)
    assert (machine.matrices[0].tolist(), machine.labels, warned) == (GAME, (tuple(rows), tuple(columns)), "")


@pytest.mark.parametrize(
    "text",
    [
        "pairs-unquoted.csv",
        "(3, 3), (0, 5)\n(5, 0), (1, 1)",
        "(3, 3) (0, 5)\n(5, 0) (1, 1)",
        "[3,3],[0,5]\n[5,0],[1,1]",
        "(3 3),(0 5)\n(5 0),(1 1)",
        "(3;3);(0;5)\n(5;0);(1;1)",
        "(3,0; 3,0)\t(0; 5)\n(5; 0)\t(1; 1)",
        ",C,D\nC,3|3,0|5\nD,5|0,1|1",
        ",C,D\nC,3;3,0;5\nD,5;0,1;1",
        "| | C | D |\n|-|-|-|\n| C | 3, 3 | 0, 5 |\n| D | 5, 0 | 1, 1 |",
        "3,3;0,5\n5,-0;1,1",
    ],
)
def test_pairs(read, text):
    machine, warned = read(text)
    assert (machine.matrices.tolist(), warned) == (DILEMMA, "")


@pytest.mark.parametrize(
    ("text", "payoffs"),
    [
        ("savetxt.csv", [[2, -1], [-1, 1]]),
        ("none-label3.csv", [[3, -1], [-1, 1]]),
        ("0,1\n1,0", [[0, 1], [1, 0]]),
        ("A,B,C\n1,5,3\n4,2,6", [[1, 5, 3], [4, 2, 6]]),
        ('"(1,200)","1,500.5"\n3,4', [[-1200, 1500.5], [3, 4]]),
        ("1 200;3\n4;5 000", [[1200, 3], [4, 5000]]),
        ("0,25;1,05\n2,50;3,75", [[0.25, 1.05], [2.5, 3.75]]),
        (",,Player 2,\n,,L,R\nPlayer 1,U,1,-2\n,D,-3,4", [[1, -2], [-3, 4]]),
        ("```csv\n1,-2\n-3,4\n```", [[1, -2], [-3, 4]]),
        ("1/2,1/3\n2/3,1/4", [[1 / 2, 1 / 3], [2 / 3, 1 / 4]]),
        ("0,60%\n40%,1", [[0, 0.6], [0.4, 1]]),
        ("0.3\n$ 1\n5 %", [[0.3], [1], [0.05]]),
    ],
)
def test_what_only_looks_doubtful(read, text, payoffs):
    machine, warned = read(text)
    assert (machine.matrices[0].tolist(), warned) == (payoffs, "")


# The table; what the warning says; the shape that it is read in; a layout; and the payoffs under that.
DOUBTFUL = [
    ("corner-numeric.csv", "row 1 .10, 20, 30.*--header", (3, 3), {"header": True}, [[3, -1, 0], [-1, 1, 2]]),
    ("numeric-rows.csv", "column 1 .10, 20.*--row-labels", (2, 3), {"row_labels": True}, [[3, -1], [-1, 1]]),
    ("pandas-noindex.csv", "row 1 .0, 1, 2.*--header", (3, 3), {"header": True}, [[2, -1, -1], [-1, 1, 1]]),
    ("pairs-tab.tsv", "'3,3'.*--pairs", (2, 2), {"pairs": True}, DILEMMA[0]),
    ("pairs-tab.tsv", "--decimal comma", (2, 2), {"decimal": "comma"}, [[3.3, 0.5], [5, 1.1]]),
    ("spaces-hundreds.csv", "parted at each space", (2, 2), {"delimiter": "space"}, [[100, 200], [300, 150]]),
    ("spaces-hundreds.csv", "--delimiter tab", (2, 2), {"delimiter": "tab"}, [[100200], [300150]]),
    ("hash-row.csv", "line 2 .*'# 1'.*--no-comments", (2, 2), {"comments": False}, [[3, -1], [-1, 1], [0, 0.5]]),
    ("hash-row.csv", "--comments", (2, 2), {"comments": True}, [[-1, 1], [0, 0.5]]),
    ("min.csv", "'Row min' looks like a summary.*--summaries", (2, 3), {"summaries": True}, [[3, -1], [-2, 1]]),
    ("min.csv", "--no-summaries", (2, 3), {"summaries": False}, [[3, -1, -1], [-2, 1, -2]]),
    (
        "empty-corner.csv",
        "top left cell is empty.*--no-header",
        (2, 2),
        {"header": False, "row_labels": False, "fill": 2},
        [[2, -1, -1], [-1, 1.25, 1], [0.5, -2, 3]],
    ),
    ("empty-corner.csv", "--header", (2, 2), {"header": True}, [[1.25, 1], [-2, 3]]),
    ("0,1\n2,-1\n-1,1", "row 1", (3, 2), {"header": True}, [[2, -1], [-1, 1]]),
    ("0,2,-1\n1,-1,1", "column 1", (2, 3), {"row_labels": True}, [[2, -1], [-1, 1]]),
    ("0,2,-1\n1,-1,1", "--no-row-labels", (2, 3), {"row_labels": False}, [[0, 2, -1], [1, -1, 1]]),
    ("2021,2022,2023\n2,-1,0\n-1,1,0", "row 1", (3, 3), {"header": True}, [[2, -1, 0], [-1, 1, 0]]),
    ("0,5,20\n5,2,-1\n20,-1,1", "column 1", (3, 3), {"header": True, "row_labels": True}, [[2, -1], [-1, 1]]),
    ("Bid;Left;Right\n0,5;2;-1\n1,5;-1;1", "column 1", (2, 3), {"row_labels": True}, [[2, -1], [-1, 1]]),
    ("Bid,Left,Right\n20,2,-1\n10,-1,1", "column 1", (2, 3), {"row_labels": True}, [[2, -1], [-1, 1]]),
    (",L,R\nU,3,-1\nD,-2,1\nSumme,1,0", "'Summe'", (3, 2), {"summaries": True}, [[3, -1], [-2, 1]]),
    (",L,R,Worst\nU,3,-1,-1\nD,-2,1,-2", "'Worst'", (2, 3), {"summaries": True}, [[3, -1], [-2, 1]]),
    (
        "0,5 100,5\n1,5 200,5",
        "--delimiter space",
        (2, 3),
        {"delimiter": " ", "decimal": ","},
        [[0.5, 100.5], [1.5, 200.5]],
    ),
    ("5,10\t0,20\n2,15\t1,10", "--pairs", (2, 2), {"pairs": True}, [[5, 0], [2, 1]]),
    ("1,25;3,50\n2,75;4,10", "--decimal comma", (2, 2), {"decimal": ","}, [[1.25, 3.5], [2.75, 4.1]]),
    (",C,D\nC,3,3,0,5\nD,5,0,1,1", "column 3 of the payoffs has no label", (2, 4), None, None),
    (",C,D\nC,3,0\n,3,5\nD,5,1\n,0,1", "row 2 of the payoffs has no label", (4, 2), None, None),
    (",Unnamed: 0,L,R\n0,0,1,-2\n1,1,-3,4", "column 1 of the payoffs has no label", (2, 3), None, None),
    ("3, 3   0, 5\n5, 0   1, 1", "'3,' was read as one payoff", (2, 4), None, None),
    (",A,B\nA,50,60%\nB,40%,50", "'60%' was read as hundredths, and '50'", (2, 2), None, None),
    ("3/3,1/5\n5/1,2/2", "'3/3' was read as a fraction", (2, 2), {"pairs": False}, [[1, 0.2], [5, 1]]),
    ("2 2\n1 -2\n-3 4", "the size", (3, 2), {"header": False}, [[2, 2], [1, -2], [-3, 4]]),
    ("Deck,Games,A,B,C\nA,99,5,6,3\nB,80,4,5,8\nC,70,7,2,5", "but for the column 'Games'", (3, 4), None, None),
    (",L,R,Итого\nU,3,-1,2\nD,-2,1,-1", "'Итого'", (2, 3), {"summaries": True}, [[3, -1], [-2, 1]]),
    ("i,j,payoff\n0,0,3\n0,1,2\n1,0,7\n1,1,4", "Pivot", (4, 3), None, None),
    ("3;3,0;5\n5;0,1;1", "--delimiter comma", (2, 3), {"delimiter": "comma"}, DILEMMA[0]),
    ("3,0\n5,1\n\n3,5\n0,1", "blank line parts two tables", (4, 2), None, None),
    ("3,0,,3,5\n5,1,,0,1", "blank column parts two tables", (2, 4), None, None),
]


@pytest.mark.parametrize(("text", "cause", "shape", "layout", "payoffs"), DOUBTFUL)
def test_a_doubt_is_named_and_a_keyword_settles_it(read, text, cause, shape, layout, payoffs):
    machine, warned = read(text)
    assert machine.matrices.shape[1:] == shape
    assert re.search(cause, warned)
    if layout:
        machine, warned = read(text, **layout)
        assert (machine.matrices[0].tolist(), warned) == (payoffs, "")


@pytest.mark.parametrize(
    ("text", "cause", "layout", "payoffs"),
    [
        (
            "Bid,10,20\n10,3,-1\n20,-1,1",
            "--header.*--row-labels",
            {"header": True, "row_labels": True},
            [[3, -1], [-1, 1]],
        ),
        ("Bid,L,R\nPass,3,-1\n20,-1,1", "'Pass'.*--row-labels", {"row_labels": True}, [[3, -1], [-1, 1]]),
        ("Bid,10,All in\nU,3,-1\nD,-1,1", "'All in'.*--header", {"header": True}, [[3, -1], [-1, 1]]),
        ("1.234;2", "as 1.234 or 1234.*--decimal", {"decimal": ","}, [[1234, 2]]),
        ('"1,200",5', "--decimal point", {"decimal": "."}, [[1200, 5]]),
        ('"3,3","0,5"', "--pairs", {"pairs": True}, [[3, 0]]),
        ("1.5;2,5", "some numbers have a decimal point", None, None),
        (",L,R,Row min\nU,3,-1,-1\nD,-2,1,-2\nCol max,3,1,", "--summaries", {"summaries": True}, [[3, -1], [-2, 1]]),
        (",L,R,Total\nU,3,-1,2\nD,-2,1,-1\nTotal,1,0,1", "--summaries", {"summaries": True}, [[3, -1], [-2, 1]]),
        (",A,B\nA,-,0.6\nB,0.4,NA", "'-'.*--fill", {"fill": 0.5}, [[0.5, 0.6], [0.4, 0.5]]),
        (",0.6,0.3\n0.4,,0.8\n0.7,0.2,", "--fill", {"fill": 0}, [[0, 0.6, 0.3], [0.4, 0, 0.8], [0.7, 0.2, 0]]),
        ("1:2:3\n4:5:6", "--delimiter", {"delimiter": ":"}, [[1, 2, 3], [4, 5, 6]]),
        ("me,you,payoff\nU,L,1\nU,R,2\nD,L,3\nD,R,4", "Pivot", None, None),
        (",L,R\nU,2-Jan,1\nD,3,4", "line 2, cell 2.*'2-Jan'", None, None),
        (",L,R\nU,a,b\nD,3,4", "line 2, cell 2", None, None),
        ("1,2\n3,4,5\n6,7,8", "line 1, cell 3", None, None),
        (",L,R\nU,1,2\nD", "line 3, cell 2", None, None),
        ("1,2\n3,4\n5,nan\n", "line 3, cell 2", None, None),
    ],
)
def test_a_refusal_names_the_cause(read, text, cause, layout, payoffs):
    with pytest.raises(rl.Error, match=cause):
        read(text)
    if layout:
        machine, warned = read(text, **layout)
        assert (machine.matrices[0].tolist(), warned) == (payoffs, "")


@pytest.mark.parametrize("text", [",L,R\nU,1,#DIV/0!\nD,3,4", ",L,R\nmove,,\nU,1,2\nD,3,4"])
def test_fill_hides_no_mistake(read, text):
    with pytest.raises(rl.Error, match="line 2"):
        read(text, fill=0)


def test_win_rates_with_a_blank_diagonal(cli):
    path = INPUTS / "matrix-blank-diagonal.csv"
    cli("solve", path).refuses("line 2, cell 2", "--fill")
    done = cli("solve", path, "--fill", "0.5", "--target", "1e-9", "--out", "run.rgl")
    assert "3 × 3, zero-sum, labels in row 1 and column 1, 3 blank cells read as 0.5." in done.err
    assert rl.load_strategy("run.rgl")["row"] == pytest.approx({"Ant": 1 / 2, "Bee": 1 / 3, "Cat": 1 / 6}, abs=1e-6)


def test_a_run_goes_on_under_the_same_flags(cli):
    path = INPUTS / "matrix-pandas-noindex.csv"
    assert "2 × 3, zero-sum, labels in row 1." in cli("solve", path, "--header", "--out", "run.rgl").err
    assert cli("solve", path, "--header", "--resume", "run.rgl", "--iterations", 5).code == 0
    assert cli("eval", path, "run.rgl", "--header", "--json").json["value"][0] == pytest.approx(0.2, abs=1e-4)
    cli("solve", path, "--resume", "run.rgl").refuses("another game")


def test_percentages_keep_the_bits_that_saved_runs_hash(read):
    assert read("35%,-57%")[0].matrices[0].tolist() == [[35 * 0.01, -57 * 0.01]] != [[0.35, -0.57]]


@settings(max_examples=150)
@given(
    shape=st.tuples(st.integers(1, 6), st.integers(2, 5)),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    form=st.sampled_from(["{:.0f}", "{:.2f}", "{!r}", "{:.18e}", '"{:.4f}"']),
    edges=st.tuples(st.booleans(), st.booleans(), st.booleans()),
    seed=st.integers(0, 99),
)
def test_numpy_and_the_cell_by_cell_reader_agree_with_what_was_written(shape, marks, form, edges, seed, tmp_path):
    (delimiter, decimal), (has_header, has_names, has_title) = marks, edges
    cells = [[form.format(x) for x in row] for row in np.random.default_rng(seed).normal(0, 30, shape).tolist()]
    rows = [[f'"row {i}"'] * has_names + [x.replace(".", decimal) for x in row] for i, row in enumerate(cells)]
    header = [["move"] * has_names + [f"c{j}" for j in range(shape[1])]] * has_header
    (path := tmp_path / "m.csv").write_text("Title\n" * has_title + "\n".join(map(delimiter.join, header + rows)))
    with warnings.catch_warnings(), pytest.MonkeyPatch.context() as patch:
        warnings.simplefilter("ignore")
        quick = rl.game(path).machine
        patch.setattr(matrix_grid, "read_plain", lambda *_: None)
        slow = rl.game(path).machine
    assert quick.matrices[0].tolist() == [[float(x.strip('"')) for x in row] for row in cells]
    assert (quick.matrices.tobytes(), quick.labels) == (slow.matrices.tobytes(), slow.labels)


@pytest.mark.parametrize("text", ["5,2\n3,4\n1,6", "Title\n;L;R\nU;1,5;2\nD;3;4,25\nX;5;6;\n\n", "U 1 7\nD 3 4\nX 5 6"])
def test_plain_numbers_go_through_numpy(text):
    assert matrix_grid.find_grid(text).plain is not None


def test_bad_layouts(cli):
    Path("m.csv").write_text("1,2\n3,4")
    cli("solve", "m.csv", "--delimiter", "ab").refuses("delimiter must be")
    cli("solve", "m.csv", "--decimal", ";").refuses("point, comma")
    cli("solve", "m.csv", "--fill", "inf").refuses("fill must be")
    cli("solve", "kuhn", "--header").refuses("--header is for a matrix")
    with pytest.raises(rl.Error, match="no options but encoding, so not 'header'"):
        rl.game(INPUTS / "lottery.efg", header=True)


@pytest.mark.parametrize("name", ["payoffs.xlsx", "m (1).txt", "game", "kuhn.json"])
def test_a_file_of_another_type_is_told_the_types(cli, name):
    Path(name).write_text("1,2\n3,4")
    Path("kuhn").write_text("")
    cli("solve", name).refuses(".csv", ".tsv", ".efg", ".nfg", ".toml")
    assert rl.game("kuhn").players == 2
