"""The figures that the rules' prose quotes, asked of the rules so that the two cannot disagree."""

from functools import cache

from afvdesign.rules import charts
from afvdesign.rules.charts.ranges import BAND_THROWS
from combat.battles.pack.charts import signed
from combat.engine.model.words import listed
from combat.rules import armory, morale, movement, sighting
from combat.rules.artillery.defense import PULSES_A_TURN
from combat.rules.fire import damage, gunnery


@cache
def figures() -> dict[str, object]:
    return {
        "air_cushion_level": charts.SUSPENSIONS["air_cushion"].tech_level,
        "grav_level": charts.SUSPENSIONS["anti_gravity"].tech_level,
        "kph_per_point": movement.KPH_PER_MP,
        "metres_per_point": movement.METRES_PER_MP,
        "free_turn": movement.FREE_TURN_DEGREES,
        "side_vector": f"{movement.gait_share('side_vector', was_moving_forward=False):.0%}",
        "traverse": movement.TRAVERSE_DEGREES,
        "arc": sighting.SEARCH_ARC_DEGREES,
        "buttoned_ahead": signed(sighting.BUTTONED_FRONT.value),
        "buttoned_flank": signed(sighting.BUTTONED_FLANK.value),
        "noe": signed(gunnery.FLYING_NOE.value),
        "hull_down": signed(gunnery.HULL_DOWN.value),
        "pop_up": signed(gunnery.POP_UPS["up"].value),
        "pop_up_and_drop": signed(gunnery.POP_UPS["up_and_down"].value),
        "lost_first": signed(gunnery.LOST_SIGHTING[1].value),
        "lost_second": signed(gunnery.LOST_SIGHTING[2].value),
        "first_fire": max(lead for lead in range(10) if gunnery.first_fire(0, lead)),
        "range_throws": listed(f"{needs}+ at {band.lower()} range" for band, needs in BAND_THROWS),
        "battle_display": gunnery.BATTLE_DISPLAY.value,
        "strip_computer": gunnery.MINE_STRIP_COMPUTER,
        "headquarters": morale.HEADQUARTERS_BONUS,
        "preservation": morale.PRESERVATION_PERCENT,
        "direct_artillery": signed(armory.ARTILLERY_DM),
        "direct_rocket": signed(armory.ROCKET_HOWITZER_DM),
        "pulses": PULSES_A_TURN,
        **{str(aspect): percent for aspect, percent in charts.ASPECT_PERCENT.items()},
        # The lowest total for each effect.
        **{str(damage.effect_of_total(total)): total for total in range(30, 0, -1)},
    }
