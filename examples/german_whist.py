"""German whist: a trick-taking game for two, with a full deck. It is far too large for a table, so a bot searches.

Each player has 13 cards, and the top card of the stock is face up. Spades are trumps, and seat 0 leads. The other must
follow suit if they can. The higher trump takes the trick, or else the higher card of the suit led. Its player draws the
face-up card and leads to the next, and the loser draws the next card unseen. Only the 13 tricks after the stock has run
out count: the payoff is the difference in those.

A card is 13 * suit + rank, with the suits in the order clubs, diamonds, hearts, spades.
"""

from typing import NamedTuple

import regretless as rl

TRUMPS = 3


class State(NamedTuple):
    stock: tuple = tuple(range(52))  # its face-down cards, sorted: chance picks each as it is needed
    hands: tuple = ((), ())  # each is sorted
    shown: tuple = ((), ())  # the cards in each hand that were drawn face up
    face_up: int | None = None
    leader: int = 0
    led: int | None = None
    lead: int = 0  # seat 0's tricks less seat 1's


def put(pair, player, value):
    return (value, pair[1]) if player == 0 else (pair[0], value)


def plus(cards, card):
    return tuple(sorted((*cards, card)))


def without(cards, card):
    if card not in cards:
        return cards
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def beats(card, led):
    return card > led and card // 13 in (led // 13, TRUMPS)  # trumps have the highest numbers


def name(card):
    return "23456789TJQKA"[card % 13] + "cdhs"[card // 13]


class GermanWhist(rl.Game):
    def start(self):
        return State()

    def turn(self, state):
        if state.led is not None:
            return 1 - state.leader
        if state.stock and state.face_up is None:
            return rl.CHANCE
        return state.leader if state.hands[0] else rl.END

    def chances(self, state):
        return dict.fromkeys(state.stock, 1 / len(state.stock))

    def actions(self, state):
        if state.led is None:
            return state.hands[state.leader]
        hand = state.hands[1 - state.leader]
        return [card for card in hand if card // 13 == state.led // 13] or hand

    def play(self, state, card):
        stock, hands, shown, face_up, leader, led, lead = state
        if stock and face_up is None:  # chance fills both hands, and then turns a card up
            short = 0 if len(hands[0]) < 13 else 1
            if len(hands[short]) < 13:
                return State(without(stock, card), put(hands, short, plus(hands[short], card)), shown, None, leader)
            return State(without(stock, card), hands, shown, card, leader)
        mover = leader if led is None else 1 - leader
        hands, shown = put(hands, mover, without(hands[mover], card)), put(shown, mover, without(shown[mover], card))
        if led is None:
            return State(stock, hands, shown, face_up, leader, card, lead)
        winner = mover if beats(card, led) else leader
        if face_up is None:
            return State(stock, hands, shown, None, winner, None, lead + (-1 if winner else 1))
        hands = put(hands, winner, plus(hands[winner], face_up))
        return State(stock, hands, put(shown, winner, plus(shown[winner], face_up)), None, winner)

    def view(self, state, player):
        """Own hand, the card led, the face-up card, the cards that each has shown, the unseen ones, and the lead."""
        shown = state.shown[1 - player]
        unseen = tuple(sorted([card for card in state.hands[1 - player] if card not in shown] + list(state.stock)))
        return state.hands[player], state.led, state.face_up, shown, state.shown[player], unseen, state.lead

    def payoffs(self, state):
        return state.lead, -state.lead

    def sample_state(self, state, player, rng):
        """The rival keeps the cards that they have shown, and gets any of the unseen ones for the rest."""
        _, _, _, shown, _, unseen, _ = self.view(state, player)
        cards, in_stock = rng.sample(unseen, len(unseen)), len(state.stock)
        rival = tuple(sorted([*shown, *cards[in_stock:]]))
        return state._replace(stock=tuple(sorted(cards[:in_stock])), hands=put(state.hands, 1 - player, rival))

    def render_for(self, state, player):
        lines = [f"You hold {' '.join(map(name, state.hands[player])) or 'nothing'}."]
        if state.face_up is None:
            lines.append(f"You are {-state.lead if player else state.lead:+} tricks ahead.")
        else:
            lines.append(f"The {name(state.face_up)} is face up.")
        return " ".join(lines if state.led is None else [*lines, f"The {name(state.led)} is led."])

    def action_text(self, card):
        return name(card)


def heuristic(player, view, actions):
    """Fights for a face-up trump or honour, and for every trick that counts. It wins as cheaply as it can, leads its
    sure winners, and otherwise throws its lowest card."""
    _, led, face_up, shown, _, unseen, _ = view

    def worth(card):
        return card // 13 == TRUMPS, card % 13

    lowest = min(actions, key=worth)
    if face_up is not None and worth(face_up) < (False, 9):
        losers = [card for card in actions if led is None or not beats(card, led)]
        return min(losers or actions, key=worth)
    if led is not None:
        return min((card for card in actions if beats(card, led)), key=worth, default=lowest)
    theirs = shown + unseen
    sure = [card for card in actions if not any(other > card and other // 13 == card // 13 for other in theirs)]
    if face_up is None:
        return min(sure or actions, key=worth)
    return max(actions, key=lambda card: (card // 13 != TRUMPS, card in sure, card % 13))


if __name__ == "__main__":
    game = GermanWhist()
    print(rl.match(game, [rl.search(game, seconds=0.1), heuristic], games=50))
