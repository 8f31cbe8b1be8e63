"""Why the bot has moved as it did, for the person who is playing it."""

from collections import Counter
from typing import Any

from regretless.agents.agent import Agent
from regretless.agents.explanation import Explanation, described_beliefs
from regretless.agents.person import Sitting
from regretless.agents.strategies import AgentLike
from regretless.api.questioning import explain_in
from regretless.core.labels import Label, canonical
from regretless.rules.played import PlayedGame
from regretless.rules.wrappers import offers, unwrapped
from regretless.support.errors import Error
from regretless.support.payoff_text import fixed_text

_BELIEFS_SHOWN = 12
_SEARCHED = "A search keeps no table. Each worth is the mean payoff in a new search from the same state."


def why(played: PlayedGame, bot: AgentLike, agent: Agent, sitting: Sitting, state: Any, move: Any) -> dict[str, Any]:
    """As `rl.explain`. Where that has no answer, it gives the reason, and whatever the bot can still say."""
    game, narrator = played.game, sitting.narrator
    player, menu = game.turn(state), narrator.menu(state)
    mix: dict[Label, float] = {}
    beliefs: list[tuple[str, float]] = []
    notes = [_SEARCHED]
    if (values := agent.values_at(game, state)) is None:
        try:
            found = explain_in(played, bot, player, [canonical(game.view(state, player))], None)
        except Error as error:
            values, notes = {}, [f"There is no figure for what each move is worth. {error}"]
            if not agent.has_memory:  # which would take the question for a move
                shares = agent.mix_at(game, state, list(menu.values())) or [1 / len(menu)] * len(menu)
                mix = dict(zip(map(canonical, menu.values()), shares, strict=True))
        else:
            mix, values, beliefs = found.mix, found.action_values, _beliefs(found, sitting)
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
    return {"situation": narrator.situation(state, player), "actions": rows, "beliefs": beliefs, "notes": notes}


def _beliefs(found: Explanation, sitting: Sitting) -> list[tuple[str, float]]:
    """By what the person would see, where the game can show that."""
    rules: Any = unwrapped(sitting.game)
    totals: Any = Counter()
    if offers(rules, "render_for", 2):
        for state, odds in found.beliefs:
            totals[str(rules.render_for(state, sitting.person))] += odds
    else:
        totals.update(described_beliefs(found))
    likeliest: list[tuple[str, float]] = totals.most_common()
    shown, rest = likeliest[:_BELIEFS_SHOWN], likeliest[_BELIEFS_SHOWN:]
    return shown + [(f"{len(rest):,} others", sum(odds for _, odds in rest))] * bool(rest)
