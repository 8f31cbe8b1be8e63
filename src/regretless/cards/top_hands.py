"""The best hands, as in `15%`, `top 15%` or `5%-20%`.

Classes are ranked by their exact all-in equity against the best 15% of this same ranking. Ranking them against any two
cards, then against that ranking's best 15%, and so on, arrives at it. Saved spots hold ranges as text, so it must
never change.
"""

import re
from itertools import pairwise

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASS_SIZES, CLASSES
from regretless.support.errors import InputError

_RANKING = """
    AA KK QQ JJ AKs TT AKo AQs 99 AQo 88 AJs 77 AJo ATs 66 55 ATo KQs A9s 44 KJs KQo A8s QJs KTs 33 A7s A9o A5s QTs
    JTs A6s 22 A4s KJo A3s K9s T9s A2s A8o QJo J9s 98s Q9s K8s KTo T8s 87s K7s K6s J8s A7o Q8s 76s QTo A5o JTo 97s
    K5s 86s A6o T7s 65s K4s A4o J7s Q6s Q7s 96s 75s K3s 54s K9o A3o T9o T6s Q5s K2s 85s 98o A2o J9o J6s 64s Q9o Q4s
    K8o 87o T8o J5s K7o J8o K6o 95s 74s 76o Q3s J4s Q8o 53s 97o Q2s 84s T5s 86o K5o T4s J3s 63s 43s 65o T7o J2s K4o
    J7o 94s Q6o T3s Q7o 52s 96o 73s 75o T2s 93s 54o K3o 62s 83s 82s 42s 92s T6o Q5o 85o K2o 64o J6o 72s Q4o 32s J5o
    74o 95o J4o Q3o 53o 84o Q2o T5o 63o T4o 43o J3o J2o 94o 52o T3o 73o T2o 93o 62o 83o 82o 42o 92o 72o 32o
"""
RANKING = tuple(_RANKING.split())

_NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
_SHARE = re.compile(rf"(?:top|best)?(?:({_NUMBER})%?-)?({_NUMBER})%", re.IGNORECASE)
_BARE = re.compile(f"{_NUMBER}%")  # it could be a weight, too
_SPAN = rf"{_NUMBER} ?%? ?- ?{_NUMBER} ?%"
_SPACED = re.compile(rf"(?<![\w.:@])(?:(?:top|best) ?(?:{_SPAN}|{_NUMBER}(?: ?%)?)|{_SPAN})", re.IGNORECASE)
_BESIDE_HANDS = re.compile(rf"(?<=[\w+] ){_NUMBER}%(?![^ ,;])|(?<![^ ,;]){_NUMBER}%(?= \w)")


def _midpoints() -> list[float]:
    """For each hand, the percentage of all hands that lie above the middle of its class."""
    best_first = [CLASSES.index(name) for name in RANKING]
    sizes, above = CLASS_SIZES[best_first], np.empty(169)
    above[best_first] = np.cumsum(sizes) - sizes / 2
    return list(100 * above[CLASS_OF_HAND] / 1326)


_MIDPOINTS = _midpoints()


def is_share(item: str) -> bool:
    return bool(_SHARE.fullmatch(item))


def top_hands(item: str) -> list[int] | None:
    """The places in HANDS of a share's hands, or None if `item` is no share. A class is in if its middle is."""
    if not (share := _SHARE.fullmatch(item)):
        return None
    low, high = sorted(float(end or 0) for end in share.groups())
    if high > 100:
        raise InputError(f"{item!r} is more than all hands. The best hands are from 0% to 100%.")
    hands = [hand for hand, midpoint in enumerate(_MIDPOINTS) if low < midpoint <= high]
    if not hands:
        raise InputError(f"{item!r} has no hands. A share is rounded to whole classes, and AA alone is 0.45%.")
    return hands


def closed_up(line: str) -> str:
    """With each share such as `top 15%` or `5% - 20%` as one word."""
    return _SPACED.sub(lambda share: share[0].replace(" ", ""), line)


def refuse_stray_weights(lines: list[str], items: list[str]) -> None:
    """In `50% AA`, `AA 50%, KK` or a table with a broken row, the percentage is hardly meant as the best hands."""
    after_hands = [
        item
        for before, item in pairwise(items)
        if _BARE.fullmatch(item) and not (is_share(before) or re.search(r"[:@\[]", before))
    ]
    doubtful = after_hands if len(after_hands) > 1 or len(lines) > 1 else []
    doubtful += [found[0] for line in lines if (found := _BESIDE_HANDS.search(line.replace(" %", "%")))]
    if share := next(filter(set(items).__contains__, doubtful), None):  # not one that follows a colon on the line above
        raise InputError(
            f"{share!r} is not clear here. A weight follows a colon, as in AQo:{share}. For the best hands, "
            f"write top {share}."
        )
