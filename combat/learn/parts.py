"""The parts on offer in each section of the designer."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import ValidationError

from afvdesign.rules.charts.ids import SensorId
from afvdesign.rules.charts.terms import CONFIGURATIONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.starters import usual_rounds
from combat.learn import effects
from combat.learn.offers import Offer, Workbench
from combat.rules.armory import profile_of
from hulldown.core.text import counted

Shelf = tuple[str, list[Offer]]
_MISSILES, _SHELLS, _CLOUDS, _BURSTS = 10, 20, 6, 20
_CONFIGURATION_FIGURES = {
    "non_turreted": ("configurations.non_turreted_points",),
    "anti_aircraft": ("configurations.aa_guns", "configurations.carriage_layers"),
    "self_propelled": ("configurations.carriage_layers",),
}


def drives(bench: Workbench) -> list[Offer]:
    return [
        bench.offer(each.name, effects.of_drive, f"suspensions.{key}", f"speeds.{key}", suspension=key)
        for key, each in bench.charts.suspensions.items()
    ]


def main_weapon(bench: Workbench, key: str) -> Offer:
    """With a usual load, since an empty gun would look lighter and cheaper than it is."""
    chart, fitted = bench.charts.main_weapons[key], bench.design.main_weapon
    figures = [
        bench.charts.path_of(key),
        *["missile", f"missile_ranges.{bench.design.tech_level}"] * chart.fires_missiles,
    ]
    if fitted and fitted.type == key:
        return bench.offer(chart.name, effects.of_main_weapon, *figures)
    rounds, missiles = usual_rounds(bench.charts, key), _MISSILES * chart.fires_missiles
    shells = _SHELLS * (chart.kind == "artillery")
    load = [
        counted(n, what) for n, what in ((rounds, "round"), (missiles, "missile"), (shells, "shell")) if n
    ]
    weapon = {"type": key, "rounds": rounds, "missiles": missiles, "shells": {"high_explosive": shells}}
    return bench.offer(", ".join([chart.name, *load]), effects.of_main_weapon, *figures, main_weapon=weapon)


def computers(bench: Workbench) -> list[Offer]:
    names = {0: "No computer"} | {mark: each.name for mark, each in bench.charts.computers.items()}
    return [
        bench.offer(
            name,
            effects.of_computer(mark, bench.charts),
            f"computers.{mark}",
            *["to_hit.per_computer_mark"] * bool(mark),
            computer=mark,
        )
        for mark, name in names.items()
    ]


def _if_possible(*makers: Callable[[], Offer]) -> list[Offer]:
    """A design file has limits, and a design that is at one can have no more of that part."""
    offers = []
    for make in makers:
        with suppress(ValidationError):
            offers.append(make())
    return offers


def _switch(
    bench: Workbench, field: str, name: str, effect: str | Callable[[Design], str], *figures: str
) -> Offer:
    is_on = getattr(bench.design, field)
    offer = bench.offer(name, effect, *figures, **{field: not is_on})
    return offer._replace(removes=is_on)


def _one_more(bench: Workbench, field: str, name: str, effect: str, *figures: str) -> list[Offer]:
    more = {field: getattr(bench.design, field) + 1}
    return _if_possible(lambda: bench.offer(f"One more {name}", effect, *figures, **more))


def _ticks(bench: Workbench, field: str, table: str, effect: Callable[[Any], str]) -> list[Offer]:
    fitted, chart = getattr(bench.design, field), getattr(bench.charts, table)

    def offer(key: str) -> Offer:
        keys = [each for each in fitted if each != key] if key in fitted else [*fitted, key]
        figures = (f"{table}.{key}", f"to_hit.{key}", *["pod"] * (field == "pod_sensors"))
        return bench.offer(chart[key].name, effect(key), *figures, **{field: keys})._replace(
            removes=key in fitted
        )

    return _if_possible(*(partial(offer, key) for key in chart))


def _hull(bench: Workbench) -> Iterator[Shelf]:
    yield "Suspension", drives(bench)
    yield (
        "Configuration",
        [
            bench.offer(
                name, effects.of_configuration, *_CONFIGURATION_FIGURES.get(key, ()), configuration=key
            )
            for key, name in CONFIGURATIONS.items()
        ],
    )
    yield (
        "Options",
        [
            _switch(
                bench,
                "double_power",
                "Double power",
                effects.of_drive,
                "power_plant",
                f"speeds.{bench.design.suspension}",
            ),
            _switch(
                bench, "open_topped", "Open top", "No top armor, and never buttoned up. Passengers fire out."
            ),
        ],
    )


def _armor(bench: Workbench) -> Iterator[Shelf]:
    armor, charts = bench.design.armor, bench.charts
    layer = (f"armor.{charts.armor_key(bench.design.tech_level)}", "aspects")

    def with_armor(name: str, effect: Callable[[Design], str], *figures: str, **changes: object) -> Offer:
        return bench.offer(name, effect, *figures, armor=armor.but(**changes))

    yield (
        "Layers",
        _if_possible(
            lambda: with_armor("One more layer", effects.of_armor, *layer, layers=armor.layers + 1),
            lambda: with_armor("One layer fewer", effects.of_armor, *layer, layers=armor.layers - 1),
            lambda: with_armor(
                "One more ablative layer",
                effects.of_ablative,
                *layer,
                "ablative",
                ablative_layers=armor.ablative_layers + 1,
            ),
        ),
    )
    yield (
        "Sloping",
        [
            with_armor(each.name, effects.of_armor, f"slopings.{key}", sloping=key)
            for key, each in charts.slopings.items()
        ],
    )
    rounds = bench.design.discharger.rounds if bench.design.discharger else _CLOUDS
    yield (
        "Protection",
        [
            *(
                bench.offer(
                    f"{each.name}, {counted(rounds, 'round')}",
                    effects.DISCHARGERS[key],
                    f"dischargers.{key}",
                    "discharger_rounds",
                    discharger={"type": key, "rounds": rounds},
                )
                for key, each in charts.dischargers.items()
            ),
            _switch(
                bench,
                "reflective_paint",
                "Reflective paint",
                "Stops every laser, designator and ladar.",
                "paint",
            ),
            *_one_more(
                bench,
                "mine_strips",
                "mine strip",
                "Fired once, to spoil the aim of shells and missiles.",
                "mine_strip",
                "to_hit.per_mine_strip",
            ),
        ],
    )


def _weapons(bench: Workbench) -> Iterator[Shelf]:
    def secondary(key: str) -> Offer:
        chart = bench.charts.secondary_weapons[key]
        rounds = _BURSTS * chart.burst if chart.ammunition else 0

        def effect(design: Design) -> str:
            return effects.of_weapon(profile_of(design.but(fixed_missiles=0)).weapons[-1])

        fitted = [*bench.design.secondary_weapons, {"type": key, "rounds": rounds}]
        name = f"{chart.name}, {counted(rounds, 'round')}" if rounds else chart.name
        return bench.offer(name, effect, bench.charts.path_of(key), secondary_weapons=fitted)

    yield "Main weapon", [main_weapon(bench, key) for key in bench.charts.main_weapons]
    missile = "One tac missile, for one shot in the battle."
    yield (
        "Add a secondary weapon",
        [
            *_if_possible(*(partial(secondary, key) for key in bench.charts.secondary_weapons)),
            *_one_more(
                bench, "fixed_missiles", "fixed missile", missile, "missile", "main_weapons.missile_launcher"
            ),
        ],
    )


def _electronics(bench: Workbench) -> Iterator[Shelf]:
    def in_the_pod(sensor: SensorId) -> str:
        return f"{effects.of_sensor(sensor, bench.charts)} With a pod, it can look out from full defilade."

    yield "Fire control", computers(bench)
    yield "Sensors", _ticks(bench, "sensors", "sensors", partial(effects.of_sensor, charts=bench.charts))
    yield (
        "Communications",
        _ticks(bench, "communications", "communications", effects.COMMUNICATIONS.__getitem__),
    )
    yield "In a pod", _ticks(bench, "pod_sensors", "sensors", in_the_pod)


def _crew(bench: Workbench) -> Iterator[Shelf]:
    yield (
        "Passengers",
        [
            *_one_more(
                bench, "passengers", "passenger", "One more soldier can ride under armor.", "hull.seat_kg"
            ),
            *_one_more(
                bench,
                "firing_ports",
                "firing port",
                "One more passenger can shoot from inside.",
                "firing_port",
            ),
        ],
    )
    yield (
        "Modifications",
        _ticks(
            bench, "modifications", "modifications", partial(effects.of_modification, charts=bench.charts)
        ),
    )


SECTIONS = {"hull": _hull, "armor": _armor, "weapons": _weapons, "electronics": _electronics, "crew": _crew}
