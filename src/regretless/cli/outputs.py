"""The files that a command writes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import combinations

from regretless.support.errors import InputError, PathError
from regretless.support.files import inputs_other_than, is_same_file
from regretless.support.output import Output, reserved


@contextmanager
def outputs(*paths: str | None, continues: str | None = None, announce: bool = True) -> Iterator[list[Output | None]]:
    """Holds them from before anything is read, and makes their last saves after the result is printed.

    The command may read none of them, unless the first holds the run that it `continues`.
    """
    for one, other in combinations(paths, 2):
        if is_same_file(one, other):
            raise InputError(f"{other} is given for two outputs. Each needs a file of its own.")
    failures: list[PathError] = []
    with ExitStack() as held, inputs_other_than(*paths[is_same_file(paths[0], continues) :]):
        # They are let go in reverse, so that the first is saved first.
        files = [None if path is None else held.enter_context(reserved(path, failures.append)) for path in paths[::-1]]
        try:
            yield files[::-1]
        finally:
            try:
                held.close()
            finally:
                if failures:
                    raise PathError(" ".join(map(str, failures)))
    for file in files[::-1]:
        if announce and file and file.written:
            print(f"Saved to {file}.")
