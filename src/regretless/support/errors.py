"""Errors that a user can mend, and the helpers that word them."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType

from regretless.support.printing import printable_lines


class Error(Exception):
    """The base of every error that the user can mend. Each is also the fitting built-in, such as ValueError."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())  # it may quote a user's text


class InputError(Error, ValueError):
    """A name, number, option or strategy is wrong."""


class KindError(Error, TypeError):
    """An argument or a label is of the wrong type."""


class RulesError(Error, ValueError):
    """A game's rules contradict themselves."""


class FormatError(Error, ValueError):
    """A file's contents cannot be read."""


class UncheckedFormatError(FormatError):
    """No check refused a file, and reading it then went wrong. To the tests, that is a missing check or a bug."""


class PathError(Error, OSError):
    """A file cannot be opened or written."""


class TooLargeError(Error, MemoryError):
    """The work does not fit in memory, or is past a stated limit."""


class ClusterError(Error, ConnectionError):
    """A cluster cannot be reached, or cannot do its work."""


class MissingExtraError(Error, ImportError):
    """An optional dependency is not installed."""


class UnknownViewError(Error, KeyError):
    """A strategy has no such view."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the sentence in quotes


class GameWarning(UserWarning):
    """Something is legal, but weakens what can be said about the answer."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known name, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    choices = f"Choose from: {', '.join(names)}." if names else "There are none to choose from."
    return InputError(f"Unknown {kind} {name!r}.{nearest(str(name), names)} {choices}")


def unreadable(path: object, fault: object) -> FormatError:
    """The `fault` in a file's contents is a clause, or an error that does not name the file."""
    return FormatError(f"Cannot read {path}: {str(fault).removesuffix('.')}.")


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        advice = f'In the regretless folder, run: pip install ".[{extra}]"'
        raise MissingExtraError(f"This needs {what_is_missing(error)}. {advice}") from error


def what_is_missing(error: ImportError) -> str:
    """The module at the root of a failed import, which may be one that a library imports in its turn."""
    while isinstance(error.__cause__, ImportError):
        error = error.__cause__
    if isinstance(error, ModuleNotFoundError) and error.name:
        return error.name
    return f"{error.name or 'a module'}, which fails to import ({error})"
