"""Nobody sees both forces until the end, by any way round, unless both players name a referee."""

import io
import re
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.urls import NoReverseMatch

from combat.battles.storage import store
from combat.engine.commands import AnswerUndo, RequestUndo, Undo
from combat.engine.model.basics import ROLES, Refused
from combat.models.battles import Battle
from combat.models.challenges import Challenge, Force, Pick
from combat.models.rosters import Roster
from combat.rosters import ledger
from hulldown.backups import kept
from tests.combat.challenges.helpers import accepted, battle_of, concede, lock, started, token, unit_for
from tests.support.pages import at
from tests.support.routes import all_routes, methods_of

FORCES = {"a": "Mastiff", "b": "Polecat"}


def addresses(*arguments):
    """Of every route about a battle that takes these arguments, with whether it takes a GET."""
    for name, view in all_routes():
        try:
            address = at(name, *arguments)
        except NoReverseMatch:
            continue
        if re.match(r"/(battles/(\d|.*/\d)|maps/(battles|play)/)", address):
            yield address, "GET" in methods_of(view)


def test_a_force_is_shown_only_to_its_own_player_while_it_is_picked(cast, anna):
    address = accepted(cast, {"referee": "on"}, referee=cast.referee.pk).get_absolute_url()
    lock(anna, address)
    for page in (address, at("challenges:index"), at("battles:index"), at("home")):
        for role, reply in cast.replies(page).items():
            lines = set(re.findall(r"\d × (Mastiff|Polecat)", reply.text))
            assert lines == ({FORCES[role]} if role in FORCES and page == address else set())


def test_no_route_shows_a_battle_in_play_to_anybody_but_its_players_or_the_enemy_to_them(cast):
    battle = started(cast)
    by_number = [
        each for each in (*addresses(battle.pk), *addresses(battle.pk, "b")) if "/maps/play/" not in each[0]
    ]
    assert len(by_number) > 25
    for address, is_page in by_number:
        if address.endswith("/take-back/"):
            continue  # It sends anybody else back to their own list.
        own = address.endswith(("/play/", "/players/"))
        assert cast.admitted(address, None if is_page else {}) == ({"a", "b"} if own else set()), address
    for seat in ROLES:
        key = token(battle, seat)
        assert not cast.admitted(f"/api/v1/seats/{key}")
        for address, is_page in addresses(key):
            if address.endswith("/poll/"):
                continue
            for role, reply in cast.replies(address, None if is_page else {}).items():
                assert role == seat in FORCES or reply.status_code in (401, 404) or "?next=" in reply.url, (
                    address
                )
                assert reply.streaming or not (
                    role in FORCES and FORCES["b" if role == "a" else "a"] in reply.text
                )


def test_the_end_opens_it_to_its_players_and_cannot_be_taken_back_alone(cast):
    concede(battle := started(cast))
    for name in ("report", "illustrated", "replay", "measure_report"):
        assert cast.admitted(at(f"battles:{name}", battle.pk)) == {"a", "b"}
    page = cast.clients["b"].get(battle.get_report_url()).text
    assert all(words in page for words in (*FORCES.values(), "no referee", "Anna</a> played Red"))
    assert token(battle, "referee") not in page and token(battle, "a") not in page
    with pytest.raises(Refused, match="consent"):
        store.play(battle, Undo(), by="b", version=battle.version_b)
    store.play(battle, RequestUndo(), by="b", version=battle.version_b)
    store.play(battle, AnswerUndo(True), by="a", version=battle.version_a)
    assert battle.stage == "playing" and not cast.admitted(battle.get_report_url())


def test_it_takes_both_players_to_name_a_referee(cast, anna, boris):
    assert started(cast, referee=cast.referee.pk).referee is None
    assert started(cast, {"referee": "on"}, referee=cast.referee.pk).referee == cast.referee
    battle = started(cast, {"referee": "on"})
    players, report = at("battles:players", battle.pk), battle.get_report_url()
    assert anna.post(players, {"do": "name_referee", "referee": cast.a.pk}).status_code == 422
    anna.post(players, {"do": "name_referee", "referee": cast.admin.pk})
    boris.post(players, {"do": "name_referee", "referee": cast.referee.pk})
    assert cast.admitted(report) == set()
    anna.post(players, {"do": "name_referee", "referee": cast.referee.pk})
    assert cast.admitted(report) == cast.admitted(at("maps:play", token(battle, "referee"))) == {"referee"}
    assert "We have both named Rita" in boris.get(battle.get_play_url(), follow=True).text
    assert anna.post(players, {"do": "stand_down"}).status_code == 422
    cast.clients["referee"].post(players, {"do": "stand_down"})
    assert cast.admitted(report) == cast.admitted(at("maps:play", token(battle, "referee"))) == set()


def test_a_named_referee_cannot_pass_it_on_or_take_a_seat(cast):
    battle, rita = started(cast, {"referee": "on"}, referee=cast.referee.pk), cast.clients["referee"]
    for address, sent in {
        at("battles:hand_over", battle.pk): {"to": cast.a.pk},
        at("battles:bin", battle.pk): {},
        at("maps:change_lock", battle.pk): {"lock": "a"},
        at("maps:change_seat", battle.pk, "spectator"): {"open": "yes"},
        at("maps:keep_scenario", battle.pk): {},
    }.items():
        assert not cast.admitted(address, sent), address
    for address in (at("maps:links", battle.pk), at("battles:pack", battle.pk), battle.get_absolute_url()):
        page = rita.get(address, {"reader": "referee"}, follow=True)
        assert page.status_code == 200 and not any(token(battle, side) in page.text for side in FORCES)


def test_an_admin_gets_a_password_link_for_one_side_at_most_and_never_for_their_opponent(cast, anna):
    battle, admin = started(cast), cast.clients["admin"]
    link = {role: at("members:password_link", getattr(cast, role).pk) for role in ("a", "b", "other")}
    type(cast.a).objects.filter(pk=cast.a.pk).update(is_admin=True)
    assert anna.post(link["b"]).status_code == 409
    assert [admin.post(link[role]).status_code for role in ("b", "b", "a", "other")] == [200, 200, 409, 200]
    concede(battle)
    assert admin.post(link["a"]).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_a_downloaded_backup_leaves_out_what_is_secret_and_restores_the_rest(
    cast, anna, boris, settings, tmp_path
):
    settings.DATA_FOLDER, settings.SECRET_KEY = tmp_path, settings.SECRET_KEY
    concede(over := started(cast))
    refereed, roster, challenge = cast.battle(), unit_for(cast.a, "mastiff", 3), accepted(cast)
    anna.post(challenge.get_absolute_url(), {"unit": roster.pk})
    for client in (anna, boris):
        lock(client, challenge.get_absolute_url())
    secret = battle_of(challenge)
    lock(boris, accepted(cast).get_absolute_url())
    for owner in (cast.a, cast.other):
        Force.objects.create(owner=owner, name="Kept")
    kept.make_todays.call()
    whole = kept.kept_backups()[0].path
    (tmp_path / "copy.zip").write_bytes(b"".join(cast.clients["admin"].get(at("members:backup", whole.name))))

    def holds(path):
        with ZipFile(path) as archive:
            text = b"".join(map(archive.read, archive.namelist())).decode()
        return {
            each in text for each in (secret.seed, token(secret, "a"), anna.session.session_key, "Sent 3")
        }

    assert (holds(whole), holds(tmp_path / "copy.zip")) == ({True}, {False})
    with ZipFile(whole) as before, ZipFile(tmp_path / "copy.zip") as after:
        differing = {name for name in before.namelist() if before.read(name) != after.read(name)}
    told_of = {"manifest.json", "django_session", "challenge", "pick", "force", "ledgerentry", "battle"}
    of_a_battle = {each.related_model._meta.model_name for each in Battle._meta.related_objects}
    assert {
        name.removeprefix("combat_").removesuffix(".jsonl") for name in differing
    } <= told_of | of_a_battle
    call_command("restore", tmp_path / "copy.zip", replace=True, stdout=(said := io.StringIO()))
    missing = "1 battle in play, 1 challenge that had not started, 1 named force, 1 entry in a standing unit"
    assert missing in said.getvalue()
    assert set(Battle.objects.all()) == {over, refereed}
    assert (Challenge.objects.get().battle, Pick.objects.count()) == (over, 2)
    assert len(ledger.unit_of(Roster.objects.get()).fit) == 3
    assert Force.objects.get().owner == cast.other
