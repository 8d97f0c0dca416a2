"""The files in 1/ were stored by the first release. Never change them: every later release must open them."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.conf import global_settings
from django.core.management import call_command
from django.urls import reverse
from django.utils.html import escape

from afvdesign.models import Vehicle
from combat.battles.seats import seats_of
from combat.battles.storage.transfer import export_battle, import_battle
from combat.engine.commands import EndBattle
from combat.models.battles import Battle, Party
from combat.models.maps import SavedMap, SavedScenario
from combat.models.rosters import LedgerEntry, Roster
from combat.rules.terrain import read_map
from hulldown.backups import tables
from hulldown.core.models import Member
from reviews.models.club import ClubReview
from reviews.models.surveys import ClubSurvey
from tests.combat.rosters.helpers import play
from tests.support.pages import at
from tests.support.roles import NAMES, Cast

FILES = Path(__file__).parent / "1"


def test_the_design_file_opens(client):
    design = (FILES / "design.json").read_bytes()
    result = client.post("/api/v1/designs/evaluate", design, "application/json").json()
    assert (result["legal"], result["used_grams"], result["cost"]) == (True, 53_000_000, 2_327_860)


def test_the_map_file_opens():
    stored = json.loads((FILES / "map.json").read_bytes())
    opened = read_map((FILES / "map.json").read_text())
    assert [(f.kind, list(map(list, f.points))) for f in opened.features] == [
        (feature["kind"], feature["points"]) for feature in stored["features"]
    ]


@pytest.mark.parametrize("name", ["battle-table.json", "battle-map.json"])
def test_a_battle_file_opens_whole_and_ends_as_it_did(client, member, name):
    stored = json.loads((FILES / name).read_bytes())
    battle = import_battle(member, (FILES / name).read_bytes())
    assert json.loads(export_battle(battle))["entries"] == stored["entries"]
    client.force_login(member)
    outcome = stored["entries"][-1]["events"][-1]["outcome"]["text"]
    assert escape(outcome) in client.get(reverse("battles:report", args=[battle.pk]), follow=True).text


@pytest.mark.django_db(transaction=True)
def test_the_backup_restores_whole_and_the_club_carries_on(client, settings):
    settings.SECRET_KEY = settings.SECRET_KEY  # Put back after the restore has replaced it.
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    call_command("restore", FILES / "backup.zip", stdout=io.StringIO())
    with ZipFile(FILES / "backup.zip") as backup:
        listed = json.loads(backup.read("manifest.json"))["tables"]
    assert listed.pop("reviews_ballot")["rows"] == listed.pop("reviews_answer")["rows"] == 1
    assert list(ClubSurvey.objects.get(status="open").box.ballots.values()) == ["7.."]
    del listed["afvdesign_card"]  # Drawings, which are made from the designs.
    now = tables.tables_after(tables.known_migrations())
    assert [name for name in listed if now[name]._base_manager.count() < listed[name]["rows"]] == []

    client.post(reverse("members:sign_in"), {"username": "Referee", "password": "tracks and turrets"})
    referee = Member.objects.get(username="Referee")
    vehicle, closed_survey = Vehicle.objects.get(owner=referee), ClubSurvey.objects.get(title="Poll 2")
    pages = {
        "/": "Tuesday Tankers",
        f"/library/{vehicle.pk}/": "2,327,860",
        f"/library/{vehicle.pk}/changes/": "Mastiff",
        SavedMap.objects.get().get_absolute_url(): "Farm",
        "/maps/": SavedScenario.objects.get().name,
        f"/units/{Roster.objects.get().pk}/": "M-1 Abrams",
        f"/reviews/club/{ClubReview.objects.get().pk}/": "Home Brew",
        f"/reviews/club/surveys/{closed_survey.pk}/results/": "7.0",
        **{battle.get_absolute_url(): battle.name for battle in Battle.objects.all()},
    }
    for address, words in pages.items():
        page = client.get(address, follow=True)
        assert page.status_code == 200, address
        assert escape(words) in page.text, address
    assert Member.objects.create_user("Newcomer").pk > listed["core_member"]["rows"]
    assert_old_battles_are_open_to_nobody_new(client)


def assert_old_battles_are_open_to_nobody_new(client):
    """Part of the test above, since restoring through every migration is slow."""
    cast, battles = Cast(), list(Battle.objects.exclude(stage="draft"))
    assert {(each.stage, each.on_map) for each in battles} >= {("playing", True), ("over", False)}
    # As if each had been fought by another member's unit.
    Roster.objects.update(owner=cast.other)
    for battle in battles:
        LedgerEntry.objects.update(battle=battle)
        if battle.stage == "playing":
            play(battle, EndBattle("a"))
        client.force_login(battle.referee)
        for sent in ({"do": "agree"}, {"do": "name_players", "a": cast.a.pk}):
            assert client.post(at("battles:players", battle.pk), sent).status_code == 422
        cast.clients["a"].post(at("maps:players", seats_of(battle)["a"].token), {"do": "claim"})
        assert client.get(battle.get_report_url()).status_code == 200
        for name in ("report", "illustrated", "replay", "players", "export"):
            assert cast.admitted(at(f"battles:{name}", battle.pk)) == set()
    for role in NAMES:
        member = getattr(cast, role)
        assert not (Battle.objects.open_to(member) or Battle.objects.listed_for(member))
    assert not Party.objects.exists()
