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
    """In the order of firing. The words for each target's worst hit come last, to lie over the lines."""
    numbered = list(enumerate(shots))
    by_result = sorted(numbered, key=lambda each: [*_WORDS].index(each[1].result))
    worst = {shot.target: (place, shot) for place, shot in by_result}
    marks = (_part(place, shot, _line(shot), _mark(shot)) for place, shot in numbered)
    words = (_part(place, shot, None, caption(_WORDS[shot.result], -20)) for place, shot in worst.values())
    return Markup().join((*marks, *words))


def _part(place: int, shot: Shot, line: Markup | None, on_target: Markup) -> Markup:
    return element(
        "g", line, at(shot.target, on_target), class_=f"map-shot is-{shot.result}", data_place=place
    )


def _line(shot: Shot) -> Markup | None:
    return element("polyline", points=points([shot.origin, shot.target])) if shot.origin else None


def _mark(shot: Shot) -> Markup:
    return _SPLASH if shot.result in ("miss", "fired_on") else _BURST
