"""A unit's vehicles into a battle's set-up, and out of it again.

Each vehicle enters with the reference "SORTIE/VEHICLE", which an exported battle keeps too.
"""

import secrets
from math import ceil

from msgspec.structs import replace

from combat.engine.model import drafting
from combat.engine.model.basics import ENEMY, SIDES, Refused, Side
from combat.engine.model.setup import Setup
from combat.engine.model.words import listed
from combat.rosters.unit import HEADQUARTERS, Change, Unit, Vehicle, by_platoon
from combat.rules.campaign.abstract import ARMORED_SIZES, armored_size
from combat.rules.morale import Echelon
from hulldown.core.text import counted

_MOST_SUBUNITS = 4


def new_sortie(side: Side) -> str:
    """It ends in the side that it went to, so that Redo can put it back there."""
    return secrets.token_hex(12) + side


def sorties_in(setup: Setup) -> set[str]:
    return {spec.reference.partition("/")[0] for spec in setup.units if spec.reference}


def following(setup: Setup, unit: Unit, sortie: str) -> Setup:
    """The set-up with this sortie in it if its vehicles are away, and without it if they are home."""
    if not unit.away_on(sortie):
        return _without(setup, sortie)
    if sortie in sorties_in(setup):
        return setup
    sent_to: Side = "b" if sortie.endswith("b") else "a"
    return joined(setup, unit, next((s for s in SIDES if setup.side_name(s) == unit.name), sent_to), sortie)


def _without(setup: Setup, sortie: str) -> Setup:
    """Also without the formations that this leaves empty."""
    leaving = [spec for spec in setup.units if spec.reference.startswith(f"{sortie}/")]
    setup = drafting.remove_units(setup, {spec.id for spec in leaving})
    left = {spec.platoon for spec in leaving}
    while empty := left - {spec.platoon for spec in setup.units} - {each.parent for each in setup.formations}:
        left = {parent for key in empty if (parent := setup.formation[key].parent)}
        for key in empty:
            setup = drafting.remove_formation(setup, key)
    return setup


def joined(setup: Setup, unit: Unit, side: Side, sortie: str) -> Setup:
    """The set-up with the sortie's vehicles on this side. Several platoons get formations above them."""
    platoons = by_platoon(unit.away_on(sortie))
    if not setup.forces[side] and unit.name != setup.side_name(ENEMY[side]):
        setup = drafting.rename_side(setup, side, unit.name)
    setup, parents = _higher_formations(setup, unit, side, platoons)
    taken = {spec.label.casefold() for spec in setup.units}
    for name, vehicles in platoons.items():
        setup, platoon = drafting.add_formation(
            setup,
            side,
            "platoon",
            _unused_name(setup, unit, name),
            parent=parents.get(name),
            rating=unit.staff.rating,
            headquarters=name in parents and name.casefold() in HEADQUARTERS,
        )
        recruits = [
            drafting.Recruit(
                unit.sheet_of(each),
                f"{each.label} ({side.upper()})" if each.label.casefold() in taken else each.label,
                each.harm,
                each.spent,
                f"{sortie}/{each.id}",
            )
            for each in vehicles
        ]
        setup = drafting.add_units(setup, platoon, recruits)
    return setup


def _unused_name(setup: Setup, unit: Unit, name: str) -> str:
    return f"{name} ({unit.name[:50]})" if any(each.name == name for each in setup.formations) else name


def _higher_formations(
    setup: Setup, unit: Unit, side: Side, platoons: dict[str, list[Vehicle]]
) -> tuple[Setup, dict[str, str]]:
    """The set-up with the formations above these platoons, and the id of each platoon's parent."""
    if len(platoons) < 2:
        return setup, {}
    line = [name for name in platoons if name.casefold() not in HEADQUARTERS]
    vehicles = sum(map(len, platoons.values()))
    size, companies = armored_size(vehicles), max(2, ceil(len(line) / _MOST_SUBUNITS))
    outgrows_a_company = len(line) > 5 and vehicles > ARMORED_SIZES["company"].most
    levels: list[tuple[Echelon, int]] = [("company", 1)]
    if (size == "brigade" and companies > 3) or (outgrows_a_company and companies > 5):
        levels = [
            ("brigade", 1),
            ("battalion", max(2, ceil(companies / _MOST_SUBUNITS))),
            ("company", companies),
        ]
    elif len(line) > 1 and (size in ("battalion", "brigade") or outgrows_a_company):
        levels = [("battalion", 1), ("company", companies)]
    setup, top = drafting.add_formation(setup, side, levels[0][0], unit.name)
    above = [top]
    for echelon, how_many in levels[1:]:
        made = []
        for number, parent in enumerate(_shared_out(how_many, above), start=1):
            name = _unused_name(setup, unit, f"{echelon.title()} {number}")
            setup, key = drafting.add_formation(setup, side, echelon, name, parent=parent)
            made.append(key)
        above = made
    return setup, dict.fromkeys(platoons, top) | dict(zip(line, _shared_out(len(line), above), strict=True))


def _shared_out(subunits: int, parents: list[str]) -> list[str]:
    """A parent for each subunit in turn, as evenly as can be."""
    return [parents[place * len(parents) // subunits] for place in range(subunits)]


def send(unit: Unit, sortie: str, battle_name: str) -> Change:
    fit = unit.fit
    if not fit:
        raise Refused(f"{unit.name} has no vehicle that is free and fit to fight.")
    after = unit.with_vehicles(replace(vehicle, sortie=sortie) for vehicle in fit)
    text = f"Sent {counted(len(fit), 'vehicle')} to “{battle_name}”."
    return Change(after, text, (f"{listed(vehicle.label for vehicle in fit)}.",))


def still_away(unit: Unit, sortie: str) -> list[Vehicle]:
    if not (away := unit.away_on(sortie)):
        raise Refused("Those vehicles are already back. A battle's results apply only once.")
    return away


def recall(unit: Unit, sortie: str) -> Change:
    away = still_away(unit, sortie)
    after = unit.with_vehicles(replace(vehicle, sortie="") for vehicle in away)
    return Change(after, f"Recalled {counted(len(away), 'vehicle')} from a battle, without its results.")
