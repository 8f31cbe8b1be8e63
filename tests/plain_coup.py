"""Coup written straight down, as a generator that yields who moves and their choices, and is sent the move."""

from collections import Counter
from itertools import combinations

import regretless as rl

CHARACTERS = ["Duke", "Assassin", "Captain", "Ambassador", "Contessa"]
CLAIMS = {"tax": "Duke", "assassinate": "Assassin", "steal": "Captain", "exchange": "Ambassador"}
BLOCKS = {"foreign aid": ["Duke"], "assassinate": ["Contessa"], "steal": ["Captain", "Ambassador"]}
FEES = {"coup": 7, "assassinate": 3}
GAINS = {"income": 1, "foreign aid": 2, "tax": 3}


class Won(Exception):
    pass


class PlainCoup:
    def __init__(self, players):
        self.deck, self.treasury = CHARACTERS * 3, 100
        self.hands, self.coins = [[] for _ in range(players)], [0] * players
        for player in range(players):
            self.pay(player, -1 if (players, player) == (2, 0) else -2)

    def pay(self, player, coins):
        self.coins[player] -= coins
        self.treasury += coins

    def others(self, player):
        seats = [(player + step) % len(self.hands) for step in range(1, len(self.hands))]
        return [seat for seat in seats if self.hands[seat]]

    def play(self, turns):
        for player in range(len(self.hands)):
            yield from self.draw(player, 2)
        actor = 0
        try:
            for _ in range(turns):
                yield from self.turn(actor)
                for player, hand in enumerate(self.hands):
                    self.pay(player, 0 if hand else self.coins[player])
                actor = self.others(actor)[0]
        except Won:
            pass
        yield rl.END, [bool(hand) / sum(map(bool, self.hands)) for hand in self.hands]

    def draw(self, player, count):
        for _ in range(count):
            card = yield rl.CHANCE, {card: copies / len(self.deck) for card, copies in Counter(self.deck).items()}
            self.deck.remove(card)
            self.hands[player].append(card)

    def lose(self, player):
        hand = self.hands[player]
        if len(hand) == 2:
            hand.remove((yield player, {f"lose {card}" for card in hand}).split()[1])
        else:
            hand.clear()
        if sum(map(bool, self.hands)) == 1:
            raise Won

    def stands(self, player, card):
        for other in self.others(player):
            if (yield other, {"pass", "challenge"}) == "pass":
                continue
            if card not in self.hands[player]:
                yield from self.lose(player)
                return False
            self.hands[player].remove(card)
            self.deck.append(card)
            yield from self.draw(player, 1)
            yield from self.lose(other)
            break
        return True

    def turn(self, actor):
        coins, hand = self.coins, self.hands[actor]
        menu = {deed: (deed, None) for deed in [*GAINS, "exchange"]}
        rivals = sorted(self.others(actor), key=lambda seat: (-len(self.hands[seat]), -coins[seat]))
        for number, rival in enumerate(rivals, 1):
            deeds = [deed for deed, fee in FEES.items() if coins[actor] >= fee] + ["steal"] * (coins[rival] > 0)
            menu |= {f"{deed} {number}": (deed, rival) for deed in deeds}
        deed, target = menu[(yield actor, {move for move in menu if coins[actor] < 10 or "coup" in move})]
        self.pay(actor, FEES.get(deed, 0))
        if deed in CLAIMS and not (yield from self.stands(actor, CLAIMS[deed])):
            self.pay(actor, -FEES.get(deed, 0))
            return
        for blocker in self.others(actor) if deed in BLOCKS else []:
            if target in (None, blocker):
                answer = yield blocker, {"pass", *(f"block {card}" for card in BLOCKS[deed])}
                if answer != "pass":
                    if (yield from self.stands(blocker, answer.split()[1])):
                        return
                    break
        self.pay(actor, -GAINS.get(deed, 0))
        if deed == "steal":
            stolen = min(2, coins[target])
            coins[actor], coins[target] = coins[actor] + stolen, coins[target] - stolen
        elif deed in FEES:
            yield from self.lose(target)
        elif deed == "exchange":
            yield from self.draw(actor, 2)
            choices = combinations(sorted(hand, key=CHARACTERS.index), len(hand) - 2)
            keeps = (yield actor, {" ".join(["keep", *cards]) for cards in choices}).split()[1:]
            self.deck += (Counter(hand) - Counter(keeps)).elements()
            hand[:] = keeps
