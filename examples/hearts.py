"""Hearts: one deal of a full deck to four players, with no passing. It is far too large for a table, so a bot searches.

The two of clubs leads. Players follow suit if they can, and the highest card of the suit led takes the trick. Each
heart taken costs 1 point and the queen of spades 13, unless one player takes them all, which costs each of the others
26. Unless there is no choice, no points go on the first trick, and no heart is led until one has been played.

A card is 13 * suit + rank, with the suits in the order clubs, diamonds, spades, hearts.
"""

from typing import NamedTuple

import regretless as rl

CLUBS, DIAMONDS, SPADES, HEARTS = range(4)
QUEEN = 13 * SPADES + 10
POINTS = [13 if card == QUEEN else int(card // 13 == HEARTS) for card in range(52)]


class State(NamedTuple):
    deck: tuple = tuple(range(52))  # still to be dealt
    hands: tuple = ((), (), (), ())  # each is sorted
    mover: int = 0
    trick: tuple = ()  # the cards on the table, in the order played
    points: tuple = (0, 0, 0, 0)
    voids: tuple = (0, 0, 0, 0)  # for each player, a bit for each suit that they have failed to follow
    broken: bool = False  # a heart has been played


def put(values, player, value):
    return (*values[:player], value, *values[player + 1 :])


def without(cards, card):
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def name(card):
    return "23456789TJQKA"[card % 13] + "cdsh"[card // 13]


def winning(trick):
    suit = trick[0] // 13
    return max([card for card in trick if card // 13 == suit])


class Hearts(rl.Game):
    players = 4

    def start(self):
        return State()

    def turn(self, state):
        return rl.CHANCE if state.deck else state.mover if state.hands[state.mover] else rl.END

    def chances(self, state):
        return dict.fromkeys(state.deck, 1 / len(state.deck))

    def actions(self, state):
        hand, trick = state.hands[state.mover], state.trick
        if not trick:
            if len(hand) == 13:
                return hand[:1]
            return hand if state.broken else [card for card in hand if card < 13 * HEARTS] or hand
        suit = trick[0] // 13
        following = [card for card in hand if card // 13 == suit]
        return following or (len(hand) == 13 and [card for card in hand if not POINTS[card]]) or hand

    def play(self, state, card):
        deck, hands, mover, trick, points, voids, broken = state
        if deck:
            player = len(deck) % 4
            hands = put(hands, player, tuple(sorted((*hands[player], card))))
            return State(without(deck, card), hands, player if card == 0 else mover)
        hands, trick = put(hands, mover, without(hands[mover], card)), (*trick, card)
        if card // 13 != trick[0] // 13:
            voids = put(voids, mover, voids[mover] | 1 << trick[0] // 13)
        broken, mover = broken or card >= 13 * HEARTS, (mover + 1) % 4
        if len(trick) == 4:
            mover = (mover + trick.index(winning(trick))) % 4
            points, trick = put(points, mover, points[mover] + sum([POINTS[card] for card in trick])), ()
        return State((), hands, mover, trick, points, voids, broken)

    def view(self, state, player):
        """Own hand, the trick, the cards that the others hold between them, the points, the voids, and `broken`."""
        unseen = sorted(sum(state.hands[:player] + state.hands[player + 1 :], ()))
        return state.hands[player], state.trick, tuple(unseen), state.points, state.voids, state.broken

    def payoffs(self, state):
        """The mean of all the players' points, less one's own."""
        points = [26 - taken for taken in state.points] if 26 in state.points else state.points
        return [sum(points) / 4 - taken for taken in points]

    def sample_state(self, state, player, rng):
        """Deal the unseen cards again, to those who may hold their suits. A deal that gets stuck starts over."""
        _, _, unseen, _, voids, _ = self.view(state, player)
        others = [other for other in range(4) if other != player]
        holders = [[other for other in others if not voids[other] >> suit & 1] for suit in range(4)]
        unseen = sorted(unseen, key=lambda card: len(holders[card // 13]))  # the hardest to place go first
        while True:
            room, hands = [len(hand) for hand in state.hands], [[], [], [], []]
            for card in unseen:
                places = [other for other in holders[card // 13] for _ in range(room[other])]
                if not places:
                    break
                other = rng.choice(places)
                hands[other].append(card)
                room[other] -= 1
            else:
                hands[player] = state.hands[player]
                return state._replace(hands=tuple([tuple(sorted(hand)) for hand in hands]))

    def render_for(self, state, player):
        table = " ".join(map(name, state.trick)) or "nothing"
        return f"Points {state.points}. On the table: {table}. You hold {' '.join(map(name, state.hands[player]))}."

    def action_text(self, card):
        return name(card)


def heuristic(player, view, actions):
    """Leads low, ducks as high as it can, and throws away the queen of spades, its guards and high hearts."""
    hand, trick, unseen, *_ = view
    queen_is_out = QUEEN in unseen

    def is_dangerous(card):
        return card == QUEEN or (queen_is_out and card // 13 == SPADES and card > QUEEN)

    if not trick:
        return min(actions, key=lambda card: (is_dangerous(card), card // 13 == SPADES and QUEEN in hand, card % 13))
    if actions[0] // 13 != trick[0] // 13:
        return max(actions, key=lambda card: (card == QUEEN, is_dangerous(card), POINTS[card], card % 13))
    lower = [card for card in actions if card < winning(trick)]
    is_free = len(hand) == 13 or (len(trick) == 3 and not any(POINTS[card] for card in trick))
    if QUEEN in lower:
        return QUEEN
    if is_free or (len(trick) == 3 and not lower):  # it costs nothing more to be rid of a high card
        return max(actions, key=lambda card: (card != QUEEN, card))
    return max(lower) if lower else min(actions, key=lambda card: (is_dangerous(card), card))


if __name__ == "__main__":
    game = Hearts()
    print(rl.match(game, [rl.search(game, seconds=0.1), heuristic], games=200))
