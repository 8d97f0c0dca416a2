"""The two sides of the reference sheet. Its figures are asked of the rules, so that it cannot disagree."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, product

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.options import OPTIONS, RulesOptions
from combat.battles.pack.charts import Chart, marked, needed, signed
from combat.engine.model.basics import TURN
from combat.rules import morale, movement, sighting
from combat.rules.armory import missile, stat_line
from combat.rules.artillery import fall, infantry
from combat.rules.dice import Modifier
from combat.rules.fire import damage, gunnery
from combat.rules.profile import HALTED, Stance

_ACTIVITIES = {
    "sighting": "Both sides roll to sight. Broken platoons try to rally.",
    "move": "Side {} moves.",
    "track": "Side {} may turn turrets; roll to sight what has moved.",
    "fire": "Side {} attacks, and its targets reply.",
    "artillery": "Side {}’s batteries range, adjust and fire.",
}
_AIDS = ("active_ir", "passive_ir", "light_intensifier", "magnetoscope")
_SHOTS = range(1, 5)


def front(charts: Charts) -> list[Chart]:
    return [_turn(), *_sighting(), _movement(), _morale(), _artillery(charts)]


def back(options: RulesOptions, charts: Charts, *, beside_rosters: bool = True) -> list[Chart]:
    to_hit = _to_hit(options, charts, beside_rosters)
    return [_exchange(options), to_hit, _effect(options), _damage(options), _small_arms(options)]


def both_sides(options: RulesOptions, charts: Charts) -> list[list[Chart]]:
    """With house figures marked."""
    sides = ((front(charts), front(PRINTED)), (back(options, charts), back(options, PRINTED)))
    return [[marked(chart, plain, charts) for chart, plain in zip(*side, strict=True)] for side in sides]


def _rows(*modifiers: Modifier) -> list[tuple[str, str]]:
    return [(each.reason, signed(each.value)) for each in modifiers]


def _reading(options: RulesOptions, key: str) -> str:
    option = next(each for each in OPTIONS if each.key == key)
    return f"{option.label}: {option.readings[getattr(options, key)]}."


def _turn() -> Chart:
    rows = [(phase.label, _ACTIVITIES[phase.activity].format((phase.side or "").upper())) for phase in TURN]
    return Chart("The turn", rows=rows, wordy=True)


def _sighting() -> Iterator[Chart]:
    targets = defaultdict(list)
    for on_foot, moving, in_cover in product((False, True), repeat=3):
        number, why = sighting.category(on_foot=on_foot, moving=moving, in_cover=in_cover)
        targets[number].append(why)
    for special in ("popped_up", "over_rough"):
        number, why = sighting.category(on_foot=False, moving=True, in_cover=False, **{special: True})
        targets[number].append(why)
    bands = range(len(sighting.BAND_ENDS_M) + 1)

    def cell(category: int, band: int) -> str:
        number = sighting.chart_number(category, band)
        return "sure" if number < 2 else "never" if number > 12 else f"{number}+"

    yield Chart(
        "Sighting, on 2D6",
        ["Category", *(f"{end:,} m" for end in sighting.BAND_ENDS_M), "Farther"],
        [(row, *(cell(row, band) for band in bands)) for row in range(max(targets), -1, -1)],
        [
            *(f"{number}: {'; '.join(targets[number])}." for number in sorted(targets, reverse=True)),
            "Take one category off at night, in smoke or in poor weather. No modifier changes “sure” or "
            f"“never”. The search arc is {sighting.SEARCH_ARC_DEGREES}° to each side.",
        ],
    )
    yield Chart(
        "Add to the sighting roll",
        rows=_rows(
            *sighting.FLASHES.values(),
            sighting.BUNCHED,
            sighting.HUGE,
            sighting.ALERTED,
            sighting.BUTTONED_FRONT,
            sighting.BUTTONED_FLANK,
        ),
    )
    vehicle = sighting.Signature(sighting.Category(0, ""))
    rows = []
    for sensor, target in (
        *((aid, vehicle) for aid in _AIDS),
        ("passive_ir", vehicle._replace(active_ir=True)),
    ):
        dark, murky = (
            sighting.electronic_aid([sensor], target, night=True, obscured=o) for o in (False, True)
        )
        assert dark and murky
        rows.append((dark.reason, signed(dark.value), signed(murky.value)))
    note = "Only the best one counts. The magnetoscope’s figure is for a vehicle or a gun."
    yield Chart("Sensors", ["", "Night", "Smoke"], rows, [note])


def _movement() -> Chart:
    angles = range(movement.FREE_TURN_DEGREES, 181, movement.FREE_TURN_DEGREES)
    speeds = {
        "Most vehicles": 0,
        "Grav, over 50 kph": 51,
        "Grav, over 100 kph": 101,
        "Grav, over 150 kph": 151,
    }
    reverse, after_halting = (movement.gait_share("reverse", was_moving_forward=was) for was in (False, True))
    return Chart(
        "Movement",
        ["Points to turn", *(f"{angle}°" for angle in angles)],
        [(who, *(movement.turning_cost(a, grav_kph=kph) for a in angles)) for who, kph in speeds.items()],
        [
            f"A movement point is {movement.KPH_PER_MP} kph, and covers {movement.METRES_PER_MP} m, or 1 cm.",
            f"Reverse at {reverse:.0%} of the speed, or {after_halting:.0%} straight after a forward move. "
            f"Popping up takes {movement.POP_UP_SHARE:.0%} of the turn, and so does dropping.",
            f"A turret turns {movement.traverse_limit(damaged=False)}° in a phase, or "
            f"{movement.traverse_limit(damaged=True)}° if damaged.",
        ],
    )


def _morale() -> Chart:
    rows = [
        ("Check", "At the end of a phase in which a platoon loses a vehicle or "
         f"{morale.INFANTRY_CHECK_PERCENT}% of its men. A larger formation checks for each subunit’s worth."),
        ("Pass", "Roll the ER or less on 2D6. Otherwise it breaks, makes for cover and only returns fire."),
        ("Rally", "The same roll each turn, with +1 on the dice for each rally that has failed."),
        ("HQ", f"Its formation uses the average ER, plus {morale.HEADQUARTERS_BONUS}, while in touch and "
         f"within {morale.HEADQUARTERS_REACH_M // 1000} km or {morale.HEADQUARTERS_REACH_MOVES} moves."),
        ("Losses", f"A battalion or brigade leaves at {morale.PRESERVATION_PERCENT}%, or else fights on."),
    ]  # fmt: skip
    return Chart("Morale", rows=rows, wordy=True)


def _artillery(charts: Charts) -> Chart:
    plain, registered = (needed(fall.ranging_throw(zone)) for zone in (False, True))
    procedures = {
        "ranging": f"A ranging round needs {plain}, or {registered} in a registered zone. "
        f"It is {fall.STEP_M} m off for each point short. "
        f"Adjust {fall.most_adjustment_m(1)} m a turn for each point of skill. "
        f"Fire for effect {fall.TURNS_BEFORE_EFFECT} turns after the call, at the soonest.",
        "designation": "The observer marks the target with a laser, and the rounds land next turn. Unmarked, "
        f"each is {fall.deviation_m(1)}–{fall.deviation_m(6)} m off.",
        "computer": "The rounds land next turn on the point that the observer plotted.",
        "map": "The same, with no need of an observer.",
    }
    spans = ((doctrine, list(levels)) for doctrine, levels in groupby(range(6, 16), fall.doctrine_of))
    piercing = (
        f"{shell.name} {shell.penetration}"
        for shell in charts.shells.values()
        if shell.penetration is not None
    )
    return Chart(
        "Artillery",
        rows=[(f"TL{levels[0]}–{levels[-1]}", procedures[doctrine]) for doctrine, levels in spans],
        notes=[
            f"Direction of a miss, on 1D6: {fall.DIRECTIONS}.",
            f"Penetration: {', '.join(piercing)}; a CLGM as a tac missile of its TL.",
        ],
        wordy=True,
    )


def _exchange(options: RulesOptions) -> Chart:
    bonus = max(lead for lead in range(10) if gunnery.first_fire(0, lead))

    def order(first: int, second: int) -> str:
        return "".join("F" if by == "first" else "S" for by, _ in gunnery.shot_order(first, second))

    ahead, oblique, side = gunnery.ASPECT_LIMITS[options.aspects]
    return Chart(
        "An exchange of fire",
        ["Shots", *(f"{shots} S" for shots in _SHOTS)],
        [(f"{first} F", *(order(first, second) for second in _SHOTS)) for first in _SHOTS],
        [
            "Read the order of shots from the left: F is the first firer, and S the second.",
            f"The higher ER fires first. The attacker adds {bonus} and wins a tie, and is always first "
            "against a target that has not sighted it.",
            f"A shot strikes the front from under {ahead:g}° off the bow, the oblique to {oblique:g}°, "
            f"the side to {side:g}°, and then the rear. "
            f"A gun without a turret bears {gunnery.FIXED_GUN_ARC_DEGREES:g}° to each side.",
            *(_reading(options, key) for key in ("declaring", "return_fire", "scrubbing")),
        ],
    )


def _added(options: RulesOptions, charts: Charts, stance: Stance, missile_level: int = 0) -> str:
    """What a target in this stance adds to a plain gun's roll, or with a jammer to a missile's."""
    plain = stat_line("", 8, 0, "heavy_turret_gun", charts=charts, rounds=1)
    weapon = missile("main", missile_level, 1, 1, charts) if missile_level else plain.weapons[0]
    target = replace(plain, jammer=True, computer=charts.mine_strip.min_computer)
    throw = gunnery.to_hit(plain, weapon, HALTED, target, stance, 0, options, charts)
    assert throw
    return signed(sum(each.value for each in throw.modifiers))


def _to_hit(options: RulesOptions, charts: Charts, beside_rosters: bool) -> Chart:
    def each(label: str, stances: list[Stance]) -> tuple[str, str]:
        return label, " / ".join(_added(options, charts, stance) for stance in stances)

    usual, per_mark = gunnery.modifiers_of(charts), charts.to_hit.per_computer_mark
    rows = [
        each("Speeds differ by over 50 / 100 / 150 kph", [Stance(kph + 1) for kph in (50, 100, 150)]),
        each("Target moved 100 / 300 / 500 m in view", [Stance(moved_in_view_m=m) for m in (100, 300, 500)]),
        *_rows(usual.hull_down, usual.nap_of_the_earth, *usual.pop_ups.values()),
        *_rows(*usual.lost_sighting),
        (
            "Jamming a missile of TL7 / 10 / 13",
            " / ".join(_added(options, charts, HALTED, tl) for tl in (7, 10, 13)),
        ),
        each(
            f"Each mine strip, and each computer mark over {charts.mine_strip.min_computer}",
            [Stance(mine_strips=1)],
        ),
    ]
    gear = (*usual.lasers, *usual.radars, usual.battle_display)
    on_rosters = (
        "The rosters have already added what is the firer’s own: automatic fire; a howitzer’s penalty; "
        f"its computer’s mark{f' times {per_mark}' * (per_mark != 1)}; "
        + "; ".join(f"{each.reason.lower()} {signed(each.value)}" for each in gear)
        + ". Radar is in their NOE column only: add it against any target that is flying or "
        "popping up. A computer’s mark is divided among its targets."
    )
    return Chart(
        "Add to the roll to hit, on 2D6",
        rows=rows,
        notes=[
            *([on_rosters] if beside_rosters else []),
            *(_reading(options, key) for key in ("moved_in_view", "aiming_sensors", "natural_two")),
        ],
    )


def _effect(options: RulesOptions) -> Chart:
    runs = [(effect, list(totals)) for effect, totals in groupby(range(30), damage.effect_of_total)]
    spans = [f"{totals[0]}–{totals[-1]}" for _, totals in runs]
    spans[0], spans[-1] = f"{runs[0][1][-1]} or less", f"{runs[-1][1][0]} or more"
    return Chart(
        "The effect of a hit",
        [f"{options.effect_roll.upper()} + penetration − armor", "Effect"],
        [(span, damage.EFFECT_LABELS[effect]) for span, (effect, _) in zip(spans, runs, strict=True)],
        ["Reflective paint and prismatic aerosol stop a laser, and blind a designator or ladar."],
    )


def _damage(options: RulesOptions) -> Chart:
    def result(effect: damage.Effect, die: int) -> str:
        if die not in damage.damage_faces(options):
            return "Roll again"
        row = damage.damage_of(effect, die, options)
        return row.label + " *" * damage.disables(effect, row, options) if row else "No harm"

    low, high = damage.landing_throw("noe"), damage.landing_throw("high")
    assert low and high
    crashes = ", ".join(str(die) for die, row in damage.HEAVY_DAMAGE.items() if row.may_crash)
    return Chart(
        "Damage",
        ["1D6", "Light", "Heavy"],
        [(die, result("light", die), result("heavy", die)) for die in range(1, 7)],
        [
            "* The vehicle is knocked out.",
            "Suspension damage stops wheels or tracks, and halves other speeds. Severe damage stops all.",
            f"After heavy damage {crashes}, a flyer needs {needed(low)} to land, or {needed(high)} "
            "from above nap of the earth. If it fails, it is destroyed.",
            "In the fighting compartment, a man lives if ten times his 2D6 is under the armor struck. Add "
            f"{damage.survives_up_to(1, 'gun') - damage.survives_up_to(1, 'energy')} to the dice "
            "against plasma or fusion.",
        ],
        wordy=True,
    )


def _small_arms(options: RulesOptions) -> Chart:
    notes = [_reading(options, "small_arms")]
    if options.small_arms == "entered":
        return Chart("Small arms", notes=notes)
    bare = infantry.loss_throw(in_cover=False, battle_armor=False, hull=None)
    return Chart(
        "Small arms by dice (a guess)",
        rows=_rows(
            *infantry.loss_throw(in_cover=True, battle_armor=True, hull=None).modifiers,
            *(
                infantry.loss_throw(in_cover=False, battle_armor=False, hull=h).modifiers[0]
                for h in infantry.HULLS
            ),
        ),
        notes=[
            f"Count a shot for each man, or for each two beyond {infantry.SMALL_ARMS_FULL_EFFECT_M} m, "
            f"out to {infantry.SMALL_ARMS_REACH_M:,} m. A hit or a shell is {infantry.SHOTS_IN_A_HIT} "
            f"shots. On {needed(bare)}, one shot in ten fells a man, and each point over adds a tenth.",
            *notes,
        ],
    )
