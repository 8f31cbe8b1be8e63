"""Tells whether a Python game may have changed, without playing it."""

import dis
import hashlib
import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

Signature: TypeAlias = dict[str, bytes | int]  # a part's name -> a hash of it, or its id where it cannot be pickled

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_IRRELEVANT = {"__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__", "__slotnames__", "_abc_impl"}
_UNSIGNABLE = memoryview(b"")  # it cannot be pickled
_WRAPPED = ("__func__", "__wrapped__", "fget", "func")  # in methods, caches, properties and cached properties


def signature(game: object) -> Signature:
    """Covers the game's attributes, the code of its class, and whatever that code names in the user's own modules."""
    return _Signer(game).sign()


def changed(before: Signature, after: Signature) -> set[str]:
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def has_ids(parts: Signature) -> bool:
    return any(isinstance(part, int) for part in parts.values())


def lasting_hash(parts: Signature) -> str | None:
    """One that holds in other processes too, if every part has one."""
    return None if has_ids(parts) else hashlib.sha256(repr(sorted(parts.items())).encode()).hexdigest()


class _Signer:
    def __init__(self, game: object) -> None:
        self._packages = {kind.__module__.partition(".")[0] for kind in type(game).__mro__}
        self._packages -= {"regretless", *sys.stdlib_module_names}
        self._names: dict[int, tuple[str, object]] = {id(game): ("game", game)}  # of what has been taken apart
        self._waiting = [("class", type(game)), *_attributes(game)]

    def sign(self) -> Signature:
        parts: Signature = {}
        while self._waiting:
            name, value = self._waiting.pop()
            if name not in parts:
                parts[name] = self._hash(value)
        return parts

    def _hash(self, value: object) -> bytes | int:
        file = io.BytesIO()
        with suppress(Exception):  # whatever a user's object raises when it cannot be pickled
            _Pickler(file, self).dump(_ordered(value))
            return hashlib.sha256(file.getbuffer()).digest()
        return id(value)

    def stand_in(self, value: Any) -> object:
        """What to pickle in place of code, whose own parts are then signed one by one. None for anything else."""
        if id(value) in self._names:
            return self._names[id(value)][0]
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, [*map(_ordered, value.co_consts)]
        if not isinstance(value, type | FunctionType | ModuleType):
            if not (callable(value) or hasattr(type(value), "__get__")):
                return None
            wrapped = [getattr(value, name) for name in _WRAPPED if hasattr(value, name)]
            return wrapped and [wrapped, *(getattr(value, name, None) for name in ("__self__", "args", "keywords"))]
        name = getattr(value, "__qualname__", value.__name__)
        if not self._is_users(value):
            return None if value is tuple else name
        name += "'" * sum(other.rstrip("'") == name for other, _ in self._names.values())
        self._names[id(value)] = name, value
        self._waiting += _parts(name, value)
        return name

    def _is_users(self, value: type | FunctionType | ModuleType) -> bool:
        name = (value.__name__ if isinstance(value, ModuleType) else value.__module__) or ""
        package, file = name.partition(".")[0], getattr(sys.modules.get(name), "__file__", None) or ""
        is_library = package in ("regretless", *sys.stdlib_module_names) or file.startswith(_LIBRARIES)
        return package in self._packages or not is_library


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, signer: _Signer) -> None:
        super().__init__(file)
        self._signer = signer

    def reducer_override(self, value: Any) -> Any:
        stand_in = self._signer.stand_in(value)
        return (tuple, ([stand_in],)) if stand_in else NotImplemented


def _attributes(game: object) -> list[tuple[str, Any]]:
    slots = [name for kind in type(game).__mro__ for name, entry in vars(kind).items() if _is_slot(entry)]
    return [(f"game.{name}", getattr(game, name, None)) for name in [*getattr(game, "__dict__", ()), *slots]]


def _is_slot(entry: object) -> bool:
    return type(entry).__name__ == "member_descriptor"


def _parts(name: str, value: type | FunctionType | ModuleType) -> Iterator[tuple[str, Any]]:
    if isinstance(value, FunctionType):
        yield name, (value.__code__, value.__defaults__, value.__kwdefaults__)
        for variable, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
            with suppress(ValueError):  # it is not assigned yet
                yield f"{name}.{variable}", cell.cell_contents
        for variable in sorted(_names_in(value.__code__) & value.__globals__.keys()):
            yield f"{name}:{variable}", value.__globals__[variable]
        for module in sorted(_imports_in(value.__code__)):
            yield f"{name} imports {module}", sys.modules.get(module, _UNSIGNABLE)
    elif isinstance(value, type):
        yield name, value.__bases__
        own = vars(value).items()
        yield from ((f"{name}:{key}", part) for key, part in own if not (key in _IRRELEVANT or _is_generated(key)))
    else:
        yield from ((f"{name}:{key}", part) for key, part in vars(value).items() if not key.startswith("__"))


def _is_generated(name: str) -> bool:
    return name.startswith(("__dataclass", "__annotat", "__orig", "__static"))


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _imports_in(code: CodeType) -> set[str]:
    """Beyond the standard library."""
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"}
    inner = (_imports_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {name for name in names if name.partition(".")[0] not in sys.stdlib_module_names}.union(*inner)


def _ordered(value: object) -> object:
    """A set's order changes from process to process."""
    return sorted(value, key=repr) if isinstance(value, set | frozenset) else value
