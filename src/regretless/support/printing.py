"""Text on its way to a terminal, a page, a picture or a stream with a narrow encoding. It may be a user's."""

import codecs
import html
import re
from collections.abc import Iterable
from typing import IO, Any

READABLE = "regretless.readable"  # an `errors` for str.encode() and streams
_HARMLESS = "\xa0\u200c\u200d\u202f\u3000"  # spaces and joiners that some languages need, and isprintable() refuses
_WITHIN_A_CELL = re.compile(r"[^\n\t]+")
_IN_ASCII = {
    **dict(zip("▁▂▃▄▅▆▇█", "_.:=*%##", strict=True)),
    **dict(zip("♣♦♥♠♧♢♡♤", "cdhscdhs", strict=True)),
    **dict.fromkeys("─━\u2013\u2014−", "-"),
    **dict.fromkeys("│┃", "|"),
    **dict.fromkeys("┌┐└┘├┤┬┴┼", "+"),
    **dict.fromkeys("\u2018’", "'"),
    **dict.fromkeys("“”", '"'),
    **{"·": ".", "×": "x", "±": "+/-", "…": "...", "→": "->", "≤": "<=", "≥": ">=", "≈": "~", "²": "^2", "µ": "u"},
}


def printable(line: str) -> str:
    """A user's text, which then cannot break a line, steer a terminal or spoil XML: such characters are escaped."""
    if line.isprintable():
        return line
    return "".join([one if one.isprintable() or one in _HARMLESS else repr(one)[1:-1] for one in line])


def printable_lines(lines: str) -> str:
    """The same, but its line breaks and tabs stay."""
    return _WITHIN_A_CELL.sub(lambda found: printable(found[0]), lines)


def as_markup(line: str) -> str:
    """For HTML and SVG."""
    return html.escape(printable(line))


class PlainStream:
    """Passes on only what is printable. A command's stdout and stderr are these, so no print() needs to take care."""

    def __init__(self, stream: IO[str]) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        self.unfiltered.write(printable_lines(text))
        return len(text)

    def writelines(self, texts: Iterable[str]) -> None:
        self.write("".join(texts))

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # click would write to it, if the encoding is ASCII
            raise AttributeError(name)
        return getattr(self.unfiltered, name)


def unfiltered(stream: IO[str]) -> IO[str]:
    """The stream below a PlainStream, for what must steer the terminal or keep every character."""
    return getattr(stream, "unfiltered", stream)


def _readable(error: UnicodeError) -> tuple[str, int]:
    """Signs become their like in ASCII, and any other character its escape."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    unfit = error.object[error.start : error.end]
    return "".join([_IN_ASCII.get(character) or ascii(character)[1:-1] for character in unfit]), error.end


codecs.register_error(READABLE, _readable)
