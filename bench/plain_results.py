"""The result table in plain Python: the baseline that the compiled learner is measured against."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence


class PlainResults:
    def __init__(self, explore: float = 0.01, seed: int = 0) -> None:
        self.explore = explore
        self.random = random.Random(seed)
        self.table: dict[tuple[Hashable, Hashable], list[float]] = defaultdict(lambda: [0, 0])
        self.trail: list[tuple[int, Hashable, Hashable, float]] = []

    def episode(self) -> "PlainResults":
        self.trail = []
        return self

    def choose(self, player: int, view: Hashable, actions: Sequence[Hashable], stack: float = 0) -> Hashable:
        if self.random.random() >= self.explore:
            means = []
            for action in actions:
                gains, games = self.table[view, action]
                means.append(gains / games if games else 0)
            best = max(means)
            actions = [action for action, mean in zip(actions, means, strict=True) if mean == best]
        action = self.random.choice(actions)
        self.trail.append((player, view, action, stack))
        return action

    def finish(self, stacks: Sequence[float]) -> None:
        for player, view, action, stack in self.trail:
            counters = self.table[view, action]
            counters[0] += stacks[player] - stack
            counters[1] += 1


def play_toy_poker(learner, games: int, seed: int = 0) -> None:  # type: ignore[no-untyped-def]
    """Games of toy_poker, for anything with the methods of `PlainResults`."""
    deal = random.Random(seed).choice
    for _ in range(games):
        episode = learner.episode()
        ranks = deal("QKA"), deal("QKA")
        stacks, betting, player = [9, 9], "", 0
        while True:
            raises = betting.count("r")
            action = episode.choose(player, ranks[player] + betting, ("cr", "fcr", "fc")[raises], stacks[player])
            if action == "f":
                winners = [1 - player]
                break
            stacks[player] = 9 - raises - (action == "r")
            if action == "c" and betting:
                strengths = ["QKA".index(rank) for rank in ranks]
                winners = [seat for seat in (0, 1) if strengths[seat] == max(strengths)]
                break
            betting += action
            player = 1 - player
        pot = 20 - sum(stacks)
        for winner in winners:
            stacks[winner] += pot // len(winners)
        episode.finish(stacks)
