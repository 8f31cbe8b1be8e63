"""Redraws the figures of Johanson, Bard, Lanctot, Gibson and Bowling (AAMAS 2012), with dcfr added to each."""

import argparse
import json
from pathlib import Path

from curves import curve
from harness import in_new_process

import regretless as rl
from regretless.display.figures import figure
from regretless.display.plots import label_log_axes

FIGURES = {
    "flop_holdem": ("[2-4] hold'em", "flop_holdem", ["cs", "opcs", "spcs", "pcs", "dcfr"]),
    "limit_holdem": ("Limit hold'em, in the abstract game of 5 buckets", "limit_holdem", ["cs", "pcs", "dcfr"]),
    "bluff": ("Bluff, two dice each", "bluff(dice=(2, 2))", ["cs", "pcs", "dcfr"]),
}
COLOURS = {"cs": "C0", "opcs": "C1", "spcs": "C2", "pcs": "C3", "dcfr": "black"}


def _points(game: str, algorithm: str, seconds: float) -> list[tuple[float, float]]:
    return list(curve(rl.trainer(game, algorithm), seconds))


def points(name: str, algorithm: str, seconds: float, kept: Path | None) -> list[tuple[float, float]]:
    path = kept and kept / f"{name}-{algorithm}-{seconds:g}.json"
    if path and path.exists():
        return json.loads(path.read_text())
    found = in_new_process(_points, FIGURES[name][1], algorithm, seconds)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found))
    return found


def draw(name: str, seconds: float, kept: Path | None, folder: Path) -> None:
    title, game, algorithms = FIGURES[name]
    unit = rl.game(game).vector.unit
    curves = {algorithm: points(name, algorithm, seconds, kept) for algorithm in algorithms}
    with figure(folder / f"{name}.png") as drawing:
        axes = drawing.subplots()
        for algorithm, found in curves.items():
            times, gaps = zip(*((time, gap / (unit.size if unit else 1)) for time, gap in found), strict=True)
            axes.loglog(times, gaps, "o-", markersize=3, label=algorithm, color=COLOURS[algorithm])
            print(f"{name}, {algorithm}: {gaps[-1]:.3g} after {times[-1]:.0f} s", flush=True)
        axes.set(title=title, xlabel="training time (seconds)", ylabel="exploitability" + " (mbb/game)" * bool(unit))
        label_log_axes(axes)
        axes.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {list(FIGURES)}; all by default")
    parser.add_argument("--seconds", type=float, default=120, help="training time for each curve, on one thread")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep finished curves here, and reuse them")
    parser.add_argument("--out", type=Path, metavar="FOLDER", default=Path(__file__).parent.parent / "docs" / "images")
    options = parser.parse_args()
    if not set(options.names) <= set(FIGURES):
        parser.error("no figure has such a name")
    for name in options.names or FIGURES:
        draw(name, options.seconds, options.keep, options.out)


if __name__ == "__main__":
    main()
