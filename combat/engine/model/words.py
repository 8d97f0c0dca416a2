"""Small pieces of the log's sentences."""

from collections.abc import Iterable

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.dice import Throw
from combat.rules.fire import damage


def listed(items: Iterable[str]) -> str:
    *others, last = list(items) or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def because(reason: str) -> str:
    return f" ({reason})" if reason else ""


def working(throw: Throw) -> str:
    """For example "Heavy turret gun, long range: 8+; +2 Mk 2 computer; -2 Target hull down"."""
    modifiers = (f"{modifier.value:+} {modifier.reason}" for modifier in throw.modifiers)
    return "; ".join((throw.basis, *modifiers))


def rolled_against(throw: Throw, roll: int | None) -> str:
    if roll is not None:
        return f"needs {throw.needs}+, rolls {roll}"
    return "no roll, as it cannot fail" if throw.automatic else f"no roll, as it needs {throw.needs}"


def effect_needs(strike: damage.Strike, options: RulesOptions) -> str:
    """The lowest roll for each effect that the dice can give: "2+ light, 3+ heavy, 7+ destroyed"."""
    lowest = {
        damage.effect_of(strike, roll): roll for roll in sorted(damage.effect_dice(options), reverse=True)
    }
    return ", ".join(
        f"{roll}+ {effect}" for effect, roll in reversed(lowest.items()) if effect != "no_effect"
    )
