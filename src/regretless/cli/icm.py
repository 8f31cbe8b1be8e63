import re
from itertools import groupby
from typing import Annotated

from regretless.cli.arguments import Json, print_json
from regretless.cli.spot_options import text_option
from regretless.formats.amounts import amounts
from regretless.poker.tournament.icm import icm
from regretless.support.grids import columns


def command(
    stacks: Annotated[str, text_option("LIST", "Every player's chips, such as 5000,3000,2000. 40@25 is forty of 25.")],
    prizes: Annotated[str, text_option("LIST", "From first place down, such as 50,30,20.")],
    json: Json = False,
) -> None:
    """Turn tournament stacks into expected prizes, by the Independent Chip Model."""
    chips = amounts("--stacks", stacks, "big blinds" if re.match(r"\W*[\d.]+ ?bb", stacks, re.IGNORECASE) else "chips")
    equities = icm(chips, amounts("--prizes", prizes, "money"))
    if json:
        return print_json({"value": equities, "exact": equities.exact, "error": equities.error})
    all_chips, all_prizes = sum(chips), sum(equities)
    rows = []
    for stack, (*players,) in groupby(range(len(chips)), chips.__getitem__):  # equal neighbours share a row
        equity, who = equities[players[0]], f"{players[0]}" + f" to {players[-1]}" * (len(players) > 1)
        rows.append([who, f"{stack:,.10g}", f"{stack / all_chips:.2%}", f"{equity:,.4f}", f"{equity / all_prizes:.2%}"])
    print(columns([["Player", "Stack", "Of the chips", "Expected prize", "Of the prizes"], *rows], ">>>>>"))
    if not equities.exact:
        print(f"By an integral, whose error is at most {equities.error:.1g}.")
