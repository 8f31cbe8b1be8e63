"""Love Letter: one round for two players. Hold one card; on your turn draw a second, and play one of the two.

A Guard names a card other than a Guard, and wins if the rival holds it. A Priest looks at the rival's card. A Baron
compares cards, and the lower one loses. A Handmaid protects you until your next turn. A Prince makes either player
discard and draw again. A King swaps hands. The Countess must be played when held with a King or a Prince. Whoever plays
or discards the Princess loses. When the deck runs out the higher card wins 1, and equal cards draw.

One card is set aside face down and three face up. The face-down card is the last one of the deck here, which only a
Prince can reach. Players remember a card that they have been shown, but not wrong guesses or the order of play.
"""

from collections import Counter
from typing import NamedTuple

import regretless as rl

GUARD, PRIEST, BARON, HANDMAID, PRINCE, KING, COUNTESS, PRINCESS = range(1, 9)
NAMES = dict(enumerate(["Guard", "Priest", "Baron", "Handmaid", "Prince", "King", "Countess", "Princess"], 1))
CLASSIC = (GUARD,) * 5 + (PRIEST, BARON, HANDMAID, PRINCE) * 2 + (KING, COUNTESS, PRINCESS)


class State(NamedTuple):
    deck: tuple  # sorted: chance picks each card as it is drawn
    hands: tuple = ((), ())
    shown: tuple = (None, None)  # the card in each hand that the other player knows of
    mover: int = 0
    protected: bool = False  # whether the player who is waiting has just played a Handmaid
    winner: int | None = None


def without(cards, card):
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def put(pair, player, value):
    return (value, pair[1]) if player == 0 else (pair[0], value)


def won_by(player):
    return State(deck=(), winner=player)


class LoveLetter(rl.Game):
    def __init__(self, deck=CLASSIC, face_up=3):
        if len(deck) < face_up + 4:
            raise ValueError(f"The deck needs at least {face_up + 4} cards when {face_up} are set aside face up.")
        self.deck, self.in_play = tuple(sorted(deck)), len(deck) - face_up
        self.guesses = sorted(set(deck) - {GUARD}) or [None]

    def start(self):
        return State(self.deck)

    def turn(self, state):
        if state.winner is not None:
            return rl.END
        if len(state.hands[state.mover]) == 2:
            return state.mover
        return rl.CHANCE if len(state.deck) > 1 or () in state.hands else rl.END

    def chances(self, state):
        return {card: count / len(state.deck) for card, count in Counter(state.deck).items()}

    def actions(self, state):
        """Each is (card, choice): a Guard's guess, a Prince's "self" or "rival", or else None."""
        hand = state.hands[state.mover]
        if COUNTESS in hand and (KING in hand or PRINCE in hand):
            return [(COUNTESS, None)]
        choices = {PRINCE: ["self"]} if state.protected else {GUARD: self.guesses, PRINCE: ["rival", "self"]}
        return [(card, choice) for card in sorted(set(hand)) for choice in choices.get(card, [None])]

    def play(self, state, action):
        return self.deal(state, action) if self.turn(state) == rl.CHANCE else self.discard(state, *action)

    def deal(self, state, card):
        deck, hands = without(state.deck, card), state.hands
        if len(state.deck) > self.in_play:  # set aside face up
            return State(deck)
        player = hands.index(()) if () in hands else state.mover
        return state._replace(deck=deck, hands=put(hands, player, tuple(sorted((*hands[player], card)))))

    def discard(self, state, card, choice):
        me, rival = state.mover, 1 - state.mover
        hands = put(state.hands, me, without(state.hands[me], card))
        shown = put(state.shown, me, None) if card == state.shown[me] else state.shown
        (mine,), (theirs,) = hands[me], hands[rival]
        if card == PRINCESS:
            return won_by(rival)
        if card == PRINCE:
            target = me if choice == "self" else rival
            if PRINCESS in hands[target]:
                return won_by(1 - target)
            hands, shown = put(hands, target, ()), put(shown, target, None)
        elif not state.protected:
            if card == GUARD and choice == theirs:
                return won_by(me)
            if card == BARON and mine != theirs:
                return won_by(me if mine > theirs else rival)
            if card == PRIEST:
                shown = put(shown, rival, theirs)
            if card == KING:
                hands = hands[::-1]
            if card in (BARON, KING):
                shown = hands[0][0], hands[1][0]
        return State(state.deck, hands, shown, rival, protected=card == HANDMAID)

    def view(self, state, player):
        """Own hand, all cards not in it or face up, the rival's known card, own known card, and the protection."""
        unseen = tuple(sorted(state.deck + state.hands[1 - player]))
        return state.hands[player], unseen, state.shown[1 - player], state.shown[player], state.protected

    def payoffs(self, state):
        if state.winner is not None:
            return (1, -1) if state.winner == 0 else (-1, 1)
        first, second = state.hands
        won = (first > second) - (first < second)
        return won, -won

    def sample_state(self, state, player, rng):
        """For rl.search: the rival holds the card that they have shown, or else any that is unseen."""
        _, unseen, known, _, _ = self.view(state, player)
        card = known or rng.choice(unseen)
        return state._replace(deck=without(unseen, card), hands=put(state.hands, 1 - player, (card,)))

    def render_for(self, state, player):
        if self.turn(state) == rl.END:
            return "The round is over."
        hand, unseen, known, _, protected = self.view(state, player)
        rival = f" The rival holds the {NAMES[known]}." if known else ""
        rival += " The rival is protected." if protected else ""
        left = ", ".join(f"{count} {NAMES[card]}" for card, count in Counter(unseen).items())
        return f"You hold {' and '.join(NAMES[card] for card in hand)}. Unseen: {left}.{rival}"

    def action_text(self, action):
        card, choice = action
        return f"{NAMES[card]} {NAMES.get(choice, choice or '')}".strip()


def heuristic(player, view, actions):
    """Plays the lower card, aims a Prince at the rival, and guesses the known card or else the likeliest."""
    _, unseen, known, _, _ = view
    likely = [known] if known else unseen
    return min(actions, key=lambda action: (action[0], action[1] == "self", -likely.count(action[1])))


if __name__ == "__main__":
    game = LoveLetter()
    solution = rl.solve(game, progress=True)
    print(rl.match(game, [solution.strategy, heuristic]))
