"""The largest battle that a club's server plays over and over."""

from combat.engine.model.setup import Setup

MOST_UNITS = 60
MOST_TURNS = 50
# A battle with no turn limit is a draw if it lasts this long.
LONGEST_TURNS = 30


def why_too_large(setup: Setup) -> list[str]:
    reasons = (
        len(setup.units) > MOST_UNITS
        and f"The computer tries battles of up to {MOST_UNITS} units, and this one has {len(setup.units)}.",
        (setup.turn_limit or 0) > MOST_TURNS
        and f"The computer tries battles of up to {MOST_TURNS} turns. Lower the turn limit, or clear it.",
    )
    return [reason for reason in reasons if reason]
