"""What the list says of each ready scenario."""

from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from combat.balance.kinds import commonest_first, sheets_of
from combat.battles.setup.pictures import picture_of
from combat.engine.model.basics import SIDES
from combat.engine.model.setup import Setup, Situation
from combat.engine.scenarios import READY
from combat.engine.scenarios.ready import Scenario
from combat.maps.drawing import thumbnail

_SITUATIONS: dict[Situation, str] = {
    "set_piece": "Attack",
    "firefight": "Firefight",
    "a_surprised": "Ambush",
    "b_surprised": "Surprise attack",
}


class Force(NamedTuple):
    name: str
    units: int
    # Of its commonest vehicle.
    picture: Markup


class Card(NamedTuple):
    scenario: Scenario
    ground: Markup
    forces: tuple[Force, ...]
    themes: tuple[str, ...]
    length: str


@cache
def card_of(key: str) -> Card:
    scenario = READY[key]
    setup, (shortest, longest) = scenario.setup(on_map=True), scenario.usual_turns
    forces = []
    for side in SIDES:
        vehicles = commonest_first(sheet for sheet in sheets_of(setup, side) if sheet.kind == "vehicle")
        forces.append(Force(setup.side_name(side), len(setup.forces[side]), picture_of(vehicles[0][0])))
    length = f"{shortest} to {longest}" if shortest < longest else str(longest)
    return Card(scenario, thumbnail(setup.map)[1], tuple(forces), _themes(setup), f"Usually {length} turns")


def _themes(setup: Setup) -> tuple[str, ...]:
    sheets = setup.sheets.values()
    present = {
        _SITUATIONS[setup.situation]: True,
        "Night": setup.night,
        "Infantry": any(sheet.kind == "infantry" for sheet in sheets),
        "Artillery": bool(setup.batteries),
        "Grav": any(sheet.profile.suspension == "anti_gravity" for sheet in sheets),
    }
    return tuple(theme for theme, is_there in present.items() if is_there)
