"""Play now, Try it in battle and the route for programs; and what becomes of a visitor's battles."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from afvdesign.library import saving
from afvdesign.rules.design import new_design
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_to_json
from afvdesign.rules.design.link import to_token
from combat.battles.opponent import starting, visitors
from combat.battles.opponent.forms import FIRST_GAME
from combat.battles.seats import seats_of
from combat.battles.storage import drafts, store, transfer
from combat.engine.battle import Battle as InMemory
from combat.engine.commands import Concede, EndPhase, Note
from combat.engine.model.basics import Refused
from combat.models.battles import Battle
from hulldown.core.models import Club, Invite
from hulldown.hosting import housekeeping
from tests.combat.battles.play.driving import play
from tests.conftest import PASSWORD

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_brain")]


def play_now(client, **choices):
    return client.post(reverse("battles:play"), FIRST_GAME | {"side": "a"} | choices)


def post(client, **body):
    asked = {"scenario": "crossroads", "side": "b", "level": "veteran"} | body
    return client.post("/api/v1/battles", asked, "application/json")


def scenario(count=2, **keys):
    platoons = [{"name": "First", "design": design_to_json(example("mastiff")), "count": count}]
    return {
        "format": "hulldown-scenario/1",
        "name": "Meeting",
        "map": {"format": "hulldown-map/1", "name": "Heath", "width": 70, "height": 76, "features": []},
        "sides": {"a": {"platoons": platoons}, "b": {"platoons": platoons}},
    } | keys


def test_a_visitor_finds_their_battle_again_and_nobody_else_does(client):
    address = play_now(client, side="b").url
    battle = Battle.objects.get()
    assert (battle.referee, battle.computer_a, drafts.setup_of(battle).hidden) == (None, "recruit", True)
    assert [seat.role for seat in battle.seats.filter(open=True)] == ["b"]
    assert address in client.get("/").text
    assert address not in Client().get("/").text


@pytest.mark.parametrize("way", ["sign in", "join"])
def test_signing_in_or_joining_keeps_it(client, member, way):
    address, others = play_now(client).url, play_now(Client()).url
    if way == "join":
        form = {"username": "New", "password": PASSWORD, "password_again": PASSWORD}
        client.post(reverse("members:invited", args=[Invite.objects.create().token]), form)
    else:
        client.post(reverse("members:sign_in"), {"username": "member", "password": PASSWORD})
    Battle.objects.update(updated=timezone.now() - timedelta(days=8))
    housekeeping.clear_expired()
    kept = Battle.objects.get()
    assert kept.get_absolute_url() in client.get(reverse("battles:index")).text
    assert client.get(kept.get_absolute_url(), follow=True).redirect_chain[-1][0] == address
    assert client.get(others).status_code == 404


def test_it_lasts_a_week_from_the_last_order(client):
    play_now(client)
    Battle.objects.update(
        created=timezone.now() - timedelta(days=30), updated=timezone.now() - timedelta(days=6)
    )
    housekeeping.clear_expired()
    assert Battle.objects.count() == 1


def test_a_member_has_no_way_into_its_secrets_before_the_end(referee):
    address = play_now(referee).url
    battle = Battle.objects.get()
    for wish in ("open", "invite", "b"):
        referee.post(reverse("maps:change_lock", args=[battle.pk]), {"lock": wish})
    referee.post(reverse("maps:change_seat", args=[battle.pk, "b"]), {"open": "yes"})
    referee.post(reverse("maps:stand_in", args=[battle.pk, "b"]), {"hand_back": "yes"})
    battle.refresh_from_db()
    seats, links = seats_of(battle), referee.get(reverse("maps:links", args=[battle.pk])).text
    assert (battle.computer_b, seats["b"].open, seats["b"].invitation) == ("recruit", False, None)
    assert seats["b"].token not in links and seats["referee"].token not in links
    whole = [reverse(f"battles:{name}", args=[battle.pk]) for name in ("export", "report")]
    whole += [f"{address}replay/?seen_by=b", seats["referee"].get_absolute_url()]
    assert [referee.get(each).status_code for each in whole] == [403, 403, 403, 302]
    play(battle, Concede("a"), by="a")
    assert [referee.get(each).status_code for each in whole] == [200] * 4


def test_play_again_is_the_same_battle_with_new_dice(client):
    address = play_now(client).url
    client.post(f"{address}again/", {"side": "b", "level": "veteran"})
    first, second = Battle.objects.order_by("pk")
    assert drafts.setup_of(first) == drafts.setup_of(second) and first.seed != second.seed
    assert (second.computer_a, second.referee_plays, second.visitor) == ("veteran", "b", first.visitor)


def test_its_file_opens_again(client):
    play_now(client)
    battle = Battle.objects.get()
    play(battle, EndPhase(), by="a")
    battle.refresh_from_db()
    assert InMemory.from_file(transfer.export_battle(battle)).state.phase == "a_move"


def test_a_closed_club_has_no_battles_for_visitors(client, member):
    address = play_now(client).url
    Club.objects.create(pk=1, visitors_may_browse=False)
    trial = client.post(reverse("battles:try_design"), {"d": to_token(example("mastiff"))})
    replies = [play_now(client), client.post(f"{address}again/", FIRST_GAME), trial, post(client)]
    assert [reply.status_code for reply in replies] == [401, 401, 401, 403]
    assert "Play now" not in client.get("/").text
    client.force_login(member)
    assert (play_now(client).status_code, post(client).status_code) == (302, 201)


def test_a_browser_has_only_so_many_in_play(client, monkeypatch):
    monkeypatch.setattr(visitors, "MOST_IN_PLAY_FOR_A_BROWSER", 1)
    play_now(client)
    refusal = play_now(client)
    assert (refusal.status_code, "Finish or concede one" in refusal.text) == (429, True)
    play(Battle.objects.get(), Concede("a"), by="a")
    assert play_now(client).status_code == 302


@pytest.mark.parametrize(("limit", "elsewhere"), [("MOST_FOR_AN_ADDRESS", 201), ("MOST_IN_ALL", 429)])
def test_past_a_limit_a_program_is_told_when_the_oldest_expires(client, monkeypatch, limit, elsewhere):
    monkeypatch.setattr(visitors, limit, 1)
    post(client)
    Battle.objects.update(updated=timezone.now() - timedelta(days=6))
    refusal = post(client)
    assert (refusal.status_code, Battle.objects.count()) == (429, 1)
    assert int(refusal["Retry-After"]) == pytest.approx(24 * 3600, abs=600)
    assert post(Client(REMOTE_ADDR="192.0.2.7")).status_code == elsewhere


def test_starts_are_throttled(client, monkeypatch):
    monkeypatch.setattr(starting, "STARTS_A_MINUTE", 1)
    monkeypatch.setattr("hulldown.core.throttle.time.time", lambda: 6000.0)
    assert [post(client).get("Retry-After") for _ in range(2)] == [None, "60"]


def test_a_visitors_log_is_limited(client, monkeypatch):
    play_now(client)
    battle = Battle.objects.get()
    monkeypatch.setattr(store, "MAX_VISITORS_LOG_BYTES", battle.bytes_logged)
    with pytest.raises(Refused, match="can only be ended"):
        play(battle, Note("More"), by="a")


def test_a_program_starts_a_scenario_file_and_plays_through_its_seat(client):
    reply = post(client, scenario=scenario(hidden=False))
    assert (reply.status_code, list(reply.json())) == (201, ["token"])
    seat = f"/api/v1/seats/{reply.json()['token']}"
    view = client.get(seat).json()
    assert (view["side"], [unit["side"] for unit in view["units"]]) == ("b", ["b", "b"])
    client.post(
        f"{seat}/orders", {"version": view["version"], "order": {"kind": "end_phase"}}, "application/json"
    )
    view = client.get(seat).json()
    assert (view["turn"], view["acting"]) == (1, ["b"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"level": "genius"}, "level"),
        ({"side": "referee"}, "side"),
        ({"scenario": "waterloo"}, "crossroads"),
        ({"scenario": ["river"]}, "scenario"),
        ({"scenario": scenario(turn_limit="soon")}, "turn_limit"),
        ({"scenario": scenario(map=None)}, "map"),
        ({"scenario": scenario(count=31)}, "60"),
        ({"scenario": scenario(map=scenario()["map"] | {"width": 301})}, "300 cm"),
    ],
)
def test_a_bad_request_is_refused_with_the_cause(client, body, cause):
    reply = post(client, **body)
    assert (reply.status_code, cause in reply.text, Battle.objects.count()) == (422, True, 0)


def test_a_vehicles_page_tries_that_vehicle(client):
    vehicle = saving.create(None, saving.Draft(example("m1-abrams"), "public"), builtin_key="m1-abrams")
    page = client.get(vehicle.get_absolute_url()).text
    token = re.search(r'name="d" value="([^"]+)">Try it in battle', page)[1]
    client.post(reverse("battles:try_design"), {"d": token})
    assert Battle.objects.get().name == "M-1 Abrams on trial"


def test_a_design_is_tried_against_a_force_of_its_own_tech_level(client):
    design = example("mastiff")
    assert client.post(reverse("battles:try_design"), {"d": to_token(design)}).status_code == 302
    setup = drafts.setup_of(battle := Battle.objects.get())
    assert [setup.sheet_of[unit].design for unit in setup.forces["a"]] == [design_to_json(design)] * 4
    assert {setup.sheet_of[unit].profile.tech_level for unit in setup.forces["b"]} == {design.tech_level}
    assert (battle.computer_b, setup.hidden) == ("regular", True)


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        ("1nonsense", "damaged"),
        (to_token(example("mastiff").model_copy(update={"tons": 5})), "breaks the rules"),
        (to_token(new_design(name="Bus", tech_level=8, tons=20, suspension="wheels")), "no weapon"),
    ],
    ids=["damaged", "overweight", "unarmed"],
)
def test_an_unusable_design_is_refused_with_the_cause(client, token, cause):
    reply = client.post(reverse("battles:try_design"), {"d": token})
    assert (reply.status_code, cause in reply.text, Battle.objects.count()) == (422, True, 0)
