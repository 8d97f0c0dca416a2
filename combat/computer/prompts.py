"""Answers to whatever play has stopped to ask."""

from combat.computer.advice import Advice
from combat.computer.situation import Situation
from combat.engine.commands import Answer

# By the end of a prompt's key: the choice, or None for the first on offer, and the reason.
_CHOICES: dict[str, tuple[str | None, str]] = {
    # It never enters a figure of its own, which could only be a guess in its own favor.
    "casualties": ("dice", "The dice settle its losses, so that they favor neither side."),
    "aerosol": ("yes", "Aerosol spoils the laser that is aimed at it."),
    "fire-on": ("no", "The target is out of the fight, so the rounds are better kept."),
    "strips": ("1", "One mine strip may spoil this attack, and the rest are kept for others."),
    "split": ("no", "Its shots count for most against one attacker at a time."),
    "massed": (None, "Concentrating on this many shells destroys the most."),
    "gear": (None, "That is the most useful fitting that the hit can destroy."),
}


def answers(situation: Situation) -> list[Advice]:
    """One roll at a time: the rest of the action may have rolls that are the enemy's to make."""
    prompt = situation.view.prompt
    if prompt is None:
        return []
    if not prompt.options:
        return [Advice(Answer(), "The app rolls the dice for this side.")]
    choice, why = _CHOICES.get(prompt.key.rpartition("/")[2], (None, "The app's own choice will do."))
    if all(option.key != choice for option in prompt.options):
        choice = prompt.options[0].key
    return [Advice(Answer(choice=choice), why)]
