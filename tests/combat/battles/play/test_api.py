"""A seat as JSON."""

import json

import pytest
from django.test import Client

from combat.battles.seats import seats_of
from combat.engine.commands import EndPhase
from combat.models.battles import Seat
from tests.combat.battles.play.driving import play, state_of

VIEW_KEYS = {"version", "side", "turn", "phase", "acting", "map", "objectives", "units", "prompt", "outcome"}
UNIT_KEYS = {
    "id",
    "side",
    "label",
    "status",
    "position",
    "facing",
    "turret",
    "age",
    "may_move",
    "may_fire",
    "targets",
}


class Program:
    """It has no account and no CSRF token."""

    def __init__(self, battle, role):
        self.address = f"/api/v1/seats/{seats_of(battle)[role].token}"
        self.client = Client(enforce_csrf_checks=True)

    def view(self):
        return self.client.get(self.address)

    def send(self, body):
        return self.client.post(f"{self.address}/orders", body, "application/json")

    def order(self, **order):
        return self.send({"version": self.view().json()["version"], "order": order})


def test_a_seat_sees_only_its_own_side(online):
    reply = Program(online, "a").view()
    view = reply.json()
    assert set(view) >= VIEW_KEYS and set(view["units"][0]) >= UNIT_KEYS
    assert (view["side"], view["phase"], view["map"]["format"]) == ("a", "deployment", "hulldown-map/1")
    assert [unit["id"] for unit in view["units"]] == ["a1", "a2", "a3", "a4"]
    assert "no-store" in reply["Cache-Control"]


def test_an_order_gives_the_new_view_and_is_stale_if_sent_again(online):
    play(online, EndPhase())
    red, (x, y) = Program(online, "a"), state_of(online).units["a1"].position
    body = {
        "version": red.view().json()["version"],
        "order": {"kind": "move", "units": ["a1"], "path": [[x, y - 2]]},
    }
    moved = red.send(body).json()["units"][0]
    assert (moved["position"], moved["may_move"]) == ([x, y - 2], False)
    assert red.send(body).status_code == 409


@pytest.mark.parametrize(
    ("role", "order", "reason"),
    [
        ("a", {"kind": "concede", "side": "b"}, "for Blue to do"),
        ("a", {"kind": "dance"}, "dance"),
        ("a", {"kind": "move", "units": "a1"}, "units"),
        ("spectator", {"kind": "end_phase"}, "spectator gives no orders"),
    ],
)
def test_a_refusal_has_its_reason(online, role, order, reason):
    reply = Program(online, role).order(**order)
    assert reply.status_code == 422 and reason in reply.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [{"order": {}}, {"version": 1, "order": 5}, {"version": "1", "order": {}}, {}, "[]", "null", "7", ""],
)
def test_a_malformed_envelope_is_refused_with_a_sentence(online, body):
    red = Program(online, "a")
    reply = red.client.generic(
        "POST",
        f"{red.address}/orders",
        body if isinstance(body, str) else json.dumps(body),
        "application/json",
    )
    assert reply.status_code == 422 and reply.json()["detail"].startswith("Send an object")


def test_what_is_not_json_is_a_bad_request(online):
    assert Program(online, "a").send("{").status_code == 400


def test_a_dead_link_and_the_referees_seat_are_not_found(online):
    red, referee = Program(online, "a"), Program(online, "referee")
    Seat.objects.filter(role="a").update(open=False)
    for program in (red, referee):
        assert program.view().status_code == 404
        assert program.send({"version": 1, "order": {"kind": "end_phase"}}).status_code == 404
    assert Client().get("/api/v1/seats/%00").status_code == 404


def test_two_programs_finish_a_battle(online):
    programs = {side: Program(online, side) for side in "ab"}
    while not (view := programs["a"].view().json())["outcome"]:
        program = programs[view["acting"][0]]
        firers = [unit for unit in program.view().json()["units"] if unit["targets"]]
        order = (
            {"kind": "fire", "firer": firers[0]["id"], "target": firers[0]["targets"][0]} if firers else {}
        )
        assert program.order(**order or {"kind": "end_phase"}).status_code == 200
    assert view["outcome"] == {"winner": state_of(online).outcome.winner}


def test_a_seat_is_offered_its_undo_or_told_why_not(online):
    red = Program(online, "a")

    def undo():
        return next(offer for offer in red.view().json()["offers"] if offer["kind"] == "undo")

    assert (undo()["order"], undo()["reason"]) == (None, "There is nothing to undo.")
    red.order(kind="end_phase")
    assert red.order(**undo()["order"]).json()["acting"] == ["a", "b"]
