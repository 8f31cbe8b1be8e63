"""Choosing and printing parts of strategies and counters."""

from dataclasses import replace

import pytest

import regretless as rl
from regretless.display.counters import counters_at
from regretless.display.listing import joined, listings, looked_up, view_filter
from regretless.support.grids import columns


@pytest.mark.parametrize(
    ("phrases", "view", "passes"),
    [
        (["pot 1"], "pair, pot 12", False),
        (["pair,  pot 12"], "Pair, pot 12", True),
        (["K"], "ks", False),
        (["pair", "flush"], "pair", False),
    ],
)
def test_a_filter_needs_every_phrase_and_whole_numbers(phrases, view, passes):
    assert view_filter(phrases)(view) is passes


def test_a_listing_counts_what_it_leaves_out():
    strategy = rl.solve("kuhn", iterations=3).strategy
    parts = listings(strategy, 1, view_filter(["K"]))
    assert [part.left_out for part in parts] == [1, 1]
    assert dict(joined(parts, 2)) == {view: strategy[view] for part in parts for view in part.mixes}


def test_only_a_vector_strategys_whole_names_are_looked_up():
    on_vectors, on_tree = (rl.solve("leduc", iterations=3, form=form).strategy for form in ("vector", "tree"))
    assert dict(looked_up(on_vectors, ["Ks r"])) == {"Ks r": on_vectors["Ks r"]}
    assert looked_up(on_vectors, ["Ks r", "s r"]) is looked_up(on_tree, ["Ks r"]) is None


def test_counters_are_shown_once_for_each_view_and_new_ones_are_named():
    learner = rl.Learner("hats", shared_views=True)
    episode = learner.episode()
    episode.choose(0, 5, ["only"])
    episode.finish([1, -1])
    assert counters_at(learner.table(), [(0, 5), (1, 5), (1, 6)]) == "5 | {only: 2}\n6 | new"


def test_columns_line_up_whatever_the_labels_hold():
    assert columns([["日本", "1"], ["a\nb", "22"]], "<>") == "日本   1\na\\nb  22"


def test_a_run_that_was_stopped_before_it_began_is_plotted(tmp_path):
    pytest.importorskip("matplotlib")
    unbegun = replace(rl.solve("kuhn", iterations=1, history=True), iterations=0, history=((0, 0.0, 0.46),))
    rl.plot(unbegun, tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
