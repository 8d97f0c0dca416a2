"""House rules in the rules of combat and in whole battles."""

import json
from dataclasses import replace
from random import Random

import msgspec
import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures
from afvdesign.rules.charts.file import charts_from_json
from afvdesign.rules.charts.house import COPYABLE, house_charts
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_to_json
from combat.balance.playout import playout
from combat.balance.surprise import surprise
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.model import fitting
from combat.engine.model.basics import Refused
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.kinds import Infantry, StatedArmor, StatLine, TowedGun
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import read_scenario, scenario_from_json
from combat.engine.scenarios.writing import scenario_to_json, write_scenario
from combat.engine.selfplay.run import play_one
from combat.rules.armory import profile_of, stat_line
from combat.rules.artillery.infantry import anti_tank
from combat.rules.campaign.abstract import Armored, force_of
from combat.rules.campaign.abstract_rounds import Combatant, fight
from combat.rules.fire.duel import Duel, Fighter, aim
from combat.rules.odds.exact import duel_odds
from combat.rules.profile import Stance
from hulldown.core.files import FileRefused
from tests.support.random_duels import random_design
from tests.support.rule_sets import THURSDAY, THURSDAY_FILE, random_charts, with_a_copy_of

MASTIFF = example("mastiff")
GUN_TANK = MASTIFF.but(name="Gun tank", main_weapon={"type": "heavy_turret_gun", "rounds": 20})
LONG_TANK = GUN_TANK.but(name="Long tank", rules=THURSDAY, main_weapon={"type": "long_gun", "rounds": 20})


def rules(values, added=None):
    return house_charts("House", added or {}, values)


def two_sides(a, b, charts=PRINTED):
    forces = Forces()
    forces.platoon("a", "Reds", a, 2, "Red")
    forces.platoon("b", "Blues", b, 2, "Blue")
    setup = forces.setup("Trial")
    return fitting.under_rules(setup, charts)


def fitted(setup, charts):
    setup = fitting.under_rules(setup, charts)
    return fitting.rebuilt(setup, fitting.misfits(setup))


def nameless(sheet):
    """All of its figures."""

    def plain(value):
        if isinstance(value, dict):
            named = ("name", "house_name", "piece", "design")
            return {key: plain(each) for key, each in value.items() if key not in named}
        return [*map(plain, value)] if isinstance(value, list | tuple) else value

    return plain(msgspec.to_builtins(sheet))


@pytest.mark.parametrize("key", READY)
def test_an_empty_rule_set_changes_no_file(key):
    empty = charts_from_json({"format": "hulldown-rules/1", "name": "Nothing"})
    setup = READY[key].setup(on_map=True)
    assert codec.dump(fitted(setup, empty)) == codec.dump(setup)
    assert '"rules":' not in codec.dump(setup) and "house" not in codec.dump(setup).replace("farmhouse", "")
    assert (
        scenario_from_json(
            scenario_to_json(setup) | {"rules": {"format": "hulldown-rules/1", "name": "N"}}
        ).rules
        == ""
    )


# The figure, its house value, the firer's gear, the target's stance, and the number to hit from a plain 5.
MODIFIERS = [
    ("hull_down", -4, {}, Stance(hull_down=True), 9),
    ("nap_of_the_earth", -3, {}, Stance(altitude="noe"), 8),
    ("pop_up", -1, {}, Stance(pop_up="up"), 6),
    ("pop_up_and_drop", -5, {}, Stance(pop_up="up_and_down"), 10),
    ("per_50_kph", -2, {}, Stance(speed_kph=120), 9),
    ("per_100_m_in_view", -1, {}, Stance(moved_in_view_m=300), 8),
    ("per_mine_strip", -2, {}, Stance(mine_strips=2), 11),
    ("per_computer_mark", 2, {"computer": 1}, Stance(), 3),
    ("battle_display", 1, {"battle_display": True}, Stance(), 4),
    ("laser_designator", 4, {"sensors": ("tactical_ladar", "laser_designator")}, Stance(), 1),
    ("doppler_radar", 5, {"sensors": ("tactical_radar", "doppler_radar")}, Stance(altitude="noe"), 1),
]


@pytest.mark.parametrize(("figure", "value", "gear", "stance", "needs"), MODIFIERS)
def test_a_house_modifier_counts_and_is_marked(figure, value, gear, stance, needs):
    firer = Fighter(stat_line("", 9, 0, "heavy_turret_gun", charts=PRINTED, rounds=9, **gear))
    target = Fighter(stat_line("", 9, 0, charts=PRINTED, computer=5), stance=stance)
    house, printed = (
        aim(firer, target, 500, DEFAULT_OPTIONS, charts).throw
        for charts in (rules({f"to_hit.{figure}": value}), PRINTED)
    )
    assert house.needs == needs != printed.needs
    assert sum(each.reason.endswith("(house rule)") for each in house.modifiers) == 1
    assert not any("house" in each.reason for each in printed.modifiers)


def test_house_throws_jamming_and_lost_sighting():
    charts = rules({"throws.0": 6, "to_hit.jamming_to_tl9": -1, "to_hit.lost_sighting_second": -2})
    firer = stat_line("", 9, 0, "missile_launcher", charts=charts, missiles=4)
    target = Fighter(stat_line("", 9, 0, charts=charts, jammer=True))
    volley = aim(Fighter(firer, lost_sighting=True), target, 500, DEFAULT_OPTIONS, charts)
    assert [volley.throw_in(impulse).needs for impulse in (1, 2, 3)] == [9, 9, 7]
    assert volley.throw.basis == "TL9 tac missile, effective range (house rule): 6+"


@pytest.mark.parametrize("weapon", COPYABLE)
def test_a_copy_of_a_weapon_has_the_figures_and_the_odds_of_the_original(weapon):
    charts, rng = with_a_copy_of(weapon), Random(weapon)
    design, rival = random_design(rng).but(tech_level=15), Fighter(profile_of(random_design(rng)), "side")

    def armed_with(key, under):
        changes = {"rules": under}
        if weapon in PRINTED.main_weapons:
            shells = {"high_explosive": 9, "clgm": 2, "smoke": 1}
            changes["main_weapon"] = {"type": key, "rounds": 400, "missiles": 3, "shells": shells}
        if weapon in PRINTED.secondary_weapons:
            changes["secondary_weapons"] = [{"type": key, "rounds": 300}]
        return design.but(**changes)

    copy, original = armed_with("copy", charts), armed_with(weapon, PRINTED)
    # The sheet holds what a standing unit pays for its rounds, and its artillery.
    assert nameless(sheet_from_design(copy)) == nameless(sheet_from_design(original))
    assert force_of([copy]) == force_of([original])
    for range_m in (400, 1400, 2900):
        ours, theirs = (
            duel_odds(Duel(Fighter(profile_of(each)), rival, range_m, DEFAULT_OPTIONS, each.charts))
            for each in (copy, original)
        )
        assert ours == theirs
    if weapon in PRINTED.pieces:
        towed = TowedGun(weapon, 12, {"high_explosive": 9})
        assert nameless(msgspec.structs.replace(towed, piece="copy").sheet(charts)) == nameless(
            towed.sheet(PRINTED)
        )
    if weapon in anti_tank(PRINTED):
        assert nameless(Infantry("", 15, weapon="copy").sheet(charts)) == nameless(
            Infantry("", 15, weapon=weapon).sheet(PRINTED)
        )


COPIED = (
    "heavy_turret_gun",
    "hvap_smoothbore",
    "laser_autocannon",
    "chain_gun",
    "plasma_b",
    "missile_launcher",
)
COPIED += ("medium_turret_gun", "gun_missile_launcher", "mass_driver_gun", "medium_howitzer", "heavy_mortar")


@pytest.mark.parametrize(("seed", "mode"), [("1", "table"), ("2", "table"), ("3", "map")])
def test_a_whole_battle_with_copies_of_its_guns_goes_the_same_way(seed, mode):
    charts = rules({}, {f"twin_{key}": key for key in COPIED})
    copied, printed = (play_one(seed, mode, with_artillery=True, charts=each) for each in (charts, PRINTED))
    assert "twin_" in codec.dump(copied.setup)
    assert [each.kind for entry in copied.in_effect() for each in entry.events] == [
        each.kind for entry in printed.in_effect() for each in entry.events
    ]
    assert (copied.state.units, copied.state.outcome) == (printed.state.units, printed.state.outcome)


@pytest.mark.parametrize("seed", range(6))
def test_random_rules_never_break_self_play(seed):
    """Self-play also checks that the battle's file replays to the same state."""
    charts = random_charts(seed)
    battle = play_one(str(seed), "map" if seed == 0 else "table", with_artillery=seed % 2 == 1, charts=charts)
    assert battle.state.outcome
    assert Battle.from_file(battle.to_file()).setup.charts == charts


@pytest.mark.parametrize("seed", range(3))
def test_random_rules_never_break_the_computer(seed):
    charts = random_charts(seed)
    setup = surprise(12, 4, str(seed), charts)
    assert problems(setup) == [] and setup.charts == charts
    assert playout(msgspec.structs.replace(setup, turn_limit=4, open_sheets=False), "dice").outcome


def test_a_house_shell_and_piece_reach_the_battery():
    charts = rules(
        {
            "main_weapons.field_howitzer.burst_radius_m": 7,
            "shells.icm.burst_multiple": 5,
            "shells.icm.penetration": 9,
        }
    )
    gun = TowedGun("field_howitzer", 8, {"icm": 5})
    setup = two_sides(gun.sheet(PRINTED), sheet_from_design(MASTIFF), charts)
    (battery,) = Battle(setup, SeededDice("")).view().batteries
    assert (battery.gun.name, battery.reach_m["icm"]) == ("Field howitzer (house)", 35)
    assert [each.bands[0].penetration for each in setup.sheet_of["a1"].profile.weapons] == [9]


def test_a_battle_allows_a_piece_at_the_limits_of_a_rule_set():
    paths = [f"main_weapons.mrl.{figure}" for figure in ("rof", "range_m", "burst_radius_m")]
    paths += ["rockets.range_m_per_tech_level", "rockets.shell_price_multiple", "shells.smoke.price_multiple"]
    paths.append("main_weapons.field_howitzer.round_cost")
    charts = rules({path: figures(PRINTED)[path].spec.high for path in paths})
    guns = (TowedGun("mrl", 15, {"smoke": 9}), TowedGun("field_howitzer", 15, {"smoke": 9}, rocket=True))
    assert problems(two_sides(*(each.sheet(PRINTED) for each in guns), charts)) == []


def test_the_abstract_battle_follows_a_house_matrix_and_losses():
    side = Combatant("A", Armored(strength=4, tech_level=8))
    charts = rules({"firing_matrix.platoon.4": 3, "losses.9": 75})
    firing = fight(side, side, charts).firings[0]
    assert [(each.value, each.reason) for each in firing.modifiers] == [
        (3, "Platoon firing at platoon (house rule)")
    ]
    assert (list(firing.percent_by_die.values()), firing.house_dice) == ([10, 20, 20, 30, 40, 75], {6})


@pytest.mark.parametrize(
    ("design", "charts", "said"),
    [
        (GUN_TANK, rules({"to_hit.hull_down": -3, "main_weapons.chain_gun.cost": 1}), ""),
        (LONG_TANK, THURSDAY, ""),
        (
            LONG_TANK,
            PRINTED,
            "It was made under “Thursday rules”. Under the printed rules there is no Long gun.",
        ),
        (GUN_TANK, THURSDAY, "It was made under the printed rules. Under “Thursday rules” its price (Cr"),
        (
            GUN_TANK,
            rules({"aspects.side": 60, "main_weapons.heavy_turret_gun.rof": 5}),
            "its armor and firepower differ.",
        ),
        (
            GUN_TANK,
            rules({"main_weapons.heavy_turret_gun.tech_level": 15}),
            "it is illegal. Heavy turret gun: not",
        ),
    ],
)
def test_whether_a_design_fits(design, charts, said):
    reason = fitting.why_not_fit(design, charts)
    assert said in reason and bool(reason) == bool(said)


def test_a_misfit_keeps_a_battle_from_starting_until_it_is_rebuilt():
    setup = two_sides(sheet_from_design(GUN_TANK), sheet_from_design(LONG_TANK), THURSDAY)
    with pytest.raises(Refused, match="Gun tank does not fit this battle’s rules"):
        Battle(setup, SeededDice(""))
    mended = fitted(setup, THURSDAY)
    assert problems(mended) == []
    assert mended.sheet_of["a1"].cost == setup.sheet_of["a1"].cost + 5_000
    assert mended.sheet_of["b1"] == setup.sheet_of["b1"]


def test_units_with_no_design_and_untouched_options_follow_a_change_of_rules():
    line = StatLine(
        "Old tank", 8, StatedArmor(30), "heavy_turret_gun", discharger="smoke", discharger_rounds=2
    )
    setup = two_sides(line.sheet(PRINTED), Infantry("Squad", 8, weapon="tac_missile").sheet(PRINTED))
    setup = msgspec.structs.replace(setup, options=replace(setup.options, natural_two="misses"))
    charts = rules(
        {
            "main_weapons.heavy_turret_gun.rof": 2,
            "missile_ranges.8.range_m": 900,
            "options.effect_roll": "1d6",
        }
    )
    changed = fitting.under_rules(setup, charts)
    (gun,), (missile,) = (changed.sheet_of[unit].profile.weapons for unit in ("a1", "b1"))
    assert (gun.name, gun.rof, missile.name, missile.max_range_m) == (
        "Heavy turret gun (house)",
        2,
        "TL8 tac missile (house)",
        900,
    )
    assert (changed.options.effect_roll, changed.options.natural_two) == ("1d6", "misses")
    assert fitting.under_rules(changed, PRINTED) == setup


@pytest.mark.parametrize(
    ("change", "marked"),
    [
        ({"throws.1": 9}, False),
        ({"to_hit.artillery": -1}, False),
        ({"main_weapons.field_howitzer.rof": 1}, True),
        ({"shells.high_explosive.penetration": 30}, True),
    ],
)
def test_a_howitzer_is_marked_only_for_its_own_figures(change, marked):
    howitzer = {"type": "field_howitzer", "shells": {"high_explosive": 10}}
    shell = profile_of(MASTIFF.but(rules=rules(change), main_weapon=howitzer)).weapon("shell-high_explosive")
    assert shell.name == "Field howitzer (HE)" + " (house)" * marked


def test_rules_that_lack_a_towed_piece_are_refused_with_its_name():
    charts = with_a_copy_of("field_howitzer")
    setup = two_sides(sheet_from_design(MASTIFF), sheet_from_design(MASTIFF), charts)
    sheets = dict.fromkeys(setup.sheets, TowedGun("copy", 8, {"smoke": 1}).sheet(charts))
    with pytest.raises(Refused, match=r"Take Copy \(house\) out before changing to the printed rules"):
        fitting.under_rules(msgspec.structs.replace(setup, sheets=sheets), PRINTED)


def test_a_scenario_file_holds_its_rules_once_and_keeps_a_misfit_as_it_is():
    charts = charts_from_json(THURSDAY_FILE | {"options": {"effect_roll": "1d6"}})
    setup = two_sides(sheet_from_design(GUN_TANK), sheet_from_design(LONG_TANK.under(charts)), charts)
    for options in (setup.options, DEFAULT_OPTIONS):
        written = write_scenario(setup := msgspec.structs.replace(setup, options=options))
        assert written.count(b"hulldown-rules/1") == 1
        assert read_scenario(written, unfinished=True) == setup
    with pytest.raises(FileRefused, match="Gun tank does not fit"):
        read_scenario(written)


def test_a_design_of_other_rules_that_fits_is_written_as_a_design():
    charts = rules({"to_hit.hull_down": -3})
    setup = two_sides(sheet_from_design(GUN_TANK), sheet_from_design(MASTIFF), charts)
    written = scenario_to_json(setup)
    assert written["sides"]["a"]["platoons"][0]["design"] == design_to_json(GUN_TANK)
    assert nameless(scenario_from_json(written).sheets) == nameless(setup.sheets)


def scenario(**keys):
    sides = {
        side: {"platoons": [{"count": 1, "design": design_to_json(each)}]}
        for side, each in (("a", LONG_TANK), ("b", GUN_TANK))
    }
    return {"format": "hulldown-scenario/1", "name": "Typed", "sides": sides, **keys}


def test_a_typed_scenario_takes_the_rules_that_its_designs_carry():
    setup = scenario_from_json(scenario())
    assert setup.charts == THURSDAY
    assert setup.sheet_of["b1"].cost == sheet_from_design(GUN_TANK).cost + 5_000


def test_impossible_rules_in_a_file_are_refused_at_their_field():
    bad = THURSDAY_FILE | {"hull": {"cost_per_ton": -1}}
    with pytest.raises(FileRefused, match=r"rules\.hull\.cost_per_ton: It must be at least 0"):
        scenario_from_json(scenario(rules=bad))
    battle = json.loads(Battle(scenario_from_json(scenario()), SeededDice("")).to_file())
    for text, said in (
        (json.dumps(bad), "hull.cost_per_ton: must be"),
        ("{", "house rules cannot be used"),
        ("", "does not fit"),
    ):
        battle["setup"]["rules"] = text
        with pytest.raises(FileRefused, match=said):
            Battle.from_file(json.dumps(battle).encode())
