"""When play counts as settled, and how that is put to the user. page/browser.js has the same sentences.

A node's error is a mean over both ranges, so it can be small while some hands are plainly wrong. Play is therefore
settled only if the error is small and next to none of the acting range loses much against its best action.
"""

SETTLED_PCT = 0.5  # the most that a settled node's error may be, as a percentage of its own pot
LOSING_PCT = 1.0  # a losing hand gives up more than this percentage of the pot against its best action
LOSING_SHARE = 0.005  # the most of a settled range, or of an unmarked row, that may be losing hands

REFINE = "Solve again from here with --refine, or node.solve()."
# What a solution's strategy aims at.
EQUILIBRIUM, SAFE, RESPONSE, SIMPLIFIED = "equilibrium", "safe", "response", "simplified"
AT_THE_START = {  # the advice where refining would be solving the whole again
    EQUILIBRIUM: "Solve to a lower target, with --target-pct or target_pct.",
    SAFE: "Refining safely again, to a lower target, may settle it, unless it is the price of safety.",
    RESPONSE: "A best response is not meant to be.",
    SIMPLIFIED: "That is the price of simplifying.",
}


def how_often(share: float) -> str:
    """A share as a percentage, to three digits."""
    return f"{100 * share:.3g}%" if share == 0 or share >= 1e-6 else "under 0.0001%"


def summary(reach: float, exploitability_pct: float | None, why_unknown: str, is_refined: bool) -> str:
    reached = f"Reached {how_often(reach)} of the time{' from where the refinement starts' * is_refined}."
    if exploitability_pct is None:
        return f"{reached} The error from here on is unknown, since {why_unknown}."
    return f"{reached} Error from here on: {exploitability_pct:.3g}% of this pot."


def fault(reach: float, exploitability_pct: float | None, losing_share: float) -> str:
    """Why play at a decision is not settled. Empty if nothing is known against it."""
    if (exploitability_pct or 0) > SETTLED_PCT:
        return f"its error is over {SETTLED_PCT:g}% of the pot"
    if losing_share > LOSING_SHARE:
        return f"{how_often(losing_share)} of the range loses over {LOSING_PCT:g}% of the pot against its best action"
    return "" if reach else "training never gets here"


def losses_warning(hands: list[str], advice: str) -> str:
    listed = ", ".join(hands[:5]) + f" and {len(hands) - 5} more" * (len(hands) > 5)
    return f"Hands that lose over {LOSING_PCT:g}% of the pot against their best action: {listed}. {advice}".strip()
