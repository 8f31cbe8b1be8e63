"""Learn and solve games of hidden information by self-play. docs/api.md describes these names."""

import importlib
import sys
from typing import Any

from regretless._moved import MovedModules

__version__ = "0.2.0"

sys.meta_path.append(MovedModules())

# Each name is imported on first use, which keeps `import regretless` quick.
_HOMES = {
    "agents.balance": ["Balance"],
    "agents.explanation": ["Explanation"],
    "agents.exploiting": ["Exploit"],
    "agents.matches": ["Match"],
    "agents.search.public": ["Search"],
    "api.checking": ["Report", "check"],
    "api.comparing": ["compare"],
    "api.environments": ["train_pettingzoo"],
    "api.evaluation": ["BestResponse", "best_response", "exploitability", "value"],
    "api.exploiting": ["exploit"],
    "api.exporting": ["save_game", "save_strategy", "to_openspiel"],
    "api.games": ["game", "remembering"],
    "api.matches": ["match", "match_pettingzoo"],
    "api.playing": ["play"],
    "api.questioning": ["balance", "explain"],
    "api.sequences": ["SequenceMatrices", "counterfactual_values", "sequence_form"],
    "api.searching": ["search"],
    "api.shipping": ["SavedBot", "save_bot"],
    "api.solving": ["load", "load_strategy", "plan", "solve", "trainer"],
    "core.game": ["ALL", "CHANCE", "END", "Game"],
    "core.strategy": ["Strategy"],
    "core.table": ["Table"],
    "display.plots": ["plot"],
    "engines.sampled.episode": ["Episode"],
    "engines.stepwise.rule": ["Rule", "Step"],
    "games.matrix": ["matrix_game"],
    "poker.postflop.batch": ["Batch", "batch"],
    "poker.postflop.board_table": ["BoardTable"],
    "poker.postflop.hand_table": ["HandTable"],
    "poker.postflop.node": ["PostflopNode"],
    "poker.postflop.outline": ["plan_postflop"],
    "poker.postflop.solution": ["PostflopSolution"],
    "poker.postflop.solving": ["load_postflop", "postflop"],
    "poker.push_fold": ["PushFold", "PushFoldTable", "push_fold", "push_fold_table"],
    "poker.review.result": ["Review"],
    "poker.review.reviewing": ["review"],
    "poker.tournament.decision": ["Decision"],
    "poker.tournament.icm": ["PrizeEquities", "icm"],
    "poker.tournament.result": ["Tournament"],
    "poker.tournament.solving": ["tournament"],
    "support.errors": ["Error", "GameWarning"],
    "training.comparison": ["Comparison"],
    "training.dry_run": ["Plan"],
    "training.learner": ["Learner"],
    "training.solution": ["Progress", "Solution"],
    "training.trainer": ["Trainer"],
    "web.serving": ["serve"],
}

__all__ = sorted(["cards", *(name for names in _HOMES.values() for name in names)])


def __getattr__(name: str) -> Any:
    if name == "cards":
        return importlib.import_module("regretless.cards")
    for home, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(importlib.import_module(f"regretless.{home}"), name))
    raise AttributeError(f"module 'regretless' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
