"""A search plays well, and never sees what its player cannot."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache, reduce
from itertools import accumulate

import pytest
from conftest import COMPILED, example
from hypothesis import given
from random_games import RandomGame, SharedStates, seeds

import regretless as rl
from regretless.games.phantom import PhantomTicTacToe
from regretless.interop.openspiel import RESAMPLING
from regretless.rules.look_alikes import decisions, look_alikes
from regretless.rules.resampling_check import check_resampling

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")

HIDDEN = [name for name in COMPILED if name not in ("sticks", "tic_tac_toe")]
HIDDEN += ["leduc(ranks=20)", "leduc(players=3, merge_suits=True)"]
HIDDEN += ["kuhn(players=4)", "leduc(players=3)", "coup(players=4)", "five_card_draw(players=2)"]


def knowledge(game, decision):
    """All that the player has seen. Coup, draw and bucketed hold'em show them more than their views keep."""
    state, seen = decision.state, []
    with suppress(AttributeError):  # at the first state, so other games are not played again
        for earlier in accumulate((move for _, move in decision.line), game.play, initial=game.start()):
            seen.append(earlier.situation(decision.player))
    if game.name.startswith(("limit_holdem", "flop_holdem", "postflop")):
        dealt = state.machine.dealt(state)
        seen += [dealt[decision.player], *dealt[2:]]
    return decision.memory, tuple(seen)


def twins(game):
    """Pairs of states from real games that a player cannot tell apart."""
    first = {}
    for decision in decisions(game, 6000):
        other = first.setdefault(knowledge(game, decision), decision)
        if other.state != decision.state and len(game.actions(decision.state)) > 1:
            yield decision.player, other.state, decision.state


def assert_blind(game, pairs, simulations):
    search = rl.search(game, simulations=simulations, seed=3)
    assert len(pairs) >= 5
    for _, one, other in pairs[:: len(pairs) // 25 + 1]:
        assert search.action_values(one) == search.action_values(other)
        assert search.move(one) == rl.search(game, simulations=simulations, seed=3).move(other)


@pytest.mark.parametrize("name", HIDDEN)
def test_what_is_hidden_never_changes_a_move(name):
    game = rl.game(name)
    assert_blind(game, list(twins(game)), 100)


@pytest.mark.parametrize("name", ["goofspiel(bids='hidden')", "battleship", "sheriff", "dark_hex(columns=2)"])
def test_nor_in_the_built_in_games_in_python(name):
    game = rl.game(name)
    assert_blind(game, [(one.player, one.state, other.state) for one, other in look_alikes(game, 1000)][:8], 15)


@pytest.mark.parametrize("make", [example("love_letter").LoveLetter, example("german_whist").GermanWhist])
def test_nor_in_the_examples(make):
    game = make()
    pairs = [(one.player, one.state, other.state) for one, other in look_alikes(game, 3000)]
    assert_blind(game, pairs[:: len(pairs) // 6], 15)
    assert check_resampling(game) == []


@pytest.mark.parametrize("name", HIDDEN)
def test_a_built_in_sample_keeps_what_is_known_and_can_be_played_on(name):
    game, rng = rl.game(name), random.Random(1)
    assert check_resampling(game) == []
    for decision in list(decisions(game, 500))[:100]:
        player = rng.randrange(game.players)
        state = game.sample_state(decision.state, player, rng)
        assert game.view(state, player) == game.view(decision.state, player)
        while (turn := game.turn(state)) != rl.END:
            state = game.play(
                state, rng.choice(list(game.chances(state) if turn == rl.CHANCE else game.actions(state)))
            )


@pytest.mark.parametrize(
    "name", ["kuhn(players=3)", "leduc", "leduc(3, 3, True)", "toy_poker", "liars_dice(dice=(2, 2), sides=2)"]
)
def test_samples_come_with_chances_own_odds(name):
    game, rng, odds = rl.game(name), random.Random(1), defaultdict(Counter)
    waiting = [(game.start(), 1.0)]
    while waiting:
        state, reach = waiting.pop()
        if (turn := game.turn(state)) >= 0:
            odds[turn, game.view(state, turn)][state] += reach
        moves = game.chances(state) or dict.fromkeys(game.actions(state), 1)
        waiting += [(game.play(state, move), reach * share) for move, share in moves.items()]
    for player, view in rng.sample(list(odds), 6):
        states = odds[player, view]
        drawn = Counter(game.sample_state(next(iter(states)), player, rng) for _ in range(3000))
        expected = {state: reach / states.total() for state, reach in states.items()}
        assert {state: count / 3000 for state, count in drawn.items()} == pytest.approx(expected, abs=0.04)


def test_cards_are_neither_lost_nor_doubled():
    rng, coup, draw = random.Random(1), rl.game("coup(4)"), rl.game("five_card_draw")
    for at in decisions(coup, 2000):
        seen = [coup.sample_state(at.state, at.player, random.Random(1)).situation(seat) for seat in range(4)]
        cards = Counter(card for seat, own in enumerate(seen) for card in own.hand + own.lost[seat])
        assert max(cards.values()) <= 3
        assert [len(own.hand) for own in seen] == [len(at.state.situation(seat).hand) for seat in range(4)]
    for at in decisions(draw, 3000):
        dealt = [move for turn, move in at.line if turn == rl.CHANCE][5 * at.player : 5 * at.player + 5]
        state = draw.sample_state(at.state, at.player, rng)
        others = [card for seat in range(5) if seat != at.player for card in state.situation(seat).cards]
        assert len(set(others) - {*dealt, *state.situation(at.player).cards}) == 20


def test_it_never_blunders_at_tic_tac_toe():
    game = rl.game("tic_tac_toe")
    best, search = rl.solve(game).strategy, rl.search(game, simulations=5000)
    for at in decisions(game, 600):
        assert best[game.view(at.state, at.player)][search.move(at.state)] > 0


def best_play(game, state):
    turn = game.turn(state)
    if turn == rl.END:
        return game.payoffs(state)[0]
    if turn == rl.CHANCE:
        return sum(odds * best_play(game, game.play(state, move)) for move, odds in game.chances(state).items())
    return (min if turn else max)(best_play(game, game.play(state, move)) for move in game.actions(state))


@pytest.fixture
def _short_probe(monkeypatch):
    """Of whether a game hides anything, for one with under twenty states."""
    monkeypatch.setattr("regretless.agents.search.agent._PROBED_MOVES", 1000)


@pytest.mark.usefixtures("_short_probe")
@given(seeds)
def test_it_finds_the_best_move_where_nothing_is_hidden(seed):
    game = SharedStates(seed, layers=5, hidden=False)
    game.draw = cache(game.draw)
    search = rl.search(game, simulations=600)
    for at in list(decisions(game, 10))[:2]:
        chosen = best_play(game, game.play(at.state, search.move(at.state)))
        assert chosen == pytest.approx(best_play(game, at.state), abs=0.25)


@pytest.mark.parametrize("name", ["leduc", "coup", "five_card_draw(2)", "liars_dice", "sticks"])
def test_it_beats_uniform_play_repeatably(name):
    result = rl.match(name, [rl.search(name, simulations=300), "uniform"], 600)
    assert result.interval[0][0] > sum(result.mean) / 2
    assert result == rl.match(name, [rl.search(name, simulations=300), "uniform"], 600)


def test_its_random_numbers_change_from_game_to_game():
    uses = rl.balance("rock_paper_scissors", rl.search("rock_paper_scissors", simulations=50), games=300).actions
    assert len(uses[0]) == len(uses[1]) == 3


class Pennies(rl.Game):
    def start(self):
        return ()

    def turn(self, coins):
        return rl.END if coins else rl.ALL

    def choices(self, coins, player):
        return "heads", "tails"

    def play(self, coins, chosen):
        return chosen

    def view(self, coins, player):
        return "choose"

    def payoffs(self, coins):
        return (1, -1) if coins[0] == coins[1] else (-1, 1)


def test_what_another_is_choosing_stays_hidden():
    game = Pennies()
    search = rl.search(game, simulations=30)
    heads, tails = (rl.match(game, [search, {"choose": {side: 1}}], 200).by_seat[0] for side in ("heads", "tails"))
    assert heads == pytest.approx([-won for won in tails])  # so it made the same moves against both
    assert search.move((), 1) in ("heads", "tails")
    with pytest.raises(rl.Error, match="say which player"):
        search.move(())


def test_play_outs_follow_a_strategy():
    asked = Counter()

    def always_holds(player, view, actions):
        asked[player] += 1
        return actions[-1]

    game = example("pig").Pig(20)
    state = game.play(game.play(game.start(), "roll"), 4)
    rl.search(game, simulations=20, strategy=always_holds).move(state)
    assert min(asked[0], asked[1]) > 20
    kuhn = rl.game("kuhn")
    folds = {view: {"p": 1} for view in rl.solve(kuhn).strategy}
    jack = kuhn.play(kuhn.play(kuhn.start(), "J"), "Q")
    assert rl.search(kuhn, simulations=8, strategy=folds).action_values(jack) == {"p": -1, "b": 1}


def test_it_plays_a_remembering_game_and_one_with_a_view_of_ones_own():
    letter = example("love_letter").LoveLetter((1, 1, 2, 3, 4, 8), 0)
    coup = rl.game("coup", view=lambda seen: (seen.hand, seen.actions))
    for game in (rl.remembering(letter), rl.remembering("kuhn"), coup):
        result = rl.match(game, [rl.search(game, simulations=50), "uniform"], 300)
        assert result.mean[0] > result.mean[1]
    assert rl.match(rl.remembering(letter), [rl.search(letter, simulations=5)], 10).games == 10


def test_openspiels_games():
    pytest.importorskip("pyspiel")
    for name in ("leduc_poker", "tic_tac_toe", "oh_hell(num_tricks_fixed=2)"):
        game = rl.game(f"openspiel:{name}")
        result = rl.match(game, [rl.search(game, simulations=40), "uniform"], 120)
        assert result.mean[0] > result.mean[1]
    leduc = rl.game("openspiel:leduc_poker")
    assert_blind(leduc, [(one.player, one.state, other.state) for one, other in look_alikes(leduc, 300)], 20)
    for name in ("phantom_ttt", "goofspiel"):
        with pytest.raises(rl.Error, match="OpenSpiel cannot"):
            rl.search(f"openspiel:{name}")


def without_the_hook(game):
    game.sample_state = None
    return game


@pytest.mark.parametrize(
    "game",
    [
        example("perudo").Perudo(),
        example("skull").Skull(),
        without_the_hook(PhantomTicTacToe()),
        without_the_hook(example("german_whist").GermanWhist()),
        RandomGame(1),
    ],
    ids=lambda game: type(game).__name__,
)
def test_a_game_that_hides_something_needs_the_hook(game):
    with pytest.raises(rl.Error, match=r"hides something: player . cannot tell .* sample_state"):
        rl.search(game)


class Written(rl.Game):
    """One player. A node is a payoff, or (its view, {action: node}), or (None, {outcome: node}) for even chances."""

    players = 1

    def __init__(self, root):
        self.root = root

    def node(self, state):
        return reduce(lambda node, move: node[1][move], state, self.root)

    def start(self):
        return ()

    def turn(self, state):
        node = self.node(state)
        return rl.END if not isinstance(node, tuple) else rl.CHANCE if node[0] is None else 0

    def actions(self, state):
        return list(self.node(state)[1])

    def chances(self, state):
        return dict.fromkeys(self.actions(state), 1 / len(self.actions(state)))

    def play(self, state, move):
        return *state, move

    def view(self, state, player):
        return self.node(state)[0]

    def payoffs(self, state):
        return [self.node(state)]


def test_a_large_payoff_that_random_play_never_meets_is_proven():
    line = 1000
    for step in range(6):
        line = step, {"on": line, **dict.fromkeys("abcd", -1)}
    search = rl.search(Written(("root", {"take": 1, "try": line})), simulations=10**5)
    assert (search.move(()), search.action_values(())) == ("try", {"take": 1, "try": 1000})


def test_what_is_seen_at_a_forced_move_is_recalled():
    sides = {coin: (("look", coin), {"ok": ("guess", {coin: 1, 1 - coin: -1})}) for coin in (0, 1)}
    game = Written(("root", {"safe": 0.5, "flip": (None, sides)}))
    assert [rl.search(game, seed=seed).move(()) for seed in range(4)] == ["flip"] * 4


def test_a_whole_shuffle_in_one_outcome_needs_the_hook():
    with pytest.raises(rl.Error, match="1,000 outcomes, too many to tell"):
        rl.search(Written((None, {seed: (seed, {"bet": 1, "fold": 0}) for seed in range(1000)})))


def test_states_of_a_plain_class_hide_nothing():
    class Pile:
        def __init__(self, left, mover):
            self.left, self.mover = left, mover

    class Race(rl.Game):
        def start(self):
            return Pile(7, 0)

        def turn(self, state):
            return state.mover if state.left > 0 else rl.END

        def actions(self, state):
            return 1, 2

        def play(self, state, taken):
            return Pile(state.left - taken, 1 - state.mover)

        def view(self, state, player):
            return state.left

        def payoffs(self, state):
            return (1, -1) if state.mover else (-1, 1)

    assert rl.search(Race()).move(Pile(7, 0)) == 1


@pytest.mark.parametrize("name", RESAMPLING)
def test_each_of_openspiels_that_resamples_can_be_played(name):
    pytest.importorskip("pyspiel")
    options = {"bridge": "(use_double_dummy_result=false)", "gin_rummy": "(num_ranks=5,num_suits=3,hand_size=4)"}
    game = rl.game(f"openspiel:{name}{options.get(name, '')}")
    assert rl.match(game, [rl.search(game, simulations=5)], 8).games == 8


def test_bad_requests():
    game = rl.game("kuhn")
    with pytest.raises(rl.Error, match="No player has a move"):
        rl.search(game).move(game.start())
    with pytest.raises(rl.Error, match="made for kuhn"):
        rl.match("leduc", [rl.search(game)])
    with pytest.raises(rl.Error, match="A search draws its moves"):
        rl.value(game, rl.search(game))
    with pytest.raises(rl.Error, match="simulations must be"):
        rl.search(game, simulations=0)


def test_a_match_that_is_given_no_length_is_timed(monkeypatch):
    monkeypatch.setattr("regretless.api.matches.THINKING_SECONDS", 0.01)
    assert 4 <= rl.match("kuhn", [rl.search("kuhn", seconds=0.002)]).games < 1000


def test_from_the_command_line(cli):
    cli("solve", "kuhn", "--out", "kuhn.rgl")
    agents = "search", "search(simulations=50, strategy='kuhn.rgl', seed=2)"
    assert cli("match", "kuhn", *agents, "--games", 20, "--json").json["games"] == 20
    assert "lower bound" in cli("eval", "kuhn", "search(simulations=20)", "--exploit", "--iterations", 50).out
    cli("match", "kuhn", "search(1)").refuses("search(seconds=1)")
    cli("match", "kuhn", "search(second=1)").refuses("Did you mean 'seconds'")
    cli("eval", "kuhn", "search").refuses("--exploit")
