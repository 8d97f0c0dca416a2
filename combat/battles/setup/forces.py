"""Each side's order of battle, as the set-up page shows it."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from afvdesign.rules.charts import Charts
from combat.battles.setup.pictures import picture_of
from combat.engine.model import drafting
from combat.engine.model.artillery import Battery, Observer, Support, Zone
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.fitting import house_figures
from combat.engine.model.setup import FormationSpec, Setup
from combat.engine.model.sheets import Sheet, Store
from combat.engine.queries.batteries import observers_of
from combat.engine.queries.ratings import headquarters_shortfall
from combat.rules.artillery.fall import DOCTRINES, doctrine_of
from hulldown.core.text import counted

Drawer = Callable[[Sheet], Markup]


class Kind(NamedTuple):
    """So many of one kind of unit."""

    sheet: Sheet
    number: int
    picture: Markup
    note: str
    cost: int


class BatteryCard(NamedTuple):
    battery: Battery
    kind: Kind
    procedure: str
    shells: list[Store]
    observers: list[tuple[Observer, str]]
    needs_observer: bool
    is_house: bool


class FormationCard(NamedTuple):
    depth: int
    formation: FormationSpec
    kinds: list[Kind]
    labels: list[str]
    batteries: list[BatteryCard]
    can_ride: bool
    warning: str


class Force(NamedTuple):
    side: Side
    name: str
    cards: list[FormationCard]
    off_table: list[BatteryCard]
    zones: list[Zone]
    support: Support | None
    has_guns: bool
    units: int
    cost: int
    # Units that the rules give no price for, and that the cost leaves out.
    unpriced: int


def kind_of(sheet: Sheet, number: int, charts: Charts, picture: Drawer = picture_of) -> Kind:
    notes = {
        "vehicle": f"front armor {sheet.profile.armor.at('front')}",
        "soft_skinned": counted(sheet.passengers, "seat"),
        "towed_gun": "carried by its crew" if sheet.carried else "towed",
        "infantry": f"{counted(sheet.crew, 'man', 'men')} each",
    }
    note = f"TL{sheet.profile.tech_level}, {notes[sheet.kind]}"
    if house := house_figures(sheet, charts):
        note += f"; house {house}"
    return Kind(sheet, number, picture(sheet), note, sheet.cost * number)


def forces_of(setup: Setup) -> list[Force]:
    picture = cache(picture_of)
    return [_force(setup, side, picture) for side in SIDES]


def _force(setup: Setup, side: Side, picture: Drawer) -> Force:
    batteries = [_battery(setup, each, picture) for each in setup.batteries.values() if each.side == side]
    cards = [_card(setup, *placed, batteries, picture) for placed in drafting.order_of_battle(setup, side)]
    off_table = [each for each in batteries if each.battery.off_table]
    kinds = [kind for card in cards for kind in card.kinds] + [each.kind for each in off_table]
    return Force(
        side,
        setup.side_name(side),
        cards,
        off_table,
        zones=[zone for zone in setup.artillery.zones if zone.side == side],
        support=setup.artillery.support.get(side),
        has_guns=bool(batteries),
        units=sum(kind.number for kind in kinds),
        cost=sum(kind.cost for kind in kinds),
        unpriced=sum(kind.number for kind in kinds if not kind.cost),
    )


def _card(
    setup: Setup, depth: int, formation: FormationSpec, batteries: list[BatteryCard], picture: Drawer
) -> FormationCard:
    units = [setup.unit[key] for key in setup.members[formation.id]] if formation.echelon == "platoon" else []
    sheets = Counter(unit.sheet for unit in units)
    kinds = [kind_of(setup.sheets[key], number, setup.charts, picture) for key, number in sheets.items()]
    ids = {unit.id for unit in units}
    return FormationCard(
        depth,
        formation,
        kinds,
        [
            f"{unit.label} (with {setup.name_of[unit.carrier]})" if unit.carrier else unit.label
            for unit in units
        ],
        [each for each in batteries if ids.intersection(each.battery.units)],
        can_ride=any(kind.sheet.kind in ("infantry", "towed_gun") for kind in kinds),
        warning=_warning(setup, formation),
    )


def _warning(setup: Setup, formation: FormationSpec) -> str:
    if formation.echelon == "platoon":
        return ""
    if not any(part.headquarters for part in setup.parts[formation.id]):
        return "Make one of its platoons the headquarters, for +2 to its efficiency rating."
    shortfall = headquarters_shortfall(setup, formation.id)
    return shortfall and f"Under strength: {shortfall}."


def _battery(setup: Setup, battery: Battery, picture: Drawer) -> BatteryCard:
    doctrine = doctrine_of(battery.tech_level)
    return BatteryCard(
        battery,
        kind_of(battery.sheet, battery.guns, setup.charts, picture),
        DOCTRINES[doctrine],
        [store for store in battery.sheet.stores if store.key.startswith("shell-")],
        [(each, setup.name_of[each.unit]) for each in observers_of(setup, battery.id)],
        needs_observer=doctrine != "map",
        is_house=bool(battery.gun.house_name),
    )
