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

ASPECTS = {"front": "Front", "oblique": "Oblique", "side": "Side", "rear": "Rear", "top": "Top"}
GROUNDS = {"road": "Road", "cross_country": "Country", "rough": "Rough", "mountain": "Mountain"}
ALTITUDES = {"grounded": "Grounded", "noe": "NOE", "high": "Cruising"}
DEFILADES = {"none": "Exposed", "hull": "Hull down", "full": "Full defilade"}
GAITS = {"forward": "Forward", "reverse": "Reverse", "side_vector": "Side-vector"}
POP_UPS = {"none": "No pop-up", "up": "Pop up", "up_and_down": "Pop up and drop"}
TURNS = {"0": "None", "45": "Up to 45°", "90": "46° to 90°", "135": "91° to 135°", "180": "136° to 180°"}
HEADINGS = {
    "0": "Ahead",
    "45": "45° right",
    "90": "90° right",
    "135": "135° right",
    "180": "Astern",
    "225": "135° left",
    "270": "90° left",
    "315": "45° left",
}
HATCHES = {"false": "Open", "true": "Buttoned up"}
YES_NO = {"true": "Yes", "false": "No"}
STATUSES = {
    "active": "In action",
    "knocked_out": "Knocked out",
    "destroyed": "Destroyed",
    "withdrawn": "Withdrawn",
    "surrendered": "Surrendered",
    "waiting": "Not yet arrived",
}
MORALES = {
    "steady": "Steady",
    "broken": "Broken",
    "pinned": "Pinned",
    "withdrawing": "Withdrawing",
    "surrendered": "Surrendered",
}
SIGHTING_MODIFIERS = {
    "fired": "Target fired",
    "bunched": "Target bunched",
    "huge": "Target very heavy",
    "alerted": "Warned by a friend",
    "buttoned": "Buttoned up",
    "sensor": "Electronic aid",
    "referee": "An extra one",
}
