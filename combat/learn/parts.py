"""The parts on offer in each section of the designer."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import ValidationError

from afvdesign.rules import charts
from afvdesign.rules.charts.ids import MainWeaponId, SecondaryWeaponId, SensorId
from afvdesign.rules.charts.weapons import MAIN_WEAPONS, SECONDARY_WEAPONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.starters import usual_rounds
from combat.learn import effects
from combat.learn.offers import Offer, Workbench
from combat.rules.armory import profile_of
from hulldown.core.text import counted

Shelf = tuple[str, list[Offer]]
_MISSILES, _SHELLS, _CLOUDS, _BURSTS = 10, 20, 6, 20


def drives(bench: Workbench) -> list[Offer]:
    return [
        bench.offer(each.name, effects.of_drive, suspension=key) for key, each in charts.SUSPENSIONS.items()
    ]


def main_weapon(bench: Workbench, key: MainWeaponId) -> Offer:
    """With a usual load, since an empty gun would look lighter and cheaper than it is."""
    chart, fitted = MAIN_WEAPONS[key], bench.design.main_weapon
    if fitted and fitted.type == key:
        return bench.offer(chart.name, effects.of_main_weapon)
    rounds, missiles = usual_rounds(bench.design.charts, key), _MISSILES * chart.fires_missiles
    shells = _SHELLS * (chart.kind == "artillery")
    load = [
        counted(n, what) for n, what in ((rounds, "round"), (missiles, "missile"), (shells, "shell")) if n
    ]
    weapon = {"type": key, "rounds": rounds, "missiles": missiles, "shells": {"high_explosive": shells}}
    return bench.offer(", ".join([chart.name, *load]), effects.of_main_weapon, main_weapon=weapon)


def computers(bench: Workbench) -> list[Offer]:
    names = {0: "No computer"} | {mark: each.name for mark, each in charts.COMPUTERS.items()}
    return [bench.offer(name, effects.of_computer(mark), computer=mark) for mark, name in names.items()]


def _if_possible(*makers: Callable[[], Offer]) -> list[Offer]:
    """A design file has limits, and a design that is at one can have no more of that part."""
    offers = []
    for make in makers:
        with suppress(ValidationError):
            offers.append(make())
    return offers


def _switch(bench: Workbench, field: str, name: str, effect: str | Callable[[Design], str]) -> Offer:
    is_on = getattr(bench.design, field)
    offer = bench.offer(name, effect, **{field: not is_on})
    return offer._replace(removes=is_on)


def _one_more(bench: Workbench, field: str, name: str, effect: str) -> list[Offer]:
    more = {field: getattr(bench.design, field) + 1}
    return _if_possible(lambda: bench.offer(f"One more {name}", effect, **more))


def _ticks(
    bench: Workbench, field: str, chart: Mapping[Any, charts.Equipment], effect: Callable[[Any], str]
) -> list[Offer]:
    fitted = getattr(bench.design, field)

    def offer(key: str) -> Offer:
        keys = [each for each in fitted if each != key] if key in fitted else [*fitted, key]
        return bench.offer(chart[key].name, effect(key), **{field: keys})._replace(removes=key in fitted)

    return _if_possible(*(partial(offer, key) for key in chart))


def _hull(bench: Workbench) -> Iterator[Shelf]:
    yield "Suspension", drives(bench)
    yield (
        "Configuration",
        [
            bench.offer(name, effects.CONFIGURATIONS[key], configuration=key)
            for key, name in charts.CONFIGURATIONS.items()
        ],
    )
    yield (
        "Options",
        [
            _switch(bench, "double_power", "Double power", effects.of_drive),
            _switch(
                bench, "open_topped", "Open top", "No top armor, and never buttoned up. Passengers fire out."
            ),
        ],
    )


def _armor(bench: Workbench) -> Iterator[Shelf]:
    armor = bench.design.armor

    def with_armor(name: str, effect: Callable[[Design], str], **changes: object) -> Offer:
        return bench.offer(name, effect, armor=armor.but(**changes))

    yield (
        "Layers",
        _if_possible(
            lambda: with_armor("One more layer", effects.of_armor, layers=armor.layers + 1),
            lambda: with_armor("One layer fewer", effects.of_armor, layers=armor.layers - 1),
            lambda: with_armor(
                "One more ablative layer", effects.of_ablative, ablative_layers=armor.ablative_layers + 1
            ),
        ),
    )
    yield (
        "Sloping",
        [with_armor(each.name, effects.of_armor, sloping=key) for key, each in charts.SLOPINGS.items()],
    )
    rounds = bench.design.discharger.rounds if bench.design.discharger else _CLOUDS
    yield (
        "Protection",
        [
            *(
                bench.offer(
                    f"{each.name}, {counted(rounds, 'round')}",
                    effects.DISCHARGERS[key],
                    discharger={"type": key, "rounds": rounds},
                )
                for key, each in charts.DISCHARGERS.items()
            ),
            _switch(
                bench, "reflective_paint", "Reflective paint", "Stops every laser, designator and ladar."
            ),
            *_one_more(
                bench, "mine_strips", "mine strip", "Fired once, to spoil the aim of shells and missiles."
            ),
        ],
    )


def _weapons(bench: Workbench) -> Iterator[Shelf]:
    def secondary(key: SecondaryWeaponId) -> Offer:
        chart = SECONDARY_WEAPONS[key]
        rounds = _BURSTS * chart.burst

        def effect(design: Design) -> str:
            return effects.of_weapon(profile_of(design.but(fixed_missiles=0)).weapons[-1])

        fitted = [*bench.design.secondary_weapons, {"type": key, "rounds": rounds}]
        name = f"{chart.name}, {counted(rounds, 'round')}" if rounds else chart.name
        return bench.offer(name, effect, secondary_weapons=fitted)

    yield "Main weapon", [main_weapon(bench, key) for key in MAIN_WEAPONS]
    missile = "One tac missile, for one shot in the battle."
    yield (
        "Add a secondary weapon",
        [
            *_if_possible(*(partial(secondary, key) for key in SECONDARY_WEAPONS)),
            *_one_more(bench, "fixed_missiles", "fixed missile", missile),
        ],
    )


def _electronics(bench: Workbench) -> Iterator[Shelf]:
    def in_the_pod(sensor: SensorId) -> str:
        return f"{effects.of_sensor(sensor)} With a pod, it can look out from full defilade."

    yield "Fire control", computers(bench)
    yield "Sensors", _ticks(bench, "sensors", charts.SENSORS, effects.of_sensor)
    yield (
        "Communications",
        _ticks(bench, "communications", charts.COMMUNICATIONS, effects.COMMUNICATIONS.__getitem__),
    )
    yield "In a pod", _ticks(bench, "pod_sensors", charts.SENSORS, in_the_pod)


def _crew(bench: Workbench) -> Iterator[Shelf]:
    yield (
        "Passengers",
        [
            *_one_more(bench, "passengers", "passenger", "One more soldier can ride under armor."),
            *_one_more(bench, "firing_ports", "firing port", "One more passenger can shoot from inside."),
        ],
    )
    yield (
        "Modifications",
        _ticks(bench, "modifications", charts.MODIFICATIONS, effects.MODIFICATIONS.__getitem__),
    )


SECTIONS = {"hull": _hull, "armor": _armor, "weapons": _weapons, "electronics": _electronics, "crew": _crew}
