"""The weight and price of every part of a design, each with its arithmetic and its chart."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from afvdesign.rules.charts import Charts, terms
from afvdesign.rules.charts.arms import Ammunition
from afvdesign.rules.charts.parts import Equipment
from afvdesign.rules.charts.units import PERCENT_OF_TON, TON, format_weight, in_grams, round_half_up
from afvdesign.rules.design import Design, Discharger, MainWeapon
from hulldown.core.text import counted

Group = Literal["drive", "armor", "weapons", "electronics", "power", "crew"]
GROUPS: dict[Group, str] = {
    "drive": "Hull and drive",
    "armor": "Protection",
    "weapons": "Weapons",
    "electronics": "Electronics",
    "power": "Power plant",
    "crew": "Crew and extras",
}


Sources = tuple[str, ...]


class Line(NamedTuple):
    label: str
    grams: int
    cost: int
    group: Group
    chart: str
    working: str
    ruling: str = ""
    """The key of the ruling to read, where a figure is guessed or second-hand."""
    percent: int = 0
    """The share of the hull that `grams` is, for parts that grow with it."""
    hundredths_per_ton: int = 0
    """Likewise for `cost`, in hundredths of a credit: sloping is a percentage of the armor's price."""
    sources: Sources = ()
    """The paths of the figures that it is worked out from."""
    house: bool = False
    """Set by `marked_lines`, for showing."""


def worksheet(design: Design) -> tuple[Line, ...]:
    return (
        *_drive(design),
        *_armor(design),
        *_protective_gear(design),
        *_main_weapon(design),
        *_secondary_weapons(design),
        *_electronics(design),
        _power_plant(design),
        *_crew_and_extras(design),
    )


def crew_of(design: Design) -> int:
    return len(crew_stations(design))


def crew_stations(design: Design) -> list[str]:
    gunners = design.charts.main_weapons[design.main_weapon.type].gunners if design.main_weapon else 0
    secondary = ["secondary gunner"] if design.weapons_on("secondary_turret") else []
    return ["commander", "driver", *["gunner", "loader"][:gunners], *secondary]


def pod_load_grams(design: Design) -> int:
    return sum(design.charts.sensors[key].grams for key in design.pod_sensors)


def _share(
    label: str,
    group: Group,
    chart: str,
    sources: Sources,
    tons: int,
    percent: int,
    cost_per_ton: int,
    why: str = "",
    ruling: str = "",
) -> Line:
    """A part that takes a percentage of the hull and is priced by its own weight."""
    hundredths = percent * cost_per_ton
    working = f"{why}{percent}% of {tons} t, at Cr{cost_per_ton:,} a ton"
    grams, cost = percent * tons * PERCENT_OF_TON, hundredths // 100 * tons
    return Line(label, grams, cost, group, chart, working, ruling, percent, hundredths, sources)


def _by_hull_ton(label: str, group: Group, chart: str, source: str, tons: int, cost_per_ton: int) -> Line:
    working = f"{tons} t × Cr{cost_per_ton:,}"
    return Line(label, 0, tons * cost_per_ton, group, chart, working, "", 0, 100 * cost_per_ton, (source,))


def _each(
    label: str,
    group: Group,
    chart: str,
    sources: Sources,
    count: int,
    grams: int,
    cost: int,
    ruling: str = "",
) -> Line:
    working = _times(count, grams, f"{cost:,}")
    return Line(label, count * grams, count * cost, group, chart, working, ruling, 0, 0, sources)


def _times(count: int, grams: int, price: str) -> str:
    if not grams:
        return f"{count:,} × Cr{price}"
    return f"{count:,} × ({format_weight(grams)}, Cr{price})"


def _fitted(item: Equipment, group: Group, chart: str, path: str, where: str = "", ruling: str = "") -> Line:
    return _each(item.name + where, group, chart, _weight_and_price(path), 1, item.grams, item.cost, ruling)


def _weight_and_price(path: str, of: str = "") -> Sources:
    return f"{path}.{of}kg", f"{path}.{of}cost"


def _magazine(
    label: str, chart: str, sources: Sources, rounds: int, ammunition: Ammunition, ruling: str = ""
) -> Line:
    credits, tenths = divmod(ammunition.tenth_credits, 10)
    working = _times(rounds, ammunition.grams, f"{credits:,}.{tenths}" if tenths else f"{credits:,}")
    grams, cost = rounds * ammunition.grams, ammunition.cost_of(rounds)
    return Line(label, grams, cost, "weapons", chart, working, ruling, 0, 0, sources)


def _drive(design: Design) -> Iterator[Line]:
    charts = design.charts
    drive, path = charts.suspensions[design.suspension], f"suspensions.{design.suspension}"
    yield _by_hull_ton("Hull", "drive", "I", "hull.cost_per_ton", design.tons, charts.hull.cost_per_ton)
    sources = f"{path}.percent", f"{path}.cost_per_ton"
    yield _share(drive.name, "drive", "II", sources, design.tons, drive.percent, drive.cost_per_ton)


def _armor(design: Design) -> Iterator[Line]:
    charts = design.charts
    tons, armor, layer = design.tons, design.armor, charts.armor_layer(design.tech_level)
    path = f"armor.{charts.armor_key(design.tech_level)}"
    sources = f"{path}.percent", f"{path}.cost_per_ton"
    armor_cost = 0
    for name, layers in (("Armor", armor.layers), ("Ablative armor", armor.ablative_layers)):
        if layers:
            label, why = f"{name}, {counted(layers, 'layer')}", f"{layers} × {layer.percent}% = "
            line = _share(label, "armor", "V", sources, tons, layers * layer.percent, layer.cost_per_ton, why)
            armor_cost += line.cost
            yield line
    if armor.sloping != "none":
        sloping, path = charts.slopings[armor.sloping], f"slopings.{armor.sloping}"
        yield Line(
            sloping.name,
            sloping.percent * tons * PERCENT_OF_TON,
            round_half_up(armor_cost * sloping.cost_percent, 100),
            "armor",
            "V",
            f"{sloping.percent}% of {tons} t; {sloping.cost_percent}% of Cr{armor_cost:,}",
            percent=sloping.percent,
            hundredths_per_ton=armor_cost // tons * sloping.cost_percent,
            sources=(f"{path}.percent", f"{path}.cost_percent", *(sources if armor_cost else ())),
        )


def _protective_gear(design: Design) -> Iterator[Line]:
    charts = design.charts
    if design.discharger:
        yield _discharger(design, design.discharger)
    if design.reflective_paint:
        price = charts.paint.cost_per_ton
        yield _by_hull_ton("Reflective paint", "armor", "V", "paint.cost_per_ton", design.tons, price)
    if strips := design.mine_strips:
        strip, label = charts.mine_strip, counted(strips, "mine strip")
        percent, why = strips * strip.percent, f"{strips} × {strip.percent}% = "
        sources = "mine_strip.percent", "mine_strip.cost_per_ton"
        yield _share(label, "armor", "V", sources, design.tons, percent, strip.cost_per_ton, why)


def _discharger(design: Design, fitted: Discharger) -> Line:
    charts = design.charts
    item, each, rounds = charts.dischargers[fitted.type], charts.discharger_rounds, fitted.rounds
    sources: Sources = (*_weight_and_price(f"dischargers.{fitted.type}"), "discharger_rounds.cost")
    if fitted.type == "smoke":
        grams, weighing = rounds * each.smoke_grams, f"{rounds:,} × {format_weight(each.smoke_grams)}"
        sources += ("discharger_rounds.smoke_kg",)
    else:
        grams, weighing = item.grams, format_weight(item.grams)
    label, cost = f"{item.name}, {counted(rounds, 'round')}", item.cost + rounds * each.cost
    working = f"{weighing}; Cr{item.cost:,} + {rounds:,} × Cr{each.cost:,}"
    ruling = "late-smoke" if fitted.type == "smoke" and design.tech_level > 8 else ""
    return Line(label, grams, cost, "armor", "V", working, ruling, sources=sources)


_WEAPON_RULINGS = {
    "light": "secondary-figures",
    "artillery": "artillery-figures",
    "point_defense": "point-defense",
}
_WEAPON_SOURCES = {
    "light": "VIII",
    "artillery": "Artillery",
    "point_defense": "Artillery",
    "meson": "Artillery",
}


def _main_weapon(design: Design) -> Iterator[Line]:
    main = design.main_weapon
    if main is None:
        return
    charts = design.charts
    weapon, path = charts.main_weapons[main.type], charts.path_of(main.type)
    ruling, chart = _WEAPON_RULINGS.get(weapon.kind, ""), _WEAPON_SOURCES.get(weapon.kind, "III")
    grams, sources = weapon.grams_at(design.tech_level), _weight_and_price(path)
    if isinstance(weapon.kg, tuple):
        sources += (f"{path}.tech_level",)
    mount_ruling = ruling or ("aa-mounts" if main.count > 1 else "")
    yield _each(weapon.name, "weapons", chart, sources, main.count, grams, weapon.cost, mount_ruling)
    if weapon.kind == "point_defense":
        tracking = in_grams(weapon.tracking_kg)
        yield _each(
            "Tracking gear", "weapons", chart, (f"{path}.tracking_kg",), main.count, tracking, 0, ruling
        )
    if main.rounds and weapon.ammunition:
        label, sources = f"Ammunition, {counted(main.rounds, 'round')}", _weight_and_price(path, "round_")
        yield _magazine(label, chart, sources, main.rounds, weapon.ammunition, ruling)
    if main.missiles and weapon.fires_missiles:
        label = counted(main.missiles, "missile")
        yield _magazine(label, chart, _weight_and_price("missile"), main.missiles, charts.missile.ammunition)
    if weapon.kind == "artillery":
        yield from _artillery_fittings(charts, main, main.count * grams, main.count * weapon.cost)


def _artillery_fittings(charts: Charts, main: MainWeapon, grams: int, cost: int) -> Iterator[Line]:
    path = charts.path_of(main.type)
    if main.rocket:
        weight, price = charts.rockets.extra_weight_percent, charts.rockets.extra_cost_percent
        yield Line(
            "Rocket conversion",
            grams * weight // 100,
            cost * price // 100,
            "weapons",
            "Artillery",
            f"{weight}% of {format_weight(grams)}; {price}% of Cr{cost:,}",
            sources=(*_weight_and_price(path), "rockets.extra_weight_percent", "rockets.extra_cost_percent"),
        )
    rocket = ("rockets.shell_weight_percent", "rockets.shell_price_multiple") if main.rocket else ()
    for key, count in main.shells.carried().items():
        if charts.can_fire(main.type, key):
            shell = charts.shells[key]
            if shell.guided_cost:
                sources = _weight_and_price(f"shells.{key}", "guided_")
            else:
                sources = (*_weight_and_price(path, "round_"), f"shells.{key}.price_multiple")
            yield _each(
                f"{shell.name}, {counted(count, 'rocket shell' if main.rocket else 'shell')}",
                "weapons",
                "Artillery",
                sources + rocket,
                count,
                charts.shell_grams(main.type, key, main.rocket),
                charts.shell_cost(main.type, key, main.rocket),
                "" if shell.guided_cost else "artillery-figures",
            )


def _secondary_weapons(design: Design) -> Iterator[Line]:
    charts, ruling = design.charts, "secondary-figures"
    for fitted in design.secondary_weapons:
        weapon, path = charts.secondary_weapons[fitted.type], f"secondary_weapons.{fitted.type}"
        label = f"{weapon.name} ({terms.MOUNTS[fitted.mount].lower()})"
        yield _each(label, "weapons", "IV", _weight_and_price(path), 1, weapon.grams, weapon.cost, ruling)
        if fitted.internal:
            cost = charts.mounts.internal_operation_cost
            yield _each(
                "Internal operation", "weapons", "IV", ("mounts.internal_operation_cost",), 1, 0, cost
            )
        if fitted.rounds and weapon.ammunition:
            label, sources = (
                f"{weapon.name}, {counted(fitted.rounds, 'round')}",
                _weight_and_price(path, "round_"),
            )
            yield _magazine(label, "IV", sources, fitted.rounds, weapon.ammunition, ruling)
    if turreted := design.weapons_on("secondary_turret"):
        each, sources = charts.mounts.turret_grams_per_weapon, ("mounts.turret_kg_per_weapon",)
        working = f"{counted(turreted, 'weapon')} × {format_weight(each)}"
        yield Line("Secondary turret", turreted * each, 0, "weapons", "IV", working, sources=sources)
    if missiles := design.fixed_missiles:
        label, grams = counted(missiles, "fixed missile"), charts.fixed_missile_grams
        sources = (*_weight_and_price("missile"), *_weight_and_price("main_weapons.missile_launcher"))
        yield _each(label, "weapons", "IV", sources, missiles, grams, charts.fixed_missile_cost)


@lru_cache(maxsize=64)
def _equipment_lines(charts: Charts) -> dict[tuple[str, object], Line]:
    """These never vary, so they are written out once. Each is under its field in the design, and its id."""
    lines: dict[tuple[str, object], Line] = {}
    for mark, item in charts.computers.items():
        lines["computer", mark] = _fitted(item, "electronics", "VI", f"computers.{mark}")
    for sensor, item in charts.sensors.items():
        lines["sensors", sensor] = _fitted(item, "electronics", "VIII", f"sensors.{sensor}")
        lines["pod_sensors", sensor] = _fitted(item, "electronics", "VIII", f"sensors.{sensor}", " (in pod)")
    for radio, item in charts.communications.items():
        lines["communications", radio] = _fitted(item, "electronics", "VIII", f"communications.{radio}")
    for key, item in charts.modifications.items():
        chart, ruling = ("Artillery", "ranging-gear") if key == "ranging_gear" else ("VIII", "")
        lines["modifications", key] = _fitted(item, "crew", chart, f"modifications.{key}", ruling=ruling)
    return lines


def _electronics(design: Design) -> Iterator[Line]:
    lines = _equipment_lines(design.charts)
    if design.computer:
        yield lines["computer", design.computer]
    for sensor in design.sensors:
        yield lines["sensors", sensor]
    if design.pod_sensors:
        pod, load = design.charts.pod, pod_load_grams(design)
        rate = pod.cost_per_ton_carried
        working = f"{format_weight(pod.grams)}; Cr{pod.cost:,} + {format_weight(load)} at Cr{rate:,} a ton"
        cost, sources = (
            pod.cost + round_half_up(load * rate, TON),
            ("pod.kg", "pod.cost", "pod.cost_per_ton_carried"),
        )
        carried = tuple([f"sensors.{sensor}.kg" for sensor in design.pod_sensors])
        yield Line(pod.name, pod.grams, cost, "electronics", "VIII", working, sources=sources + carried)
        for sensor in design.pod_sensors:
            yield lines["pod_sensors", sensor]
    for radio in design.communications:
        yield lines["communications", radio]


def _power_plant(design: Design) -> Line:
    charts = design.charts
    plant, drive = charts.power_plant, charts.suspensions[design.suspension].power_percent
    percent = plant.base_percent + drive * (2 if design.double_power else 1)
    why = f"{plant.base_percent}% base + {'2 × ' if design.double_power else ''}{drive}% drive"
    sources = [
        "power_plant.base_percent",
        "power_plant.cost_per_ton",
        f"suspensions.{design.suspension}.power_percent",
    ]
    ruling = ""
    if main := design.main_weapon:
        sources.append(f"main_weapons.{main.type}.power_percent")
    if main and (weapon := charts.main_weapons[main.type]).power_percent:
        percent += main.count * weapon.power_percent
        why += f" + {f'{main.count} × ' if main.count > 1 else ''}{weapon.power_percent}% weapon"
        ruling = "self-propelled" if weapon.kind == "artillery" else "aa-mounts" if main.count > 1 else ""
    if design.weapons_on("secondary_turret"):
        percent += plant.secondary_turret_percent
        why += f" + {plant.secondary_turret_percent}% secondary turret"
        sources.append("power_plant.secondary_turret_percent")
        ruling = "secondary-turret-power"
    return _share(
        "Power plant",
        "power",
        "VII",
        tuple(sources),
        design.tons,
        percent,
        plant.cost_per_ton,
        f"{why} = ",
        ruling,
    )


_CREW_RULINGS = {"light": "aa-mounts", "artillery": "self-propelled", "point_defense": "point-defense"}


def _seats(label: str, charts: Charts, seats: int, ruling: str = "", *sources: str) -> Line:
    each = charts.hull.seat_grams
    working = f"{seats} × {format_weight(each)}"
    return Line(label, seats * each, 0, "crew", "IX", working, ruling, 0, 0, ("hull.seat_kg", *sources))


def _crew_and_extras(design: Design) -> Iterator[Line]:
    charts, crew = design.charts, crew_of(design)
    if main := design.main_weapon:
        ruling = _CREW_RULINGS.get(charts.main_weapons[main.type].kind, "")
        yield _seats(f"Crew of {crew}", charts, crew, ruling, f"{charts.path_of(main.type)}.gunners")
    else:
        yield _seats(f"Crew of {crew}", charts, crew)
    if seats := design.passengers:
        yield _seats(counted(seats, "passenger"), charts, seats)
    for key in design.modifications:
        if key == "streamlining":
            source, price = "modifications.streamlining.cost_per_ton", charts.streamlining_cost_per_ton
            yield _by_hull_ton("Streamlining", "crew", "VIII", source, design.tons, price)
        else:
            yield _equipment_lines(charts)["modifications", key]
    if ports := design.firing_ports:
        cost = charts.firing_port.sealed_cost if design.is_sealed else charts.firing_port.cost
        source = "firing_port.sealed_cost" if design.is_sealed else "firing_port.cost"
        label = counted(ports, "sealed firing port" if design.is_sealed else "firing port")
        yield _each(label, "crew", "VIII", (source,), ports, 0, cost)
    for extra in design.extras:
        yield Line(extra.name, extra.grams, extra.cost, "crew", "", "As entered")
