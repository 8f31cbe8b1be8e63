"""Plays a record through PokerKit's rules, and puts what followed a heads-up flop in the solver's terms."""

import warnings
from typing import Any

from regretless.cards.deck import format_cards, hand_index
from regretless.formats.histories.hand import CALLS, CHECKED, LIMPED, RAISES, Hand, Player, Street, positions_of
from regretless.formats.histories.record import (
    CALL,
    CHECK,
    DEAL,
    FOLD,
    MOST_PLAYERS,
    RAISE,
    UNKNOWN_STACK,
    Move,
    Record,
    Skip,
    amount_text,
    import_pokerkit,
)

_NO_FLOP = "it ended before the flop"
_ALL_IN = "a player was all in before the flop"


def hand_of(record: Record) -> Hand:
    _check_cards(record)
    if any(seat.stack <= seat.dead + abs(seat.blind) for seat in record.seats):
        # They see any flop. The others must still call the whole blind, which is not PokerKit's rule.
        raise Skip(_ALL_IN if any(move.verb == DEAL for move in record.moves) else _NO_FLOP)
    if not 2 <= len(record.seats) <= MOST_PLAYERS:
        raise Skip(f"it must have from 2 to {MOST_PLAYERS} players, and has {len(record.seats)}", record.line)
    if not any(seat.blind > 0 for seat in record.seats):
        raise Skip("it has no blinds")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # PokerKit's, of folds that face no bet and cards that are not known
        table = _Table(record)
        for move in record.moves:
            table.play(move)
        return table.hand()


def _check_cards(record: Record) -> None:
    dealt = [(seat.cards_line, seat.cards) for seat in record.seats]
    board = [(move.line, move.cards) for move in record.moves if move.verb == DEAL]
    for (line, cards), count in zip(board, (3, 1, 1), strict=False):
        if len(cards) != count:
            raise Skip(f"the board gets {len(cards)} cards, where it should get {count}", line)
    seen: set[int] = set()
    for line, cards in sorted(dealt + board[:3]):
        if twice := seen.intersection(cards):
            raise Skip(f"{format_cards([min(twice)])} is dealt twice", line)
        seen.update(cards)


class _Table:
    """PokerKit sees the bets. It is told no card, since no showdown is needed, and no dead money."""

    def __init__(self, record: Record) -> None:
        pokerkit = import_pokerkit()
        self._record, seats = record, record.seats
        self._stacks = [seat.stack - seat.dead for seat in seats]
        self._dead = record.added + sum(seat.dead for seat in seats)
        steps = pokerkit.Automation
        automatic = steps.ANTE_POSTING, steps.BET_COLLECTION, steps.BLIND_OR_STRADDLE_POSTING
        blinds = [seat.blind for seat in seats][:: -1 if len(seats) == 2 else 1]
        game = pokerkit.NoLimitTexasHoldem(automatic, True, 0, blinds, record.min_bet, mode=pokerkit.Mode.CASH_GAME)
        self._state: Any = game(self._stacks, len(seats))
        for _ in seats:
            self._state.deal_hole("????")
        self._paid = [abs(seat.blind) for seat in seats]  # on all streets
        self._preflop: dict[int, str] = {}  # each seat's last action there
        self._raises = 0  # before the flop
        self._at_flop: list[int] = []
        self._board: tuple[int, ...] = ()
        self._streets: list[Street] = []

    def play(self, move: Move) -> None:
        state = self._state
        if move.verb == DEAL:
            return self._deal(move)
        name, facing = self._record.seats[move.seat].name, state.checking_or_calling_amount
        if move.seat != state.actor_index:
            if state.actor_index is None and self._is_idle(move):
                return None
            turn = "no one's" if state.actor_index is None else f"{self._record.seats[state.actor_index].name}'s"
            raise Skip(f"{name} acts, but it is {turn} turn", move.line)
        before = state.bets[move.seat]
        if move.verb == FOLD:
            action = FOLD
            state.fold()
        elif move.verb == RAISE and not self._is_only_a_call(move):
            action = self._raise(move)
            self._paid[move.seat] += (move.amount or 0) - before
        elif (move.verb == CHECK and facing) or (move.verb == CALL and move.amount != facing):
            said = "checks" if move.verb == CHECK else f"calls {amount_text(move.amount or 0)}"
            raise Skip(f"{name} {said}, but has {amount_text(facing)} to call", move.line)
        else:
            action = CALL if facing else CHECK
            self._paid[move.seat] += facing
            state.check_or_call()
        return self._note(move.seat, action)

    def hand(self) -> Hand:
        record, state = self._record, self._state
        if state.actor_index is not None or (self._can_bet() and len(self._board) < 5):
            raise Skip("the history stops before the betting is over", record.moves[-1].line if record.moves else None)
        if not self._at_flop:
            raise Skip(_NO_FLOP if len(self._still_in()) < 2 else _ALL_IN)
        if len(self._at_flop) > 2:
            raise Skip(f"{len(self._at_flop)} players saw the flop")
        if not self._streets:
            raise Skip(_ALL_IN)
        if any(record.seats[seat].stack == UNKNOWN_STACK for seat in self._at_flop):
            raise Skip("a player's stack is not known")
        self._check_total()
        first, second = map(self._player, self._at_flop)
        return Hand((first, second), tuple(self._streets), record.big_blind / 100, record.is_tournament)

    def _raise(self, move: Move) -> str:
        state, amount, name = self._state, move.amount or 0, self._record.seats[move.seat].name
        verb = "raise" if any(state.bets) else "bet"
        if not state.can_complete_bet_or_raise_to(amount):
            least, most = state.min_completion_betting_or_raising_to_amount, state.stacks[move.seat]
            if least is None:
                raise Skip(f"{name} raises, but may only call or fold", move.line)
            bounds = f"from {amount_text(least)} to {amount_text(most + state.bets[move.seat])}"
            raise Skip(f"{name}'s {verb} to {amount_text(amount)} is not {bounds}", move.line)
        state.complete_bet_or_raise_to(amount)
        if self._streets and amount >= (all_in := round(100 * self._streets[-1].stack)):
            return f"all in {amount_text(all_in)}"  # whatever is beyond the smaller stack comes back
        return f"{verb} {amount_text(amount)}"

    def _note(self, seat: int, action: str) -> None:
        if self._streets:
            self._streets[-1] = self._streets[-1]._replace(actions=(*self._streets[-1].actions, action))
        elif action == CALL:
            self._preflop[seat] = CALLS[min(self._raises, len(CALLS)) - 1] if self._raises else LIMPED
        elif action == CHECK:
            self._preflop[seat] = CHECKED
        elif action != FOLD:
            self._raises += 1
            self._preflop[seat] = RAISES[min(self._raises, len(RAISES)) - 1]

    def _deal(self, move: Move) -> None:
        state, still_in = self._state, self._still_in()
        if state.actor_index is not None:
            raise Skip(f"a card is dealt, but it is {self._record.seats[state.actor_index].name}'s turn", move.line)
        if len(still_in) < 2 or (len(self._board) == 5 and not self._can_bet()):
            return  # cards that are shown after the hand, or a second run
        if len(self._board) == 5:
            raise Skip("a card is dealt after the river", move.line)
        self._at_flop = self._at_flop or still_in
        self._board += move.cards
        if self._can_bet():
            stack = min(self._stacks[seat] - self._paid[seat] for seat in still_in)
            self._streets.append(Street(self._board, (self._dead + sum(self._paid)) / 100, stack / 100, ()))
            state.burn_card("??")
            state.deal_board("??" * len(move.cards))

    def _still_in(self) -> list[int]:
        return [seat for seat, is_in in enumerate(self._state.statuses) if is_in]

    def _can_bet(self) -> bool:
        return sum(self._paid[seat] < self._stacks[seat] for seat in self._still_in()) > 1

    def _is_only_a_call(self, move: Move) -> bool:
        """PokerStars allows a raise that no one has the chips to call, and gives it back."""
        state = self._state
        rivals = [state.stacks[seat] + state.bets[seat] for seat in self._still_in() if seat != move.seat]
        return bool(max(rivals) <= max(state.bets) < (move.amount or 0))

    def _is_idle(self, move: Move) -> bool:
        """Some histories let the one player who has chips left check."""
        return move.verb not in (FOLD, CALL, RAISE) and not self._can_bet() and move.seat in self._still_in()

    def _check_total(self) -> None:
        """A guard against money that came in by a line that is not understood. Some exports leave out the rake."""
        if self._record.total:
            line, stated = self._record.total
            if stated > (whole := self._dead + sum(self._paid)):
                raise Skip(f"the pot is {amount_text(stated)}, but its parts add up to {amount_text(whole)}", line)

    def _player(self, at: int) -> Player:
        seats = self._record.seats
        positions = positions_of(at, len(seats), seats[1].blind > 0)
        cards = seats[at].cards
        hand = int(hand_index(*cards)) if cards else None
        return Player(seats[at].name, positions, self._preflop.get(at, CHECKED), hand)
