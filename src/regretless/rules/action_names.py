"""What a game calls its actions, for a report."""

from collections.abc import Sequence
from typing import Any

from regretless.core.game import Game
from regretless.core.labels import Label, canonical, texts
from regretless.rules.look_alikes import decisions
from regretless.rules.wrappers import offers, unwrapped

_MOVES = 3000  # of random games, in which to meet the actions


def action_names(game: Game, labels: Sequence[Label]) -> dict[Label, str]:
    """By the game's own `action_text`, if it has one. That takes its own objects, so they are met in random games."""
    own: Any = unwrapped(game)
    plain = dict(zip(labels, texts(labels), strict=True))
    if not offers(own, "action_text", 1):
        return plain
    met = {canonical(action): action for at in decisions(game, _MOVES) for action in game.actions(at.state)}
    named = {label: str(own.action_text(met[label])) if label in met else name for label, name in plain.items()}
    return named if len(set(named.values())) == len(named) else plain
