"""Where arrays are kept between runs."""

import sys
from pathlib import Path

import platformdirs
import pytest
from platformdirs import windows

from regretless.support import cache


@pytest.fixture(autouse=True)
def _no_choice(monkeypatch):
    monkeypatch.delenv(cache.VARIABLE)


def test_on_windows_it_is_under_local_app_data(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    monkeypatch.setattr(platformdirs, "PlatformDirs", windows.Windows)
    monkeypatch.setattr(windows, "get_win_folder", windows.get_win_folder_from_env_vars)
    assert cache.folder() == tmp_path / "regretless"


@pytest.mark.skipif(sys.platform != "linux", reason="the XDG convention")
def test_on_linux_it_follows_xdg(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert cache.folder() == Path.home() / ".cache" / "regretless"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache.folder() == tmp_path / "regretless"
