"""What each kind of unit looks like from above. A page holds each kind once, and its counters refer to it.

A unit whose sheet is closed is drawn from its kind, size and suspension: all that sighting gives.
"""

import re
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from markupsafe import Markup

from afvdesign.rules.design.file import MalformedDesign, design_from_json
from afvdesign.rules.drawing import inks
from afvdesign.rules.drawing.inks import MUTED, at, shape
from afvdesign.rules.drawing.overhead import hull_outline, running_gear, superstructure
from combat.engine.model.sheets import Sheet, Size, UnitKind
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View
from hulldown.core.svg import element

# Pixels to a unit of the drawing, in which a hull is 200 long.
_SCALES: dict[Size, float] = {
    "light": 0.125,
    "light_medium": 0.135,
    "heavy_medium": 0.145,
    "heavy": 0.155,
    "very_heavy": 0.165,
    "super_heavy": 0.175,
}
# Decides how many wheels are drawn when the weight is not known.
_USUAL_TONS = 10
_FINE_LINES = re.compile(r'<path d="[^"]*" fill="none"[^>]*/>')
_PLAIN_TURRET = shape("M20-3h100v6H20z", MUTED) + '<ellipse rx="26" ry="34"/>'
_PLAIN_CASEMATE = shape("M30-3h95v6H30z", MUTED) + shape("M-58-36H14L38-18V18L14 36H-58z")
_TRUCK = shape("M-100-44H30v88H-100z") + shape("M40-40H84L100-26V26L84 40H40z")
_TRAILS = shape("M0-8-96-52l-6 14L-18 0-102 38l6 14L0 8z") + shape(
    "M-22-62h52v20h-52zM-22 42h52v20h-52z", MUTED
)
_PIECE = shape("M20-5h100v10H20z", MUTED) + shape("M-24-18H14V-42H30V42H14V18H-24z")
_SOLDIER = shape("M8 14h52v5H8z", MUTED) + '<ellipse rx="24" ry="36"/><circle r="11" fill="currentColor"/>'
_SQUAD = at(40, 0, _SOLDIER) + at(-36, -48, _SOLDIER) + at(-36, 48, _SOLDIER)


class Silhouette(NamedTuple):
    """`key` comes from the drawing alone, so it tells no more than the drawing does."""

    key: str
    symbols: Markup
    has_top: bool
    turns: bool

    def drawn(self, turret: int | None = 0) -> Markup:
        """Bow up, in pixels about the origin. `turret` is its angle, or None if it has been shot off."""
        hull = element("use", class_="map-hull", href=f"#h{self.key}")
        if not self.has_top or turret is None:
            return hull
        turn = f"rotate({turret})" if turret and self.turns else None
        return hull + element("use", class_="map-turret", href=f"#t{self.key}", transform=turn)

    @property
    def on_a_card(self) -> Markup:
        return _on_a_card(self)


class Appearance(NamedTuple):
    """What a silhouette is drawn from. Two are compared far sooner than either's is looked up."""

    sheet: Sheet | None
    kind: UnitKind
    size: Size
    suspension: str

    @property
    def silhouette(self) -> Silhouette:
        return _known(self.sheet) if self.sheet else as_sighted(self.kind, self.size, self.suspension)


def appearance_of(unit: UnitView) -> Appearance:
    return Appearance(unit.sheet, unit.kind, unit.size, unit.suspension)


def silhouette_of(unit: UnitView) -> Silhouette:
    return appearance_of(unit).silhouette


def kinds_in(view: View) -> list[Silhouette]:
    return sorted({silhouette_of(unit) for unit in view.units.values()})


def draw_symbols(view: View) -> Markup:
    return element("defs", element("g", (each.symbols for each in kinds_in(view)), id="symbols"))


@lru_cache(maxsize=512)
def as_sighted(kind: UnitKind, size: Size, suspension: str, turreted: bool = True) -> Silhouette:
    if kind == "infantry":
        return _silhouette(_SQUAD, "", "heavy_medium")
    if kind == "towed_gun":
        return _silhouette(_TRAILS, _PIECE, "heavy_medium")
    gear = running_gear(suspension, _USUAL_TONS)
    if kind == "soft_skinned":
        return _silhouette(gear + _TRUCK, "", size)
    top = _PLAIN_TURRET if turreted else _PLAIN_CASEMATE
    return _silhouette(gear + shape(hull_outline(suspension)), top, size, turns=turreted)


@lru_cache(maxsize=512)
def _known(sheet: Sheet) -> Silhouette:
    if sheet.design is not None and sheet.kind == "vehicle":
        # An imported battle's sheets may hold anything here.
        with suppress(MalformedDesign):
            design = design_from_json(sheet.design)
            outline = hull_outline(design.suspension, streamlined="streamlining" in design.modifications)
            hull = running_gear(design.suspension, design.tons) + shape(outline)
            turns = sheet.profile.turreted and design.main_weapon is not None
            return _silhouette(hull, superstructure(design, ""), sheet.size, turns=turns)
    return as_sighted(sheet.kind, sheet.size, sheet.profile.suspension, sheet.profile.turreted)


def _silhouette(hull: str, top: str, size: Size, *, turns: bool = True) -> Silhouette:
    # Drawn out, so that a gun's direction can be read on the smallest counter.
    parts = {"h": _in_two_inks(hull), "t": top and f'<g transform="scale(1.3 1)">{_in_two_inks(top)}</g>'}
    key = blake2b(repr((parts, size)).encode(), digest_size=4).hexdigest()
    symbols = (
        element(
            "g",
            Markup(part),
            id=letter + key,
            class_="map-symbol",
            transform=f"rotate(-90) scale({_SCALES[size]})",
            stroke="currentColor",
            stroke_width=6,
            stroke_linejoin="round",
        )
        for letter, part in parts.items()
        if part
    )
    return Silhouette(key, Markup().join(symbols), bool(top), turns)


def _in_two_inks(drawing: str) -> str:
    """Without lines too fine for a counter. Whatever refers to it sets its `fill` and its `color`."""
    drawing = _FINE_LINES.sub("", drawing)
    for pale in (inks.BODY, inks.LIGHT, inks.PAPER):
        drawing = drawing.replace(f' fill="{pale}"', "")
    return drawing.replace(inks.MUTED, "currentColor").replace(inks.SIGNAL, "currentColor")


@lru_cache(maxsize=512)
def _on_a_card(silhouette: Silhouette) -> Markup:
    facing_right = element("g", silhouette.drawn(), transform="rotate(90)")
    return element("svg", facing_right, class_="silhouette", viewBox="-19 -12 48 24", aria_hidden="true")
