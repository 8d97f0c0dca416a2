"""From a record sheet with no design, back to the description that gave it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from typing import Any

import msgspec
from msgspec.structs import replace

from afvdesign.rules.charts import Charts
from combat.engine.model.basics import Refused
from combat.engine.model.kinds import Infantry, StatedArmor, StatLine, TowedGun, Truck
from combat.engine.model.sheets import DISCHARGER, Sheet
from combat.rules.artillery.guns import store_key
from combat.rules.artillery.infantry import anti_tank

Description = Infantry | Truck | TowedGun | StatLine


def description_of(sheet: Sheet, charts: Charts) -> Description | None:
    """One that gives exactly these figures again, if any does."""
    for kind in _candidates(sheet, charts):
        with suppress(Refused, msgspec.ValidationError):
            if msgspec.convert(msgspec.to_builtins(kind), type(kind)).sheet(charts) == sheet:
                return kind
    return None


def _candidates(sheet: Sheet, charts: Charts) -> Iterator[Description]:
    name, level, weapons = sheet.name, sheet.profile.tech_level, sheet.profile.weapons
    drive: Any = sheet.profile.suspension
    if sheet.kind == "infantry":
        troops = Infantry(
            name, level, sheet.crew, battle_armor=sheet.battle_armor, kph=sheet.speeds.get("road", 0)
        )
        yield troops
        for key in anti_tank(charts) if weapons else ():
            rounds = troops.rounds if weapons[0].rounds is None else weapons[0].rounds
            yield replace(troops, weapon=key, weapons=weapons[0].rof, rounds=rounds)
    elif sheet.kind == "soft_skinned":
        yield Truck(name, level, drive, sheet.crew, sheet.passengers, not sheet.open_topped, sheet.hull)
    elif sheet.kind == "towed_gun" and sheet.gun:
        shells = {shell: load for shell in charts.shells if (load := sheet.load(store_key(shell)))}
        yield TowedGun(sheet.gun.piece, level, shells, sheet.gun.rocket, sheet.laser_com)
    elif sheet.kind == "vehicle" and not sheet.design:
        unarmed = _unarmed(sheet, charts)
        yield from (replace(unarmed, weapon=key) for key in (None, *charts.main_weapons))


def _unarmed(sheet: Sheet, charts: Charts) -> StatLine:
    """Its tonnage is not on the sheet, so it is the least of its size."""
    profile = sheet.profile
    loads = {weapon.kind == "missile": weapon.rounds or 0 for weapon in profile.weapons}
    shared = (
        "suspension",
        "computer",
        "mine_strips",
        "sensors",
        "turreted",
        "jammer",
        "battle_display",
        "painted",
    )
    return StatLine(
        sheet.name,
        profile.tech_level,
        StatedArmor(*astuple(profile.armor.normal[0])),
        tons=charts.min_tons_of(sheet.size),
        rounds=loads.get(False, 0),
        missiles=loads.get(True, 0),
        crew=sheet.crew,
        discharger=sheet.discharger,
        discharger_rounds=sheet.load(DISCHARGER) or 0,
        **{name: getattr(profile, name) for name in shared},
    )
