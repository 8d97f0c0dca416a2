"""Every chart of the rules reference: the game pack's, and those that its rosters make needless there."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple
from functools import lru_cache

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.arms import Ammunition, Band, Weapon
from afvdesign.rules.charts.ids import SuspensionId
from afvdesign.rules.charts.parts import Equipment
from afvdesign.rules.charts.terms import FLIGHT_MODES, GROUND_TERRAINS, SPEED_NAMES
from afvdesign.rules.charts.units import format_weight
from combat.battles.pack import reference
from combat.battles.pack.charts import Chart, marked, needed, signed
from combat.rules.artillery import defense
from combat.rules.dice import Throw
from combat.rules.fire import gunnery
from hulldown.core.formats import format_credits, format_distance, format_percent

_FITTING = ("", "TL", "Weight", "Price")
_AIDS = (*gunnery.LASER_SENSORS, *gunnery.RADARS)
_OUTSIDE = "These figures are second-hand: see the ruling below."


@lru_cache(maxsize=16)
def charts_by_title(charts: Charts) -> dict[str, Chart]:
    """By their titles in print, with house figures marked."""
    pairs = zip(_all(charts), _all(PRINTED), strict=True)
    return {printed.title: marked(chart, printed, charts) for chart, printed in pairs}


def _all(charts: Charts) -> list[Chart]:
    packed = [*reference.front(charts), *reference.back(charts.options, charts, beside_rosters=False)]
    makers = (_rolls, _speeds, _ranges, _hulls, _weapons, _artillery, _equipment)
    return packed + [chart for make in makers for chart in make(charts)]


def _rolls(charts: Charts) -> Iterator[Chart]:
    chances = [(f"{needs}+", format_percent(Throw(needs).chance)) for needs in range(3, 13)]
    yield Chart("The chance of a roll", ["2D6", "Chance"], chances)
    usual = gunnery.modifiers_of(charts)
    aids = sorted((*usual.lasers, *usual.radars), key=lambda aid: _AIDS.index(aid.key))
    yield Chart("Aiming sensors", rows=[(aid.reason, signed(aid.value)) for aid in aids])
    levels, pulses = (7, 12, 14), range(2, defense.PULSES_A_TURN + 1, 2)
    yield Chart(
        "Stopping a missile, on 2D6",
        ["Pulses", *(f"From TL{level}" for level in levels)],
        [(spent, *(needed(defense.missile_throw(spent, level)) for level in levels)) for spent in pulses],
    )


def _speeds(charts: Charts) -> Iterator[Chart]:
    def rows(drive: SuspensionId) -> Iterator[tuple[object, ...]]:
        suspension = charts.suspensions[drive]
        for row, speeds in charts.speeds[drive].items():
            sizes = [key for key, size in charts.categories.items() if size.speed_row == row]
            least, most = (
                charts.min_tons_of(sizes[0]),
                min(charts.categories[sizes[-1]].max_tons, suspension.max_tons),
            )
            if least <= most:
                yield f"{suspension.name}, {least}–{most} t", *(kph or "No" for kph in speeds.values())

    def head(columns: Iterable[str]) -> list[str]:
        return ["", *(SPEED_NAMES[column] for column in columns)]

    grounded = [row for drive in charts.suspensions if drive != "anti_gravity" for row in rows(drive)]
    yield Chart("Speeds on the ground, in kph", head(GROUND_TERRAINS), grounded)
    yield Chart("Speeds in flight, in kph", head(FLIGHT_MODES), list(rows("anti_gravity")))


def _ranges(charts: Charts) -> Iterator[Chart]:
    def cell(band: Band) -> str:
        burst = f" ({signed(band.auto_fire_dm)})" if band.auto_fire_dm else ""
        limit = format_distance(band.max_m).replace(" ", "\N{NO-BREAK SPACE}")
        return f"{limit}: {band.penetration or 'any'}{burst}"

    yield Chart(
        "Range and penetration",
        ["", *(f"{name} {needs}+" for name, needs in charts.band_throws)],
        [
            (weapon.name, *map(cell, charts.bands_of(key)))
            for key, weapon in charts.weapons.items()
            if weapon.bands
        ],
        ["Each cell has the band’s limit, then the penetration. A burst adds the figure in brackets to hit."],
    )
    yield Chart(
        "Tac missiles",
        ["", "Needs", "Range", "Penetration"],
        [
            (f"TL{level}", f"{band.needs}+", format_distance(band.max_m), band.penetration)
            for level in charts.missile_ranges
            for band in charts.missile_bands(level)
        ],
    )


def _hulls(charts: Charts) -> Iterator[Chart]:
    yield Chart(
        "Sizes",
        ["", "Tons"],
        [
            (size.name, f"{charts.min_tons_of(key)}–{size.max_tons}")
            for key, size in charts.categories.items()
        ],
        [f"Each of the crew, and each passenger, takes {format_weight(charts.hull.seat_grams)}."],
    )
    yield Chart(
        "Suspensions",
        ["", "TL", "Of hull", "A ton", "Power", "Most tons"],
        [
            (name, level, f"{percent}%", format_credits(cost), f"{power}%", most)
            for name, level, percent, cost, power, most in map(astuple, charts.suspensions.values())
        ],
        [
            "The power plant is the drive’s share of the hull, the weapon’s, and "
            f"{charts.power_plant.base_percent}% for the rest. "
            f"It costs {format_credits(charts.power_plant.cost_per_ton)} a ton."
        ],
    )
    yield Chart(
        "A layer of armor",
        ["", "Points", "Of hull", "A ton"],
        [
            (
                layer.name,
                layer.points,
                f"{layer.percent}%",
                format_credits(layer.cost_per_ton),
            )
            for layer in charts.armor.values()
        ],
    )
    yield Chart(
        "Sloping",
        ["", "TL", "Each layer", "Of hull", "Armor’s price"],
        [
            (name, level, signed(points), f"{percent}%", f"+{dearer}%")
            for name, level, points, percent, dearer in map(astuple, list(charts.slopings.values())[1:])
        ],
    )


def _round(ammunition: Ammunition | None) -> str:
    return (
        f"{format_weight(ammunition.grams)}, Cr{ammunition.tenth_credits / 10:,.12g}" if ammunition else "–"
    )


def _each(figure: float | tuple[float, ...]) -> tuple[float, ...]:
    return figure if isinstance(figure, tuple) else (figure,)


def _weapons(charts: Charts) -> Iterator[Chart]:
    yield Chart(
        "Main weapons",
        ["", "TL", "Tons", "Price", "ROF", "Crew", "Power", "A round"],
        [
            (
                gun.name,
                gun.tech_level,
                "/".join(f"{kg / 1000:g}" for kg in _each(gun.kg)),
                format_credits(gun.cost),
                "/".join(map(str, _each(gun.rof))),
                gun.gunners,
                f"{gun.power_percent}%",
                _round(gun.ammunition),
            )
            for gun in charts.guns.values()
        ],
        [
            "Three figures are for the weapon’s first TL, the next, and all after that.",
            f"A missile: {_round(charts.missile.ammunition)}.",
        ],
    )
    yield Chart(
        "Secondary weapons",
        [*_FITTING, "A round"],
        [(*_fitting(gun), _round(gun.ammunition)) for gun in charts.secondary_weapons.values()],
        [_OUTSIDE],
    )


def _artillery(charts: Charts) -> Iterator[Chart]:
    yield Chart(
        "Artillery pieces",
        [*_FITTING, "Range", "ROF", "Burst"],
        [
            (
                *_fitting(piece),
                format_distance(piece.range_m),
                piece.rof,
                format_distance(piece.burst_radius_m),
            )
            for piece in charts.pieces.values()
        ],
        [_OUTSIDE],
    )
    yield Chart(
        "Shells",
        ["", "TL", "Price"],
        [
            (
                shell.name,
                shell.tech_level,
                format_credits(shell.guided_cost)
                if shell.guided_cost
                else f"HE × {shell.price_multiple or 1}",
            )
            for shell in charts.shells.values()
        ],
    )


def _fitting(item: Equipment | Weapon) -> tuple[object, ...]:
    weight = format_weight(item.grams) if item.grams else "–"
    return item.name, item.tech_level, weight, format_credits(item.cost) if item.cost else "–"


def _equipment(charts: Charts) -> Iterator[Chart]:
    yield Chart("Computers", _FITTING, [_fitting(item) for item in charts.computers.values()])
    electronics = (*charts.sensors.values(), charts.pod, *charts.communications.values())
    yield Chart("Sensors and radios", _FITTING, [_fitting(item) for item in electronics])
    yield Chart(
        "Protection and other fittings",
        _FITTING,
        [_fitting(item) for item in (*charts.dischargers.values(), *charts.modifications.values())],
        [
            f"Streamlining costs {format_credits(charts.streamlining_cost_per_ton)} for each ton of hull.",
            f"Reflective paint (TL{charts.paint.tech_level}) costs "
            f"{format_credits(charts.paint.cost_per_ton)} for each ton of hull.",
            f"A mine strip (TL{charts.mine_strip.tech_level}) is {charts.mine_strip.percent}% of the hull, "
            f"at {format_credits(charts.mine_strip.cost_per_ton)} a ton.",
            f"A firing port (TL{charts.firing_port.tech_level}) costs "
            f"{format_credits(charts.firing_port.cost)}, "
            f"or {format_credits(charts.firing_port.sealed_cost)} in a sealed hull.",
        ],
    )
