"""Results as HTML, and progress in a real kernel."""

import sys
from xml.etree import ElementTree

import pytest

import regretless as rl

HOSTILE = "<script>alert(1)</script>&\x1b"


def cells(result):
    """The HTML must be well formed, and hold no element that a label asked for."""
    root = ElementTree.fromstring(result._repr_html_())
    assert {element.tag for element in root.iter()} <= {"div", "table", "thead", "tbody", "tr", "th", "td", "p"}
    return [element.text for element in root.iter() if element.text]


def test_results_show_as_tables_in_which_labels_stay_text(tmp_path):
    game = rl.matrix_game([[1, -1], [-1, 1]], [[HOSTILE, "b"], ["c", "d"]])
    solution, shown = rl.solve(game), HOSTILE.replace("\x1b", "\\x1b")

    def bot(player, view, actions):
        return actions[0]

    bot.__name__ = HOSTILE
    assert "Exploitability" in cells(solution)
    assert "Size" in cells(rl.save_bot(solution.strategy, tmp_path / "bot.py"))
    for result in (
        solution.strategy,
        rl.match(game, [bot, "uniform"], 100),
        rl.balance(game, bot),
        rl.explain(game, bot, 0, "row"),
        rl.exploit(game, "uniform", agents=[bot], games=100),
    ):
        assert shown in cells(result)


def test_a_large_strategy_is_cut():
    assert cells(rl.solve("leduc", iterations=1).strategy)[-1] == "… and 874 more views"


CELL = """
import sys
sys.modules["ipywidgets"] = None
import regretless as rl
rl.solve("leduc", "cfr", seconds=0.6, progress=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the kernel is reached through files")
def test_progress_needs_no_widgets(tmp_path):
    pytest.importorskip("ipykernel")
    from jupyter_client import KernelManager

    manager, messages = KernelManager(transport="ipc", ip=str(tmp_path / "kernel")), []
    manager.start_kernel()
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(60)
        client.execute_interactive(CELL, output_hook=messages.append, timeout=60)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    kinds = ("update_display_data", "execute_result", "stream", "error")
    *bars, cleared, result = [one["content"].get("data") for one in messages if one["msg_type"] in kinds]
    assert any("<progress value=" in bar["text/html"] and "left" in bar["text/html"] for bar in bars)
    assert cleared == {"text/plain": ""}
    assert "<table>" in result["text/html"]
