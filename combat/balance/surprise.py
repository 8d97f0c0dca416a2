"""A new battle from a TL and a size, fair because the forces are alike and so are the two ends of the map."""

from collections.abc import Iterator
from random import Random

from afvdesign.rules.charts import Charts
from combat.balance import designs, estimate
from combat.balance.opponents import Platoon, muster
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.rule_sets import rules_text
from combat.engine.model.setup import Objective, Setup
from combat.engine.model.sheets import Sheet
from combat.rules.terrain import METRES_PER_CM, BattleMap, Feature, Kind, Point, generate_map
from combat.rules.terrain.generator import blob

TURN_LIMIT = 12
_SIDE_NAMES: dict[Side, str] = {"a": "Red", "b": "Blue"}
# All of these can be crossed on wheels.
_LANDSCAPES = ("farmland", "forest", "desert")
# Width and height in cm, so that the middle is a few turns away.
_TABLE_FOR_DRIVING, _TABLE_FOR_FLYING = (64, 72), (120, 170)
# From a side's own edge: the front of its zone, the ridge that hides it, and the start of the country.
_ZONE_CM, _RIDGE_CM, _COUNTRY_CM = 7, 11, 15
_ZONE_WIDTH_CM = 26
_LIKELY_MODELS = 3
# Side A moves first, and won most games for an objective in the very middle. So it is this much of the
# table's length nearer to Side B.
_HANDICAP = 0.045


def surprise(tech_level: int, size: int, seed: str, charts: Charts) -> Setup:
    """`size` is the vehicles on each side. The same arguments always give the same battle."""
    dice, forces = Random(f"{seed}/surprise"), Forces()
    platoons = muster([_model(tech_level, dice, charts)], tech_level, seed, charts.options, charts).platoons(
        size
    )
    for side in SIDES:
        _enlist(forces, side, platoons)
    flying = any("noe" in platoon.sheet.speeds for platoon in platoons)
    table = _table(seed, dice, *(_TABLE_FOR_FLYING if flying else _TABLE_FOR_DRIVING))
    return forces.setup(
        f"Chance meeting at TL{tech_level}",
        *_SIDE_NAMES.values(),
        briefing="The enemy has the same vehicles as you, and the ground is the same from either end. "
        f"Beat them, or be the only side at the milestone when turn {TURN_LIMIT} ends.",
        map=table.to_json(),
        rules=rules_text(charts),
        options=charts.options,
        hidden=True,
        open_sheets=True,
        opening_range_m=(table.height - 2 * _ZONE_CM) * METRES_PER_CM,
        turn_limit=TURN_LIMIT,
        objectives=(Objective("the milestone", (table.width / 2, round(table.height * (0.5 - _HANDICAP)))),),
    )


def _model(tech_level: int, dice: Random, charts: Charts) -> Sheet:
    """What the force is chosen to fight. It is one that can hurt its own kind, or nothing would happen."""
    sheets = [sheet_from_design(design) for _, design in designs.assorted(tech_level, dice, 2, charts)]
    sheets.sort(key=lambda sheet: -estimate.trade(sheet.profile, [sheet], charts.options, charts).gain)
    return dice.choice(sheets[:_LIKELY_MODELS])


def _enlist(forces: Forces, side: Side, platoons: list[Platoon]) -> None:
    name, number = _SIDE_NAMES[side], 0
    for platoon in platoons:
        key = forces.formation(side, f"{name} {platoon.name}")
        for _ in range(platoon.count):
            forces.unit(key, platoon.sheet, f"{name} {(number := number + 1)}")


def _table(seed: str, dice: Random, width: int, height: int) -> BattleMap:
    """The northern half is generated, and turned about the middle to make the southern."""
    north = list(_northern_half(seed, dice, width, height))
    south = [_turned(feature, width, height) for feature in north]
    roads = (((width / 2, 0), (width / 2, height)), ((0, height / 2), (width, height / 2)))
    features = (*(Feature(kind=Kind.ROAD, points=road) for road in roads), *north, *south)
    return BattleMap(name="Unknown country", width=width, height=height, features=features)


def _northern_half(seed: str, dice: Random, width: int, height: int) -> Iterator[Feature]:
    country = generate_map(seed, width, height // 2 - _COUNTRY_CM, dice.choice(_LANDSCAPES), features=9)
    for feature in country.features:
        if feature.kind is not Kind.ROAD:
            points = tuple((x, round(y + _COUNTRY_CM, 2)) for x, y in feature.points)
            yield feature.model_copy(update={"points": points, "name": ""})
    ridge = blob(dice, (width / 2, _RIDGE_CM), 0.7 * _ZONE_WIDTH_CM, 2.5)
    yield Feature(kind=Kind.HILL, points=tuple(ridge), height_m=20)
    west, east = (width - _ZONE_WIDTH_CM) / 2, (width + _ZONE_WIDTH_CM) / 2
    yield Feature(kind=Kind.ZONE_B, points=((west, 1), (east, 1), (east, _ZONE_CM), (west, _ZONE_CM)))


def _turned(feature: Feature, width: int, height: int) -> Feature:
    points: tuple[Point, ...] = tuple((round(width - x, 2), round(height - y, 2)) for x, y in feature.points)
    changes: dict[str, object] = {"points": points}
    if feature.kind is Kind.ZONE_B:
        changes["kind"] = Kind.ZONE_A
    if feature.facing is not None:
        changes["facing"] = (feature.facing + 180) % 360
    return feature.model_copy(update=changes)
