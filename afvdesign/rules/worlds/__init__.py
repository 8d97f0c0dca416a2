"""Which worlds can build armored vehicles, up to what tech level, and for whom."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL

EXTENDED_HEX = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"
STARPORTS = "ABCDEFGHXY"
# I and O are no digits at all. X is unknown too, except as a starport or a government.
_UNKNOWN = "?IO"
INDUSTRIAL_ATMOSPHERES = frozenset({0, 1, 2, 4, 7, 9})
RICH_ATMOSPHERES = frozenset({6, 8})
BARRED_GOVERNMENTS = {0: "no government", 7: "balkanized", 13: "a religious dictatorship"}

_DIGIT_NAMES = ("size", "atmosphere", "hydrographics", "population", "government", "law level", "tech level")
_UWP = re.compile(r"([0-9A-Z?]{7})[-‐‑‒–—−]?([0-9A-Z?])")
# Traveller Map's other way of saying that nothing is known of a world.
_PLACEHOLDER = "XXXXXXX-X"

Answer = bool | None
"""None when it turns on a digit that is unknown."""


class Client(NamedTuple):
    name: str
    extra_tech_levels: int
    condition: str
    may_buy: bool = True


_FRIENDLY = "Its accredited agents may buy, if it is friendly to this world."
CLIENTS = {
    "planet": Client("A planetary government", 0, _FRIENDLY),
    "subsector": Client("A subsector government", 1, _FRIENDLY),
    "imperium": Client("The Imperial government", 2, _FRIENDLY),
    "corporation": Client(
        "A multiplanetary corporation",
        0,
        "Its accredited agents may buy, unless it is hostile to this world.",
    ),
    "mercenary": Client(
        "A mercenary under contract",
        0,
        "May buy while working for one of the above, and needs the Bonding Authority's charter to own armor.",
    ),
    "other": Client("Anyone else", 0, "Most arms makers will not sell.", may_buy=False),
}


class Uwp(NamedTuple):
    """A Universal World Profile. An unknown digit is None."""

    code: str
    size: int | None
    atmosphere: int | None
    hydrographics: int | None
    population: int | None
    government: int | None
    law_level: int | None
    tech_level: int | None

    @property
    def unknown(self) -> list[str]:
        digits = [name for name, digit in zip(_DIGIT_NAMES, self[1:], strict=True) if digit is None]
        return ["starport", *digits] if self.code[0] in _UNKNOWN else digits

    @property
    def industrial(self) -> Answer:
        return _all(_among(self.atmosphere, INDUSTRIAL_ATMOSPHERES), _among(self.population, range(9, 34)))

    @property
    def rich(self) -> Answer:
        return _all(
            _among(self.atmosphere, RICH_ATMOSPHERES),
            _among(self.population, range(6, 9)),
            _among(self.government, range(4, 10)),
        )


def parse_uwp(text: str) -> Uwp:
    """Raises ValueError with a message for the user."""
    match = _UWP.fullmatch("".join(text.split()).upper())
    if match is None:
        raise ValueError("A UWP is a starport, six digits, a dash and the tech level, such as A788899-C.")
    code = f"{match[1]}-{match[2]}"
    if code[0] not in STARPORTS + _UNKNOWN:
        raise ValueError(f"A UWP starts with its starport, and {code[0]} is not one.")
    digits = "?" * 7 if code == _PLACEHOLDER else match[1][1:] + match[2]
    return Uwp(code, *map(_digit, _DIGIT_NAMES, digits))


def _digit(name: str, written: str) -> int | None:
    unknown = written in _UNKNOWN or (written == "X" and name != "government")
    return None if unknown else EXTENDED_HEX.index(written)


class Check(NamedTuple):
    rule: str
    passed: Answer
    finding: str


@dataclass(frozen=True)
class Verdict:
    checks: tuple[Check, ...]
    highest_tech_level: int | None
    """The best that its factories could make for this client, were every other check passed."""

    @property
    def can_build(self) -> Answer:
        return _all(*[check.passed for check in self.checks])

    @property
    def outcome(self) -> Literal["can", "cannot", "unknown"]:
        answer = self.can_build
        return "unknown" if answer is None else "can" if answer else "cannot"

    @property
    def reasons(self) -> list[str]:
        """Why it cannot build, or why nobody can say."""
        answer = self.can_build
        return [] if answer else [check.finding for check in self.checks if check.passed is answer]


def judge_world(
    uwp: Uwp,
    *,
    way_station: bool = False,
    client: Client = CLIENTS["planet"],
    design_tech_level: int | None = None,
    higher_world_in_subsector: Answer = True,
) -> Verdict:
    checks = [
        _class_check(uwp),
        _industry_check(uwp.tech_level),
        _surface_check(uwp),
        Check("Not a way station", not way_station, "A way station" if way_station else "No way station"),
        _government_check(uwp.government),
    ]
    own, highest = uwp.tech_level, None
    if own is not None and own >= MIN_TECH_LEVEL:
        needs_neighbor = client == CLIENTS["subsector"]
        helped = higher_world_in_subsector if needs_neighbor else True
        at_best = min(own + client.extra_tech_levels, MAX_TECH_LEVEL)
        highest = at_best if helped else min(own, MAX_TECH_LEVEL)
        if design_tech_level is not None:
            passed: Answer = highest >= design_tech_level
            if not passed and helped is None and at_best >= design_tech_level:
                passed = None
            finding = f"{_reach(own, highest, at_best, helped)}; the design is TL{design_tech_level}"
            checks.append(Check("Reaches the design's TL", passed, finding))
    return Verdict(tuple(checks), highest)


def _reach(own: int, highest: int, at_best: int, helped: Answer) -> str:
    if highest > own:
        return f"Builds up to TL{highest} (TL{own} + {highest - own} for this client)"
    if at_best > highest:
        known = "is known" if helped is None else "lies"
        return f"Builds up to TL{highest} (no world of higher TL {known} in its subsector)"
    return f"Builds up to TL{highest}"


def _class_check(uwp: Uwp) -> Check:
    rule, industrial, rich = "Industrial or rich", uwp.industrial, uwp.rich
    if industrial or rich:
        return Check(rule, True, "Industrial" if industrial else "Rich")
    if industrial is None or rich is None:
        return Check(rule, None, "Not known to be industrial or rich")
    return Check(rule, False, "Neither industrial nor rich")


def _industry_check(tech_level: int | None) -> Check:
    rule = f"TL{MIN_TECH_LEVEL} or better"
    if tech_level is None:
        return Check(rule, None, "Its TL is unknown")
    if tech_level < MIN_TECH_LEVEL:
        return Check(rule, False, f"TL{tech_level} is below TL{MIN_TECH_LEVEL}")
    return Check(rule, True, f"TL{tech_level}")


def _surface_check(uwp: Uwp) -> Check:
    rule = "Not asteroids, all water or all desert"
    if uwp.size == 0:
        return Check(rule, False, "An asteroid belt")
    if uwp.hydrographics is not None and not 0 < uwp.hydrographics < 10:
        return Check(rule, False, "All water" if uwp.hydrographics else "All desert")
    if uwp.size is None or uwp.hydrographics is None:
        return Check(rule, None, "Its surface is unknown")
    return Check(rule, True, f"A planet, {uwp.hydrographics}0% covered by seas")


def _government_check(government: int | None) -> Check:
    rule = "Government not 0, 7 or D"
    if government is None:
        return Check(rule, None, "Its government is unknown")
    finding = f"Government {EXTENDED_HEX[government]}"
    if government in BARRED_GOVERNMENTS:
        return Check(rule, False, f"{finding} ({BARRED_GOVERNMENTS[government]})")
    return Check(rule, True, finding)


def _among(digit: int | None, allowed: frozenset[int] | range) -> Answer:
    return None if digit is None else digit in allowed


def _all(*answers: Answer) -> Answer:
    return False if False in answers else None if None in answers else True
