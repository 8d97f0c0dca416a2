"""What the pack says, and to whom."""

import html
import re

import pytest
from django.test import Client

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import RulesOptions
from combat.battles.pack import figures, reference, rosters
from combat.battles.seats import seats_of
from combat.battles.setup import draft
from combat.battles.storage import drafts, lock, store
from combat.engine.battle import Battle
from combat.engine.commands import Fire
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.model.forces import Forces, sheet_from_profile
from combat.engine.model.sheets import Harm
from combat.engine.queries import engagement
from combat.engine.scenarios import READY
from combat.models.maps import SavedScenario
from combat.rules.armory import stat_line
from combat.rules.terrain import BattleMap
from tests.combat.battles.pack.forces import fullest, loaded_tank
from tests.support.pages import at

SECRETS = {"side_briefings": {"a": "ALPHA", "b": "BRAVO"}, "referee_briefing": "UMPIRE"}
TELLTALES = {"ALPHA", "BRAVO", "UMPIRE", "Hawkeye", "Lookout"}
SHEETS = [loaded_tank(), *(sheet for each in READY.values() for sheet in each.setup().sheets.values())]


def telltales(reply):
    assert reply.status_code == 200
    return {word for word in TELLTALES if word in reply.text}


@pytest.mark.parametrize(
    "options", [RulesOptions(), RulesOptions(aiming_sensors="all", natural_two="misses")]
)
def test_every_printed_throw_is_the_one_that_a_battle_uses(options):
    forces, checked = Forces(), 0
    firers, targets = forces.formation("a", "Firers"), forces.formation("b", "Targets")
    for number, sheet in enumerate(SHEETS):
        forces.unit(firers, sheet, f"Firer {number}")
    plain = sheet_from_profile(stat_line("Target", 8, 30, charts=PRINTED), PRINTED)
    marks = [
        forces.unit(targets, plain, "Open"),
        forces.unit(targets, plain, "Hull down", defilade="hull"),
        forces.unit(
            targets,
            sheet_from_profile(
                stat_line("Flyer", 10, 30, charts=PRINTED, suspension="anti_gravity"), PRINTED
            ),
            "NOE",
        ),
        forces.unit(
            targets,
            sheet_from_profile(stat_line("Shiny", 10, 30, charts=PRINTED, painted=True), PRINTED),
            "Painted",
        ),
    ]
    battle = Battle(forces.setup("Range", options=options), SeededDice("range"))
    state = battle.state.copy()
    state.change(marks[2], altitude="noe")
    (roster,) = rosters.rosters(battle.view("a"), "a")
    units = {unit.label: unit.id for unit in state.setup.units}
    for kind in roster.kinds:
        firer, printed = units[kind.entries[0].label], {each.name: each for each in kind.figures.shooting}
        for weapon in state.setup.sheet_of[firer].profile.weapons:
            for line in printed[weapon.name].lines:
                metres = int(re.sub(r"\D", "", line[0]))
                for target, needs in zip(marks, line[-4:], strict=True):
                    order = Fire(firer, target, range_m=metres)
                    attack = engagement.Attack(*engagement.parties(state, firer, order), weapon, 1)
                    volley = engagement.volley(state, attack, order, strips=0, aerosol="none")
                    wanted = volley.throw.needs
                    assert needs == ("sure" if wanted <= 2 else "never" if wanted > 12 else f"{wanted}+")
                    if target == marks[0]:
                        assert int(line[4].replace("−", "-")) == sum(m.value for m in volley.throw.modifiers)
                        assert line[2] == volley.strikes[0].penetration
                    checked += 1
    assert checked > 300


def test_a_line_worked_by_hand():
    """Long range is 8+. Mk 2 and a designator add 3; hull down takes 2, NOE 1, and paint the designator."""
    tank = stat_line(
        "Tank", 8, 30, "heavy_turret_gun", charts=PRINTED, rounds=9, computer=2, sensors=("laser_designator",)
    )
    assert figures.shooting(tank, RulesOptions(), PRINTED)[0].lines[1][3:] == (
        "8+",
        "+3",
        "5+",
        "7+",
        "6+",
        "6+",
    )


def test_boxes_and_figures_stand_as_the_unit_does():
    (roster,) = rosters.rosters(Battle(fullest(), SeededDice("worn")).view("a"), "a")
    whole, worn = roster.kinds
    # 900 rounds are 45 boxes of 20, and the ladar's +3 gives way to the designator's +1.
    assert worn.entries[0].ammunition[0][1:] == (45, 22, "450 of 900; 20 a box")
    assert [box.name for box in worn.entries[0].damage if box.crossed] == ["Tactical ladar"]
    assert [kind.figures.shooting[0].lines[0][4] for kind in (whole, worn)] == ["+11", "+9"]


def test_a_damaged_battle_prints_its_losses(referee, member):
    forces, tank = Forces(), READY["crossroads"].setup().sheet_of["a1"]
    forces.unit(forces.formation("a", "Troop"), tank, "Limper", harm=Harm(immobilized=True, crew_killed=2))
    forces.platoon("b", "Others", tank, 1, "Whole")
    battle = store.start_battle(member, forces.setup("Second day"))
    page = referee.get(at("battles:pack", battle.pk), follow=True).text
    assert page.count('class="is-used"') == 3
    assert page.count("It cannot move by itself.") == 1


def test_the_reference_sheet_follows_the_options():
    def rows(title, **options):
        return next(
            chart for chart in reference.back(RulesOptions(**options), PRINTED) if title in chart.title
        ).rows

    assert rows("effect") == [
        ("3 or less", "No effect"),
        ("4–7", "Light damage"),
        ("8–11", "Heavy damage"),
        ("12 or more", "Destroyed"),
    ]
    assert rows("Damage")[0] == (1, "Roll again", "Roll again")
    assert rows("Damage", damage_die="one_is_harmless")[0] == (1, "No harm", "No harm")
    assert [row[0] for row in rows("Damage") if "*" in row[2]] == [2, 5, 6]
    assert [row[0] for row in rows("Damage", disabled_by="any_heavy") if "*" in row[2]] == [2, 3, 4, 5, 6]
    moved = [rows("to hit", moved_in_view=reading)[1][1] for reading in ("uncapped", "capped", "off")]
    assert moved == ["+1 / +3 / +5", "+1 / +3 / +3", "0 / 0 / 0"]
    sighting = next(chart for chart in reference.front(PRINTED) if chart.title.startswith("Sighting"))
    assert sighting.rows[3] == (2, "4+", "6+", "8+", "10+", "12+")


@pytest.mark.parametrize("hidden", [True, False])
def test_a_seat_gets_only_its_own_pages(referee, member, hidden):
    battle = store.start_battle(member, READY["combined"].setup(on_map=True, hidden=hidden, **SECRETS))
    seats = seats_of(battle)
    assert telltales(referee.get(at("battles:pack", battle.pk), follow=True)) == TELLTALES
    for role, own in {"a": {"ALPHA", "Hawkeye"}, "b": {"BRAVO", "Lookout"}, "spectator": set()}.items():
        reply = Client().get(at("maps:pack", seats[role].token), {"reader": "everybody"})
        # Without hidden movement, the map names every unit.
        assert telltales(reply) == (own if hidden else own | {"Hawkeye", "Lookout"})
        assert {other for other, seat in seats.items() if seat.token in reply.text} == {role}
        assert ("Beacon Ridge: within" in reply.text) == (role == "a")
        assert "can hurt whom" not in reply.text
    assert Client().get(at("maps:pack", seats["referee"].token)).status_code == 302


def test_a_referee_who_plays_gets_one_side(referee, member):
    setup = READY["combined"].setup(on_map=True, **SECRETS)
    battle, unstarted = store.start_battle(member, setup), drafts.create(member, setup)
    lock.lock(battle, "b")
    draft.keep(unstarted, draft.draft_of(unstarted).choosing(plays="b"))
    for each in (battle, unstarted):
        reply = referee.get(at("battles:pack", each.pk), {"reader": "a"}, follow=True)
        assert telltales(reply) == {"BRAVO", "Lookout"}
    assert referee.get(at("maps:pack", seats_of(battle)["referee"].token)).status_code == 302


def test_a_shared_scenario_shows_nothing_until_its_reader_is_named(referee, other_member):
    setup = codec.dump(READY["combined"].setup(on_map=True, **SECRETS))
    address = at("maps:scenario_pack", SavedScenario.objects.create(owner=other_member, setup=setup).pk)
    assert telltales(referee.get(address)) == set()
    assert telltales(referee.get(address, {"reader": "a"})) == {"ALPHA", "Hawkeye"}
    assert telltales(referee.get(address, {"reader": "everybody"})) == TELLTALES
    assert Client().get(address).status_code == 302


def test_what_cannot_be_printed_is_refused_with_the_reason(referee, member, other_member):
    vast = READY["crossroads"].setup(map=BattleMap(name="Vast", width=800, height=800).to_json())
    address = at("battles:pack", drafts.create(member, vast).pk)
    assert "would take 1,680 pages" in referee.get(address, {"parts": "tiles"}).text
    assert "not one of the available choices" in referee.get(address, {"paper": "a0"}).text
    assert "Tick the parts" in referee.get(address, {"chosen": "1"}).text
    empty = referee.get(at("battles:pack", drafts.create(member, Forces().setup("Empty")).pk))
    assert "Side A has no units" in html.unescape(empty.text)
    assert referee.get(at("battles:pack", drafts.create(other_member, vast).pk)).status_code == 404
