"""Hand histories in the English text of PokerStars, which several other sites and converters write too.

PokerKit's own parser of this text leaves out antes and mucked cards, and takes a move that it cannot place for a fold.
So the lines are read here, and PokerKit referees them.
"""

import re
from collections.abc import Iterator

from regretless.formats.histories.record import (
    CALL,
    CHECK,
    DEAL,
    FOLD,
    OTHER_GAME,
    RAISE,
    Entry,
    Move,
    Record,
    Seat,
    Skip,
    amount_in,
    cards_in,
    show,
)

_LONGEST_LINE = 500  # any other is a note, or no part of a history
_MONEY = r"(?:Rs\. ?|[^\s\d(+-]{1,3})?(\d[\d.,]*)[^\s\d),]?"
_HEADER = re.compile(r"[A-Za-z. ]{0,40}(?:Hand|Game) #([\w-]{1,40}):(.*)", re.IGNORECASE)
_LATE_HEADER = re.compile(r"PokerStars [A-Za-z ]{0,20}#\d+:.*")  # the client may go on where a crash cut a line short
_NO_LIMIT = re.compile(r"(?i)(?<!6\+ )(?<!Split )(?<!Swap )(?<!Showtime )(?:Hold['’]?em No Limit|No Limit Hold['’]?em)")
_BLINDS = re.compile(rf"\({_MONEY}/{_MONEY}")
_CAP = re.compile(rf" {_MONEY} Cap\b")
_SEAT = re.compile(r"Seat (\d{1,2}): (.+) \((.+?) in chips(?:, [^)]*)?\)(?: is sitting out| out of hand.*| \[.*)?")
_STREET = re.compile(r"\*\*\* (FIRST |SECOND )?(?:FLOP|TURN|RIVER) \*\*\*.*?(?:\[([^][]*)\])?")
_ENDING = r"(?: and (?:is all-in|has reached the .* cap))?"
_POST = re.compile(rf"posts (the ante|small blind|big blind|small & big blinds|straddle) {_MONEY}{_ENDING}")
_WAGER = re.compile(rf"(calls|bets|raises \S+(?: \S+)? to) {_MONEY}{_ENDING}")
_PLAIN_MOVE = re.compile(r"(folds|checks|shows)(?: \[([^]]*)\].*)?")
_ANY_MOVE = re.compile(r"(?:posts|calls|bets|raises|folds|checks)\b")
_SEEN_AT_THE_END = re.compile(r"(?: \([a-z ]+\))* (?:showed|mucked) \[([^]]*)\]")
_ADDED = re.compile(rf"STP added: {_MONEY}")  # "splash the pot"
_TOTAL = re.compile(rf"Total pot {_MONEY}(?: .*)?")


def entries(text: str) -> Iterator[Entry]:
    """A hand starts at its header, or if that is spoilt, at a seat that follows another hand's play."""
    lines = [
        line.replace("\xa0", " ").strip().lstrip("\ufeff") if len(line) <= _LONGEST_LINE else ""
        for line in text.split("\n")
    ]
    starts: list[tuple[int, str]] = []
    is_seating = False
    for at, line in enumerate(lines):
        if ' said, "' not in line and (late := _LATE_HEADER.search(line)):
            lines[at] = line = late[0]
        if header := _HEADER.fullmatch(line):
            starts.append((at, header[1]))
            is_seating = True
        elif not is_seating and _SEAT.fullmatch(line):
            starts.append((at, ""))
            is_seating = True
        elif line.startswith("*** "):
            is_seating = False
    for (start, name), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        yield Entry(start + 1, name, "\n".join(lines[start:end]))


def record_of(entry: Entry) -> Record:
    first, *rest = entry.text.split("\n")
    if not (header := _HEADER.fullmatch(first)):
        raise Skip("no line such as 'PokerStars Hand #1: ...' comes before its seats", entry.line)
    if not _NO_LIMIT.search(header[2]):
        raise Skip(OTHER_GAME)
    reader = _Reader(header[2], entry.line)
    for number, line in enumerate(rest, entry.line + 1):
        reader.read(line, number)
    return reader.record()


class _Reader:
    """Until the record is made, a move's seat is the number that it has at the table."""

    def __init__(self, header: str, line: int) -> None:
        self._header, self._line = header, line
        self._seats: dict[int, Seat] = {}
        self._blinds: dict[str, int] = {}  # the seats of the small and the big one
        self._dealt_in: set[int] = set()
        self._moves: list[Move] = []
        self._added = 0
        self._total: tuple[int, int] | None = None
        self._is_summary = False
        blinds = _BLINDS.search(header)
        self._big_blind = amount_in(blinds[2], line) if blinds else 0

    def read(self, text: str, line: int) -> None:
        if self._is_summary:
            self._read_summary(text, line)
        elif (seat := self._seat_named(text, ": ")) is not None:
            self._read_move(seat, text[len(self._seats[seat].name) + 2 :].strip(), line)
        elif not self._dealt_in and (found := _SEAT.fullmatch(text)):
            name, stack = found[2], re.sub(r"^(?:Rs\.|[^\d-]{1,3})", "", found[3])
            if int(found[1]) in self._seats or any(name == other.name for other in self._seats.values()):
                raise Skip("a seat or a name is there twice", line)
            self._seats[int(found[1])] = Seat(name, amount_in(stack, line))
        elif text.startswith("Dealt to ") and (seat := self._seat_named(text[9:], " [")) is not None:
            show(self._seats[seat], cards_in(text[9 + len(self._seats[seat].name) :], line), line)
        elif found := _STREET.fullmatch(text):
            if found[1] != "SECOND ":  # a hand is run twice only once its betting is over
                self._moves.append(Move(line, DEAL, cards=cards_in(found[2] or "", line)))
        elif found := _ADDED.fullmatch(text):
            self._added += amount_in(found[1], line)
        elif text == "*** SUMMARY ***":
            self._is_summary = True
        elif _ANY_MOVE.match(text.rpartition(": ")[2]) and ": " in text and ' said, "' not in text:
            raise Skip(f"{text.rpartition(': ')[0]} has no seat", line)

    def record(self) -> Record:
        order = self._order()
        seats = [self._seats[number] for number in order]
        if cap := _CAP.search(self._header):
            for seat in seats:
                seat.stack = min(seat.stack, amount_in(cap[1], self._line))
        big_blind = self._big_blind or max(seat.blind for seat in seats)
        moves = [move if move.verb == DEAL else move._replace(seat=order.index(move.seat)) for move in self._moves]
        is_tournament = "tournament #" in self._header.lower()
        return Record(self._line, seats, big_blind, big_blind, is_tournament, moves, self._added, self._total)

    def _order(self) -> list[int]:
        """The seats that are dealt in, from the first to act after the flop."""
        if not self._moves and not self._total:
            raise Skip("the history has no play", self._line)
        if "big blind" not in self._blinds:
            if any(0 < seat.stack <= seat.dead for seat in self._seats.values()):  # the ante took all that they had
                return sorted(self._dealt_in)
            raise Skip("no one posts a big blind", self._line)
        first = self._blinds["big blind"]
        if len(self._dealt_in) > 2:  # heads-up, the button has the small blind
            first = self._blinds.get("small blind", first)
        return sorted(self._dealt_in, key=lambda number: (number < first, number))

    def _seat_named(self, text: str, then: str) -> int | None:
        """Whose name the text starts with. A name may hold any mark, and may begin with another's."""
        fitting = [number for number, seat in self._seats.items() if text.startswith(seat.name + then)]
        return max(fitting, key=lambda number: len(self._seats[number].name), default=None)

    def _read_move(self, seat: int, text: str, line: int) -> None:
        if found := _POST.fullmatch(text):
            self._post(seat, found[1], amount_in(found[2], line))
        elif found := _WAGER.fullmatch(text):
            self._moves.append(Move(line, CALL if found[1] == "calls" else RAISE, seat, amount_in(found[2], line)))
        elif found := _PLAIN_MOVE.fullmatch(text):
            show(self._seats[seat], cards_in((found[2] or "").replace("XX", ""), line), line)
            if found[1] != "shows":
                self._moves.append(Move(line, FOLD if found[1] == "folds" else CHECK, seat))
        elif _ANY_MOVE.match(text):
            raise Skip(f"{text!r} is no move that can be read", line)
        else:  # such as sitting out
            return
        self._dealt_in.add(seat)

    def _post(self, number: int, kind: str, amount: int) -> None:
        seat = self._seats[number]
        is_in_turn = kind not in self._blinds and "big blind" not in self._blinds
        if kind == "straddle" or (kind == "big blind" and not is_in_turn and amount > self._big_blind > 0):
            seat.blind = amount
        elif kind in ("small blind", "big blind") and is_in_turn:
            seat.blind, self._blinds[kind] = amount, number
        elif kind in ("the ante", "small blind"):
            seat.dead += amount
        else:  # a player who joins posts a big blind, and a dead small one if they have missed that too
            live = min(amount, self._big_blind or amount)
            seat.blind, seat.dead = -live, seat.dead + amount - live

    def _read_summary(self, text: str, line: int) -> None:
        if found := _TOTAL.fullmatch(text):
            self._total = line, amount_in(found[1], line)
        for number, seat in self._seats.items():
            start = f"Seat {number}: {seat.name}"
            if text.startswith(start) and (found := _SEEN_AT_THE_END.match(text, len(start))):
                show(seat, cards_in(found[1].replace("XX", ""), line), line)
