"""The plan: from a game's facts and a request to an algorithm, a form to train on, a form to measure on, and why.

Every such choice is made here, and the same facts and request always give the same one. These functions keep no state;
`Facts` may build a form to answer them. The measurements behind the thresholds are in docs/algorithms.md.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from regretless.core.update_rules import ON_VECTORS_ALONE
from regretless.engines.vector.engine import RESOLUTION
from regretless.formats.archive import VERSION
from regretless.games.registry import WITH_VECTOR_FORM
from regretless.support.checks import whole_number
from regretless.support.errors import InputError, TooLargeError, unknown
from regretless.training.algorithms import ALGORITHMS, LONGEST_HORIZON, algorithm_of
from regretless.training.caveats import require_best_response
from regretless.training.facts import Facts
from regretless.training.forms import GRAPH, SAMPLED, TREE, VECTOR, FormName
from regretless.training.implementation import FORM_OPTIONS, Implementation, Settings
from regretless.training.sampling import traversal_size
from regretless.training.schedules import RANGES
from regretless.training.settings import checked_settings, resolved

_SMALL_GAME = 10_000  # information sets
_ON_SMALL_TREES = {"alpha": 1.75, "gamma": 6.0, "optimism": 0.25}  # options of pdcfr+, as a default
_ON_LARGE_TREES = {"alpha": 1.75, "gamma": 4.0, "optimism": 0.25}
_QUICK_TRAVERSAL = 20_000  # nodes
_MEASURED_NODES = 30_000_000  # up to here, a compiled game's tree is built just to measure a sampled run
_MERGED_TO_MEASURE = 3_000_000  # nodes of the graph that are tried, to measure a strategy
_NODES_PER_VIEW = 100  # or this many for each view that it lists, if that is more
_WARM_UP = 8  # iterations
_ON_CYCLES = {"on_policy": True, "explore": 0.05}  # importance weights grow without bound as play goes round
_QUICK_TREE = 100_000  # nodes. Past this, a Python game's graph is used if the tree is
_MERGING = 8  # this many times as large
_FEW_LINES = 1000  # with no more, a game's tree is quicker than vectors over its few hands
_LINES_FOR_A_TREE = 100_000  # likewise, for vectors of 64 bits and for one measurement


@dataclass(frozen=True)
class Request:
    """What the user has asked for. The first five are not checked yet."""

    algorithm: object = None
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: object = 0
    threads: object = 1
    start: Any = None  # a strategy, for a warm start
    target: float | None = None
    iterations: int | None = None  # where they are known
    history: bool = False
    on_cluster: bool = False
    runs_later: bool = False  # a trainer is made now, and what its runs will ask is not known
    resumes_at: int | None = None  # the iteration of the saved run that the first four come from
    began_in: int = VERSION  # this and the next are a saved run's, as in Settings
    warm_up: int = 0


class Measuring(NamedTuple):
    form: FormName | None  # None where the value is estimated, and exploitability is unknown
    why: str


@dataclass(frozen=True)
class Choices:
    settings: Settings
    implementation: Implementation
    measured_on: FormName | None
    why: str


def make_plan(facts: Facts, request: Request) -> Choices:
    """It raises what the run would, if the request cannot be met."""
    chosen, why_algorithm = _default_algorithm(facts, request) if request.algorithm is None else (request.algorithm, "")
    name, own, options = resolved(chosen, request.options)
    algorithm, title = algorithm_of(name), own.name if own else name
    if request.on_cluster and not algorithm.sampled:
        raise unfit_for_cluster(title)
    if request.start is not None and not algorithm.implementations[0].starts_warm:
        raise InputError(f"{title} cannot start from a strategy. A CFR rule such as dcfr can, as can an rl.Rule.")
    options = {**_fitted_options(facts, name, request), **options}
    settings = checked_settings(own or name, options, request.seed, request.threads)
    settings = replace(settings, began_in=request.began_in, warm_up=request.warm_up)
    settings, implementation, why_form = _choose_form(facts, settings, request.start is not None)
    is_usual = request.algorithm is None and request.start is None and not settings.options.get("simultaneous")
    if is_usual and implementation.form == TREE and facts.tree().is_lopsided:
        settings = replace(settings, warm_up=_WARM_UP)
        why_form += f" Some payoffs dwarf the rest, so the regrets of the first {_WARM_UP} iterations are forgotten."
    implementation.check(facts, settings)
    if request.on_cluster and implementation is not algorithm.sampled:
        raise unfit_for_cluster(name)

    measuring = Measuring(None, "")
    if not (request.runs_later and algorithm.any_size):
        measuring = plan_run_measuring(facts, settings, request.target, request.history)
    why = f"{why_algorithm or title + ' was asked for.'} {why_form}"
    if request.resumes_at is not None:
        why = f"It goes on from iteration {request.resumes_at:,} of the saved run, with that run's settings."
    return Choices(settings, implementation, measuring.form, " ".join(filter(None, [why, measuring.why, facts.advice])))


def unfit_for_cluster(algorithm: str) -> InputError:
    learners = [name for name, entry in ALGORITHMS.items() if entry.sampled]
    hint = " with form='sampled'" if algorithm in learners else ""
    return InputError(
        f"A cluster trains the learners that play sampled games: {', '.join(learners)}{hint}. "
        f"This {algorithm} runs on one machine."
    )


# The algorithm


def _default_algorithm(facts: Facts, request: Request) -> tuple[str, str]:
    if request.on_cluster:
        return _best_sampled(facts, "A cluster trains only sampled learners")
    if best := facts.traits.best_algorithm:
        return best, f"{best} is the default for {facts.traits.family} with these options."
    if _prefers_vectors(facts, 32) and (facts.traits.vector_only or facts.has_memory_for(32, 2)):
        return "dcfr", "dcfr is the default for a game that is solved in vector form."
    form = None
    with suppress(TooLargeError):  # a large form takes long through Python, so it is built only on request
        form = plan_measuring(facts, facts.traits.vector_only, required=facts.traits.compiled).form
    if form is None:
        return _best_sampled(facts, _why_no_tree(facts))
    if form == GRAPH and facts.open_graph():
        return "backward", "Player and view pin down the state, so backward solves the game exactly."
    if form == GRAPH and _is_cyclic(facts):
        return "outcome", "The game can come back to an earlier state while something is hidden, so outcome is used."
    if form == GRAPH:
        return "dcfr", "dcfr is the default on a graph of states."
    if request.options.keys() & RANGES and facts.tree().infosets >= _SMALL_GAME:
        return "dcfr", f"From {_SMALL_GAME:,} information sets, exponents given without an algorithm are dcfr's."
    return (
        "pdcfr+",
        "pdcfr+ is the default on a tree, with options tuned to the game's size. Name it to have its paper's.",
    )


def _why_no_tree(facts: Facts) -> str:
    if facts.traits.hides_chance:
        return "The game does not list its chance events"
    if facts.traits.compiled:
        return "The tree does not fit in memory"
    return "The game is too large to list through Python unless a CFR rule is named"


def _is_cyclic(facts: Facts) -> bool:
    graph = facts.state_graph()
    return graph is not None and graph.histories == math.inf


def _best_sampled(facts: Facts, cause: str) -> tuple[str, str]:
    if facts.calls_python:
        return "outcome", f"{cause}, so outcome is used, which calls the rules least."
    if not _is_cyclic(facts) and traversal_size(facts, samples_others=True) < _QUICK_TRAVERSAL:
        return "external", f"{cause}, and a traversal is short, so external is used."
    return "outcome", f"{cause}, and a traversal is long, so outcome is used."


def _fitted_options(facts: Facts, name: str, request: Request) -> dict[str, Any]:
    """Defaults that depend on the game and the target."""
    algorithm = algorithm_of(name)
    fitted = dict(_games_tuning(facts, name, request) or algorithm.fitted(facts))
    if algorithm.horizon_option and request.iterations:
        fitted[algorithm.horizon_option] = min(request.iterations, LONGEST_HORIZON)
    if request.algorithm is None and name == "pdcfr+":
        fitted |= _ON_SMALL_TREES if facts.tree().infosets < _SMALL_GAME else _ON_LARGE_TREES
    if request.algorithm is None and name == "outcome" and _is_cyclic(facts):
        fitted = dict(_ON_CYCLES)
    has_both_forms = algorithm.on(TREE) and algorithm.on(VECTOR)
    if request.target and has_both_forms and not request.options.keys() & FORM_OPTIONS and _prefers_vectors(facts, 32):
        facts.require_memory_for(32, 2)  # before anything costly is built
        if request.target < RESOLUTION[32] * facts.largest_payoff:
            fitted["bits"] = 64
    return fitted


def _games_tuning(facts: Facts, name: str, request: Request) -> Mapping[str, Any]:
    """Exponents that rely on the vector form's own steps are no good without those, nor those with other exponents."""
    tuning = facts.traits.tuning.get(name, {})
    exponents = tuning.keys() - ON_VECTORS_ALONE
    form = request.options.get("form")  # not yet checked
    is_unsuited = request.options.keys() & exponents or (isinstance(form, str) and form != VECTOR)
    has_vector_steps = not tuning.keys().isdisjoint(ON_VECTORS_ALONE)
    return {} if has_vector_steps and is_unsuited else tuning


# The form to train on

_HOW = {
    SAMPLED: "It trains by playing sampled games",
    GRAPH: "It works on the graph of states",
    TREE: "It trains on the whole tree",
    VECTOR: "It trains on vectors over the hands",
}


def _prefers_vectors(facts: Facts, bits: int) -> bool:
    return facts.traits.vector_only or facts.lines > (_LINES_FOR_A_TREE if bits == 64 else _FEW_LINES)


def plan_values(facts: Facts) -> FormName:
    """The form for a strategy's counterfactual values. Where views forget, the graph's are not sums over histories."""
    graph = facts.state_graph(required=True)
    if graph and graph.histories == math.inf:
        raise InputError(f"{facts.name} can come back to an earlier state, so it has no counterfactual values.")
    return GRAPH if graph and not graph.forgetfulness and _prefers_graph(facts, True) else TREE


def _prefers_graph(facts: Facts, required: bool) -> bool:
    """To the tree, in a Python game."""
    graph = facts.state_graph(required)
    return graph is not None and graph.histories > min(max(_QUICK_TREE, _MERGING * graph.nodes), _MEASURED_NODES)


def _choose_form(facts: Facts, settings: Settings, starts_warm: bool) -> tuple[Settings, Implementation, str]:
    """The settings come back with the choice in their options, so that a saved run resumes on the same form."""
    algorithm = algorithm_of(settings.algorithm)
    usual, on_vectors = algorithm.implementations[0], algorithm.on(VECTOR)
    if "form" not in algorithm.options:
        return settings, usual, f"{_HOW[usual.form]}."
    other: FormName = SAMPLED if usual is on_vectors else usual.form
    asked = VECTOR if usual is on_vectors else settings.options["form"]
    others: list[FormName] = [one.form for one in algorithm.implementations if one.form != VECTOR] or [SAMPLED]
    asked, bits = _checked_form(asked, settings.options.get("bits"), others, (on_vectors or usual).bit_choices)

    on_graph = algorithm.on(GRAPH)
    is_open = asked is None and bits in (None, 64) and settings.began_in > 1
    if on_graph and (asked == GRAPH or (is_open and _prefers_graph(facts, required=True))):
        why = "as the option form says" if asked else "with views as they are written"
        return replace(settings, options=settings.options | {"form": GRAPH}), on_graph, f"{_HOW[GRAPH]}, {why}."
    if asked:
        wants_vectors, why = asked == VECTOR, "its only form" if usual is on_vectors else "as the option form says"
    elif facts.traits.vector_only:
        wants_vectors, why = True, "the game's own form"
    elif bits not in (None, 64):
        wants_vectors, why = True, f"the only form that has {bits} bits"
    else:
        wants_vectors = other == TREE and _prefers_vectors(facts, bits or 32)
        why = (
            f"which is the quicker form for a game of {facts.lines:,} betting lines"
            if other == TREE and facts.lines
            else ""
        )

    if wants_vectors and (unfit := _unfit_for_vectors(settings, on_vectors, starts_warm)):
        if asked or bits not in (None, 64):
            raise InputError(f"The vector form does not take {unfit}. Leave out form and bits, to train on the tree.")
        if facts.traits.vector_only:  # just to size its tree can take minutes
            raise InputError(
                f"{facts.name} is solved in vector form, which does not take {unfit}. If the game is small enough "
                "for a tree, give the option form='tree'."
            )
        wants_vectors, why = False, f"since the vector form does not take {unfit}"
    if wants_vectors and not facts.traits.vector:
        raise InputError(f"{facts.name} has no vector form. The games that do are {WITH_VECTOR_FORM}.")
    chosen = (wants_vectors and on_vectors) or usual
    noted = {"form": VECTOR, "bits": bits or 32} if wants_vectors else {"form": TREE} if other == TREE else {}
    sentence = f"{_HOW[chosen.form]}, {why}." if why else f"{_HOW[chosen.form]}."
    if chosen.form == TREE and facts.traits.remembers and facts.tree().rectangles:
        sentence = "It trains on the whole tree, which rectangles from the graph of states stand for."
    return replace(settings, options=settings.options | noted), chosen, sentence


def _unfit_for_vectors(settings: Settings, on_vectors: Implementation | None, starts_warm: bool) -> str:
    if on_vectors is None:
        return "a rule in NumPy"
    return "simultaneous updates" if settings.options.get("simultaneous") else "a warm start" if starts_warm else ""


def _checked_form(
    form: object, bits: object, others: list[FormName], bit_choices: tuple[int, ...]
) -> tuple[str | None, int | None]:
    name = None if form is None else str(form)
    width = None if bits is None else whole_number("bits", bits, 0)
    if name not in (None, VECTOR, *others):
        raise unknown("form", name, [*others, VECTOR])
    if width is not None and width not in bit_choices:
        raise InputError(f"bits must be one of {', '.join(map(str, bit_choices))}, not {width!r}.")
    if name in others and width not in (None, 64):
        raise InputError(f"The {name} form has 64 bits. Only the vector form has a choice.")
    return name, width


# The form to measure on

_ON_VECTORS = Measuring(VECTOR, "Exploitability is exact, from the vector form.")
_ON_GRAPH = Measuring(GRAPH, "Exploitability is exact, from the graph of states.")
_ON_TREE = Measuring(TREE, "Exploitability is exact, from the tree.")
_VALUE_ON_TREE = Measuring(TREE, "The value is exact, but views forget the past, so exploitability is unknown.")
_VALUE_ON_GRAPH = Measuring(GRAPH, _VALUE_ON_TREE.why)
_ESTIMATED = Measuring(None, "The game is too large to measure cheaply, so the value is estimated by self-play.")


def plan_run_measuring(facts: Facts, settings: Settings, target: float | None, history: bool) -> Measuring:
    """For a run. One that names its form is measured on that."""
    is_watched, named = bool(target or history), settings.options.get("form")
    on_vectors = named == VECTOR or (facts.traits.vector_only and named != TREE)
    any_size, purpose = (
        algorithm_of(settings.algorithm).any_size,
        "A target" if target else "A history of exploitability",
    )
    try:
        required = is_watched or not (any_size or facts.traits.in_place_of_tree)
        measuring = _on_nodes(facts, None, named) if named == TREE else plan_measuring(facts, on_vectors, required)
    except TooLargeError as error:
        if not any_size:
            raise
        raise TooLargeError(f"{purpose} needs exact measurements. Without one, the run can go ahead. {error}") from None
    if is_watched and measuring is _VALUE_ON_TREE:
        require_best_response(facts.tree().forgetfulness, purpose)
    if is_watched and measuring is _VALUE_ON_GRAPH and (graph := facts.state_graph()):
        require_best_response(graph.forgetfulness, purpose)
    return measuring


def plan_strategy_measuring(facts: Facts, is_vector_strategy: bool, views: int = 0) -> Measuring:
    """For one strategy, whatever made it. It lists that many `views`."""
    traits = facts.traits
    on_vectors = traits.vector and (is_vector_strategy or traits.vector_only or facts.lines > _LINES_FOR_A_TREE)
    if not (on_vectors or facts.has_tree) and facts.open_graph(max(_MERGED_TO_MEASURE, _NODES_PER_VIEW * views)):
        return _ON_GRAPH
    return plan_measuring(facts, bool(on_vectors), required=True)


def plan_measuring(facts: Facts, on_vectors: bool, required: bool) -> Measuring:
    """Unless a form is `required`, none is chosen that would hold a sampled run up. If it is, TooLargeError says why
    there is none."""
    if required:
        return _ON_VECTORS if on_vectors else _on_nodes(facts, None)
    if facts.traits.vector and not facts.quick_to_measure:
        return _ESTIMATED
    if on_vectors:
        return _ON_VECTORS if facts.has_memory_for(16, 1) else _ESTIMATED
    with suppress(TooLargeError):
        if facts.has_tree or not facts.calls_python:
            return _on_nodes(facts, _MEASURED_NODES)
    return _ESTIMATED


def _on_nodes(facts: Facts, limit: int | None, named: str | None = None) -> Measuring:
    graph = facts.state_graph(required=limit is None)
    if facts.open_graph():
        return _ON_GRAPH
    if graph and named != TREE and _prefers_graph(facts, False):
        return _VALUE_ON_GRAPH if graph.forgetfulness else _ON_GRAPH
    tree = facts.tree(limit)
    if not tree.forgetfulness:
        return _ON_TREE
    # Views that forget may yet pin down the state, and the graph is no larger than the tree that has just fitted.
    return _ON_GRAPH if facts.open_graph(tree.nodes) else _VALUE_ON_TREE
