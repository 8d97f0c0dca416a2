"""The figures that the rules' prose quotes, asked of the rules so that the two cannot disagree."""

from functools import lru_cache

from afvdesign.rules.charts import PRINTED, Charts
from combat.battles.pack.charts import signed
from combat.engine.model.words import listed
from combat.rules import morale, movement, sighting
from combat.rules.artillery.defense import PULSES_A_TURN
from combat.rules.fire import damage, gunnery
from combat.rules.marks import house_rule


@lru_cache(maxsize=16)
def figures(charts: Charts) -> dict[str, object]:
    printed = _quoted(PRINTED)
    return {
        name: value if value == printed[name] else house_rule(str(value), True)
        for name, value in _quoted(charts).items()
    }


def _quoted(charts: Charts) -> dict[str, object]:
    to_hit, ablative = charts.to_hit, charts.ablative
    return {
        "air_cushion_level": charts.suspensions["air_cushion"].tech_level,
        "grav_level": charts.suspensions["anti_gravity"].tech_level,
        "kph_per_point": movement.KPH_PER_MP,
        "metres_per_point": movement.METRES_PER_MP,
        "free_turn": movement.FREE_TURN_DEGREES,
        "side_vector": f"{movement.gait_share('side_vector', was_moving_forward=False):.0%}",
        "traverse": movement.TRAVERSE_DEGREES,
        "arc": sighting.SEARCH_ARC_DEGREES,
        "buttoned_ahead": signed(sighting.BUTTONED_FRONT.value),
        "buttoned_flank": signed(sighting.BUTTONED_FLANK.value),
        "noe": signed(to_hit.nap_of_the_earth),
        "hull_down": signed(to_hit.hull_down),
        "pop_up": signed(to_hit.pop_up),
        "pop_up_and_drop": signed(to_hit.pop_up_and_drop),
        "lost_first": signed(to_hit.lost_sighting_first),
        "lost_second": signed(to_hit.lost_sighting_second),
        "first_fire": max(lead for lead in range(10) if gunnery.first_fire(0, lead)),
        "range_throws": listed(f"{needs}+ at {band.lower()} range" for band, needs in charts.band_throws),
        "battle_display": to_hit.battle_display,
        "per_mark": "its mark" + f" times {to_hit.per_computer_mark}" * (to_hit.per_computer_mark != 1),
        "mark_3": 3 * to_hit.per_computer_mark,
        "in_view": signed(to_hit.per_100_m_in_view),
        **{f"over_{50 * steps}_kph": signed(steps * to_hit.per_50_kph) for steps in (1, 2, 3)},
        "per_strip": -to_hit.per_mine_strip,
        "against_lasers": {1: "just", 2: "twice"}.get(
            ablative.laser_multiple, f"{ablative.laser_multiple} times"
        ),
        "against_the_rest": "nearly useless" if ablative.points == 1 else f"worth {ablative.points} a layer",
        "strip_computer": charts.mine_strip.min_computer,
        "headquarters": morale.HEADQUARTERS_BONUS,
        "preservation": morale.PRESERVATION_PERCENT,
        "direct_artillery": signed(to_hit.artillery),
        "direct_rocket": signed(to_hit.rocket_howitzer),
        "pulses": PULSES_A_TURN,
        **{str(aspect): percent for aspect, percent in charts.aspects.items()},
        # The lowest total for each effect.
        **{str(damage.effect_of_total(total)): total for total in range(30, 0, -1)},
    }
