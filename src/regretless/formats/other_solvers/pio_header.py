"""The `#Key#Value` lines of a PioSolver tree: the spot, its sizes and the rules on them.

Version 1 writes every key. Later ones leave out those that are empty or off.
"""

import re
from typing import Any

from regretless.formats.other_solvers.settings import Remarks, Setting, quoted, scoped
from regretless.games.postflop.scopes import MOST_RAISES, PLAYERS, STREETS
from regretless.games.postflop.sizes import Sizes

_PLACES = {
    f"{player} {street}": f"{street.title()}Config{'IP' * seat}"
    for street in STREETS
    for seat, player in enumerate(PLAYERS)
}
_KEYS = (
    *("Type", "TreeBuilding", "Range0", "Range1", "Board", "Pot", "EffectiveStacks", "MinimumBetsize"),
    *("AllinThreshold", "AddAllinOnlyIfLessThanThisTimesThePot", "MergeSimilarBets", "MergeSimilarBetsThreshold"),
    *("UseUnifiedBetAfterRaise", "UnifiedBetAfterRaise", "UseUnifiedRaiseAfterRaise", "UnifiedRaiseAfterRaise"),
    *("Cap", "CapEnabled", "CapMode", "CapPerStreet", "Rake.Enabled", "Rake.Fraction", "Rake.Cap"),
    *("ForceOOPBet", "ForceIPBet", "ExtraLines", "ExtraLines_2", "RemovedLines", "RemovedLines_2"),
    *("ICM.Enabled", "ICM.ICMFormat", "ICM.Payouts", "ICM.Stacks"),
    *(f"{place}.{field}" for place in _PLACES.values() for field in ("BetSize", "RaiseSize", "AddAllin")),
    *(f"{street.title()}{field}" for street in STREETS for field in ("Config.DonkBetSize", "ConfigIP.Dont3bet")),
)
KNOWN_KEYS = frozenset(key.lower() for key in _KEYS)
_USUAL_CAP, _USUAL_MERGE = 4, 12
_ANY_STACK = 1000  # pots, the most that add_all_in takes


class Header:
    """The settings that have a value."""

    def __init__(self, settings: list[Setting]) -> None:
        self._by_key: dict[str, Setting] = {}
        for setting in settings:
            if setting.value and (first := self._by_key.setdefault(setting.key, setting)).value != setting.value:
                raise setting.fault(f"line {first.line} has given it another value. A file holds one tree")

    def get(self, key: str) -> Setting | None:
        return self._by_key.get(key.lower())

    def switch(self, key: str) -> Setting | None:
        """The setting, if it is on."""
        return setting if (setting := self.get(key)) and setting.is_on() else None

    def percent(self, key: str, otherwise: float, most: float = 1e18) -> float:
        return setting.number(0, most, in_percent=True) if (setting := self.get(key)) else otherwise

    def sizes(self, key: str) -> str:
        is_raise = key.endswith(("RaiseSize", "RaiseAfterRaise"))
        return size_list(setting, is_raise) if (setting := self.get(key)) else ""

    def unknown(self) -> list[Setting]:
        """Less those that are off."""
        strangers = [setting for key, setting in self._by_key.items() if key not in KNOWN_KEYS]
        return [setting for setting in strangers if setting.value.lower() not in ("false", "0")]


def size_list(setting: Setting, is_raise: bool) -> str:
    """Pio's sizes as we write them. A bare number is a percentage, however small."""
    joined = re.sub(r"(?<=\d) (?=[%xc](?!\w))|(?<=all) (?=in)", "", setting.short_list().lower())
    tokens = re.findall(r"[^\s,;]+", joined)
    sized = [token for token in tokens if not re.fullmatch(r"0+\.?0*%?", token)]
    text = ", ".join(token + "%" * bool(re.fullmatch(r"[\d.]+", token)) for token in sized)
    if ":" in text:
        raise setting.fault(f"{quoted(setting.value)} is not a list of sizes")
    with setting.blamed():
        Sizes("raises" if is_raise else "bets", text, as_pio=True)
    return text


def spot_options(header: Header, remarks: Remarks) -> dict[str, Any]:
    """All but the betting."""
    if (kind := header.get("Type")) and kind.value.lower().replace(" ", "") != "nolimit":
        raise kind.fault(f"only NoLimit trees are read, and this is {quoted(kind.value)}")
    readers = {
        "board": ("Board", Setting.board),
        "oop": ("Range0", Setting.hands),
        "ip": ("Range1", Setting.hands),
        "pot": ("Pot", Setting.chips),
        "stack": ("EffectiveStacks", Setting.chips),
    }
    options: dict[str, Any] = {name: read(one) for name, (key, read) in readers.items() if (one := header.get(key))}
    if header.switch("Rake.Enabled"):
        options |= rake_options(header.get("Rake.Fraction"), header.get("Rake.Cap"), remarks)
    if icm := header.switch("ICM.Enabled"):
        remarks.unused([icm], "payoffs here are chips, with no ICM")
    for setting in header.unknown():
        remarks.unknown(setting, _KEYS)
    return options


def rake_options(share: Setting | None, cap: Setting | None, remarks: Remarks) -> dict[str, float]:
    if share is None or not (rake := share.number(0, 1)):
        return {}
    if rake > 0.5:
        raise share.fault("a rake may be at most half the pot")
    if cap and not cap.number():
        remarks.add(cap, "caps the rake at 0, so none is taken")
    return {"rake": rake} | ({"rake_cap": cap.number()} if cap else {})


def betting_options(header: Header, remarks: Remarks) -> dict[str, Any]:
    bets, raises, leads = (_by_place(header, field) for field in ("BetSize", "RaiseSize", "DonkBetSize"))
    leads = {place: sizes for place, sizes in leads.items() if place.startswith("oop")}
    if leads.pop("oop flop", None) not in (None, bets.get("oop flop")):
        remarks.unused(filter(None, [header.get("FlopConfig.DonkBetSize")]), "a tree's first bet takes BetSize")
    if header.switch("UseUnifiedBetAfterRaise") and (unified := header.sizes("UnifiedBetAfterRaise")):
        for sizes in bets, leads:
            sizes |= {f"raised {place}": unified for place in sizes}
    if header.switch("UseUnifiedRaiseAfterRaise") and (unified := header.sizes("UnifiedRaiseAfterRaise")):
        raises["raised"] = unified
    most_raises = _apply_caps(header, bets, raises, leads, remarks)
    raises |= {f"ip {street} 2nd": "none" for street in STREETS if header.switch(f"{street}ConfigIP.Dont3bet")}
    options = {"sizing": "pio", "bets": scoped(bets), "raises": scoped(raises), "leads": scoped(leads)}
    if most_raises:
        options["max_raises"] = scoped(most_raises)
    if (minimum := header.get("MinimumBetsize")) and minimum.number() > 1:
        remarks.unused([minimum], "the least bet here is one chip")
    return options | _all_in_options(header)


def _by_place(header: Header, field: str) -> dict[str, object]:
    return {place: sizes for place, key in _PLACES.items() if (sizes := header.sizes(f"{key}.{field}"))}


def _apply_caps(
    header: Header, bets: dict[str, object], raises: dict[str, object], leads: dict[str, object], remarks: Remarks
) -> dict[str, object]:
    """Makes the last bet that a cap allows all in, and gives `max_raises` by street."""
    mode = header.get("CapMode")
    ends_all_in = mode is None or mode.value.lower() == "nolimit"
    most_raises: dict[str, object] = {}
    for street, cap in zip(STREETS, _caps(header), strict=True):
        if not 0 < cap <= MOST_RAISES:
            continue
        most_raises[street] = cap - 1
        if ends_all_in and cap > 1:
            raises[f"{street} {_ordinal(cap - 1)}"] = "a"
        elif ends_all_in:
            for sizes in bets, leads:
                sizes |= {place: "a" for place in sizes if street in place}
    if most_raises and mode and not ends_all_in:
        remarks.add(mode, "is read as a plain cap, whose last bet keeps its size")
    return most_raises


def _caps(header: Header) -> list[int]:
    """The most bets on each street, with its raises, or 0 for no cap."""
    if not header.switch("CapEnabled"):
        return [0] * len(STREETS)
    if (each := header.get("CapPerStreet")) is None:
        return [cap.whole_number() if (cap := header.get("Cap")) else _USUAL_CAP] * len(STREETS)
    if len(caps := re.split(r"(?:\\+n|[\s,;])+", each.value)) != len(STREETS):
        raise each.fault(f"{quoted(each.value)} is not three numbers, for the flop, the turn and the river")
    return [each._replace(value=cap).whole_number() for cap in caps]


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number < 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _all_in_options(header: Header) -> dict[str, str]:
    options = {}
    if 0 < (threshold := header.percent("AllinThreshold", 100)) < 100:
        options["force_all_in"] = f"{100 - threshold:.10g}% of stack"
    pots = min(header.percent("AddAllinOnlyIfLessThanThisTimesThePot", 100 * _ANY_STACK) / 100, _ANY_STACK)
    if places := [place for place, key in _PLACES.items() if header.switch(f"{key}.AddAllin")]:
        options["add_all_in"] = scoped(dict.fromkeys(places, f"{pots:.10g}"))
    if header.switch("MergeSimilarBets"):
        options["merge"] = f"{header.percent('MergeSimilarBetsThreshold', _USUAL_MERGE, 100):.10g}%"
    return options
