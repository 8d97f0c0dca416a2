"""The points that the article leaves open, and the readings that a battle may choose between."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class RulesOptions:
    """One reading for each open point. They are fixed when a battle starts."""

    effect_roll: Literal["2d6", "1d6"] = "2d6"
    damage_die: Literal["reroll_ones", "one_is_two", "one_is_harmless"] = "reroll_ones"
    aspects: Literal["hull_shape", "sectors"] = "hull_shape"
    moved_in_view: Literal["uncapped", "capped", "off"] = "uncapped"
    aiming_sensors: Literal["laser_plus_radar", "all", "best"] = "laser_plus_radar"
    disabled_by: Literal["knock_out", "any_heavy"] = "knock_out"
    return_fire: Literal["shared", "full"] = "shared"
    scrubbing: Literal["discounts", "strips"] = "discounts"
    natural_two: Literal["ordinary", "misses"] = "ordinary"
    declaring: Literal["as_you_go", "all_first"] = "as_you_go"
    small_arms: Literal["auto", "entered", "dice"] = "auto"


DEFAULT_OPTIONS = RulesOptions()


@dataclass(frozen=True)
class Option:
    """A field of `RulesOptions` as people see it. The first reading is the default."""

    key: str
    label: str
    readings: dict[str, str]
    # Whether it can matter when one vehicle meets one other.
    in_duels: bool = True


OPTIONS = (
    Option("effect_roll", "Effect roll", {"2d6": "2D6", "1d6": "1D6"}),
    Option(
        "damage_die",
        "Damage tables",
        {
            "reroll_ones": "1D6, rerolling 1s",
            "one_is_two": "1D6; a 1 counts as 2",
            "one_is_harmless": "1D6; a 1 is harmless",
        },
    ),
    Option(
        "aspects",
        "Aspect struck",
        {
            "hull_shape": "By the hull's shape (18°, 37°, 153° off the bow)",
            "sectors": "By sectors (22½°, 67½°, 157½° off the bow)",
        },
    ),
    Option(
        "moved_in_view",
        "Target moved in view",
        {"uncapped": "+1 for each 100 m", "capped": "+1 for each 100 m, at most +3", "off": "No modifier"},
    ),
    Option(
        "aiming_sensors",
        "Aiming sensors",
        {"laser_plus_radar": "Best laser device plus best radar", "all": "All add", "best": "Best one only"},
    ),
    Option(
        "disabled_by",
        "What disables a vehicle",
        {
            "knock_out": "Turret, compartment or power plant hit, a crash or a bail-out",
            "any_heavy": "Any heavy damage",
        },
    ),
    Option(
        "return_fire",
        "Several firers on one target",
        {"shared": "It has one ROF to spend in the phase", "full": "It has its full ROF against each"},
        in_duels=False,
    ),
    Option(
        "scrubbing",
        "Autocannon scrubbing",
        {"discounts": "Discounts one ablative layer for that shot", "strips": "Strips the layer for good"},
    ),
    Option(
        "natural_two",
        "A natural 2 to hit",
        {"ordinary": "Nothing special", "misses": "Always misses (house rule)"},
    ),
    Option(
        "declaring",
        "Declaring targets",
        {
            "as_you_go": "Each attack is resolved as it is ordered",
            "all_first": "All are declared first, and resolved as the phase ends",
        },
        in_duels=False,
    ),
    Option(
        "small_arms",
        "Losses to small arms and fragments",
        {
            "auto": "Entered; by dice (a guess) if the referee plays a side",
            "entered": "Always entered, from another book",
            "dice": "Always by dice (a guess)",
        },
        in_duels=False,
    ),
)


def readings_in_force(options: RulesOptions) -> list[tuple[str, str]]:
    """Each option's label with the chosen reading, for reports."""
    return [(option.label, option.readings[getattr(options, option.key)]) for option in OPTIONS]
