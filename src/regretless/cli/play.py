import random
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from regretless.agents.agent import Agent
from regretless.agents.person import Sitting
from regretless.agents.strategies import agent_for, check_fit
from regretless.api.solving import trainer
from regretless.cli.agent_arguments import AGENTS, agent_argument
from regretless.cli.arguments import (
    Game,
    Greedy,
    Remember,
    game_and_bot,
    given,
    number,
    number_option,
)
from regretless.cli.drills import DRILL_SOURCES, seat_number
from regretless.cli.outputs import outputs
from regretless.cli.spot_options import text_option
from regretless.core.strategy import Strategy
from regretless.display.counters import counters_at
from regretless.formats.drill_log import check_log_path, write_log
from regretless.games.registry import GAMES, family_of
from regretless.poker.postflop.kept_flops import KeptFlops, is_kept
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError
from regretless.support.output import Output
from regretless.support.stopping import forget_ctrl_c, uninterrupted
from regretless.training.learner import Learner, LearningAgent, restored_learner
from regretless.training.saved_run import SavedRun
from regretless.training.saving import check_run_path

_ROWS_SHOWN = 25
_ONLY_FOR_DRILLS = "--line, --hands and --log are for a drill, which takes a postflop spot or a tournament, solved."
_LINE = "Drill: start here, as in 'check, bet 66' or 'BB vs BTN'. ? is any card."
_SEAT = "Your seat, from 0, or in poker also a name such as oop or BTN. By default it rotates."


def _seat(text: object) -> float | str:
    name = str(text).strip().lower()
    return name if name[:1].isalpha() else number(text)


def command(
    game: Game,
    strategy: Annotated[
        str | None,
        typer.Option(metavar="FILE", help=f"{AGENTS} By default it trains a bot."),
    ] = None,
    algorithm: Annotated[str | None, typer.Option(metavar="A", help="To train by; with --learn, hats.")] = None,
    seconds: Annotated[float | None, number_option("S", "How long to train first.")] = None,
    learn: Annotated[bool, typer.Option("--learn", help="The bot learns from each game, and shows how.")] = False,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Save what the bot has learned.")] = None,
    greedy: Greedy = False,
    seat: Annotated[float | None, typer.Option(parser=_seat, metavar="N", help=_SEAT, show_default=False)] = None,
    games: Annotated[float | None, number_option("N", "Stop after this many games.")] = None,
    seed: Annotated[float | None, number_option("N", "Seed for the deals. By default they are new.")] = None,
    remember: Remember = False,
    line: Annotated[str | None, text_option("LINE", _LINE)] = None,
    hands: Annotated[str | None, text_option("HANDS", "Drill: deal you only these, such as 'top pair' or 30%.")] = None,
    log: Annotated[str | None, text_option("FILE", "Drill: write your decisions, as .csv or .json.")] = None,
) -> None:
    """Play against a bot, or drill a poker spot. Type a move's number, its name or its first letters; quit stops."""
    if is_kept(game) and (flop := KeptFlops(game).first_file()) and family_of(game) not in GAMES:
        raise InputError(f"{game} is a batch's folder. Choose one of its solutions, such as {flop}.")
    played, strategy = game_and_bot(game, strategy, remember)
    seat = seat_number(played, seat)
    sitting = Sitting(played, seat, games, seed, "--")
    if out is not None:
        check_run_path(out)
    if (learn and (greedy or seconds)) or (strategy and (algorithm or seconds or (out and not learn))):
        raise InputError("--strategy leaves nothing to train, and --learn goes with neither --greedy nor --seconds.")
    choices = given(line=line, hands=hands, seat=seat)
    needs_drill = given(line=line, hands=hands, log=log)
    kind = None if learn or remember else DRILL_SOURCES.get(played.traits.family)
    if needs_drill and not kind:
        raise InputError(_ONLY_FOR_DRILLS)
    drills = kind(played.game, **choices) if kind else None
    check_log_path(log)
    with outputs(out, log, continues=strategy) as (file, record):
        if learn:
            sitting.play(partial(_against_learner, played, _learner(played, strategy, algorithm, sitting.rng), file))
            return
        solution = drills and drills.ready_solution(strategy, not (strategy or algorithm or out), seconds)
        if not solution:
            bot = (
                agent_argument(strategy, played.game)
                if strategy is not None
                else _trained(played, algorithm, seconds, file)
            )
            solution = drills and drills.solution_of(bot)
        if drills and solution:
            decisions: list[dict[str, Any]] = []
            if record:
                record.last_save = partial(write_log, drills.columns, decisions)
            return drills.run(solution, decisions, **choices, games=games, seed=seed, greedy=greedy)
        if needs_drill:
            raise InputError(_ONLY_FOR_DRILLS)
        opponent = agent_for(played, bot, greedy)
        sitting.play(lambda against: against(opponent))


def _trained(played: PlayedGame, algorithm: str | None, seconds: float | None, out: Output | None) -> Strategy:
    print(f"Training a bot for {played.name}. Ctrl-C cuts it short.")
    solver = trainer(played.game, algorithm)
    solution = solver.run(seconds=seconds, out=out, progress=True)
    if solution.exploitability is not None:
        print(f"Its exploitability is {solution.exploitability:.2g}.")
    if out:
        out.checkpoint(solver.save)  # now, since the games may go on for hours
    forget_ctrl_c()
    return solution.strategy


def _learner(played: PlayedGame, file: str | None, algorithm: str | None, rng: random.Random) -> Learner:
    if file is None:
        options = given(keep=None if algorithm else 1)
        seed, shared = rng.getrandbits(64), played.machine.shared_views
        return Learner(algorithm or "hats", played.players, seed=seed, shared_views=shared, **options)
    learner = restored_learner(SavedRun(file))
    check_fit(played, learner.strategy())
    return learner


def _against_learner(played: PlayedGame, learner: Learner, out: Output | None, play: Callable[[Agent], Any]) -> Any:
    """`play` plays one game against an agent, and gives the last state."""
    agent = LearningAgent(learner, played)
    last, before = play(agent), learner.table()
    with uninterrupted():
        agent.finish(played.game, last)
        if out:
            out.last_save = learner.save
            out.checkpoint(learner.save)
    for title, table in (("before", before), ("after", learner.table())):
        print(f"The bot's table {title}, where it moved:\n{counters_at(table, agent.met[:_ROWS_SHOWN])}")
    return last
