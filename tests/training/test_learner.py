"""rl.Learner: training inside a game loop."""

import random
import threading

import pytest
from conftest import EPISODE_LEARNERS

import regretless as rl


def toy_poker(learner, games, start=0):
    for number in range(start, start + games):
        episode, ranks = learner.episode(), divmod(hash((number, 1)) // 7 % 9, 3)
        betting, paid, player = "", [1, 1], 0
        while not betting.endswith(("f", "rc", "cc")):
            raises = betting.count("r")
            view = "QKA"[ranks[player]] + betting
            betting += episode.choose(player, view, ("cr", "fcr", "fc")[raises], stack=10 - paid[player])
            paid[player] = paid[player] if betting[-1] == "f" else 1 + betting.count("r")
            player = 1 - player
        winner = (1, -1)[player] if betting[-1] == "f" else (ranks[0] > ranks[1]) - (ranks[0] < ranks[1])
        episode.finish([10 + winner * min(paid), 10 - winner * min(paid)])
    return learner


def one_choice(learner, payoff, view="v", actions="abc"):
    episode = learner.episode()
    action = episode.choose(0, view, actions)
    episode.finish([payoff(action)])
    return action


def test_outcome_converges_on_unchanged_software():
    assert rl.exploitability("toy_poker", toy_poker(rl.Learner("outcome", seed=1), 10**6).strategy()) < 0.01


def test_results_counts_from_the_stack_at_each_decision():
    learner = rl.Learner("results")
    episode = learner.episode()
    episode.choose(0, "K", ["r"], stack=9)
    episode.choose(1, "Qr", ["r"], stack=9)
    episode.choose(0, "Krr", ["c"], stack=8)
    episode.finish([13, 7])
    assert str(learner.table()) == "Player 0\nK   | r: 4/1\nKrr | c: 5/1\nPlayer 1\nQr | r: -2/1"


def test_hats_gain_and_lose_balls():
    learner = rl.Learner("hats", players=1)
    won = one_choice(learner, lambda action: 1, 17, [1, 2, 3])
    one_choice(learner, lambda action: 0, 17, [1, 2, 3])
    assert str(learner.table()) == f"17 | { {action: 1 + (action == won) for action in (1, 2, 3)} }"


@pytest.mark.parametrize(("keep", "balls"), [(0, [0, 0, 1]), (1, [1, 1, 1])])
def test_a_hat_is_never_emptied(keep, balls):
    learner = rl.Learner("hats", players=1, keep=keep)
    for _ in range(20):
        one_choice(learner, lambda action: -1)
    assert sorted(learner.table().balls) == balls


@pytest.mark.parametrize("rule", EPISODE_LEARNERS)
def test_one_player_learns_the_best_action_in_any_order(rule):
    learner, draw = rl.Learner(rule, players=1), random.Random(0)
    for _ in range(3000):
        one_choice(learner, lambda action: 1 if action == "b" else -1, actions=draw.sample("abc", 3))
    assert learner.strategy()["v"]["b"] > 0.95
    assert {learner.episode(learn=False, greedy=True).choose(0, "v", "cba") for _ in range(50)} == {"b"}


@pytest.mark.parametrize("rule", EPISODE_LEARNERS)
def test_resuming_is_exact_and_rehearsals_change_nothing(rule, tmp_path):
    first = toy_poker(rl.Learner(rule, seed=3), 200)
    rehearsal = first.episode(learn=False)
    rehearsal.choose(0, "K", "cr")
    rehearsal.finish([5, -5])
    first.save(tmp_path / "bot.rgl")
    assert rl.load_strategy(tmp_path / "bot.rgl") == first.strategy()
    straight = toy_poker(rl.Learner(rule, seed=3), 400)
    for learner in (first, rl.load(tmp_path / "bot.rgl")):
        assert toy_poker(learner, 200, start=200).strategy() == straight.strategy()
        assert learner.iterations == 400


@pytest.mark.parametrize("rule", ["results", "hats", "outcome"])  # which all begin by choosing at random
def test_open_and_abandoned_episodes(rule):
    learner = rl.Learner(rule, players=1)
    episodes = [learner.episode() for _ in range(30)]
    assert len({episode.choose(0, "v", "abc") for episode in episodes}) == 3
    episodes[0].choose(0, "abandoned", "abc")
    assert len(learner.strategy()) == 0
    for episode in reversed(episodes[1:]):
        episode.finish([1])
    assert (list(learner.strategy()), learner.iterations) == (["v"], 29)


def test_threads_may_share_a_learner():
    learner = rl.Learner("results")
    workers = [threading.Thread(target=toy_poker, args=(learner, 3000)) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    table = learner.table()
    assert (
        sum(games for (_, view, _), games in zip(table.entries(), table.games, strict=True) if len(view) == 1) == 9000
    )


@pytest.mark.parametrize(("shared", "rows"), [(False, 2), (True, 1)])
def test_seats_share_a_table_only_on_request(shared, rows):
    learner = rl.Learner("results", shared_views=shared)
    episode = learner.episode()
    episode.choose(0, "same", "a")
    episode.choose(1, "same", "a")
    episode.finish([1, -1])
    assert len(learner.table().entries()) == rows


def test_labels_keep_their_types(tmp_path):
    learner, views = rl.Learner("results", players=1), [17, "17", b"17", (17,), 17.5, None, frozenset({17})]
    for view in views:
        one_choice(learner, lambda action: 1, view, [1, "1"])
    learner.save(tmp_path / "bot.rgl")
    assert list(rl.load_strategy(tmp_path / "bot.rgl")) == views


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda episode: episode.choose(0, [object()], "ab"), "could not be saved"),
        (lambda episode: episode.choose(0, float("nan"), "ab"), "could not be saved"),
        (lambda episode: episode.choose(0, "w", [object()]), "could not be saved"),
        (lambda episode: episode.choose(0, "w", []), "no actions"),
        (lambda episode: episode.choose(0, "w", None), "sequence"),
        (lambda episode: episode.choose(0, "w", "aa"), "twice"),
        (lambda episode: episode.choose(0, "v", "ab"), "now offers"),
        (lambda episode: episode.choose(0, "new", "xz"), "now offers"),
        (lambda episode: episode.choose(1, "w", "ab"), "player must be"),
        (lambda episode: episode.choose(0, "w", "ab", stack=3), "every choice"),
        (lambda episode: episode.finish([1, 2]), "each of 1 players"),
        (lambda episode: episode.finish([float("nan")]), "a payoff"),
    ],
)
def test_slips_are_refused_and_the_episode_goes_on(slip, message):
    learner = rl.Learner("results", players=1)
    one_choice(learner, lambda action: 1)
    episode = learner.episode()
    episode.choose(0, "new", "xy")
    with pytest.raises(rl.Error, match=message):
        slip(episode)
    episode.finish([1])
    assert learner.table().games.sum() == 2
    for late in (lambda: episode.finish([1]), lambda: episode.choose(0, "v", "abc")):
        with pytest.raises(rl.Error, match="has finished"):
            late()


def test_a_conflict_between_open_episodes_changes_nothing():
    learner = rl.Learner("results", players=1)
    late = learner.episode()
    late.choose(0, "fine", "ab")
    late.choose(0, "v", "ab")
    one_choice(learner, lambda action: 1)
    with pytest.raises(rl.Error, match="now offers"):
        late.finish([1])
    assert list(learner.strategy()) == ["v"]


@pytest.mark.parametrize("algorithm", ["cfr", "external"])
def test_algorithms_that_need_rules_are_refused(algorithm):
    with pytest.raises(rl.Error, match="can use results, hats or outcome"):
        rl.Learner(algorithm)


@pytest.mark.parametrize("algorithm", ["external", "cs", "pcs", "dcfr"])
def test_algorithms_that_need_the_rules_are_refused(algorithm):
    with pytest.raises(rl.Error, match="needs a game's rules"):
        rl.Learner(algorithm)
