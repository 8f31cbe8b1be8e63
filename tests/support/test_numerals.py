"""The one reader of numbers."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl
from regretless.cli.arguments import number
from regretless.games.spec import parse_value
from regretless.support.memory import parse_size
from regretless.support.numerals import read_exact, read_number, readings

EITHER = {
    "12": 12, " +12 ": 12, "−3": -3, "1e3": 1000, "1E-2": 0.01, "1_000": 1000, "1 000": 1000, "1\u202f000": 1000,
    "1’000": 1000, "3/4": 0.75, "-1 1/2": -1.5, "50%": 0.5, "50 %": 0.5, "$5": 5, "-$5": -5, "$-5": -5, "5 €": 5,
    "(5)": -5, "($5)": -5, " $-   ": 0, "'5": 5, "\uff11\uff12": 12,
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *((text, {".": value, ",": value}) for text, value in EITHER.items()),
        ("0.5", {".": 0.5}),
        (".5", {".": 0.5}),
        ("0,5", {",": 0.5}),
        ("0,125", {",": 0.125}),
        ("1,200", {".": 1200, ",": 1.2}),
        ("1.200", {".": 1.2, ",": 1200}),
        ("1,200,000", {".": 1.2e6}),
        ("12,00,000", {".": 1.2e6}),
        ("1.200,5", {",": 1200.5}),
        ("(1,200.50)", {".": -1200.5}),
        ("1,5E+03", {",": 1500}),
        *((text, {}) for text in ["", "-", ".", "e5", "1 2", "1,2,3", "1/0", "--1", "(1", "5%%", "nan", "10²", "1-2"]),
    ],
)
def test_what_each_decimal_mark_makes_of_it(text, values):
    assert readings(text) == values
    assert {mark: float(read_exact(text, mark)) for mark in values} == values


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", ".17e", ",.3f", "_.2f"]))
def test_it_agrees_with_python(value, style):
    text = format(value, style)
    expected = float(text.replace(",", ""))
    assert read_number(text) == read_number(text.translate(str.maketrans(".,", ",.")), ",") == expected
    assert read_exact(text) == Fraction(text.replace(",", "").replace("_", ""))


def test_flags_options_and_sizes_agree():
    assert number("1,200") == parse_value("1,200") == parse_size("size", "1,200") == 1200
    assert number(str(2**64 - 1)) == 2**64 - 1
    assert parse_value("1/4") == parse_value("25%") == 0.25
    assert parse_value("(2, 1)") == parse_value("2,1") == (2, 1)
    assert rl.Strategy([{"K": {"b": "0,75", "p": "1/4"}}])["K"] == {"b": 0.75, "p": 0.25}


@pytest.mark.parametrize(("text", "message"), [("0,5", "decimal mark is a point"), ("5%", "not a number")])
def test_a_flag_takes_no_decimal_comma_or_percentage(cli, text, message):
    cli("solve", "kuhn", "--target", text).refuses(message)
