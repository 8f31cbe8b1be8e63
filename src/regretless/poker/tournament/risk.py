"""What the prizes add to the price of an all-in."""

from regretless.games.tournament.payouts import Payouts
from regretless.games.tournament.setup import Setup


def risk_premiums(setup: Setup) -> list[list[float | None]]:
    """[seat][rival]: the equity beyond 50% that the seat needs to go all in against the rival, with nothing in the pot.

    That equity is what it risks, over the sum of that and what it stands to win. None where nothing is at stake.
    """
    payouts = Payouts(setup.unposted())
    seats = range(setup.seats)

    def payoffs(strengths: dict[int, int]) -> list[float]:
        return list(payouts.settle([strengths.get(seat, 0) for seat in seats])[1])

    now = payoffs({0: 1})
    after = [[payoffs({loser: 1, winner: 2}) for loser in seats] for winner in seats]

    def premium(seat: int, rival: int) -> float | None:
        won, lost = after[seat][rival][seat], after[rival][seat][seat]
        if won - lost <= 1e-12 * abs(now[seat]):
            return None
        return round(float((now[seat] - lost) / (won - lost)) - 0.5, 12) + 0.0

    return [[premium(seat, rival) for rival in seats] for seat in seats]
