"""Why the bot has moved as it did, for the person who is playing it."""

import random
from collections import Counter
from collections.abc import Hashable
from typing import Any

from regretless.agents.agent import Agent
from regretless.agents.explanation import Explanation, described_beliefs
from regretless.agents.person import Sitting
from regretless.agents.strategies import AgentLike, agent_for
from regretless.api.questioning import explain_in
from regretless.core.game import Game
from regretless.core.labels import Label, canonical
from regretless.games.narration import OpenNarrator
from regretless.games.registry import narrator_of
from regretless.rules.played import PlayedGame
from regretless.rules.wrappers import offers, unwrapped
from regretless.support.errors import Error
from regretless.support.payoff_text import fixed_text

_BELIEFS_SHOWN = 12
_SEARCHED = (
    "Each worth is the mean payoff in the search for this move. A search plays the move that it has tried most, and "
    "the mean of one that it tried seldom may be far out."
)


class Answerable(Agent):
    """A bot in a sitting, which keeps what it has worked out for each move of the present game."""

    def __init__(self, played: PlayedGame, bot: AgentLike, sitting: Sitting) -> None:
        self._played, self._bot, self._sitting = played, bot, sitting
        self._agent = agent_for(played, bot)
        self._values: dict[int, dict[Label, float] | None] = {}  # by the move's place in the line

    def begin(self, seed: int) -> None:
        self._values.clear()
        self._agent.begin(seed)

    def act(self, game: Game, state: Any, rng: random.Random) -> Hashable:
        move = self._agent.act(game, state, rng)
        has_choice = len(list(game.actions(state))) > 1  # a search does not think about a forced move
        self._values[len(self._sitting.line)] = self._agent.latest_values() if has_choice else {}
        return move

    def why(self, place: int) -> dict[str, Any]:
        """As `rl.explain`. Where that has no answer, it gives the reason, and whatever the bot can still say."""
        game, narrator, (state, move) = self._played.game, self._sitting.narrator, self._sitting.line[place]
        player, menu, values = game.turn(state), narrator.menu(state), self._values[place]
        mix: dict[Label, float] = {}
        beliefs: dict[str, Any] = {}
        notes = [_SEARCHED if values else "It had no other move."]
        if values is None:
            try:
                found = explain_in(self._played, self._bot, player, [canonical(game.view(state, player))], None)
            except Error as error:
                mix, values = self._mix(state, list(menu.values())), {}
                notes = [f"There is no figure for what each move is worth. {error}"]
            else:
                mix, values, beliefs = found.mix, found.action_values, self._beliefs(found)
                notes = [f"Times that it has this view in a game against itself: {found.reach:.3g}.", *found.notes]
        size = max(map(abs, values.values()), default=0)
        rows = [
            {
                "name": name,
                "isPlayed": (label := canonical(action)) == canonical(move),
                "share": mix.get(label),
                "worth": fixed_text(values[label], size) if label in values else "",
            }
            for name, action in menu.items()
        ]
        return {"situation": narrator.situation(state, player), "actions": rows, "notes": notes} | beliefs

    def _mix(self, state: Any, actions: list[Any]) -> dict[Label, float]:
        if self._agent.has_memory:  # it would take the question for a move
            return {}
        shares = self._agent.mix_at(self._played.game, state, actions) or [1 / len(actions)] * len(actions)
        return dict(zip(map(canonical, actions), shares, strict=True))

    def _beliefs(self, found: Explanation) -> dict[str, Any]:
        """By what the person would be shown, where the game can say that when it is not their turn."""
        narrator = narrator_of(rules := unwrapped(self._played.game))
        totals: Any = Counter()
        if are_shown := offers(rules, "render_for", 2) or isinstance(narrator, OpenNarrator):
            for state, odds in found.beliefs:
                totals[narrator.situation(state, self._sitting.person)] += odds
        else:
            totals.update(described_beliefs(found))
        shown, rest = totals.most_common()[:_BELIEFS_SHOWN], totals.most_common()[_BELIEFS_SHOWN:]
        shown += [(f"{len(rest):,} others", sum(odds for _, odds in rest))] * bool(rest)
        return {"beliefs": shown, "areOfYourView": are_shown}
