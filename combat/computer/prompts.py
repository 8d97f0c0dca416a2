"""Answers to whatever play has stopped to ask."""

from combat.computer.advice import Advice
from combat.computer.situation import Situation
from combat.engine.commands import Answer


def answers(situation: Situation) -> list[Advice]:
    return [Advice(Answer(), "The app's own choice will do.")] if situation.view.prompt else []
