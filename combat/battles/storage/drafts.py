"""Battles that are still being set up."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from combat.engine.log import codec
from combat.engine.model.basics import Refused
from combat.engine.model.setup import Setup
from combat.models.battles import Battle, BattleSetup
from hulldown.core.models import Member


@transaction.atomic
def create(referee: Member | None, setup: Setup) -> Battle:
    """A draft. It need not be fit to start."""
    battle = Battle.objects.create(referee=referee, **_listing(setup))
    BattleSetup.objects.create(battle=battle, data=_readable(setup))
    return battle


def setup_of(battle: Battle) -> Setup:
    return codec.load_setup(BattleSetup.objects.get(pk=battle.pk).data)


@transaction.atomic
def edit(battle: Battle, change: Callable[[Setup], Setup]) -> Setup:
    """Change the draft as it now stands."""
    hold(battle)
    setup = change(setup_of(battle))
    BattleSetup.objects.filter(pk=battle.pk).update(data=_readable(setup), last_edit="")
    Battle.objects.filter(pk=battle.pk).update(**_listing(setup))
    return setup


def hold(battle: Battle) -> None:
    """Lock a draft until the transaction ends."""
    draft = Battle.objects.filter(pk=battle.pk, stage=Battle.Stage.DRAFT)
    if not draft.update(updated=timezone.now(), handed_by=None, untouched=False):
        raise Refused("The battle has started, so its set-up can no longer change.")


def _listing(setup: Setup) -> dict[str, object]:
    return {"name": setup.name.strip() or "Unnamed battle", "on_map": bool(setup.map)}


def _readable(setup: Setup) -> str:
    """Limits are checked on reading, so nothing is saved that would not open again."""
    text = codec.dump(setup)
    codec.load_setup(text)
    return text
