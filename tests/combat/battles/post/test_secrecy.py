"""Pairs of battles that differ only in one of Blue's secrets. Red must see the same, at the same times."""

import re
from datetime import timedelta

import pytest

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import Move
from combat.instructions.wishes import USUAL
from tests.combat.battles.post.ground import behind_red
from tests.combat.battles.post.players import begin
from tests.combat.engine.helpers import tank

RED = [(tank(armor=4), (50, 51))]
BLIND = {"facing": 180}
SECRETS = {
    "sees Red": {},
    "turns turrets": {"facing": 320, "blues": ((50, 60), (43, 60), (42, 57))},
    "has guns with no target": {"facing": 180, "guns": 4},
    "has guns, and calls their fire": {"guns": 4},
}


@pytest.fixture(autouse=True)
def orders_take_time(clock, monkeypatch):
    give = store.try_to_play

    def slowly(*args, **options):
        clock.time += timedelta(seconds=0.25)
        return give(*args, **options)

    monkeypatch.setattr(store, "try_to_play", slowly)


class Watch:
    """All that Red and a spectator can observe, with the time of each change to a tenth of a second."""

    def __init__(self, clock, red):
        self.clock, self.red, self.start, self.seen = clock, red, clock.time, []

    def __call__(self):
        battle, red = self.red.battle, self.red
        versions = battle.version_a, battle.version_spectator
        if self.seen and self.seen[-1][1] == versions:
            return
        clocks = [since and self.seconds(since) for since in map(battle.awaited_since, "ab")]
        pages = [
            red.client.get(f"{seat.get_absolute_url()}{path}").text.replace(seat.token, "TOKEN")
            for seat in (seats_of(battle)["spectator"], seats_of(battle)["a"])
            for path in ("poll/?v=0", "panel/?v=0")
        ]
        pages = [re.sub("[A-Za-z0-9]{64}", "CSRF", page) for page in pages]
        self.seen.append((self.seconds(self.clock.time), versions, battle.standing, clocks, red.log, pages))

    def seconds(self, time):
        return round((time - self.start).total_seconds(), 1)


def a_turn(member, clock, secret, **instructions):
    red, blue = begin(member, behind_red(reds=RED, **secret), time_limit_hours=24, ready=False)
    blue.end()
    blue.instruct(**instructions)
    red.instruct(fire="hold", when_new="carry_on", while_watching=True)
    red.end()
    blue.plot(Move(("b1",)))
    watch = Watch(clock, red)
    red.end()
    watch()
    clock.run(watch, minutes=1)
    return watch, red, blue


def test_a_whole_turn_passes_alike_whatever_the_side_has_and_sees(member, clock):
    instructions = {"fire": "hold", "when_new": "halt"}
    plain, _, blind = a_turn(member, clock, BLIND, **instructions)
    phases = ["Fire B", "Move B", "Track A", "Fire A", "Artillery A", "Artillery B", "Move A"]
    assert [each[2].partition(", ")[2] for each in plain.seen][-7:] == phases
    for name, secret in SECRETS.items():
        watch, _, blue = a_turn(member, clock, secret, **instructions)
        assert watch.seen == plain.seen, name
        if name in ("turns turrets", "has guns, and calls their fire"):
            assert blue.battle.version_referee > blind.battle.version_referee


def test_fire_at_will_passes_alike_with_nothing_in_sight_and_with_nothing_to_fire_with(member, clock):
    instructions = {"fire": "at_will", "when_new": "carry_on"}
    plain, *_ = a_turn(member, clock, BLIND, **instructions)
    watch, _, blue = a_turn(member, clock, {"blue": tank(rounds=0)}, **instructions)
    assert "a1" in blue.view.units and watch.seen == plain.seen


@pytest.mark.parametrize("when_new", [USUAL.when_new, "stop", "carry_on"])
@pytest.mark.parametrize("fire", ["hold", "ask"])
def test_news_never_changes_when_a_phase_ends(member, clock, when_new, fire):
    """Blue has plotted a move, and comes by every two days. Red drives into its arc in one battle only."""
    seen = []
    for secret in (BLIND, {}):
        red, blue = begin(member, behind_red(reds=[(tank(armor=4), (58, 53))], **secret))
        blue.instruct(fire=fire, when_new=when_new)
        blue.plot(Move(("b1",), path=((50, 61),)))
        red.give(Move(("a1",), path=((58, 50),)))
        watch = Watch(clock, red)
        red.end()
        clock.run(watch, days=2)
        while "b" in blue.view.acting:
            blue.end()
            watch()
            clock.run(watch, days=2)
        told = any("Red 1 has been sighted" in deed.text for deed in blue.papers.journal)
        assert told == (secret != BLIND and when_new != "carry_on")
        seen.append(watch.seen)
    assert seen[0] == seen[1]
