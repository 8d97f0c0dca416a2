"""Who may open a finished battle."""

import pytest
from django.contrib.auth.models import AnonymousUser

from combat.engine.commands import EndBattle
from combat.models.battles import Battle, Party
from tests.combat.rosters.helpers import play
from tests.support.pages import at
from tests.support.roles import NAMES


def readers(cast, battle):
    assert not Battle.objects.open_to(AnonymousUser())
    return {role for role in NAMES if battle in Battle.objects.open_to(getattr(cast, role))}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, {"a", "b", "referee"}),
        ({"all_agree": True}, set(NAMES)),
        ({"all_agree": True, "binned": True}, {"a", "b", "referee"}),
    ],
)
def test_a_battle_is_open_only_once_it_is_over(cast, fields, expected):
    battle = cast.battle()
    Battle.objects.update(**fields)
    assert readers(cast, battle) == set()
    assert cast.admitted(at("battles:report", battle.pk)) == {"referee"}
    assert list(Battle.objects.played_by(cast.b)) == [battle]
    assert not Battle.objects.played_by(cast.referee)
    play(battle, EndBattle("a"))
    assert readers(cast, battle) == expected


def test_it_is_open_to_the_owner_of_a_unit_and_not_to_somebody_who_is_only_named(cast):
    battle = cast.battle()
    play(battle, EndBattle("a"))
    Party.objects.create(battle=battle, member=cast.other, sent_units=True)
    Party.objects.create(battle=battle, member=cast.admin, named_for="a")
    assert readers(cast, battle) == {"a", "b", "referee", "other"}
