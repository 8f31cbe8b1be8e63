"""The algorithms that learn from sampled play."""

from dataclasses import dataclass

from regretless.core.policy import Layout
from regretless.engines.engine import Engine
from regretless.engines.sampled.counters import Counters
from regretless.engines.sampled.engine import SampledEngine, merged, read_counters
from regretless.engines.sampled.linear_q import LinearQ, check_features
from regretless.engines.sampled.methods import Method, learned_strategy
from regretless.engines.sampled.regret_matching import RegretMatching, checked_mixes
from regretless.engines.sampled.sampler import LearningRule
from regretless.engines.sampled.traversal import Traversal
from regretless.rules.enumeration import bytes_per_node
from regretless.rules.nodes import Nodes
from regretless.rules.played import WALKED_NODES, PlayedGame
from regretless.support.checks import flag, positive
from regretless.support.errors import InputError, TooLargeError
from regretless.training.facts import Facts
from regretless.training.forms import SAMPLED, Forms
from regretless.training.implementation import FORM_OPTIONS, Contents, Implementation, SavedTables, Settings

_LONGEST_TRAVERSAL = 10_000_000  # nodes; a hundredth of that through Python


def walked_bytes(facts: Facts) -> int:
    """Nodes alone take about half of what a sequence form does."""
    return facts.walked.nodes * bytes_per_node(facts.players) // 2 if facts.walked else 0


def traversal_size(facts: Facts, samples_others: bool) -> float:
    """The nodes that one traversal visits, for the first or the last player, whichever has more."""
    branching = [{0}, {facts.players - 1}] if samples_others else [set(range(facts.players))]
    return max(facts.estimated_nodes(players) for players in branching)


@dataclass(frozen=True)
class Sampled(Implementation):
    """A learner that keeps counters for the views that it meets. These also run on threads and on a cluster."""

    method: Method
    form = SAMPLED

    def rule(self, players: int, settings: Settings) -> LearningRule:
        return self.method.rule(players, **self._own_options(settings))  # type: ignore[call-arg]

    def check(self, facts: Facts, settings: Settings) -> None:
        self.rule(facts.players, settings)

    def threads(self, facts: Facts, settings: Settings) -> int:
        return settings.threads if self.method.largest_batch and not facts.calls_python else 1

    def memory(self, facts: Facts, settings: Settings) -> int | None:
        if facts.walked is None:
            return None
        threads = self.threads(facts, settings)
        copies = 1 if threads == 1 else 1 + 2 * threads  # a thread has its cells and their origins
        cells = copies * 8 * self.rule(facts.players, settings).width * facts.walked.slots
        by_view, by_slot = self.method.remembered
        return walked_bytes(facts) + cells + threads * (by_view * facts.walked.infosets + by_slot * facts.walked.slots)

    def start(self, forms: Forms, settings: Settings) -> Engine:
        return self.engine(forms.played, forms.played.walked, settings, self.threads(Facts(forms), settings))

    def engine(self, played: PlayedGame, nodes: Nodes | None, settings: Settings, threads: int) -> SampledEngine:
        """It walks `nodes`, or without them plays the rules."""
        rule = self._rule_on(played, nodes, settings)
        return SampledEngine(played.sampled_machine, nodes, self.method, rule, settings.seed, threads)

    def read(self, saved: SavedTables) -> Contents:
        rule, layout, counters = self.counters(saved)
        return Contents(learned_strategy(rule, layout, counters), lambda: self.method.table(layout, counters))

    def counters(self, saved: SavedTables) -> tuple[LearningRule, Layout, Counters]:
        """With any unfinished batch added. This uses up the arrays."""
        rule = self.rule(saved.players, saved.settings)
        counters = merged(rule, *read_counters(saved.arrays, rule))
        return rule, Layout(counters.views, saved.names, saved.players, saved.shared_views), counters

    def _rule_on(self, played: PlayedGame, nodes: Nodes | None, settings: Settings) -> LearningRule:
        return self.rule(played.players, settings)

    def _own_options(self, settings: Settings) -> dict[str, object]:
        return {name: value for name, value in settings.options.items() if name not in FORM_OPTIONS}


@dataclass(frozen=True)
class Traversing(Sampled):
    """One that tries all of a player's actions, so that an iteration can be too long to wait for."""

    samples_others: bool

    def rule(self, players: int, settings: Settings) -> Traversal:
        return Traversal(players, settings.options["linear"], self.samples_others)

    def check(self, facts: Facts, settings: Settings) -> None:
        super().check(facts, settings)
        most = _longest_traversal(not facts.calls_python)
        if (nodes := traversal_size(facts, self.samples_others)) > most:
            raise TooLargeError(
                f"One traversal of {facts.name} by {settings.algorithm} would visit about {nodes:.2g} nodes, and "
                f"the limit is {most:,}. Use 'outcome', which plays one game at a time."
            )

    def _rule_on(self, played: PlayedGame, nodes: Nodes | None, settings: Settings) -> Traversal:
        rule = self.rule(played.players, settings)
        rule.most_decisions = _longest_traversal(nodes is not None or not played.adds_labels)
        return rule


def _longest_traversal(at_full_speed: bool) -> int:
    return _LONGEST_TRAVERSAL if at_full_speed else _LONGEST_TRAVERSAL // 100


class MatrixPlay(Implementation):
    form = SAMPLED

    def check(self, facts: Facts, settings: Settings) -> None:
        if facts.traits.matrix is None:
            raise InputError(f"regret-matching is for matrix games, and {facts.name} is not one. Try outcome or dcfr.")
        checked_mixes(facts.traits.matrix, settings.options["fixed"])

    def memory(self, facts: Facts, settings: Settings) -> int:
        return 4 * 8 * facts.tree().slots  # the matrices are counted with the form that measures

    def start(self, forms: Forms, settings: Settings) -> Engine:
        matrix = forms.played.traits.matrix
        assert matrix is not None
        return RegretMatching(forms.tree().layout, matrix, settings.options["fixed"], settings.seed)


class LinearPlay(Implementation):
    """It lists every view's features beforehand: from the game's own sequence form, or from its nodes."""

    form = SAMPLED

    def check(self, facts: Facts, settings: Settings) -> None:
        if facts.traits.linear is None and facts.walked is None:
            raise TooLargeError(f"linear-q needs a game of at most {WALKED_NODES:,} nodes, and {facts.name} is larger.")
        options = settings.options
        if facts.traits.linear:
            flag("always_asks", options["always_asks"])
        if not (facts.traits.linear and options["features"] is None):
            check_features(options["features"])
        positive("rate", options["rate"])
        positive("decay", options["decay"])

    def memory(self, facts: Facts, settings: Settings) -> int:
        """The features are left out, since only calling the user's function would count them."""
        return 0 if facts.traits.linear else walked_bytes(facts)

    def start(self, forms: Forms, settings: Settings) -> Engine:
        played, options = forms.played, settings.options
        machine, nodes, features = played.machine, None, options["features"]
        if own := played.traits.linear:
            machine = own.machine(options["always_asks"])
            layout = forms.layout()
            features = own.features if features is None else features
        else:
            nodes = played.walked
            assert nodes is not None
            layout = Layout(nodes.views, machine, played.players)
        return LinearQ(machine, nodes, layout, features, options["rate"], options["decay"], settings.seed)
