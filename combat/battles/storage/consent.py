"""Two people's agreement that both may ask the computer for advice. Each change is said in the log."""

from combat.battles.storage import store
from combat.engine.commands import Note
from combat.engine.model.basics import ENEMY, Side
from combat.models.battles import Battle


def is_agreed(battle: Battle) -> bool:
    return len(battle.agreed_to_advice) == len(ENEMY)


def agree(battle: Battle, side: Side) -> None:
    """The first to agree is asking."""
    while side not in (before := battle.agreed_to_advice):
        words = "I agree that we may both use Advise me." if before else "May we both use Advise me?"
        _say(battle, side, words, before + side)


def withdraw(battle: Battle, side: Side) -> None:
    """Either side ends it for both, or refuses to begin it."""
    while before := battle.agreed_to_advice:
        if is_agreed(battle):
            words = "I withdraw my agreement. Neither of us can use Advise me now."
        else:
            words = "I no longer ask for Advise me." if before == side else "I do not agree to Advise me."
        _say(battle, side, words, "")


def _say(battle: Battle, side: Side, words: str, agreed: str) -> None:
    """It does nothing if another change came first. Either way `battle` is brought up to date."""
    row = Battle.objects.filter(pk=battle.pk)
    if store.try_to_play(
        battle, Note(words, public=True), side, alongside=lambda: row.update(agreed_to_advice=agreed)
    ):
        battle.agreed_to_advice = agreed
