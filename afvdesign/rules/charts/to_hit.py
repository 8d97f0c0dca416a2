"""The modifiers to a throw to hit in direct fire. A minus makes the shot harder."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ToHit:
    tactical_ladar: int
    laser_designator: int
    tactical_radar: int
    doppler_radar: int
    battle_display: int
    per_computer_mark: int
    per_50_kph: int
    per_100_m_in_view: int
    nap_of_the_earth: int
    hull_down: int
    pop_up: int
    pop_up_and_drop: int
    lost_sighting_first: int
    lost_sighting_second: int
    jamming_to_tl9: int
    jamming_to_tl12: int
    jamming_from_tl13: int
    per_mine_strip: int
    artillery: int
    rocket_howitzer: int


TO_HIT = ToHit(
    tactical_ladar=+3,
    laser_designator=+1,
    tactical_radar=+3,
    doppler_radar=+2,
    battle_display=+2,
    per_computer_mark=+1,
    per_50_kph=-1,
    per_100_m_in_view=+1,
    nap_of_the_earth=-1,
    hull_down=-2,
    pop_up=-2,
    pop_up_and_drop=-3,
    lost_sighting_first=-2,
    lost_sighting_second=-1,
    jamming_to_tl9=-3,
    jamming_to_tl12=-2,
    jamming_from_tl13=-1,
    per_mine_strip=-1,
    artillery=-3,
    rocket_howitzer=-4,
)
TO_HIT_LABELS = {
    "tactical_ladar": "Tactical ladar",
    "laser_designator": "Laser designator",
    "tactical_radar": "Tactical radar, target off the ground",
    "doppler_radar": "Doppler radar, target off the ground",
    "battle_display": "Battle display",
    "per_computer_mark": "Each mark of computer",
    "per_50_kph": "Each 50 kph that the speeds differ by, up to three",
    "per_100_m_in_view": "Each 100 m that the target moved in view",
    "nap_of_the_earth": "Target flying nap of the earth",
    "hull_down": "Target hull down",
    "pop_up": "Target popping up",
    "pop_up_and_drop": "Target popping up and dropping",
    "lost_sighting_first": "Lost sight of the target, first fire",
    "lost_sighting_second": "Lost sight of the target, second fire",
    "jamming_to_tl9": "Target jamming a missile of TL7–9",
    "jamming_to_tl12": "Target jamming a missile of TL10–12",
    "jamming_from_tl13": "Target jamming a missile of TL13–15",
    "per_mine_strip": "Each mine strip that the target fires",
    "artillery": "Artillery firing directly",
    "rocket_howitzer": "A rocket howitzer firing directly",
}
