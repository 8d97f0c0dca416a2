"""Orders plotted ahead."""

import pytest
from django.urls import reverse

from combat.battles.seats import seats_of
from combat.engine.commands import CallFire, Concede, EndPhase, Fire, Inflict, Move, OverrideContact
from tests.combat.battles.play.driving import play
from tests.combat.battles.post.ground import behind_red
from tests.combat.battles.post.players import begin
from tests.combat.engine.helpers import tank

TWO = ((50, 60), (56, 60))


def places(player):
    return [unit.state.position for unit in player.view.units.values() if unit.side == player.side]


def test_a_plot_changes_nothing_until_its_phase_and_is_then_carried_out(member, clock):
    red, blue = begin(member, behind_red(facing=180, blues=TWO))
    blue.instruct(fire="hold")
    before = blue.battle.stamp
    reply = blue.plot(Move(("b-1",), path=((50, 63),)))
    assert "Blue 1 and Blue 2: move 150 m." in reply and reply.count('class="map-plan"') == 2
    reply = blue.plot(Move(("b2",), path=((56, 62),)))
    assert "Blue 1: move 150 m." in reply and "Blue 2: move 100 m." in reply
    assert blue.battle.stamp == before and places(blue) == list(TWO)
    red.end()
    clock.run(hours=4)
    assert places(blue) == [(50, 63), (56, 62)] and red.view.phase == "a_fire"
    assert "Blue 2: move 100 m." in blue.look()


def test_side_a_plots_for_the_next_turn_and_a_plot_is_used_once(member, clock):
    red, blue = begin(member, behind_red(facing=180))
    for player in (red, blue):
        player.instruct(fire="hold", when_new="halt")
    red.give(Move(("a1",), path=((50, 46),)))
    red.end()
    assert "Plot your move for turn 2" in red.client.get(red.plot_address()).text
    red.plot(Move(("a1",), path=((50, 41),)))
    for _ in range(2):
        clock.run(hours=1)
        blue.end()
    clock.run(hours=1)
    assert (red.view.turn, red.view.phase, places(red)) == (3, "a_move", [(50, 41)])


def test_a_player_who_only_plots_reads_the_latest_turn_first(member, clock):
    red, blue = begin(member, behind_red(facing=180))
    blue.instruct(fire="hold")
    red.instruct(fire="hold")
    for place in ((50, 62), (50, 65)):
        blue.plot(Move(("b1",), path=(place,)))
        red.end()
        clock.run(hours=4)
    assert "<li>Turn 2: Blue 1: move 150 m.</li><li>Turn 1: Blue 1: move 100 m.</li>" in blue.look()


@pytest.mark.parametrize(
    ("when_new", "phase", "place"),
    [("stop", "b_move", (50, 60)), ("halt", "a_fire", (50, 60)), ("carry_on", "a_fire", (52, 60))],
)
def test_a_new_sighting_holds_it_back_and_the_player_is_told_why(member, clock, when_new, phase, place):
    # Blue looks east, and Red drives into its arc.
    red, blue = begin(member, behind_red(facing=90, reds=[(tank(), (56, 53))]))
    assert "a1" not in blue.view.units
    blue.instruct(fire="hold", when_new=when_new)
    blue.plot(Move(("b1",), path=((52, 60),)))
    red.give(Move(("a1",), path=((58, 53),)))
    red.end()
    clock.run(minutes=1)
    if when_new == "stop":
        blue.end()
    clock.run(hours=4)
    assert (blue.view.phase, places(blue)) == (phase, [place])
    page = blue.look()
    assert ("held back" in page and "Red 1 has been sighted." in page) == (when_new != "carry_on")
    if when_new == "stop":
        blue.send(post="give")
        clock.run(hours=4)
        assert (blue.view.phase, places(blue)) == ("b_move", [(52, 60)])


@pytest.mark.parametrize("fire", ["ask", "hold"])
@pytest.mark.parametrize("has_news", [True, False])
def test_a_player_at_the_screen_never_loses_a_move_to_the_clock(member, clock, fire, has_news):
    red, blue = begin(member, behind_red(facing=90, reds=[(tank(), (56, 53))]))
    blue.instruct(fire=fire)
    blue.plot(Move(("b1",), path=((52, 60),)))
    if has_news:
        red.give(Move(("a1",), path=((58, 53),)))
    red.end()
    blue.end()
    assert ("Your plotted moves will be held back. Red 1 has been sighted." in blue.look()) == has_news
    blue.end()
    for hours in (0, 4):
        clock.run(hours=hours)
        page = blue.look()
        assert blue.view.phase == "b_move" and "This phase waits for you." in page
        assert page.count("held back. Red 1 has been sighted.") == has_news
        assert ("Follow my instructions now" in page) != has_news
    blue.send(post="give" if has_news else "go")
    clock.run(minutes=1)
    assert places(blue) == [(52, 60)]


@pytest.mark.parametrize(("ends_artillery", "phase"), [(True, "a_move"), (False, "b_fire")])
def test_side_a_may_look_away_between_firing_and_moving(member, clock, ends_artillery, phase):
    """One who has left with their artillery phase open is away, and the plot is carried out."""
    red, blue = begin(member, behind_red(facing=180))
    red.end()
    red.plot(Move(("a1",), path=((50, 47),)))
    clock.run(hours=1)
    blue.end()
    blue.end()
    clock.run(hours=1)
    red.end()
    if ends_artillery:
        red.end()
    clock.run(hours=1)
    assert (red.view.turn, red.view.phase) == (2, phase)


def test_a_player_who_left_no_instructions_is_not_told_that_they_chose_to_stop(member, clock):
    red, blue = begin(member, behind_red(facing=180), instructed="")
    blue.plot(Move(("b1",), path=((50, 62),)))
    for player in (red, blue, blue):
        player.end()
    assert "This phase waits for you." in blue.look() and "You chose" not in blue.look()


@pytest.mark.parametrize("plots_first", [True, False])
def test_an_enemy_that_was_sighted_and_lost_again_is_news_once(member, clock, plots_first):
    red, blue = begin(member, behind_red(facing=180))
    blue.instruct(fire="hold")
    move = Move(("b1",), path=((50, 61),))
    if plots_first:
        blue.plot(move)
    play(blue.battle, *(OverrideContact(("b1",), ("a1",), sighted) for sighted in (True, False)))
    assert blue.view.units["a1"].age == 0
    if not plots_first:
        blue.plot(move)
    red.end()
    clock.run(hours=4)
    assert ("held back, and your units stood fast. Red 1 has been sighted." in blue.look()) == plots_first
    assert places(blue) == [(50, 60) if plots_first else (50, 61)]


@pytest.mark.parametrize("when_new", ["stop", "carry_on"])
def test_the_loss_of_a_unit_holds_back_all_or_only_its_own_move(member, clock, when_new):
    red, blue = begin(member, behind_red(facing=180, blues=(*TWO, (62, 60), (68, 60))))
    blue.instruct(fire="hold", when_new=when_new)
    blue.plot(Move(("b1", "b2"), path=((50, 63),)))
    play(blue.battle, Inflict("b2", effect="destroyed"))
    red.end()
    clock.run(hours=4)
    if when_new == "stop":
        assert "so this phase waits for you" in blue.look()
        blue.send(post="go")
        clock.run(hours=4)
        assert places(blue)[0] == (50, 60) and "Blue 2 has come under fire or been damaged." in blue.look()
    else:
        assert places(blue)[0] == (50, 63) and "Blue 2 is destroyed" in blue.look()


def test_artillery_is_plotted_in_the_same_way(member, clock):
    red, blue = begin(member, behind_red(guns=1))
    blue.instruct(fire="hold", when_new="carry_on")
    assert "Far: call fire." in blue.plot(CallFire("far", point=(20, 20)), "artillery")
    red.instruct(fire="hold", when_new="carry_on")
    red.end()
    blue.plot(EndPhase())
    clock.run(minutes=10)
    assert red.view.turn == 2 and blue.view.batteries[0].mission.mission.point == (20, 20)


def test_what_cannot_be_plotted_is_refused_with_the_cause_and_a_plot_can_be_cleared(member, clock):
    red, blue = begin(member, behind_red(), instructed="")
    blue.plot(Move(("b1",), path=((50, 58),)))
    kept = blue.papers.plots
    for order in (Fire("b1", "a1"), Concede("b")):
        assert "cannot be plotted" in blue.plot(order, status=422)
    for order in (Move(("b1",), path=((50, 1),)), Move(("a1",)), Move(("nobody",))):
        blue.plot(order, status=422)
    assert blue.papers.plots == kept and not blue.view.outcome
    blue.send(blue.plot_address(), post="clear")
    assert blue.papers.plots == []
    for wish in ("give", "go", "claim", "nonsense"):
        blue.send(post=wish, status=422)
    assert red.client.get(red.plot_address()).url == red.address


def test_only_a_seats_holder_reaches_its_plot(cast):
    battle = cast.battle(refereed=False)
    play(battle, EndPhase())
    seats = seats_of(battle)
    holders = cast.admitted(seats["b"].get_absolute_url())
    for activity in ("move", "artillery"):
        address = reverse(f"maps:plot_{activity}:play", args=[seats["b"].token])
        for path in ("", "panel/", "log/", "poll/"):
            assert cast.admitted(address + path) == cast.admitted(seats["b"].get_absolute_url() + path)
        for path in ("order/", "preview/"):
            assert cast.admitted(address + path, {"order": "{}"}) == holders
    spectator = reverse("maps:plot_move:play", args=[seats["spectator"].token])
    assert cast.clients["a"].get(spectator).url == seats["spectator"].get_absolute_url()
