"""Forces, challenges and a battle's players."""

from django.test import Client

from combat.models.challenges import Force
from hulldown.core.models import Member
from tests.combat.challenges.helpers import (
    battle_of,
    challenge_from,
    concede,
    stock_the_library,
    token,
    vehicle,
)
from tests.support.pages import at

# A guest's pages are the same page as a member's, and a member's replay the same as a seat's.
NOT_PAGES = "battles:measure_report battles:replay battles:players challenges:invitation challenges:guest"


def pages(client, admin):
    stock_the_library()
    rival, lines = Client(), [[vehicle("mastiff"), 2]]
    rival.force_login(Member.objects.create_user("Rival"))
    force = Force.objects.create(owner=admin, name="Hammers", budget=3_000_000, tech_level=8, lines=lines)
    own, offered = challenge_from(client, "guest"), challenge_from(rival, admin, ranks="on")
    own.picks.update(lines=lines)
    fought = challenge_from(rival, admin, ground="ready:crossroads")
    client.post(fought.get_absolute_url(), {"do": "accept"})
    concede(battle := battle_of(fought))
    return [
        *(at("forces:index"), at("challenges:index"), at("challenges:new")),
        *(each.get_absolute_url() for each in (force, own, offered)),
        *(at("maps:players", token(battle, "b")), battle.get_report_url()),
    ]
