from typing import Annotated

from regretless.cli.amounts import amounts
from regretless.cli.arguments import Json, print_json
from regretless.cli.spot_options import text_option
from regretless.poker.tournament.icm import icm
from regretless.support.grids import columns


def command(
    stacks: Annotated[str, text_option("LIST", "Every player's chips, such as 5000,3000,2000. 40@25 is forty of 25.")],
    prizes: Annotated[str, text_option("LIST", "From first place down, such as 50,30,20.")],
    json: Json = False,
) -> None:
    """Turn tournament stacks into expected prizes, by the Independent Chip Model."""
    chips = amounts("--stacks", stacks, "big blinds" if "bb" in stacks.lower() else "chips")
    equities = icm(chips, amounts("--prizes", prizes, "money"))
    if json:
        return print_json({"value": equities, "exact": equities.exact, "error": equities.error})
    all_chips, all_prizes = sum(chips), sum(equities)
    rows = [
        [str(player), f"{stack:,.10g}", f"{stack / all_chips:.2%}", f"{equity:,.4f}", f"{equity / all_prizes:.2%}"]
        for player, (stack, equity) in enumerate(zip(chips, equities, strict=True))
    ]
    print(columns([["Player", "Stack", "Of the chips", "Expected prize", "Of the prizes"], *rows], ">>>>>"))
    if not equities.exact:
        print(f"By an integral, whose error is at most {equities.error:.1g}.")
