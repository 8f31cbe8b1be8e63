"""Prints what the package and its extra `test` require, so that pip can install it while the wheel is being built."""

from lowest import PYPROJECT

PROJECT = PYPROJECT["project"]


def needs_of(extra: str) -> list[str]:
    """An extra may name others, as in regretless[plot,lp]."""
    found = []
    for requirement in PROJECT["optional-dependencies"][extra]:
        name, _, others = requirement.partition("[")
        if name == PROJECT["name"]:
            found += [need for other in others.rstrip("]").split(",") for need in needs_of(other.strip())]
        else:
            found.append(requirement)
    return found


if __name__ == "__main__":
    print(*PROJECT["dependencies"], *needs_of("test"), sep="\n")
