"""The decisions that a file's options make, for the settings that can be read only against the tree."""

from collections.abc import Iterator, Mapping
from typing import Any

from regretless.cards.deck import parse_board
from regretless.games.postflop.betting import MOST_SITUATIONS
from regretless.games.postflop.game import OPTIONS
from regretless.games.postflop.named_lines import Edits
from regretless.games.postflop.situations import BettingRules, Situation
from regretless.games.postflop.stakes import read_stakes


def rules_of(options: Mapping[str, Any]) -> BettingRules | None:
    """None without a pot or a stack. A file with no board is for flops."""
    if "pot" not in options or "stack" not in options:
        return None
    return BettingRules(read_stakes(6 - (len(parse_board(options.get("board", ""))) or 3), OPTIONS | dict(options)))


def bets_at(rules: BettingRules, at: Situation, edits: Edits) -> dict[str, int]:
    """Their amounts by their names, with any that are removed."""
    return rules.offered(at, edits.added).bets


def actions_at(rules: BettingRules, at: Situation, edits: Edits) -> dict[str, Situation | None]:
    """Each action and the next decision, if there is one. It includes those that are removed."""
    bets = bets_at(rules, at, edits)
    return {action: rules.after(at, action, bets) for action in (*at.passive, *bets)}


def situations(rules: BettingRules) -> Iterator[Situation]:
    """Each once, in a tree with no lines added or removed."""
    waiting, seen = [Situation(0)], {Situation(0)}
    while waiting and len(seen) < MOST_SITUATIONS:
        yield (at := waiting.pop())
        new = [then for then in actions_at(rules, at, Edits()).values() if then and then not in seen]
        seen.update(new)
        waiting += new


def is_same_tree(rules: BettingRules, edits: Edits, other_rules: BettingRules, other_edits: Edits) -> bool:
    """Both must have the same pot, stack and board. It takes as long as the smaller has decisions."""
    waiting = [((Situation(0), edits), (Situation(0), other_edits))]
    while waiting:
        ours, theirs = (_kept(own, *place) for own, place in zip((rules, other_rules), waiting.pop(), strict=True))
        if ours.keys() != theirs.keys():
            return False
        waiting += [(one, other) for action, one in ours.items() if one and (other := theirs[action])]
    return True


def _kept(rules: BettingRules, at: Situation, edits: Edits) -> dict[str, tuple[Situation, Edits] | None]:
    actions = {action: then for action, then in actions_at(rules, at, edits).items() if action not in edits.removed}
    return {action: then and (then, edits.below.get(action, Edits())) for action, then in actions.items()}
