"""What to tell a player: before solving, of amounts that look like slips, and afterwards, of the answer's limits."""

from statistics import fmean

from regretless.games.tournament.setup import Setup
from regretless.poker.tournament.runs import Run

_DEEP, _SURELY_CHIPS = 25, 100  # big blinds
_USUAL_ANTES = 0.02, 2
_USUAL_RATIO = 20  # at most, between the mean stacks of the table and the field
_UNITS = "Stacks, antes and the field are all in big blinds, or all in chips if the blinds are given."


def doubts(setup: Setup) -> list[str]:
    found, ante = [], setup.ante or setup.big_blind_ante
    if min(setup.stacks) > _SURELY_CHIPS:
        found.append(f"The shortest stack is {min(setup.stacks):g} big blinds.")
    if max(setup.stacks) < 1:
        found.append(f"The largest stack is {max(setup.stacks):.3g} big blinds.")
    if ante and not _USUAL_ANTES[0] <= ante <= _USUAL_ANTES[1]:
        found.append(f"The ante is {ante:.3g} big blinds.")
    if setup.field and not 1 / _USUAL_RATIO < fmean(setup.field) / fmean(setup.stacks) < _USUAL_RATIO:
        found.append(f"The field average {fmean(setup.field):.4g} big blinds, and the table {fmean(setup.stacks):.4g}.")
    return [f"{doubt} {_UNITS}" for doubt in found]


def notes_on(setup: Setup, run: Run) -> tuple[str, ...]:
    notes, has_bounties = list(setup.notes), any(setup.bounties)
    if setup.prizes[setup.seats + len(setup.field) - 1 :] == setup.prizes[:1] != () and not has_bounties:
        notes.append("Every player is sure of the same prize, so nothing is at stake and any range will do.")
    if run.iterations and (setup.seats > 2 or setup.field or (has_bounties and not setup.prizes)):
        cause = "three or more players" if setup.seats > 2 or setup.field else "bounties"
        notes.append(f"With {cause} there is no guarantee of an equilibrium, so go by the measured gains.")
    if run.stopped_by == "interrupt":
        notes.append("The run was interrupted.")
    if run.iterations and run.target and run.figures.gain_intervals.max() > run.target:
        notes.append(f"It stopped before the target of {run.target:.2g} was met.")
    if sorted(setup.stacks)[-2] > _DEEP:
        notes.append(f"With stacks above {_DEEP} big blinds, real play has smaller raises, which this lacks.")
    return tuple(notes)
