"""Whatever plays, as a table on a game's own views, for the figures that are exact."""

from contextlib import suppress
from typing import TypeVar, cast

from regretless.agents.strategies import AgentLike, agent_for, is_table
from regretless.agents.tabulation import Unmeasurable, require_measurable, tabulated
from regretless.core.alignment import StrategyLike, aligned, by_last_view
from regretless.core.memories import Memories
from regretless.core.policy import Layout, Policy
from regretless.rules.played import PlayedGame
from regretless.support.warning import warn_caller
from regretless.training.forms import Forms

Source = TypeVar("Source", bound=AgentLike)


def as_table(played: PlayedGame, source: AgentLike, layout: Layout | None = None) -> StrategyLike:
    """A strategy as it is, or a bot's answer at every view. Unmeasurable or TooLargeError say why there is none.

    The views are those of `layout`, or else of the game's graph or tree.
    """
    if is_table(source):
        return cast(StrategyLike, source)
    agent = agent_for(played, source)
    require_measurable(agent)
    played.graph_machine(required=True)
    return tabulated(played, agent, layout or layout_of(played) or Forms(played).tree().layout)


def policy_on(layout: Layout, played: PlayedGame, source: AgentLike) -> Policy:
    """On the slots of one of the game's forms. Views that it lacks are played uniformly, with a warning."""
    policy = aligned(as_table(played, source), layout)
    if policy.unseen:
        warn_caller(f"{policy.unseen:,} of {layout.views.rows:,} views are unseen, and are played uniformly.")
    return policy


def layout_of(played: PlayedGame) -> Layout | None:
    """That of its whole graph, if it has one."""
    graph = played.whole_graph
    return Layout(graph.nodes.views, graph.nodes.machine, played.players) if graph else None


def table_if_cheap(played: PlayedGame, source: AgentLike) -> StrategyLike | None:
    """The same, unless the bot draws its moves, or the game has no whole graph to list its views."""
    with suppress(Unmeasurable):
        if not is_table(source):
            require_measurable(agent_for(played, source))
        if is_table(source) or played.whole_graph:
            return as_table(played, source)
    return None


def policy_on_graph(played: PlayedGame, source: AgentLike) -> Policy | None:
    table = table_if_cheap(played, source)
    layout = None if table is None else layout_of(played)
    return None if table is None or layout is None else aligned(table, layout)


def plain_game_for(played: PlayedGame, source: Source) -> tuple[PlayedGame, Source | StrategyLike]:
    """A strategy that goes by the last view alone plays the same without added recall, where the graph is smaller."""
    if (plain := played.plain) and plain.graph_machine() and plain.label_index and is_table(source):
        forgetful = by_last_view(cast(StrategyLike, source), plain.players, Memories(plain.label_index, 1))
        if forgetful is not None:
            return plain, forgetful
    return played, source
