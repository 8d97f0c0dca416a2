"""Indirect fire."""

from combat.computer.advice import Advice
from combat.computer.situation import Situation


def prepare(situation: Situation) -> list[Advice]:
    return []


def missions(situation: Situation) -> list[Advice]:
    return []
