"""Labels: the values that name views and actions, and their forms as text and as JSON."""

import ast
import dataclasses
import enum
import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from regretless.support.errors import FormatError, KindError

Value = TypeVar("Value")
Label = Hashable
_PLAIN = frozenset({str, int, bool, bytes, type(None)})
_BYTES = re.compile("([0-9a-f]{2})*")
_FLOAT = re.compile(r"-?(inf|0x[01]\.[0-9a-f]+p[+-]\d+)")
_DEEPEST = 100  # brackets within brackets
_ESCAPE = r"\\(?:[\\'nrt]|x[0-9a-f]{2})"
_STRING = r"""(?:'(?:[^'\\]|{0})*'|"(?:[^"\\]|{0})*")"""
_TOKEN = re.compile(
    r"[(){}]|, ?|None|True|False|-?(?:inf|[0-9]+(?:\.[0-9]+)?(?:e[+-][0-9]+)?)"
    f"|b{_STRING.format(_ESCAPE)}|" + _STRING.format(_ESCAPE + r"|\\u[0-9a-f]{4}|\\U[0-9a-f]{8}")
)


def canonical(value: Any) -> Label:
    """`value` made of built-in types alone, so that it can be saved and read back equal."""
    kind = type(value)
    if kind in _PLAIN or (kind is float and value == value):
        return value  # type: ignore[no-any-return]
    if isinstance(value, tuple | list):
        return tuple([canonical(item) for item in value])
    if isinstance(value, frozenset | set):
        return frozenset([canonical(item) for item in value])
    if isinstance(value, enum.Enum):
        stands_for_its_value = isinstance(value, int | str | float | bytes | enum.Flag)
        return canonical(value.value) if stands_for_its_value else value.name
    if isinstance(value, np.generic) and not isinstance(item := value.item(), np.generic):
        return canonical(item)
    for base in (int, str, bytes, float):
        if isinstance(value, base) and value == value:
            return base(value)  # type: ignore[arg-type]
    if isinstance(value, Mapping):
        return frozenset([canonical(pair) for pair in value.items()])
    if dataclasses.is_dataclass(kind):  # its name tells Pass() from Call()
        compared = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
        return canonical([kind.__name__, *compared])
    raise KindError(
        f"{value!r} ({kind.__name__}) cannot be a view or an action, because it could not be saved. Use None,"
        " bool, int, float (not NaN), str or bytes, or tuples, lists, sets, dicts and dataclasses of these."
    )


class Literal(str):
    """Text from a file that is a label's literal already, and so takes no more quotes."""


def literal(label: Label) -> str:
    """Like repr, but a frozenset reads the same in every process."""
    if type(label) is Literal:
        return label
    if isinstance(label, tuple):
        return f"({', '.join(map(literal, label))}{',' * (len(label) == 1)})"
    if isinstance(label, frozenset):
        return f"{{{', '.join(sorted(map(literal, label)))}}}"
    return repr(label)


def text(label: Label) -> str:
    return label if isinstance(label, str) else literal(label)


def readable(value: Any) -> str:
    """As a label's literal, but with the names of fields, and with an enum by its name alone."""
    if isinstance(value, enum.Enum) and value.name:
        return value.name
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        names = getattr(value, "_fields", None) or [field.name for field in dataclasses.fields(value) if field.repr]
        return f"{type(value).__name__}({', '.join(f'{name}={readable(getattr(value, name))}' for name in names)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(readable, value))}{',' * (len(value) == 1)})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(readable, value)))}}}"
    return literal(value)


def texts(labels: Sequence[Label]) -> list[str]:
    """One text for each label. Strings are quoted only where that is needed to tell 17 from "17"."""
    plain = [label if isinstance(label, str) else literal(label) for label in labels]
    distinct = set(plain)
    return plain if len(distinct) == len(plain) and not has_quoted_twin(distinct) else list(map(literal, labels))


def keyed_by_text(by_label: Mapping[Label, Value]) -> dict[str, Value]:
    return dict(zip(texts(list(by_label)), by_label.values(), strict=True))


def has_quoted_twin(names: Collection[str]) -> bool:
    """Whether a literal is there both bare and in quotes, as `17` and `'17'` are. That marks a group of literals."""
    quoted = (label for name in names if name.startswith(("'", '"')) for label in parsed(name))
    return any(label in names and parsed(label) for label in quoted)


@lru_cache(1024)
def parsed(name: str) -> tuple[Label, ...]:
    """The label whose literal() this is, or nothing."""
    open_groups: list[list[Label]] = [[]]
    end = 0
    try:
        while token := _TOKEN.match(name, end):
            word, end = token[0], token.end()
            if word in "({":
                if len(open_groups) > _DEEPEST:
                    return ()
                open_groups.append([])
            elif word in ")}":
                items = open_groups.pop()
                open_groups[-1].append(tuple(items) if word == ")" else frozenset(items))
            elif word[0] != ",":
                open_groups[-1].append(float(word) if word in ("inf", "-inf") else ast.literal_eval(word))
        ((label,),) = open_groups
        return (label,) if literal(label) == name else ()
    except (IndexError, ValueError, SyntaxError):
        return ()


def encode(label: Label) -> Any:
    """`label` as JSON data that keeps its types."""
    if isinstance(label, tuple):
        return [encode(item) for item in label]
    if isinstance(label, frozenset):
        return {"set": [encode(item) for item in sorted(label, key=literal)]}
    if isinstance(label, bytes):
        return {"bytes": label.hex()}
    if isinstance(label, float):
        return {"float": label.hex()}
    return label


def decode(data: Any) -> Label:
    """The inverse of encode()."""
    if isinstance(data, list):
        return tuple([decode(item) for item in data])
    if not isinstance(data, dict):
        return data  # type: ignore[no-any-return]
    match data:
        case {"set": list(items)}:
            return frozenset([decode(item) for item in items])
        case {"bytes": str(digits)} if _BYTES.fullmatch(digits):
            return bytes.fromhex(digits)
        case {"float": str(digits)} if _FLOAT.fullmatch(digits):
            return float.fromhex(digits)
    raise FormatError(f"{data!r} is not a label")
