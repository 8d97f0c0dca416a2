"""A platoon of one design, against a matched enemy on generated ground."""

from msgspec.structs import replace

from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from combat.balance.ground import on_generated_ground
from combat.balance.opponents import with_opponent
from combat.engine.model.basics import Refused
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.rule_sets import rules_text
from combat.engine.model.setup import Objective, Setup
from combat.rules.armory import why_too_big

PLATOON = 4
ON_TRIAL = " on trial"
_MOST_ENEMIES = 8


def trial_of(design: Design, seed: str) -> Setup:
    """The design is Side A. Raises Refused, with the cause, if it is unfit to fight."""
    if problems := evaluate(design).problems:
        raise Refused(" ".join(["It breaks the rules.", *(problem.message for problem in problems[:3])]))
    if reason := why_too_big(design):
        raise Refused(f"It is too large: {reason}.")
    sheet, forces = sheet_from_design(design), Forces()
    if not sheet.profile.weapons:
        raise Refused("It has no weapon for direct fire.")
    if not any(weapon.rounds != 0 for weapon in sheet.profile.weapons):
        raise Refused("It carries no ammunition.")
    forces.platoon("a", "Trials Platoon", sheet, PLATOON, "Red")
    setup = forces.setup(
        design.name[:100] + ON_TRIAL,
        "Red",
        "Blue",
        rules=rules_text(design.charts),
        options=design.charts.options,
        turn_limit=10,
        objectives=(Objective("the middle ground"),),
        # The point is to learn how the design fares, and against what.
        open_sheets=True,
    )
    setup = on_generated_ground(with_opponent(setup, "b", design.tech_level, seed, most=_MOST_ENEMIES), seed)
    briefing = (
        f"Your {PLATOON} vehicles meet a force of TL{design.tech_level} that is reckoned an even match. "
        f"Beat it, or hold the middle ground when turn {setup.turn_limit} ends."
    )
    return replace(setup, briefing=briefing)
