"""Every chart of the rules reference: the game pack's, and those that its rosters make needless there."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from afvdesign.rules import charts
from afvdesign.rules.charts import artillery, ranges, weapons
from afvdesign.rules.charts.ids import SuspensionId
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.charts.units import KG, format_weight
from combat.battles.pack import reference
from combat.battles.pack.charts import Chart, needed, signed
from combat.rules.artillery import defense
from combat.rules.dice import Throw
from combat.rules.fire import gunnery
from hulldown.core.formats import format_credits, format_distance, format_percent

_FITTING = ("", "TL", "Weight", "Price")
_OUTSIDE = "These figures are second-hand: see the ruling below."


@cache
def charts_by_title() -> dict[str, Chart]:
    printed = [*reference.front(), *reference.back(DEFAULT_OPTIONS, beside_rosters=False)]
    made = [*_rolls(), *_speeds(), *_ranges(), *_hulls(), *_weapons(), *_artillery(), *_equipment()]
    return {chart.title: chart for chart in printed + made}


def _rolls() -> Iterator[Chart]:
    chances = [(f"{needs}+", format_percent(Throw(needs).chance)) for needs in range(3, 13)]
    yield Chart("The chance of a roll", ["2D6", "Chance"], chances)
    aids = (*gunnery.LASER_SENSORS, *gunnery.RADARS)
    yield Chart("Aiming sensors", rows=[(aid.reason, signed(aid.value)) for aid in aids])
    levels, pulses = (7, 12, 14), range(2, defense.PULSES_A_TURN + 1, 2)
    yield Chart(
        "Stopping a missile, on 2D6",
        ["Pulses", *(f"From TL{level}" for level in levels)],
        [(spent, *(needed(defense.missile_throw(spent, level)) for level in levels)) for spent in pulses],
    )


def _speeds() -> Iterator[Chart]:
    def rows(drive: SuspensionId) -> Iterator[tuple[object, ...]]:
        for row, speeds in enumerate(charts.SPEEDS_KPH[drive]):
            sizes = [size for size in charts.CATEGORIES.values() if size.speed_row == row]
            label = f"{charts.SUSPENSIONS[drive].name}, {sizes[0].min_tons}–{sizes[-1].max_tons} t"
            yield label, *(kph or "No" for kph in speeds)

    def head(columns: Iterable[str]) -> list[str]:
        return ["", *(charts.SPEED_NAMES[column] for column in columns)]

    grounded = [row for drive in charts.SUSPENSIONS if drive != "anti_gravity" for row in rows(drive)]
    yield Chart("Speeds on the ground, in kph", head(charts.GROUND_TERRAINS), grounded)
    yield Chart("Speeds in flight, in kph", head(charts.FLIGHT_MODES), list(rows("anti_gravity")))


def _ranges() -> Iterator[Chart]:
    def cell(band: ranges.Band) -> str:
        burst = f" ({signed(band.auto_fire_dm)})" if band.auto_fire_dm else ""
        limit = format_distance(band.max_m).replace(" ", "\N{NO-BREAK SPACE}")
        return f"{limit}: {band.penetration or 'any'}{burst}"

    names = {str(key): each.name for key, each in weapons.SECONDARY_WEAPONS.items()}
    names |= {str(key): each.name for key, each in weapons.MAIN_WEAPONS.items()}
    yield Chart(
        "Range and penetration",
        ["", *(f"{name} {needs}+" for name, needs in ranges.BAND_THROWS)],
        [
            (names.get(key, key.upper().replace("_", "-")), *map(cell, bands))
            for key, bands in ranges.DIRECT_FIRE.items()
        ],
        ["Each cell has the band’s limit, then the penetration. A burst adds the figure in brackets to hit."],
    )
    yield Chart(
        "Tac missiles",
        ["", "Needs", "Range", "Penetration"],
        [
            (f"TL{level}", f"{band.needs}+", format_distance(band.max_m), band.penetration)
            for level, (band,) in ranges.MISSILE_BANDS.items()
        ],
    )


def _hulls() -> Iterator[Chart]:
    yield Chart(
        "Sizes",
        ["", "Tons"],
        [(size.name, f"{size.min_tons}–{size.max_tons}") for size in charts.CATEGORIES.values()],
        [f"Each of the crew, and each passenger, takes {format_weight(charts.SEAT_GRAMS)}."],
    )
    yield Chart(
        "Suspensions",
        ["", "TL", "Of hull", "A ton", "Power", "Most tons"],
        [
            (name, level, f"{percent}%", format_credits(cost), f"{power}%", most)
            for name, level, percent, cost, power, most in charts.SUSPENSIONS.values()
        ],
        [
            "The power plant is the drive’s share of the hull, the weapon’s, and "
            f"{charts.BASE_POWER_PERCENT}% for the rest. "
            f"It costs {format_credits(charts.POWER_PLANT_COST_PER_TON)} a ton."
        ],
    )
    spans = ((layer, list(levels)) for layer, levels in groupby(charts.TECH_LEVELS, charts.ARMOR_LAYERS.get))
    yield Chart(
        "A layer of armor",
        ["", "Points", "Of hull", "A ton"],
        [
            (
                f"TL{levels[0]}–{levels[-1]}",
                layer.points,
                f"{layer.percent}%",
                format_credits(layer.cost_per_ton),
            )
            for layer, levels in spans
            if layer
        ],
    )
    yield Chart(
        "Sloping",
        ["", "TL", "Each layer", "Of hull", "Armor’s price"],
        [
            (name, level, signed(points), f"{percent}%", f"+{dearer}%")
            for name, level, points, percent, dearer in charts.SLOPINGS.values()
            if points
        ],
    )


def _round(ammunition: weapons.Ammunition | None) -> str:
    return f"{format_weight(ammunition.grams)}, Cr{ammunition.tenth_credits / 10:,g}" if ammunition else "–"


def _weapons() -> Iterator[Chart]:
    yield Chart(
        "Main weapons",
        ["", "TL", "Tons", "Price", "ROF", "Crew", "Power", "A round"],
        [
            (
                gun.name,
                gun.tech_level,
                "/".join(f"{kg / 1000:g}" for kg in gun.kg),
                format_credits(gun.cost),
                "/".join(map(str, gun.rof)),
                gun.gunners,
                f"{gun.power_percent}%",
                _round(gun.ammunition),
            )
            for gun in weapons.MAIN_WEAPONS.values()
            if gun.kind not in ("artillery", "light")
        ],
        [
            "Three figures are for the weapon’s first TL, the next, and all after that.",
            f"A missile: {_round(weapons.MISSILE)}.",
        ],
    )
    yield Chart(
        "Secondary weapons",
        [*_FITTING, "A round"],
        [
            (*_fitting(charts.Equipment(*gun[:4])), _round(gun.ammunition))
            for gun in weapons.SECONDARY_WEAPONS.values()
        ],
        [_OUTSIDE],
    )


def _artillery() -> Iterator[Chart]:
    yield Chart(
        "Artillery pieces",
        [*_FITTING, "Range", "ROF", "Burst"],
        [
            (
                *_fitting(charts.Equipment(piece.name, piece.tech_level, piece.kg * KG, piece.cost)),
                format_distance(piece.range_m),
                piece.rof,
                format_distance(piece.burst_radius_m),
            )
            for piece in artillery.PIECES.values()
        ],
        [_OUTSIDE],
    )
    yield Chart(
        "Shells",
        ["", "TL", "Price"],
        [
            (name, level, format_credits(guided) if guided else f"HE × {times}")
            for name, level, times, guided in artillery.SHELLS.values()
        ],
    )


def _fitting(item: charts.Equipment) -> tuple[object, ...]:
    weight = format_weight(item.grams) if item.grams else "–"
    return item.name, item.tech_level, weight, format_credits(item.cost) if item.cost else "–"


def _equipment() -> Iterator[Chart]:
    yield Chart("Computers", _FITTING, [_fitting(item) for item in charts.COMPUTERS.values()])
    electronics = (*charts.SENSORS.values(), charts.SENSOR_POD, *charts.COMMUNICATIONS.values())
    yield Chart("Sensors and radios", _FITTING, [_fitting(item) for item in electronics])
    yield Chart(
        "Protection and other fittings",
        _FITTING,
        [_fitting(item) for item in (*charts.DISCHARGERS.values(), *charts.MODIFICATIONS.values())],
        [
            f"Streamlining costs {format_credits(charts.STREAMLINING_COST_PER_TON)} for each ton of hull.",
            f"Reflective paint (TL{charts.PAINT_TECH_LEVEL}) costs "
            f"{format_credits(charts.PAINT_COST_PER_TON)} for each ton of hull.",
            f"A mine strip (TL{charts.MINE_STRIP_TECH_LEVEL}) is {charts.MINE_STRIP_PERCENT}% of the hull, "
            f"at {format_credits(charts.MINE_STRIP_COST_PER_TON)} a ton.",
            f"A firing port (TL{charts.FIRING_PORT_TECH_LEVEL}) costs "
            f"{format_credits(charts.FIRING_PORT_COST)}, "
            f"or {format_credits(charts.SEALED_FIRING_PORT_COST)} in a sealed hull.",
        ],
    )
