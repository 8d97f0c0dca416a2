"""A shot on the map: its line, a mark where it lands, and its result in a word or two."""

from collections.abc import Sequence

from markupsafe import Markup

from combat.engine.player.shots import Result, Shot
from combat.maps.drawing import at, caption
from hulldown.core.svg import element, points

_WORDS: dict[Result, str] = {
    "fired_on": "Under fire",
    "miss": "Miss",
    "hit": "Hit",
    "no_effect": "No effect",
    "light": "Light damage",
    "heavy": "Heavy damage",
    "men": "Casualties",
    "knocked_out": "Knocked out",
    "destroyed": "Destroyed",
}
_BURST = element("path", class_="map-pin", d="M0-13 3-5 11-8 5 0 13 6 4 5 0 13-3 5-12 7-5 0-11-8-3-5Z")
_SPLASH = element("circle", class_="map-pin", r=15)


def draw_shots(shots: Sequence[Shot]) -> Markup:
    """Each is a group of its own, in the order of firing. A target's words are those of its worst hit."""
    worst = {shot.target: shot for shot in sorted(shots, key=lambda shot: [*_WORDS].index(shot.result))}
    return Markup().join(
        element(
            "g",
            element("polyline", points=points([shot.origin, shot.target])) if shot.origin else None,
            at(
                shot.target,
                _SPLASH if shot.result in ("miss", "fired_on") else _BURST,
                caption(_WORDS[shot.result], -20) if shot is worst[shot.target] else None,
            ),
            class_=f"map-shot is-{shot.result}",
        )
        for shot in shots
    )
