"""Freezes a release: python tests/freeze.py, with that release and its extra `test` installed. Commit what it adds.

It keeps the release's public surface, and a pickle and a saved file of every kind. It replaces nothing.
"""

import hashlib
import sys

import pickled_kinds
import saved_kinds
from surface import surface

import regretless as rl

DIGESTS = pickled_kinds.RELEASED / "surfaces.json"


def digest(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def freeze():
    lines, copy = surface(), pickled_kinds.RELEASED / rl.__version__ / "surface.txt"
    if copy.exists():
        sys.exit(f"{rl.__version__} is frozen already. Raise the version first.")
    saved_kinds.add_missing()
    pickled_kinds.add_missing()
    copy.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    saved_kinds.add_to_index(DIGESTS, {rl.__version__: digest(lines)})


if __name__ == "__main__":
    freeze()
