"""A small picture of how a battle ended. It shows no design, as the viewer may not have been shown that."""

from collections.abc import Iterator

from markupsafe import Markup

from combat.engine.model.basics import SIDES, Side
from combat.engine.model.state import State
from combat.maps.drawing import thumbnail
from combat.records.tally import LOST
from hulldown.core.svg import element

_WIDTH, _HEIGHT = 240, 150
_MOST_MARKS_A_SIDE = 30
_RANKS, _FILES = 2, 5
_TANK = "M-17 7l-3-6 3-4h8l3-6H5l2 2h14v2H7v2h9l4 4-3 6z"


def picture_of_the_end(end: State) -> Markup:
    parts = _field(end) if end.setup.map else _ranks(end)
    return element("svg", parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", aria_hidden="true")


def _field(end: State) -> Iterator[Markup]:
    """The map, with each unit where it stood or fell."""
    table, ground = thumbnail(end.setup.map)
    scale = min(_WIDTH / table.width, _HEIGHT / table.height)
    left, top = (_WIDTH - scale * table.width) / 2, (_HEIGHT - scale * table.height) / 2
    yield ground
    for side in SIDES:
        for unit in end.setup.forces[side][:_MOST_MARKS_A_SIDE]:
            now = end.units[unit]
            if now.on_table and now.position:
                x, y = now.position
                at = f"translate({left + scale * x:.0f} {top + scale * y:.0f})"
                if now.status in LOST:
                    yield element("path", d="M-3-3l6 6m0-6-6 6", transform=at, **_ink(side, 2))
                else:
                    yield element("circle", r=3.5, transform=at, **_ink(side, 1.5))


def _ranks(end: State) -> Iterator[Markup]:
    """With no map, the two forces face each other. A large one is drawn in proportion."""
    for side, top, facing in zip(SIDES, (24, 100), (1, -1), strict=True):
        units = [end.units[unit] for unit in end.setup.forces[side]]
        drawn = min(len(units), _RANKS * _FILES)
        lost = round(drawn * sum(unit.status in LOST for unit in units) / max(len(units), 1))
        for place in range(drawn):
            rank, file = divmod(place, _FILES)
            x = _WIDTH / 2 + 46 * (file - (min(drawn - rank * _FILES, _FILES) - 1) / 2)
            at = f"translate({x:g} {top + 26 * rank + 13 * (drawn <= _FILES)}) scale({facing} 1)"
            is_lost = place >= drawn - lost
            yield element("path", d=_TANK, transform=at, opacity=0.35 if is_lost else 1, **_ink(side, 1.5))
            if is_lost:
                yield element(
                    "path", d="M-9-9 9 9M9-9-9 9", transform=at, stroke="var(--hd-ink)", stroke_width=2
                )


def _ink(side: Side, width: float) -> dict[str, str | float]:
    """Side B is hollow, as on the battle's map."""
    color = f"var(--hd-side-{side})"
    return {"stroke": color, "stroke_width": width, "fill": color if side == "a" else "var(--hd-panel)"}
