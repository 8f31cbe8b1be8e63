"""Text files in any encoding."""

from pathlib import Path

import pytest
from conftest import INPUTS
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl
from regretless.formats.file_layout import stating
from regretless.formats.text import read_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
EFG = 'EFG 2 R "" { "A" } p "" 1 1 "вид" { "да" "нет" } 0 t "" 1 "" { 1 } t "" 0'


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", UNICODE)
@given(words=st.text("aé€½−グЛ♠ ,\x1b", max_size=5), end=st.sampled_from(["\n", "\r\n", "\r"]))
def test_unicode_is_read_however_short(encoding, words, end, tmp_path):
    (tmp_path / "t").write_bytes(f"1,{words}{end}".encode(encoding))
    assert read_text(tmp_path / "t") == f"1,{words}\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["行,列,b\nx,1,2\n", "Ход\t1\n"])
def test_utf_16_needs_no_mark_in_any_script(encoding, text, tmp_path):
    (tmp_path / "t").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "t") == text


@pytest.mark.parametrize("text", ["é", "£5,½", "Ça va", "“Größe” € 1"])
def test_windows_1252_is_read_and_the_flag_named(text, tmp_path):
    (tmp_path / "t").write_bytes(text.encode("cp1252"))
    with pytest.warns(rl.GameWarning, match="not Unicode.*--encoding"):
        assert read_text(tmp_path / "t") == text
    with stating(encoding="Windows-1252"):
        assert read_text(tmp_path / "t") == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_an_empty_file_is_empty_text(encoding, tmp_path):
    (tmp_path / "t").write_bytes("".encode(encoding))
    assert read_text(tmp_path / "t") == ""


@pytest.mark.parametrize(("name", "encoding", "label"), [("sjis", "shift_jis", "グー"), ("cp1251", "cp1251", "Лево")])
def test_other_encodings_are_named(cli, name, encoding, label):
    path = INPUTS / f"matrix-{name}.csv"
    assert "--encoding" in cli("solve", path).err
    assert rl.game(path, encoding=encoding).machine.labels[1][0] == label
    named = cli("solve", path, "--encoding", encoding)
    assert label in named.out
    assert "Warning" not in named.err


def test_a_stated_encoding_leaves_unicode_files_alone(cli):
    Path("g.efg").write_bytes(EFG.encode("cp1251"))
    for encoding in ("utf-8", "cp1251"):
        Path("s.csv").write_bytes("view,action,probability\nвид,да,1\n".encode(encoding))
        assert cli("eval", "g.efg", "s.csv", "--encoding", "cp1251", "--json").json["value"] == [1]
        assert rl.load_strategy("s.csv", encoding="cp1251")["вид"] == {"да": 1}


@pytest.mark.parametrize(
    ("data", "flags", "cause"),
    [
        (b"PK\3\4\x14\0\0\0\x08\0", [], "not a text file"),
        (b"1,\x81", ["--encoding", "utf-8"], "not in utf-8"),
        (b"1,2", ["--encoding", "klingon"], "Unknown encoding"),
        (b"1,2", ["--encoding", "hex"], "Unknown encoding"),
    ],
)
def test_what_cannot_be_decoded_is_refused(cli, data, flags, cause):
    Path("m.csv").write_bytes(data)
    cli("solve", "m.csv", *flags).refuses(cause)
