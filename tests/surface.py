"""Lists all that programs may rely on, a line for each. After adding to it: python tests/surface.py"""

import dataclasses
import inspect
from pathlib import Path

import typer

import regretless as rl
from regretless.cli import app
from regretless.games.registry import GAMES
from regretless.training.algorithms import ALGORITHMS

PINNED = Path(__file__).with_suffix(".txt")
MADE_BY_USERS = (rl.Learner, rl.Strategy, rl.cards.Range, rl.cards.Symmetry)


def _signature(function):
    signature = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    return str(inspect.Signature(bare))


def _members(name, kind):
    yield name + (_signature(kind) if kind in MADE_BY_USERS else "")
    own = [base for base in kind.__mro__ if base.__module__.startswith("regretless")]
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for member in sorted({*fields, *(member for base in own for member in vars(base))}):
        if not member.startswith("_"):
            found = getattr(kind, member, None)
            yield f"{name}.{member}" + (_signature(found) if callable(found) else "")


def _python():
    for prefix, module in (("rl", rl), ("rl.cards", rl.cards)):
        for name in module.__all__:
            found = getattr(module, name)
            if isinstance(found, type):
                yield from _members(f"{prefix}.{name}", found)
            else:
                yield f"{prefix}.{name}" + (_signature(found) if callable(found) else "")


def _commands():
    main = typer.main.get_command(app)
    for name, command in {"": main, **main.commands}.items():
        for parameter in command.params:
            flag = " ".join(parameter.opts) if parameter.param_type_name == "option" else parameter.name.upper()
            yield " ".join(["regretless", *name.split(), flag]) + " (required)" * parameter.required


def _names():
    yield from (f"game {name}: {entry.options}" for name, entry in GAMES.items())
    yield from (f"algorithm {name}: {list(entry.options)}" for name, entry in ALGORITHMS.items())


def _compiled():
    for name in ("machine.pxd", "searchable.pxd"):
        for line in (Path(rl.__file__).parent / "core" / name).read_text().splitlines():
            if code := line.partition("#")[0].strip():
                yield f"{name}: {code}"


def surface():
    return [*_python(), *_commands(), *_names(), *_compiled()]


if __name__ == "__main__":
    PINNED.write_text("\n".join(surface()) + "\n", encoding="utf-8")
