"""Dice poker: ante 1, a private die each, and one bet of 2. Solve it with `regretless solve examples/dice_poker.py`."""

import regretless as rl


class DicePoker(rl.Game):
    players = 2

    def start(self):
        return (), ""  # the dice, and the betting: p passes or folds, b bets or calls

    def turn(self, state):
        dice, betting = state
        if len(dice) < 2:
            return rl.CHANCE
        return len(betting) % 2 if betting in ("", "p", "b", "pb") else rl.END

    def chances(self, state):
        return dict.fromkeys(range(1, 7), 1 / 6)

    def actions(self, state):
        return "pb"

    def play(self, state, action):
        dice, betting = state
        return ((*dice, action), betting) if len(dice) < 2 else (dice, betting + action)

    def view(self, state, player):
        dice, betting = state
        return f"{dice[player]}{betting}"

    def payoffs(self, state):
        (first, second), betting = state
        showdown = ((first > second) - (first < second)) * (3 if betting.endswith("bb") else 1)
        won = {"bp": 1, "pbp": -1}.get(betting, showdown)
        return won, -won


if __name__ == "__main__":
    solution = rl.solve(DicePoker(), target=1e-9)
    print(solution.strategy)
    print(f"value {solution.value[0]:.6f}, exploitability {solution.exploitability:.1e}")
