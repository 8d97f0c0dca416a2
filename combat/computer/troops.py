"""Infantry: riding, getting out, and the weapons that are turned on men in the open."""

from combat.computer.advice import Advice
from combat.computer.situation import Situation


def before_deploying(situation: Situation) -> list[Advice]:
    return []


def before_moving(situation: Situation) -> list[Advice]:
    return []


def small_arms(situation: Situation) -> list[Advice]:
    return []
