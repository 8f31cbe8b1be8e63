"""Checks that a game's `sample_state` keeps what a player knows, and gives away nothing else."""

import math
import random
from itertools import islice
from typing import Any

from regretless.core.game import ALL, Game
from regretless.core.labels import canonical, literal, readable
from regretless.rules.look_alikes import Decision, are_equal, decisions, look_alikes
from regretless.rules.simultaneous import in_turns
from regretless.rules.wrappers import offers, own_state
from regretless.support.errors import RulesError

_MOVES = 3000
_PAIRS = 200
_SAMPLES = 10  # for each pair, where the same random numbers do not settle it
_STANDARD_ERRORS = 5

_NOT_BLIND = (
    "With the same random numbers, sample_state() gives other results for states that the player cannot tell apart, so "
    "a search may be able to cheat. Deal from all the cards that the player has not seen, the others' hands among "
    "them, and sort those first."
)
_UNCOMPARED = "States compare by identity, so whether sample_state() gives anything away was not checked."


def misfit(game: Game) -> str | None:
    """A method of that name with other arguments may be the user's own, but is more likely a slip."""
    if callable(getattr(game, "sample_state", None)) and not offers(game, "sample_state", 3):
        return "Its sample_state is ignored, since it does not take (self, state, player, rng)."
    return None


def check_resampling(game: Any) -> list[str]:
    """Raises on a mistake, and gives notes."""
    turns = in_turns(game)
    has_whole_views = game._rl_traits.family is None  # in Coup, say, players know more than their views keep
    met = list(decisions(turns, _MOVES))
    for seed, decision in enumerate(met):
        _check_knowledge(game, turns, decision, seed)
    if not are_equal(game.start(), game.start()):
        return [_UNCOMPARED]

    def sample(state: Any, player: int, seed: int) -> Any:
        return game.sample_state(state, player, random.Random(seed))

    by_itself = []  # each true state, with one that sample_state() says is like it
    for seed, decision in enumerate(met[:: len(met) // _PAIRS + 1]):
        state = own_state(turns, decision.state)
        twin = sample(state, decision.player, seed)
        if not are_equal(twin, sample(state, decision.player, seed)):
            raise _mistake("gave two results for the same random numbers. Draw from its rng alone", decision)
        by_itself.append((decision, state, twin))
    by_play = [
        (one, own_state(turns, one.state), own_state(turns, other.state))
        for one, other in islice(look_alikes(turns, 10 * _MOVES), _PAIRS * has_whole_views)
    ]

    def differing(pairs: list[tuple[Decision, Any, Any]]) -> list[tuple[Decision, Any, Any]]:
        return [
            (at, state, twin)
            for seed, (at, state, twin) in enumerate(pairs, len(met))
            if not are_equal(sample(state, at.player, seed), sample(twin, at.player, seed))
        ]

    unsettled, apart = differing(by_itself), differing(by_play)
    if apart and not unsettled:  # it takes no notice of what it deals again, so it keeps whatever these differ in
        at, state, twin = apart[0]
        both = f"{readable(state)} from {readable(twin)}"
        raise _mistake(f"keeps something that no view has shown player {at.player}: it tells {both}", at)

    # A true state should come up as often from itself as from its twin.
    from_itself = from_twin = 0
    for seed, (at, state, twin) in enumerate((unsettled + apart) * _SAMPLES, 2 * len(met)):
        from_itself += are_equal(sample(state, at.player, seed), state)
        from_twin += are_equal(sample(twin, at.player, seed), state)
    if abs(from_itself - from_twin) > _STANDARD_ERRORS * math.sqrt(from_itself + from_twin):
        too_seldom = "gives the true state too seldom, which gives it away. Put the others' cards back before dealing"
        too_often = "gives the true state more often than the player could guess it"
        raise _mistake(too_often if from_itself > from_twin else too_seldom, (unsettled + apart)[0][0])
    return [_NOT_BLIND] if unsettled else []


def _check_knowledge(game: Any, turns: Game, decision: Decision, seed: int) -> None:
    player, state = decision.player, own_state(turns, decision.state)
    known = _known(game, state, player)
    if (sampled := game.sample_state(state, player, random.Random(seed))) is None:
        raise _mistake("must return a state", decision)
    if _known(game, state, player) != known:
        raise _mistake("changed the state that it was given. It must return a new one", decision)
    if (now := _known(game, sampled, player)) != known:
        what = next(name for name in known if now[name] != known[name])
        change = f"from {literal(known[what])} to {literal(now[what])}"
        raise _mistake(f"must keep what player {player} knows, but it changed {what} {change}", decision)


def _known(game: Any, state: Any, player: int) -> dict[str, Any]:
    if (turn := game.turn(state)) not in (ALL, player):
        return {"the turn": turn}
    actions = game.choices(state, player) if turn == ALL else game.actions(state)
    view = canonical(game.view(state, player))
    return {"the turn": turn, "their view": view, "their actions": frozenset(map(canonical, actions))}


def _mistake(problem: str, decision: Decision) -> RulesError:
    return RulesError(f"sample_state() {problem}. Moves that lead there: {decision.history()}.")
