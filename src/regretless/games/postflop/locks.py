"""Locks as people write them, and as a spot's options hold them. locked_play.py lays them on a tree."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from regretless.cards.deck import HANDS
from regretless.cards.ranges import Range
from regretless.core.strategy import checked_mix, checked_probability
from regretless.games.postflop.lines import steps_of
from regretless.support.errors import InputError

# Each action has a probability, or a row with one for each of the 1,326 hands. If all are 0, those actions are
# forbidden. Rows with no names are in the order of the actions. A hand with only zeros in the rows is left alone.
Mix: TypeAlias = tuple[tuple[str, float | tuple[float, ...]], ...]
Lock: TypeAlias = tuple[str, str, Mix]  # a line, its hands, and their mix
_EXAMPLE = "'check, bet 66 | KK+ | call=2/3, fold=1/3'"
_BETWEEN_SHARES = re.compile(r";|,(?!\d)")  # an action never starts with a digit, so call=0,5 is one share
_KEYWORD = re.compile(r"\s*(total|never|no|always|)\b\s*(.*)", re.IGNORECASE | re.DOTALL)
_NEXT_CLAUSE = re.compile(r"[,;]\s*(?=(?:total|never|no)\b)", re.IGNORECASE)
_VERB_WITH_S = re.compile(r"\b(check|call|fold|bet|raise)s\b", re.IGNORECASE)
_BARE_SHARE = re.compile(r"\b(check|call|fold) +([\d.]+%?)", re.IGNORECASE)  # they have no size that this could be
_ROW_TOLERANCE = 1e-3


class Tendency(NamedTuple):
    """How often some hands take some actions in all. It takes a solution to say which of them do."""

    line: str
    hands: str
    shares: tuple[tuple[str, float], ...]

    def __str__(self) -> str:
        return f"{self.line} | {self.hands} | total {', '.join(f'{name}={share!r}' for name, share in self.shares)}"


def plain_locks(locks: object) -> tuple[Lock, ...]:
    """From text, `{line: mix}`, `{line: {hands: mix}}`, or a list of these. A mix may be one action's name."""
    plain, tendencies = split_locks(locks)
    if tendencies:
        raise InputError(
            f"The lock on '{tendencies[0].line}' has a total, which needs a solution to say which hands move. Give it "
            "to `regretless postflop`, rl.postflop or solution.locked."
        )
    return plain


def split_locks(locks: object) -> tuple[tuple[Lock, ...], tuple[Tendency, ...]]:
    found = list(_locks(locks))
    plain = tuple(lock for lock in found if not isinstance(lock, Tendency))
    return plain, tuple(lock for lock in found if isinstance(lock, Tendency))


def _locks(locks: Any) -> Iterator[Lock | Tendency]:
    if isinstance(locks, Tendency):
        yield locks
    elif isinstance(locks, str) and len(lines := _one_on_each_line(locks)) > 1:
        yield from _locks(lines)
    elif isinstance(locks, str):
        line, *rest = locks.split("|")
        if len(rest) not in (1, 2):
            raise InputError(f"A lock is a line, hands (optional) and a mix, as in {_EXAMPLE}, not {locks!r}.")
        yield from _clauses(line, rest[0] if len(rest) == 2 else "any", rest[-1])
    elif isinstance(locks, Mapping):
        for line, play in locks.items():
            by_hands = isinstance(play, Mapping) and not all(map(_is_action, play))
            for hands, mix in (play if by_hands else {"any": play}).items():
                yield from _clauses(line, hands, mix)
    elif isinstance(locks, list | tuple):
        for lock in locks:
            match lock:
                case (str(line), str(hands), (*mix,)) if all(map(_is_pair, mix)) and not isinstance(lock, Tendency):
                    yield _lock(line, hands, dict(mix) if all(name for name, _ in mix) else [row for _, row in mix])
                case _:
                    yield from _locks(lock)
    elif locks is not None:
        raise InputError(f"locks must map lines to mixes, or be text such as {_EXAMPLE}, not {locks!r}.")


def _clauses(line: Any, hands: Any, mix: Any) -> Iterator[Lock | Tendency]:
    """A mix such as `total fold=60%, never raise` is two locks."""
    return (_lock(line, hands, clause) for clause in (_NEXT_CLAUSE.split(mix) if isinstance(mix, str) else [mix]))


def _one_on_each_line(text: str) -> list[str]:
    """Empty, unless every line is a whole lock."""
    lines = [line for line in text.splitlines() if line.strip()]
    return lines if all("|" in line.strip()[1:-1] for line in lines) else []


def _is_pair(item: object) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], str)


def _is_action(key: object) -> bool:
    return isinstance(key, str) and key.strip().lower().startswith(("check", "call", "fold", "bet", "raise", "all"))


def _has_rows(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _lock(line: Any, hands: Any, mix: Any) -> Lock | Tendency:
    at, keyword = str(line).strip(), ""
    if isinstance(mix, str):
        keyword, mix = _read_mix(at, mix)
    line, hands = ", ".join(steps_of(line)), hands.strip() if isinstance(hands, str) else Range(hands).to_pio()
    if _has_rows(mix):
        return line, hands, _rows(at, [""] * len(mix), mix)
    if isinstance(mix, Mapping) and any(map(_has_rows, mix.values())):
        return line, hands, _rows(at, list(map(str, mix)), list(mix.values()))
    if isinstance(mix, Mapping) and mix:
        shares = {str(action): checked_probability("In the lock on", at, action, mix[action]) for action in mix}
        if keyword == "total" and sum(shares.values()) > 1 + 1e-9:
            raise InputError(f"In the lock on {at!r} the totals add up to {sum(shares.values()):g}, which is over 1.")
        if keyword == "total":
            return Tendency(line, hands, tuple(shares.items()))
        if not any(shares.values()):
            return line, hands, tuple(shares.items())
    try:
        return line, hands, tuple((str(name), share) for name, share in checked_mix(at, mix, "In the lock on").items())
    except InputError as error:
        hint = " For how often a whole range acts, write as in 'total fold=60%'." * (" add up to 0." in str(error))
        raise InputError(f"{error}{hint}") from None


def _read_mix(at: str, text: str) -> tuple[str, dict[str, Any]]:
    """Its first word if that is `total` or `never`, and each action's share as it was typed."""
    keyword, listed = found.groups() if (found := _KEYWORD.fullmatch(text)) else ("", text)
    keyword = {"no": "never", "always": ""}.get(keyword.lower(), keyword.lower())
    listed = _VERB_WITH_S.sub(r"\1", listed)
    if bare := _BARE_SHARE.search(listed):
        meant = f"{bare[1]}={bare[2]}"
        raise InputError(f"In the lock on {at!r}, write 'total {meant}' for the whole range, or give each hand a mix.")
    parts = [part.partition("=") for part in _BETWEEN_SHARES.split(listed)]
    parts = [part for part in parts if "".join(part).strip()]
    if keyword == "never" and (not parts or any(equals for _, equals, _ in parts)):
        raise InputError(f"In the lock on {at!r}, 'never' takes actions with no shares, as in 'never raise'.")
    if keyword == "total" and not (parts and all(equals for _, equals, _ in parts)):
        raise InputError(f"In the lock on {at!r}, 'total' takes actions with shares, as in 'total fold=60%'.")
    if keyword == "total" and len({action.strip().lower() for action, _, _ in parts}) < len(parts):
        raise InputError(f"In the lock on {at!r}, an action has two totals.")
    return keyword, {action.strip(): share if equals else int(keyword != "never") for action, equals, share in parts}


def _rows(at: str, names: list[str], given: Any) -> Mix:
    try:
        rows = np.nan_to_num(np.array(given, np.float64)).clip(-100, 100)
    except (TypeError, ValueError):
        rows = np.zeros(0)
    if rows.ndim != 2 or rows.shape[1] != len(HANDS) or not len(rows):
        raise InputError(f"In the lock on {at!r}, each action needs 1,326 probabilities, as in node.strategy.")
    if not rows.any():
        raise InputError(f"In the lock on {at!r}, the array has no hand: all of it is 0 or NaN.")
    totals = rows.sum(axis=0)
    wrong = (rows.min(axis=0) < -1e-12) | ((totals != 0) & (abs(totals - 1) > _ROW_TOLERANCE))
    if wrong.any():
        hand = int(wrong.argmax())
        raise InputError(
            f"In the lock on {at!r}, {Range(np.arange(len(HANDS)) == hand)} has the probabilities "
            f"{rows[:, hand].round(4).tolist()}. They must be from 0 to 1 and add up to 1, or all be 0 or NaN."
        )
    return tuple(zip(names, map(tuple, np.maximum(rows, 0).round(7).tolist()), strict=True))
