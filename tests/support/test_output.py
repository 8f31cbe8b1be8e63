"""The one way to write a file: its lock, its backups, and what it does when the disk refuses."""

import errno
import os
import stat
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl
from regretless.support import output
from regretless.support.backups import MOST_BACKUPS
from regretless.support.output import replacing, reserved, write_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(output, "LOCK_SECONDS", 0.05)
    monkeypatch.setattr(output, "RETRY_SECONDS", (0, 0))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def fail_to_replace(monkeypatch, name, times, folder):
    """As Windows does while a reader has the file open."""
    real, left = os.replace, iter(range(times))

    def replace(source, target):
        if Path(target) == folder / name and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    monkeypatch.setattr(Path, "replace", replace)


@given(st.lists(st.sampled_from("abcd"), min_size=1, max_size=MOST_BACKUPS + 1))
def test_whatever_another_writer_left_is_kept_newest_first(texts):
    with tempfile.TemporaryDirectory() as name:
        for text in texts:
            write_text(Path(name, "f"), text, set())
        versions = [text for text, following in zip(texts, [*texts[1:], None], strict=True) if text != following]
        names = ["f", "f.bak", *(f"f.bak.{age}" for age in range(1, MOST_BACKUPS))]
        assert contents(Path(name)) == dict(zip(names, reversed(versions), strict=False))


def test_only_so_many_backups_are_kept(tmp_path):
    for number in range(MOST_BACKUPS + 3):
        write_text(tmp_path / "f", str(number), set())
    assert sorted(map(int, contents(tmp_path).values())) == [0, *range(3, MOST_BACKUPS + 3)]


def test_a_writer_replaces_its_own_versions_but_not_an_edit(tmp_path, caplog):
    file, lineage = tmp_path / "f", set()
    write_text(file, "one", lineage)
    write_text(file, "two", lineage)
    assert (contents(tmp_path), caplog.text) == ({"f": "two"}, "")
    file.write_text("edited")
    write_text(file, "three", lineage)
    assert contents(tmp_path) == {"f": "three", "f.bak": "edited"}
    assert f"kept as {file}.bak" in caplog.text


def test_an_empty_file_is_not_worth_a_backup(tmp_path):
    (tmp_path / "f").touch()  # as from mktemp
    write_text(tmp_path / "f", "new")
    assert contents(tmp_path) == {"f": "new"}


def test_a_backup_is_copied_where_there_are_no_links(tmp_path, monkeypatch):
    def link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", link)
    (tmp_path / "f").write_text("old")
    write_text(tmp_path / "f", "new")
    assert contents(tmp_path) == {"f": "new", "f.bak": "old"}


@posix
def test_a_link_is_followed_and_the_mode_is_kept(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    write_text(tmp_path / "link", "new")
    assert contents(tmp_path) == {"link": "new", "real": "new", "real.bak": "old"}
    assert (tmp_path / "link").is_symlink()
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o640


@pytest.mark.parametrize("name", ["run.rgl", "[a].rgl", "r" * 100 + ".rgl"])
def test_the_next_save_clears_what_kills_left(name, tmp_path):
    left = [output._companion(tmp_path / name, ending) for ending in ("0123abcd.tmp", "ffff0000.tmp", "lock")]
    others = [tmp_path / ".other.rgl.0123abcd.tmp", tmp_path / f".{name}.mine.tmp"]
    for path in left + others:
        path.touch()
    write_text(tmp_path / name, "new")
    assert set(tmp_path.iterdir()) == {tmp_path / name, *others}


def test_a_second_writer_is_refused_until_the_first_has_ended(tmp_path):
    with reserved(tmp_path / "f") as first:
        write_text(first, "first")
        with pytest.raises(rl.Error, match="another run is writing it"):
            write_text(tmp_path / ".." / tmp_path.name / "f", "second")
    write_text(tmp_path / "f", "third", set())
    assert contents(tmp_path) == {"f": "third", "f.bak": "first"}


def test_brief_writers_take_turns(tmp_path, monkeypatch):
    monkeypatch.setattr(output, "LOCK_SECONDS", 60)
    file = tmp_path / "f"
    file.write_text("")

    def append():
        for _ in range(5):
            with replacing(file) as new:
                new.write(file.read_bytes() + b"x")

    writers = [threading.Thread(target=append) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert contents(tmp_path) == {"f": "x" * 15}


def test_a_trainer_may_save_to_its_own_output_while_it_runs(tmp_path):
    trainer, file = rl.trainer("kuhn", "cfr"), tmp_path / "run.rgl"
    trainer.run(10, out=file, on_progress=lambda _: trainer.save(file))
    trainer.run(10, out=file)
    rl.load(file).run(10, out=file)
    assert (rl.load(file).iterations, os.listdir(tmp_path)) == (30, ["run.rgl"])


def test_a_trainer_keeps_a_longer_run_that_overtook_it(tmp_path):
    file = tmp_path / "run.rgl"
    rl.solve("kuhn", "cfr", iterations=10, out=file)
    slow = rl.load(file)
    rl.load(file).run(1000, out=file)
    slow.run(1, out=file)
    assert [rl.load(f"{file}{ending}").iterations for ending in ("", ".bak")] == [11, 1010]


def test_a_game_is_not_solved_into_its_own_file(tmp_path):
    (tmp_path / "m.csv").write_text("1,0\n0,1\n")
    os.link(tmp_path / "m.csv", tmp_path / "m.rgl")
    with pytest.raises(rl.Error, match="is an input here"):
        rl.solve(tmp_path / "m.csv", out=tmp_path / "m.rgl")


def test_a_failed_checkpoint_is_a_warning_and_the_run_goes_on(tmp_path, monkeypatch):
    fail_to_replace(monkeypatch, "run.rgl", 2, tmp_path)
    with pytest.warns(rl.GameWarning, match="Access is denied. The work goes on"):
        solution = rl.solve("leduc", "cfr", iterations=500, out=tmp_path / "run.rgl", checkpoint=1e-9)
    assert rl.load(tmp_path / "run.rgl").iterations == solution.iterations == 500
    assert os.listdir(tmp_path) == ["run.rgl"]


def test_a_last_save_is_tried_again(tmp_path, monkeypatch):
    fail_to_replace(monkeypatch, "run.rgl", 2, tmp_path)
    rl.solve("kuhn", "cfr", iterations=7, out=tmp_path / "run.rgl")
    assert rl.load(tmp_path / "run.rgl").iterations == 7


def test_a_last_save_that_always_fails_goes_elsewhere_and_the_result_is_returned(tmp_path, monkeypatch):
    (tmp_path / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "spare"))
    fail_to_replace(monkeypatch, "run.rgl", 99, tmp_path)
    with pytest.warns(rl.GameWarning, match="It is saved as") as caught:
        solution = rl.solve("kuhn", "cfr", iterations=7, out=tmp_path / "run.rgl")
    (spare,) = tmp_path.glob("spare/*/run.rgl")
    assert str(spare) in str(caught[0].message)
    assert rl.load(spare).strategy() == solution.strategy


@posix
@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP])
def test_a_file_system_without_locks_is_written_all_the_same(number, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", refuse)
    write_text(tmp_path / "f", "saved")
    assert contents(tmp_path) == {"f": "saved"}
