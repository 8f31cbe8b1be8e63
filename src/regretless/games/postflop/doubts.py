"""Options that make a legal spot, but perhaps not the one that was meant. Opening a saved spot does not check them."""

from collections.abc import Mapping
from typing import Any

from regretless.games.postflop.game import Postflop
from regretless.games.postflop.scopes import STREETS
from regretless.games.postflop.sizes import split_number_advice
from regretless.support.checks import warn_of_unused
from regretless.support.warning import warn_caller

_MOST_FORCED = 5  # pots; more is likely to be a percentage


def warn_of_doubts(spot: Postflop, options: Mapping[str, Any]) -> None:
    stakes = spot.stakes
    for name, sizes in ("bets", stakes.bets), ("raises", stakes.raises), ("leads", stakes.leads):
        if sizes and sizes.split_number:
            warn_caller(f"In {name}, {split_number_advice(sizes.split_number)}")
        if sizes and sizes.by_scope and all(scope.street in STREETS[: -stakes.streets] for scope in sizes.by_scope):
            warn_caller(f"{name} has no sizes for this spot, since it starts after the streets that they are for.")
    if stakes.sizing and any(spot.root.rows) and not any(spot.root.rows[:2]):
        warn_caller(f"There are no sizes for the {STREETS[-stakes.streets]}, so both players must check it.")
    if any(rule.share >= _MOST_FORCED for rule in stakes.force_all_in.by_scope.values()):
        warn_caller(
            "force_all_in counts the pots that a call would leave, so this turns nearly every size into all in. For "
            "all in at 67% of the stack, write '33% of stack'."
        )
    if "chip" not in options and not stakes.as_pio and (distortion := spot.betting.distortion):
        if spot.chip == 1:
            remedy = "whole chips. Set the smallest chip: --chip 0.01 (or chip=0.01) is finer, and 1 keeps this tree"
        else:
            remedy = "hundredths. Use larger amounts, or keep this tree with --chip 0.01 (or chip=0.01)"
        warn_caller(f"{distortion}, since amounts are rounded to {remedy}.")
    if stakes.streets == 1 and stakes.leads and "after" not in options and not stakes.sizing:
        warn_of_unused(["leads"], "a spot that starts on the river has no earlier street")
    if not stakes.rake and options["rake_cap"]:
        warn_of_unused(["rake_cap"], "there is no rake")
