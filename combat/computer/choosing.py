"""Taking the best order that the rules allow."""

from collections.abc import Iterable

from combat.computer.advice import Advice
from combat.engine.player.view import View


def first_legal(view: View, choices: Iterable[Advice]) -> list[Advice]:
    """Or none. Later choices are not worked out."""
    return next(([each] for each in choices if not view.why_not(each.order)), [])
