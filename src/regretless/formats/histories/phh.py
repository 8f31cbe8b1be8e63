"""Hand histories in PHH, which is TOML: one hand in a .phh file, or in a .phhs file one under each [heading]."""

import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from regretless.formats.histories.record import (
    CHECK_OR_CALL,
    DEAL,
    FOLD,
    MOST_PLAYERS,
    OTHER_GAME,
    RAISE,
    UNKNOWN_STACK,
    Entry,
    Move,
    Record,
    Seat,
    Skip,
    amount_in,
    cards_in,
    import_pokerkit,
    show,
)

_HEADING = re.compile(r"[ \t\ufeff]*\[ *(?!_)([\w-]{1,40}|\"\w{1,40}\") *\][ \t]*(?:#.*)?")  # _ is for a user's fields
_NUMBER = re.compile(r"^[ \t]*hand[ \t]*=[ \t]*['\"]?([\w-]{1,40})", re.MULTILINE)
_VARIANT = re.compile(r"^[ \t]*variant[ \t]*=", re.MULTILINE)
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_MOST_ACTIONS = 1000


def is_phh(text: str) -> bool:
    return bool(_VARIANT.search(text))


def entries(text: str) -> Iterator[Entry]:
    """Each is read alone, so that a fault in one costs no other."""
    lines = text.replace("\xa0", " ").split("\n")
    headings = [(at, found[1]) for at, line in enumerate(lines) if (found := _HEADING.fullmatch(line))]
    ends = [*(at for at, _ in headings), len(lines)]
    if is_phh(above := "\n".join(lines[: ends[0]])) or not headings:
        yield _entry(1, "", above)
    for (start, name), end in zip(headings, ends[1:], strict=True):
        yield _entry(start + 1, name.strip('"'), "\n".join(["", *lines[start + 1 : end]]))


def _entry(line: int, heading: str, text: str) -> Entry:
    number = _NUMBER.search(text)
    return Entry(line, number[1] if number else heading, text)


def record_of(entry: Entry) -> Record:
    history = _loaded(entry)
    if not isinstance(history.variant, str) or history.variant not in history.game_types:
        raise Skip(f"PHH has no variant {history.variant!r}", _line_of(entry, "variant"))
    if history.variant != "NT":
        raise Skip(OTHER_GAME)
    seats = _seats(history, entry)
    if not (min_bet := amount_in(str(history.min_bet), _line_of(entry, "min_bet"))):
        raise Skip("min_bet must be above 0", _line_of(entry, "min_bet"))
    big_blind = max(0, *(seat.blind for seat in seats[:2])) or min_bet
    record = Record(entry.line, seats, big_blind, min_bet, history.level is not None)
    for action, line in _actions(history.actions, entry):
        _read_action(record, action, line)
    return record


def _loaded(entry: Entry) -> Any:
    pokerkit = import_pokerkit()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of fields that it does not know
            return pokerkit.HandHistory.loads(entry.text, parse_value=Decimal)
    except TypeError as error:
        missing = re.findall(r"'(\w+)'", str(error)) if "missing" in str(error) else []
        raise Skip(f"it has no {' or '.join(missing)}" if missing else "it is not PHH", entry.line) from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        place = _PLACE.search(str(error))
        below = int(place[1]) - 1 if place and place[1] else entry.text.rstrip().count("\n")
        raise Skip(f"it is not TOML: {_PLACE.sub('', str(error))[:100]}", entry.line + below) from None


def _seats(history: Any, entry: Entry) -> list[Seat]:
    stacks = history.starting_stacks
    if not isinstance(stacks, list) or not 2 <= len(stacks) <= MOST_PLAYERS:
        raise Skip(f"starting_stacks must list from 2 to {MOST_PLAYERS} stacks", _line_of(entry, "starting_stacks"))

    def listed(name: str) -> list[Any]:
        if not isinstance(values := getattr(history, name), list) or len(values) != len(stacks):
            raise Skip(f"{name} must have an entry for each of the {len(stacks)} players", _line_of(entry, name))
        return values

    def amounts(name: str) -> list[int]:
        return [_amount(name, value, _line_of(entry, name)) for value in listed(name)]

    names = [f"p{at + 1}" for at in range(len(stacks))] if history.players is None else listed("players")
    antes, blinds = amounts("antes"), amounts("blinds_or_straddles")
    if len(stacks) == 2:  # the button is last, but its small blind is listed first
        antes, blinds = antes[::-1], blinds[::-1]
    return list(map(Seat, map(str, names), amounts("starting_stacks"), antes, blinds))


def _amount(name: str, value: object, line: int) -> int:
    if name == "starting_stacks" and str(value) == str(Decimal("inf")):
        return UNKNOWN_STACK
    if name == "blinds_or_straddles" and str(value).startswith("-"):
        return -amount_in(str(value)[1:], line)
    return amount_in(str(value), line)


def _actions(actions: object, entry: Entry) -> Iterator[tuple[str, int]]:
    """Each with its line."""
    if not isinstance(actions, list) or len(actions) > _MOST_ACTIONS or not all(type(one) is str for one in actions):
        raise Skip(f"actions must list up to {_MOST_ACTIONS:,} texts", _line_of(entry, "actions"))
    at = _place_of(entry, "actions")
    line = entry.line + entry.text.count("\n", 0, at)
    for action in actions:
        if (found := entry.text.find(action, at)) >= 0:
            line, at = line + entry.text.count("\n", at, found), found + len(action)
        yield action, line


def _read_action(record: Record, action: str, line: int) -> None:
    def seat(player: str) -> int:
        if player not in (players := [f"p{at + 1}" for at in range(len(record.seats))]):
            raise Skip(f"there is no player {player[:40]}", line)
        return players.index(player)

    match action.partition("#")[0].split():
        case ["d", "dh", player, cards] | [player, "sm", cards]:
            known = "" if "?" in cards or cards == "-" else cards
            show(record.seats[seat(player)], cards_in(known, line), line)
        case ["d", "db", cards]:
            if "?" in cards:
                raise Skip("a card of the board is not known")
            record.moves.append(Move(line, DEAL, cards=cards_in(cards, line)))
        case [player, "f" | "cc" as verb]:
            record.moves.append(Move(line, FOLD if verb == "f" else CHECK_OR_CALL, seat(player)))
        case [player, "cbr", amount]:
            record.moves.append(Move(line, RAISE, seat(player), amount_in(amount, line)))
        case [] | [_, "sm"]:
            pass
        case _:
            raise Skip(f"{action[:60]!r} is no action of hold'em", line)


def _place_of(entry: Entry, key: str) -> int:
    found = re.search(rf"^[ \t]*{key}\b", entry.text, re.MULTILINE)
    return found.start() if found else 0


def _line_of(entry: Entry, key: str) -> int:
    return entry.line + entry.text.count("\n", 0, _place_of(entry, key))
