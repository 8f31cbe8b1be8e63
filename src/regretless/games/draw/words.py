"""Five-card draw as Python sees it: labels, and what a player knows."""

from typing import Any, NamedTuple

from regretless.cards.deck import RANKS, SUITS

CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
ACTIONS = ("fold", "call", "raise", "check", "bet", *(f"draw {count}" for count in range(6)))
ROUNDS = ("first round", "draw", "second round", "over")
RANK_NAMES = (
    *("twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines"),
    *("tens", "jacks", "queens", "kings", "aces"),
)
POT_BANDS = {9: 12, 13: 19, 20: 45}  # in the fine view, these pots look alike
_DRAWS = ("a rival stood pat", "a rival drew 1", "a rival drew 2", "rivals drew 3+")


class Situation(NamedTuple):
    """What one player knows. docs/draw-and-coup.md describes the fields."""

    seat: int
    cards: tuple[str, ...]
    strength: int
    round: str
    pot: int
    to_call: int
    paid: tuple[int, ...]
    folded: tuple[bool, ...]
    drawn: tuple[int | None, ...]
    betting: tuple[str, str]
    actions: tuple[str, ...]


def view_words(sight: dict[str, Any], hands: list[str], fine: bool) -> str:
    """`sight` has the fields of a key, as in views.pyx."""
    parts = [hands[sight["hand"]], ROUNDS[sight["round"]]]
    if bets := sight["bets"]:
        parts.append("capped" if bets == 4 else "1 bet" if bets == 1 else f"{bets} bets")
    if sight["to_call"]:
        parts.append(f"{sight['to_call']} to call")
    if pot := sight["pot"]:
        parts.append(f"pot {pot}-{POT_BANDS[pot]}" if fine and pot in POT_BANDS else f"pot {pot}")
    parts.append(f"{sight['left']} left")
    if fine and pot:
        parts.append(f"seat {sight['seat']}")
    if sight["drawn"]:
        parts.append(_DRAWS[sight["drawn"] - 1])
    return ", ".join(parts)
