"""A person's choice among moves, by name or by number."""

import re
from collections.abc import Callable, Hashable, Sequence

from regretless.core.labels import canonical, text
from regretless.support.errors import nearest

_WIDTH = 100  # characters in a line
_LONGEST_PROMPT = 70  # characters of names
_WHOLE_NUMBER = re.compile(r"-?\d+")


class Quit(Exception):
    """The person has had enough."""


def ask(menu: dict[str, Hashable], jargon: Callable[[str], Sequence[str]] | None = None) -> Hashable:
    """Prompt until the answer names one entry. Failing all else, `jargon` gives those that it could mean."""
    numbers = _numbers(menu)
    if numbers:
        print(_laid_out(menu, numbers))
    shown = ", ".join(menu)
    if len(shown) > _LONGEST_PROMPT and len(numbers) > 1:
        first, *_, last = sorted(numbers, key=int)
        shown = f"{first}, ..., {last}"
    while True:
        try:
            answer = input(f"Your move ({shown}): ")
        except (EOFError, KeyboardInterrupt):
            print()
            raise Quit from None
        if not answer.strip() and "pass" in menu:
            return menu["pass"]
        found = _matches(answer, menu, numbers) or (jargon(answer) if jargon else [])
        if len(found) == 1 and (answer.strip().lower() != "q" or found[0].lower() == "q"):
            if answer.strip().isdigit() and answer.strip() != found[0]:  # it might have meant a rank, say
                print(f"You: {found[0]}")
            return menu[found[0]]
        if answer.strip().lower() in ("q", "quit", "exit"):
            raise Quit
        if found:
            print(f"That could be {' or '.join(found)}.")
        else:
            print(f"{answer.strip()!r} is not one of the moves.{nearest(answer, menu)} Type quit to stop.")


def _numbers(menu: dict[str, Hashable]) -> dict[str, str]:
    """The entries by number, but for a number that is another entry's name or label.

    Moves that are all numbers get no others, so that the number of a taken square is refused, and plays no other.
    A list such as `draw 0`, `draw 1` is numbered from 0.
    """
    if all(map(_WHOLE_NUMBER.fullmatch, menu)):
        return {}
    numbered = enumerate(menu, 0 if next(iter(menu)).endswith(" 0") else 1)
    owners = {name: entry for entry, action in menu.items() for name in (entry, text(canonical(action)))}
    return {str(number): entry for number, entry in numbered if owners.get(str(number), entry) == entry} | {
        name: entry for name, entry in owners.items() if _WHOLE_NUMBER.fullmatch(name)
    }


def _laid_out(menu: dict[str, Hashable], numbers: dict[str, str]) -> str:
    """In as many columns as fit. An entry with two numbers shows its own."""
    number_of = {entry: f"{number})" for number, entry in numbers.items()}
    digits = max(map(len, number_of.values()))
    cells = [f"{number_of.get(entry, ''):>{digits}} {entry}" for entry in menu]
    width = max(map(len, cells)) + 3
    across = max(_WIDTH // width, 1)
    lines = ("".join(cell.ljust(width) for cell in cells[at : at + across]) for at in range(0, len(cells), across))
    return "\n".join(f"  {line.rstrip()}" for line in lines)


def _matches(answer: str, menu: dict[str, Hashable], numbers: dict[str, str]) -> Sequence[str]:
    """The entries that an answer fits best: exactly, by label, by number, by any word, by their beginning, or by the
    beginnings of some words. A longer label is left out, since Coup's `steal 2` is not `steal from Bot 2`."""
    typed = _squeezed(answer)
    tests: list[Callable[[str], bool]] = [
        lambda entry: answer.strip() == entry,
        lambda entry: typed in (_squeezed(entry), text(menu[entry]).lower().replace("×", "x")),
        lambda entry: numbers.get(answer.strip().removesuffix(")")) == entry,
        lambda entry: typed in entry.lower().split(),
        lambda entry: _squeezed(entry).startswith(typed),
        lambda entry: _abbreviates(answer, entry),
        lambda entry: _ends_with_words(answer, menu[entry]),
    ]
    if not numbers and _WHOLE_NUMBER.fullmatch(answer.strip()):  # a taken square 1 is not short for square 12
        del tests[2:]
    return next((found for test in tests if typed and (found := list(filter(test, menu)))), [])


def _abbreviates(answer: str, entry: str) -> bool:
    """Whether each typed word begins a different word of the entry, in any order."""
    words = entry.lower().split()
    for typed in re.findall(r"[^\W\d]+|\d+", answer.lower().replace(" and ", " ")):
        if (word := next((word for word in words if word.startswith(typed)), None)) is None:
            return False
        words.remove(word)
    return len(words) < len(entry.split())


def _ends_with_words(answer: str, action: Hashable) -> bool:
    """Brackets, commas and the names of classes need not be typed: `3 red` finds Play(Card(3, Suit.RED))."""
    typed, words = (re.findall(r"-?\w+", said.lower()) for said in (answer, text(canonical(action))))
    return bool(typed) and not isinstance(action, str) and words[-len(typed) :] == typed


def _squeezed(words: str) -> str:
    return "".join(words.lower().replace("×", "x").split())
