"""Exploitability against training time, for games too large to measure often."""

from collections.abc import Iterator

import regretless as rl

Point = tuple[float, float]  # seconds of training, and exploitability
_STEPS_A_TENFOLD = 4


def train_until(trainer: rl.Trainer, seconds: float) -> None:
    """Unlike run(), this does not end with a measurement."""
    while trainer._seconds < seconds:
        trainer._advance(trainer._slices, 2**62, seconds - trainer._seconds)


def measured(trainer: rl.Trainer) -> Point:
    return trainer._seconds, trainer._measure(trainer._model.form()).exploitability


def times_up_to(budget: float, shortest: float) -> list[float]:
    times = (budget / 10 ** (step / _STEPS_A_TENFOLD) for step in range(40))
    return sorted(time for time in times if time >= shortest * 0.99)


def curve(trainer: rl.Trainer, budget: float) -> Iterator[Point]:
    for time in times_up_to(budget, shortest=min(1, budget / 10)):
        if time > trainer._seconds:
            train_until(trainer, time)
            yield measured(trainer)
