import json

import pytest
from django.test import Client

from combat.battles.seats import seats_of
from combat.battles.storage import drafts, store
from combat.models.battles import Battle
from combat.models.maps import SavedScenario
from tests.support.open_ground import in_the_open

# Links need no account, and making a client is slow.
visitor = Client()


@pytest.fixture
def battle(member, client):
    client.force_login(member)
    return store.start_battle(member, in_the_open("crossroads", turn_limit=2))


def address(battle, role):
    return seats_of(battle)[role].get_absolute_url()


def order(battle, role, client=None, **fields):
    battle.refresh_from_db()
    path = f"{address(battle, role)}order/?v={battle.version_for(role)}"
    return (client or visitor).post(path, {"order": json.dumps(fields)})


def view(battle, role="referee"):
    battle.refresh_from_db()
    return store.position_of(battle).view(role)


def test_a_revoked_link_stays_dead(battle, client):
    old, switch = address(battle, "a"), f"/maps/battles/{battle.pk}/links/a/"
    assert visitor.get(old).status_code == 200
    assert "QR code" in client.get(f"/maps/battles/{battle.pk}/links/").text
    for state in ("no", "yes"):
        client.post(switch, {"open": state})
        for page in ("", "poll/?v=1", "panel/", "reports/", "replay/"):
            assert visitor.get(old + page).status_code == 404
        assert visitor.post(f"{old}order/?v=1", {"order": '{"kind": "end_phase"}'}).status_code == 404
    assert visitor.get(address(battle, "a")).status_code == 200


def test_only_the_referee_has_the_whole_view_and_the_links(battle, other_member):
    stranger, whole = Client(), address(battle, "referee")
    assert "/club/" in stranger.get(whole).url
    stranger.force_login(other_member)
    for page in (
        whole,
        f"{whole}panel/",
        f"/maps/battles/{battle.pk}/",
        f"/maps/battles/{battle.pk}/links/",
    ):
        assert stranger.get(page).status_code == 404
    for page in (
        f"{whole}order/",
        f"/maps/battles/{battle.pk}/links/a/",
        f"/maps/battles/{battle.pk}/keep/",
    ):
        assert stranger.post(page).status_code == 404


def test_each_gives_only_its_own_orders(battle):
    for role, fields in (
        ("spectator", {"kind": "end_phase"}),
        ("a", {"kind": "deploy", "units": ["b1"], "position": [30, 5]}),
        ("a", {"kind": "override_unit", "units": ["a1"], "position": [30, 5]}),
        ("a", {"kind": "concede", "side": "b"}),
        ("a", {"kind": "move", "units": ["a1"], "path": [["nan", 1]]}),
        ("a", {"kind": "note", "text": "\0"}),
        ("a", {"kind": "no such thing"}),
    ):
        reply = order(battle, role, **fields)
        assert (reply.status_code, 'id="refusal"' in reply.text) == (422, True)
    assert view(battle).step == 1


def test_secret_deployments_do_not_collide_and_a_repeat_changes_nothing(battle):
    for role, place, status in (("a", [10, 45], 200), ("b", [30, 5], 200), ("b", [40, 5], 409)):
        form = {"order": json.dumps({"kind": "deploy", "units": [f"{role}1"], "position": place})}
        assert visitor.post(f"{address(battle, role)}order/?v=1", form).status_code == status
    assert [view(battle).units[unit].state.position for unit in ("a1", "b1")] == [(10, 45), (30, 5)]
    assert visitor.get(address(battle, "spectator") + "poll/?v=1").status_code == 204
    assert visitor.get(address(battle, "a") + "poll/?v=1").status_code == 200


def test_two_players_finish_with_no_referee(battle):
    assert visitor.get(address(battle, "a") + "replay/?seen_by=b").status_code == 403
    while acting := view(battle).acting:
        assert order(battle, acting[0], kind="end_phase").status_code == 200
    assert "After-battle report" in visitor.get(address(battle, "a") + "report/").text
    assert "piece-b1" in visitor.get(address(battle, "a") + "replay/?seen_by=referee").text
    report = visitor.get(address(battle, "a") + "reports/download/").text
    assert "\nTurn 2\n" in report and "Time runs out" in report


def test_conceding_is_no_way_to_peek(battle):
    order(battle, "a", kind="concede", side="a")
    assert order(battle, "a", kind="undo").status_code == 422


def test_undoing_past_a_roll_needs_consent(battle):
    for role in "ab":
        order(battle, role, kind="end_phase")
    order(battle, "a", kind="move", units=["a1"], path=[[28, 42]])
    assert order(battle, "a", kind="undo").status_code == 200
    order(battle, "a", kind="end_phase")
    order(battle, "b", kind="end_phase")
    assert "consent" in order(battle, "b", kind="undo").text
    order(battle, "b", kind="request_undo")
    assert "Allow it" in visitor.get(address(battle, "a")).text
    assert order(battle, "b", kind="answer_undo", agree="true").status_code == 422
    order(battle, "a", kind="answer_undo", agree="true")
    assert view(battle).phase == "b_track"


def test_a_path_is_costed_with_terrain_and_turning(battle, client):
    order(battle, "referee", client, kind="deploy", units=["a1"], position=[50, 46], facing="0")
    order(battle, "referee", client, kind="end_phase")
    # A Mastiff makes 30 kph across country: 6 points. Four centimetres and a right angle cost 5.
    form = {"order": '{"kind": "move", "units": ["a1"]}', "path": "50,44 52,44"}
    answer = visitor.post(address(battle, "a") + "preview/", form).text
    assert "<b>5</b> of <b>6</b>" in answer and "50,46 50,44 52,44" in answer


def test_a_lost_contact_is_drawn_where_it_was_last_seen_with_its_age(battle, client):
    def pieces(role):
        return visitor.get(address(battle, role)).text

    def rule(**fields):
        assert order(battle, "referee", client, **fields).status_code == 200

    rule(kind="deploy", units=["a1"], position=[30, 26])
    rule(kind="deploy", units=["b1"], position=[30, 22])
    rule(kind="end_phase")
    assert 'data-at="30,22"' in pieces("a") and "piece-b1" not in pieces("spectator")
    rule(kind="override_contact", units=["a-1"], targets=["b1"], sighted="false")
    rule(kind="override_unit", units=["b1"], position=[44, 11])
    while view(battle).turn == 1:
        rule(kind="end_phase")
    assert 'data-at="30,22"' in pieces("a") and "seen 1 turn ago" in pieces("a")
    assert "44,11" not in pieces("a") and "piece-b1" not in pieces("spectator")


def test_a_scenario_keeps_its_map_and_its_deployment(battle, client, other_member):
    order(battle, "referee", client, kind="deploy", units=["b1"], position=[12, 7])
    for _ in range(2):
        client.post(f"/maps/battles/{battle.pk}/keep/")
    scenario = SavedScenario.objects.get()
    client.force_login(other_member)
    assert "Red (4) against Blue (3), on Windmill Crossroads" in client.get("/battles/").text
    assert client.post(f"/maps/scenarios/{scenario.pk}/delete/").status_code == 403
    assert client.post(f"/maps/scenarios/{10**30}/set-up/").status_code == 404
    client.post(f"/maps/scenarios/{scenario.pk}/set-up/")
    setup = drafts.setup_of(Battle.objects.get(referee=other_member))
    assert (setup.unit["b1"].position, setup.map) == ((12, 7), drafts.setup_of(battle).map)
