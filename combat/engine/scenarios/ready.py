"""Battles that start in one click, at the table or on a map."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from afvdesign.rules.design import new_design
from afvdesign.rules.design.hull import fit_hull
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from combat.engine.scenarios import briefings, combined_arms, grav_war, ground_war
from combat.engine.scenarios.briefings import Briefings
from combat.rules.terrain import ready_map


class Scenario(NamedTuple):
    key: str
    title: str
    tech_level: int
    blurb: str
    # A key of `terrain.READY_MAPS`.
    map: str
    build: Callable[[], Setup]
    briefings: Briefings
    # The middle half of the computer's games lasts so long. `python -m trials.scenarios` checks it.
    usual_turns: tuple[int, int]

    def setup(self, *, on_map: bool = False, **changes: Any) -> Setup:
        """On the map it has hidden movement. `changes` are fields of `Setup`."""
        ground = {"map": ready_map(self.map).to_json(), "hidden": True} if on_map else {}
        words = {
            "name": self.title,
            "briefing": self.blurb,
            "side_briefings": {"a": self.briefings.a, "b": self.briefings.b},
            "referee_briefing": self.briefings.referee,
        }
        return replace(self.build(), **{**words, **ground, **changes})


def sheet_of(name: str, tech_level: int, suspension: str, **keys: Any) -> Sheet:
    """A design on its smallest hull."""
    design = new_design(name=name, tech_level=tech_level, tons=60, suspension=suspension, **keys)
    return sheet_from_design(fit_hull(design) or design)


READY = {
    scenario.key: scenario
    for scenario in (
        Scenario(
            "crossroads",
            "Windmill Crossroads",
            6,
            "Four Mastiff tanks must take a crossroads from three tank destroyers. A good first game.",
            "crossroads",
            ground_war.crossroads,
            briefings.CROSSROADS,
            usual_turns=(10, 11),
        ),
        Scenario(
            "ambush",
            "Charcoal Road",
            7,
            "Armored cars and missile teams ambush a column of tanks on a forest road.",
            "forest",
            ground_war.ambush,
            briefings.AMBUSH,
            usual_turns=(6, 9),
        ),
        Scenario(
            "river",
            "Heron Bridges",
            8,
            "A company of M-1s forces a river held by tanks and missiles. A reserve arrives on turn 3.",
            "river",
            ground_war.river,
            briefings.RIVER,
            usual_turns=(10, 14),
        ),
        Scenario(
            "combined",
            "Guns on the Heron",
            8,
            "Tanks, riflemen and self-propelled guns attack a bridge that is covered by missile teams, "
            "mortars and a fortress battery.",
            "river",
            combined_arms.build,
            briefings.COMBINED,
            usual_turns=(14, 14),
        ),
        Scenario(
            "wells",
            "Three Wells",
            9,
            "Fast hover tanks race tougher tracked ones for the only water in the desert.",
            "wells",
            ground_war.wells,
            briefings.WELLS,
            usual_turns=(12, 13),
        ),
        Scenario(
            "depot",
            "Cinder Depot",
            10,
            "Grav raiders catch a fuel depot's guard asleep, by night. Both sides have help coming.",
            "depot",
            grav_war.depot,
            briefings.DEPOT,
            usual_turns=(6, 7),
        ),
        Scenario(
            "sound",
            "Gannet Sound",
            11,
            "Grav tanks and carriers cross a strait to land infantry on a guarded airstrip.",
            "sound",
            grav_war.sound,
            briefings.SOUND,
            usual_turns=(6, 9),
        ),
        Scenario(
            "lakes",
            "The Fallen Courier",
            12,
            "Two grav squadrons race over lake and forest to the wreck of a courier ship.",
            "lakes",
            grav_war.lakes,
            briefings.LAKES,
            usual_turns=(7, 9),
        ),
        Scenario(
            "pass",
            "Lantern Pass",
            13,
            "Grav tanks with fusion guns meet by night between two mountains.",
            "pass",
            grav_war.lantern_pass,
            briefings.PASS,
            usual_turns=(5, 7),
        ),
        Scenario(
            "crater",
            "Ember Crater",
            15,
            "Strike tanks storm a landing field in a ring of mountains, held by tank destroyers.",
            "crater",
            grav_war.crater,
            briefings.CRATER,
            usual_turns=(5, 6),
        ),
    )
}
