"""Prints the comparisons in docs/draw-and-coup.md. It takes about ten minutes."""

import random
import statistics
from collections import defaultdict

import regretless as rl

MATCH_GAMES = 200_000
ITERATIONS = {  # one game's entrants take roughly equal time
    "five_card_draw(players=2)": {"results": 2e7, "outcome": 2e7, "external": 1e6},
    "five_card_draw": {"results": 1e7, "outcome": 1e7, "external": 2e5},
    "coup": {"results": 5e6, "outcome": 5e6},
    "coup(players=4)": {"results": 2e6, "outcome": 2e6},
}
HANDS = ["high card", *(f"pair of {rank}" for rank in ("fives", "nines", "jacks", "aces"))]
HANDS += ["two pair", "three of a kind", "straight", "flush", "full house"]
RAISES = ["Bets", "Raises", "Re-raises", "Caps"]


def print_table(rows: list[list[str]]) -> None:
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def within(mean: float, interval: tuple[float, float]) -> str:
    return f"{mean:.3f} ± {interval[1] - mean:.3f}"


def measures(game: rl.Game, strategy: rl.Strategy | str, rivals: list[rl.Strategy | str], budget: float) -> list[str]:
    matches = [None if rival is strategy else rl.match(game, [strategy, rival], MATCH_GAMES) for rival in rivals]
    found = rl.exploit(game, strategy, iterations=budget).attempts[0]  # the learner's
    return [
        *(within(one.mean[0], one.interval[0]) if one else "" for one in matches),
        within(found.gain, found.interval),
    ]


def aggression(game: rl.Game, strategy: rl.Strategy) -> dict[tuple[str, int], float | None]:
    """By hand and bets so far: how often it adds a bet, over the first-round spots that come up in self-play."""
    draw, spots = random.Random(0), defaultdict(list)
    for _ in range(5000):
        state = game.start()
        while (turn := game.turn(state)) != rl.END and state.situation(0).round == "first round":
            if turn == rl.CHANCE:
                move = draw.choice(list(game.chances(state)))
            else:
                view = game.view(state, turn)
                spots[state.situation(turn).betting[0].count("r")].append(view.partition(", ")[2])
                move = strategy.choose(turn, view, game.actions(state), draw)
            state = game.play(state, move)
    shares = {}
    for hand in HANDS:
        for bets in range(len(RAISES)):
            mixes = [strategy[view] for spot in spots[bets] if (view := f"{hand}, {spot}") in strategy]
            shares[hand, bets] = statistics.mean(mix["raise" if bets else "bet"] for mix in mixes) if mixes else None
    return shares


def main() -> None:
    rows = [["Game", "Bot", "Against `results`", "Against `outcome`", "Against `rules`", "Exploiter's gain"]]
    trained = {}
    for name, algorithms in ITERATIONS.items():
        game = rl.game(name)
        bots = trained[name] = {
            one: rl.solve(game, one, iterations=count).strategy for one, count in algorithms.items()
        }
        rivals, budget = [bots["results"], bots["outcome"], "rules"], algorithms["outcome"] / 5
        for bot, strategy in (bots | {"rules": "rules"}).items():
            rows.append([f"`{name}`", f"`{bot}`", *measures(game, strategy, rivals, budget)])
    print_table(rows)
    both = [aggression(rl.game("five_card_draw"), trained["five_card_draw"][one]) for one in ("results", "external")]
    cells = {key: " / ".join("?" if one[key] is None else f"{one[key]:.0%}" for one in both) for key in both[0]}
    print_table([["Hand", *RAISES], *([hand, *(cells[hand, bets] for bets in range(4))] for hand in HANDS)])


if __name__ == "__main__":
    main()
