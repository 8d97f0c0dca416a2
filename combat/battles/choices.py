"""The game's words for what a referee picks from a list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StandingOrder:
    """A field of the engine's `Orders`, with its choices as a form sends them."""

    key: str
    label: str
    choices: dict[str, str]

    def key_of(self, value: object) -> str:
        return str(value).lower()

    def value_of(self, key: str) -> bool | int | str:
        return int(key) if key.isdigit() else {"true": True, "false": False}.get(key, key)


STANDING_ORDERS = (
    StandingOrder(
        "mine_strips",
        "Mine strips against each attack",
        {"0": "None", "1": "One", "2": "Two", "3": "Three", "99": "All that are left", "ask": "Ask me"},
    ),
    StandingOrder(
        "aerosol", "Aerosol", {"against_lasers": "When a laser aims at it", "never": "Never", "ask": "Ask me"}
    ),
    StandingOrder("gear_to_hit", "Gear that its light hits destroy", {"best": "The best", "ask": "Ask me"}),
    StandingOrder(
        "fire_on_at_disabled", "At a disabled target", {"no": "Cease fire", "yes": "Fire on", "ask": "Ask me"}
    ),
    StandingOrder("return_fire", "When fired at", {"true": "Return fire", "false": "Hold fire"}),
    StandingOrder("active_ir", "Active IR", {"true": "On", "false": "Passive only"}),
    StandingOrder("jamming", "Jammer", {"true": "On", "false": "Off"}),
    StandingOrder("scrubbing", "Autocannon scrubbing", {"true": "On", "false": "Off"}),
)
