"""From a challenge to its battle."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from afvdesign.library import builtin, saving
from afvdesign.models import Vehicle
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from combat.battles.opponent import visitors
from combat.battles.storage import store
from combat.challenges import answering, ground
from combat.engine.log import codec
from combat.engine.model.basics import Refused
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.challenges import Challenge, Force, Pick
from combat.models.maps import SavedScenario
from combat.rules.terrain import READY_MAPS, ready_map
from hulldown.alerts.models import Alert, Service
from tests.combat.challenges.helpers import (
    TERMS,
    accepted,
    add,
    battle_of,
    challenge_from,
    concede,
    fielded,
    lock,
    started,
    token,
    unit_for,
    vehicle,
)
from tests.support.house_rules import stored
from tests.support.pages import at, hidden_fields
from tests.support.roles import NAMES


def waits_for(cast):
    return {role for role in NAMES if Challenge.objects.waiting_for(getattr(cast, role))}


def test_the_battle_starts_when_both_forces_are_locked(cast, anna, boris):
    challenge = accepted(cast, time_limit_hours=48, when_late="claim")
    address = challenge.get_absolute_url()
    assert waits_for(cast) == {"a", "b"}
    lock(anna, address)
    assert (waits_for(cast), Battle.objects.count()) == ({"b"}, 0)
    assert anna.post(address, {"more": vehicle("mastiff")}).status_code == 422
    lock(boris, address)
    battle = battle_of(challenge)
    setup = store.position_of(battle).state.setup
    assert (battle.referee, battle.player_a, battle.player_b, battle.ranked) == (None, cast.a, cast.b, False)
    assert (battle.time_limit_hours, battle.when_late, battle.instructed) == (48, "claim", "ab")
    assert setup.hidden and setup.secret_forces and setup.secret_sheets and setup.turn_limit == 12
    assert (fielded(battle, "a"), fielded(battle, "b")) == (["Mastiff"] * 4, ["Polecat armored car"] * 6)
    assert sorted(len(setup.members[each.id]) for each in setup.formations) == [3, 3, 4]
    assert anna.get(address, follow=True).redirect_chain[-1][0] == at("maps:play", token(battle, "a"))
    listed = cast.replies(at("battles:index"))
    assert {role for role in listed if "Anna against Boris" in listed[role].text} == {"a", "b"}


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ({}, "no vehicles"),
        ({"m1_abrams": 2}, "Cr1,655,720 over the budget"),  # 2 × 2,327,860 - 3,000,000
        ({"oryx": 1}, "is TL9, and the limit is TL8"),
    ],
)
def test_an_illegal_force_cannot_be_locked(cast, anna, lines, reason):
    address = challenge_from(anna, cast.b).get_absolute_url()
    add(anna, address, **lines)
    assert reason in lock(anna, address).text
    assert not Pick.objects.filter(locked=True)


def test_an_illegal_design_cannot_be_locked(cast, anna):
    draft = builtin.built_in_drafts()["mastiff"]
    own = saving.create(cast.a, replace(draft, design=draft.design.but(tons=10)))
    address = challenge_from(anna, cast.b).get_absolute_url()
    anna.post(address, {"more": own.pk})
    assert "not a legal design" in lock(anna, address).text


def test_what_is_locked_is_what_was_shown_and_later_edits_do_not_reach_it(cast, anna, boris):
    draft = builtin.built_in_drafts()["boar"]
    own, challenge = saving.create(cast.a, draft), accepted(cast)
    address = challenge.get_absolute_url()
    seen = hidden_fields(anna.get(address))["seen"]
    anna.post(address, {"more": own.pk})
    assert "changed just before" in anna.post(address, {"do": "lock", "seen": seen}).text
    lock(anna, address)
    saving.revise(own, replace(draft, design=draft.design.but(name="Ogre")), cast.a, made_from=1)
    Vehicle.objects.filter(pk=own.pk).update(binned=True)
    lock(boris, address)
    assert fielded(battle_of(challenge), "a") == ["Boar battle tank", *["Mastiff"] * 4]


def test_a_named_force_is_one_tap_and_a_pick_can_be_kept(cast, anna):
    lines = [[vehicle("mastiff"), 3]]
    force = Force.objects.create(owner=cast.a, name="Hammers", budget=2_000_000, tech_level=6, lines=lines)
    address = challenge_from(anna, "club").get_absolute_url()
    anna.post(address, {"force": force.pk})
    anna.post(address, {"do": "keep"})
    anna.post(address, {"do": "keep"})
    assert list(Force.objects.values_list("lines", flat=True)) == [lines, lines]
    reply = anna.post(f"{at('challenges:new')}?force={force.pk}", TERMS | {"against": "club"}, follow=True)
    assert "3 × Mastiff" in reply.text


def test_of_two_who_accept_at_once_only_the_first_plays(cast, anna, boris):
    challenge = challenge_from(anna, "club")
    assert waits_for(cast) == set(NAMES)
    as_the_second_read_it = Challenge.objects.get()
    boris.post(challenge.get_absolute_url(), {"do": "accept"})
    with pytest.raises(Refused, match="accepted it first"):
        answering.accept(as_the_second_read_it, answering.Player(cast.other))
    too_late = cast.clients["other"].post(challenge.get_absolute_url(), {"do": "accept"})
    assert too_late.status_code == 410 and "What you entered" not in too_late.text
    assert (Challenge.objects.get().opponent, waits_for(cast)) == (cast.b, {"a", "b"})
    assert "Windmill Crossroads against Boris" in anna.get("/").text


@pytest.mark.parametrize(("role", "state"), [("a", "withdrawn"), ("b", "declined")])
@pytest.mark.parametrize("is_accepted", [False, True])
def test_either_player_can_call_it_off(cast, anna, boris, role, state, is_accepted):
    address = (accepted(cast) if is_accepted else challenge_from(anna, cast.b)).get_absolute_url()
    cast.clients[role].post(address, {"do": "call_off"})
    # One that Boris had not answered just goes.
    assert waits_for(cast) == ({"a"} if role == "b" else {"b"} if is_accepted else set())
    assert ("Boris declined your challenge" in anna.get("/").text) == (role == "b")
    boris.post(address, {"do": "accept"})
    assert f"off: {state}" in anna.post(address, {"more": vehicle("mastiff")}).text
    for client in (anna, boris):
        client.get(address)
    assert (Challenge.objects.get().state, waits_for(cast)) == (state, set())
    assert [pick.lines for pick in Pick.objects.all()] == [[], []]


def named_forces():
    return {(force.owner.username, str(force.lines)) for force in Force.objects.all()}


@pytest.mark.parametrize("how", ["a", "b", "expires"])
def test_a_challenge_that_is_off_leaves_each_member_their_force(cast, anna, boris, how):
    challenge = accepted(cast)
    address, mastiffs, polecats = (
        challenge.get_absolute_url(),
        [vehicle("mastiff"), 4],
        [vehicle("polecat"), 6],
    )
    lock(anna, address)
    if how == "expires":
        Challenge.objects.update(expires=timezone.now() - timedelta(seconds=1))
    else:
        cast.clients[how].post(address, {"do": "call_off"})
    for _ in range(2):
        answering.clear_expired()
    assert Force.objects.count() == 2
    assert named_forces() == {("Anna", str([mastiffs])), ("Boris", str([polecats]))}
    again = f"/challenges/new/?force={Force.objects.get(owner=cast.a).pk}"
    assert f'"{again}"' in anna.get(address).text and f'"{again}"' not in boris.get(address).text
    assert "4 × Mastiff" in anna.post(again, {**TERMS, "against": "club"}, follow=True).text


def test_a_force_that_a_member_has_already_is_not_kept_twice(cast, anna):
    Force.objects.create(owner=cast.a, name="The Pack", lines=[[vehicle("mastiff"), 4]])
    for _ in range(2):
        anna.post(accepted(cast).get_absolute_url(), {"do": "call_off"})
    assert sorted(force.name for force in Force.objects.all()) == [
        "Force for Windmill Crossroads",
        "The Pack",
    ]


def test_one_for_anyone_opens_again_with_nothing_of_the_member_who_backed_out(cast, anna, boris):
    challenge, other = challenge_from(anna, "club", ranks="on"), cast.clients["other"]
    address = challenge.get_absolute_url()
    add(anna, address, mastiff=1)
    lock(anna, address)
    boris.post(address, {"do": "accept", "ranks": "on"})
    add(boris, address, polecat=2)
    boris.post(address, {"do": "call_off"})
    assert named_forces() == {("Boris", str([[vehicle("polecat"), 2]]))}
    assert boris.post(address, {"more": vehicle("polecat")}).status_code == 422
    assert "× Polecat" not in other.post(address, {"do": "accept"}, follow=True).text
    add(other, address, curlew=1)
    lock(other, address)
    battle = Challenge.objects.get().battle
    assert (battle.player_b, battle.ranked, fielded(battle, "a")) == (cast.other, False, ["Mastiff"])


def test_a_challenge_expires_and_is_later_cleared_away_but_its_battle_is_not(cast, anna, boris):
    battle, address = started(cast), challenge_from(anna, cast.b).get_absolute_url()
    Challenge.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert "off: expired" in boris.post(address, {"do": "accept"}).text
    answering.clear_expired()
    assert (Challenge.objects.count(), waits_for(cast)) == (2, set())
    Challenge.objects.update(expires=timezone.now() - timedelta(days=15))
    Battle.objects.update(updated=timezone.now() - timedelta(days=100))
    answering.clear_expired()
    visitors.clear_expired()
    assert Challenge.objects.get().battle == Battle.objects.get() == battle


def test_a_scenario_with_its_own_forces_starts_as_it_is_accepted(cast, anna, boris):
    table = READY["crossroads"].setup(real_dice=("hit",))
    saved = SavedScenario.objects.create(owner=cast.other, name="Ours", setup=codec.dump(table))
    for key in ("ready:crossroads", f"saved:{saved.pk}"):
        challenge = challenge_from(anna, cast.b, ground=key, side="b", budget="nonsense")
        page = boris.get(challenge.get_absolute_url()).text
        assert "4 × Mastiff" in page and "Badger" not in page and table.side_briefings["b"][:30] not in page
        boris.post(challenge.get_absolute_url(), {"do": "accept"})
        battle = battle_of(challenge)
        setup = store.position_of(battle).state.setup
        assert (battle.player_a, fielded(battle, "a")) == (cast.b, ["Mastiff"] * 4)
        assert setup.hidden and setup.map and not setup.real_dice


def test_with_their_own_forces_each_side_spends_what_the_scenarios_was_worth(cast, anna):
    challenge = challenge_from(anna, cast.b, ground="ready:crossroads", own_forces="on")
    # Four Mastiffs at Cr566,260, and three Badgers at Cr284,040.
    limits = challenge.picks.order_by("side").values_list("budget", "tech_level")
    assert list(limits) == [(2_265_040, 6), (852_120, 6)]
    assert not codec.load_setup(challenge.setup).side_briefings


def test_every_ready_map_and_scenario_takes_forces_with_guns_that_can_be_called():
    drafts = builtin.built_in_drafts()
    lines = {
        "a": [(drafts["curlew"].design, 2), (drafts["mastiff"].design, 11)],
        "b": [(drafts["curlew"].design, 1)],
    }
    grounds = [ground.on_a_map(key, ready_map(key).to_json(), 12) for key in READY_MAPS]
    for bare in grounds + [ground.emptied(each.setup(on_map=True))[0] for each in READY.values()]:
        setup = ground.together(bare, {side: ground.bought(bare, side, lines[side]) for side in lines})
        assert problems(setup) == []
        assert [len(setup.members[each.id]) for each in setup.formations] == [2, 4, 4, 3, 1]
        assert {each.battery for each in setup.artillery.observers} == set(setup.batteries)


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"budget": "500"}, "That buys nothing"),
        ({"budget": ""}, "needs this"),
        ({"ground": "saved:999"}, "no longer there"),
        ({"ground": "map:999"}, "no longer there"),
        ({"against": "999"}, "no longer there"),
        ({"turns": "0"}, "at least 1"),
    ],
)
def test_bad_terms_are_refused_and_the_form_kept(anna, terms, reason):
    reply = anna.post(at("challenges:new"), TERMS | {"against": "club"} | terms)
    assert (reply.status_code, reason in reply.text, Challenge.objects.count()) == (422, True, 0)


@pytest.mark.parametrize(("asks", "agrees"), [(True, True), (True, False), (False, True)])
def test_it_is_ranked_only_if_both_say_so_and_that_opens_nothing(cast, boris, asks, agrees):
    battle = started(cast, {"ranks": "on"} if agrees else {}, **({"ranks": "on"} if asks else {}))
    concede(battle)
    assert cast.clients["other"].get(at("battles:report", battle.pk)).status_code == 404
    for do in ("unrank", "withdraw"):
        boris.post(at("battles:players", battle.pk), {"do": do})
    assert ("1,016" in cast.clients["other"].get(at("club:ladder")).text) == (asks and agrees)


def test_a_rematch_swaps_sides_with_one_tap_each(cast, anna, boris):
    battle = started(cast, {"ranks": "on"}, ranks="on", time_limit_hours=24)
    again = at("challenges:rematch", battle.pk)
    assert anna.post(again).status_code == 422
    concede(battle)
    assert cast.admitted(again, {}) == {"a", "b"}
    address = boris.post(again).url
    assert boris.post(again).url == anna.post(again).url == address
    for client in (anna, boris):
        lock(client, address)
    second = Battle.objects.latest("pk")
    assert (second.player_a, second.player_b, second.ranked, second.time_limit_hours) == (
        cast.b,
        cast.a,
        True,
        24,
    )
    assert fielded(second, "b") == ["Mastiff"] * 4
    assert anna.post(again).url == address and Challenge.objects.count() == 2


def test_a_refereed_battle_between_members_has_a_rematch_too(cast, anna, boris):
    concede(battle := cast.battle())
    for client in (anna, boris):
        client.post(at("challenges:rematch", battle.pk))
    second = Battle.objects.latest("pk")
    assert (second.player_a, second.referee, fielded(second, "a")) == (cast.b, None, ["Mastiff"] * 4)


def test_each_player_is_told_once_and_nothing_of_a_force(cast):
    Service.objects.create(way="channel")
    started(cast)
    assert list(Alert.objects.order_by("pk").values_list("member__username", "text")) == [
        ("Boris", "Anna challenges you to Windmill Crossroads."),
        ("Anna", "Boris accepts your challenge to Windmill Crossroads."),
    ]


def test_who_reaches_a_challenge(cast, anna):
    assert cast.admitted(at("challenges:index")) == cast.admitted(at("challenges:new")) == set(NAMES)
    assert cast.admitted(at("challenges:new"), TERMS | {"against": "club"}) == set(NAMES)
    for against, expected in ((cast.b, {"a", "b"}), ("guest", {"a"}), ("club", set(NAMES))):
        challenge = challenge_from(anna, against, referee=cast.referee.pk)
        address = challenge.get_absolute_url()
        assert cast.admitted(address) == cast.admitted(address, {"do": "accept"}) == expected
        assert bool(cast.admitted(at("challenges:invitation", challenge.token))) == (against == "guest")
        assert not any(cast.admitted(at("challenges:guest", pick.token)) for pick in challenge.picks.all())
    for wish in ({"do": "call_off"}, {"more": vehicle("mastiff")}, {"do": "lock"}):
        assert cast.clients["other"].post(address, wish).status_code == 422


def test_a_challenge_carries_the_clubs_rules_and_vehicles_are_bought_under_them(cast, anna, boris):
    gun = PRINTED.weapons["heavy_turret_gun"]
    dearer = house_charts("Dear guns", {}, {"main_weapons.heavy_turret_gun.cost": gun.cost + 100_000})
    stored(cast.other, dearer, default=True)
    challenge = accepted(cast)
    address = challenge.get_absolute_url()
    page = anna.get(address).text
    assert "Dear guns" in page and "Cr334,960 left" in page  # 3,000,000 - 4 × (566,260 + 100,000)
    boris.post(address, {"unit": unit_for(cast.b, "mastiff", 1).pk})
    assert "Mastiff does not fit the rules" in lock(boris, address).text
    boris.post(address, {"do": "library"})
    for client in (anna, boris):
        lock(client, address)
    setup = store.position_of(battle_of(challenge)).state.setup
    assert (setup.charts, setup.sheet_of[setup.forces["a"][0]].cost) == (dearer, 666_260)
    assert not codec.load_setup(challenge_from(anna, "club", rules="printed").setup).rules
