"""The map as a plain value, which is also its file format."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Final, Literal, Self

import numpy as np
import shapely
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from combat.rules.terrain.geometry import Point
from hulldown.core.complaints import complaint

MAP_FORMAT: Final = "hulldown-map/1"
MIN_SIDE_CM = 10
MAX_SIDE_CM = 800
MAX_FEATURES = 2000
MAX_FEATURE_POINTS = 200
MAX_POINTS = 40_000
# Finding the edges of a road is slow wherever it runs over itself.
MAX_ROAD_OVERLAPS = 10_000
_STRETCHES_IN_A_BEND = 5
MAX_HEIGHT_M = 3000
MAX_NAME_LENGTH = 60

ROAD_WIDTH_CM = 1.0
HULL_DOWN_RADIUS_CM = 1.0


class MapRefused(ValueError):
    """A map cannot be used. The message tells its owner why."""


class Kind(StrEnum):
    ROAD = "road"
    ROUGH = "rough"
    WOODS = "woods"
    HILL = "hill"
    MOUNTAIN = "mountain"
    WATER = "water"
    HULL_DOWN = "hull_down"
    ZONE_A = "zone_a"
    ZONE_B = "zone_b"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)

    @property
    def usual_height_m(self) -> int:
        """0 for the kinds that never block a view."""
        return _USUAL_HEIGHTS_M.get(self, 0)

    @property
    def fewest_points(self) -> int:
        return {Kind.HULL_DOWN: 1, Kind.ROAD: 2}.get(self, 3)


_LABELS = {
    Kind.ROUGH: "rough ground",
    Kind.HULL_DOWN: "hull-down position",
    Kind.ZONE_A: "Side A's set-up zone",
    Kind.ZONE_B: "Side B's set-up zone",
}
_USUAL_HEIGHTS_M = {Kind.WOODS: 15, Kind.HILL: 20, Kind.MOUNTAIN: 300}


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise ValueError("a name cannot hold control characters")
    return name


Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(tidy_name)]
Coordinate = Annotated[float, Field(ge=0, le=MAX_SIDE_CM, allow_inf_nan=False)]


class Feature(BaseModel):
    """An outline; for a road, its centre line; for a hull-down position, its one point."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind
    points: tuple[tuple[Coordinate, Coordinate], ...] = Field(max_length=MAX_FEATURE_POINTS)
    name: Name = ""
    # Hills and mountains: above the table. Woods: above the ground that they stand on.
    height_m: int | None = Field(default=None, ge=1, le=MAX_HEIGHT_M)
    # The way that a hull-down position faces; without one it protects all round.
    facing: int | None = Field(default=None, ge=0, lt=360)

    @model_validator(mode="after")
    def _has_a_shape(self, info: ValidationInfo) -> Self:
        if info.context is not None:
            return self
        fewest = self.kind.fewest_points
        if len(set(self.points)) < fewest:
            raise ValueError(f"{self.kind.label} needs at least {fewest} different points")
        if self.kind is Kind.HULL_DOWN and len(self.points) > 1:
            raise ValueError("a hull-down position is one point")
        if fewest == 3 and not shapely.is_valid(shapely.polygons(self.points)):
            raise ValueError("its outline crosses itself or encloses nothing")
        return self

    @property
    def height(self) -> int:
        usual = self.kind.usual_height_m
        return (self.height_m or usual) if usual else 0

    @property
    def middle(self) -> Point:
        xs, ys = zip(*self.points, strict=True)
        return ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)

    @property
    def label(self) -> str:
        """What to call it in a sentence: "Crow Wood", or "the hill at 40, 22"."""
        x, y = self.middle
        return self.name or f"the {self.kind.label} at {x:.0f}, {y:.0f}"


def _overlaps(course: tuple[Point, ...]) -> int:
    """Pairs of a road's stretches that lie on one another, leaving out those of one bend."""
    if len(course) <= _STRETCHES_IN_A_BEND:
        return 0
    stretches = np.asarray(shapely.linestrings(list(pairwise(course))))
    one, other = shapely.STRtree(stretches).query(stretches, predicate="dwithin", distance=ROAD_WIDTH_CM)
    return int((other - one > _STRETCHES_IN_A_BEND).sum())


class BattleMap(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["hulldown-map/1"] = MAP_FORMAT
    name: Name = "Open table"
    width: int = Field(default=120, ge=MIN_SIDE_CM, le=MAX_SIDE_CM)
    height: int = Field(default=90, ge=MIN_SIDE_CM, le=MAX_SIDE_CM)
    grid: bool = False
    features: tuple[Feature, ...] = Field(default=(), max_length=MAX_FEATURES)

    @model_validator(mode="after")
    def _fits_the_table(self, info: ValidationInfo) -> Self:
        if sum(len(feature.points) for feature in self.features) > MAX_POINTS:
            raise ValueError(f"a map holds at most {MAX_POINTS:,} points in all")
        placed = self.features if info.context is None else info.context
        for feature in placed:
            if not all(map(self.holds, feature.points)):
                raise ValueError(f"{feature.label} runs off the {self.width} by {self.height} cm table")
        if any(feature.kind is Kind.ROAD for feature in placed):
            self._check_roads()
        return self

    def _check_roads(self) -> None:
        overlaps = 0
        for road in (feature for feature in self.features if feature.kind is Kind.ROAD):
            overlaps += _overlaps(road.points)
            if overlaps > MAX_ROAD_OVERLAPS:
                raise ValueError(f"{road.label} runs over itself too often; draw it more simply")

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.height

    def clamp(self, point: Point) -> Point:
        """The nearest point on the table."""
        return (min(max(point[0], 0), self.width), min(max(point[1], 0), self.height))

    def inside(self, point: Point) -> Point:
        """The nearest point that is half a centimetre or more from every edge."""
        return (min(max(point[0], 0.5), self.width - 0.5), min(max(point[1], 0.5), self.height - 0.5))

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


def read_map(data: object, *, placed: Sequence[Feature] | None = None) -> BattleMap:
    """A map from its JSON text or from decoded JSON. Raises MapRefused.

    With `placed`, every feature has been read before, and only those are new to this table.
    """
    try:
        if isinstance(data, str):
            return BattleMap.model_validate_json(data, context=placed)
        return BattleMap.model_validate(data, context=placed)
    except ValidationError as error:
        raise MapRefused(explain(error)) from None


_PLACE_WORDS = {"features": "feature", "points": "point", "height_m": "height"}


def explain(error: ValidationError) -> str:
    """The first fault, with its place counted from 1."""
    fault = error.errors()[0]
    place = " ".join(
        str(part + 1) if isinstance(part, int) else _PLACE_WORDS.get(part, part) for part in fault["loc"][:4]
    )
    place = place[:80].encode(errors="replace").decode()
    sentence = f"{place}: {_complaint(fault)}" if place else _complaint(fault)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _complaint(fault: ErrorDetails) -> str:
    kind, place, limits = fault["type"], fault["loc"], fault.get("ctx", {})
    is_a_point = len(place) > 1 and place[-2] == "points"
    if kind == "value_error":
        return str(limits["error"])
    if kind == "json_invalid":
        return "it is not JSON"
    if is_a_point or (kind == "missing" and "points" in place[:-1]):
        return "it must be two numbers, such as [12.5, 40]"
    if kind == "too_long":
        return f"there can be at most {limits['max_length']:,} {place[-1]}"
    if kind == "less_than":
        return f"it must be less than {limits['lt']}"
    return f"it {complaint(fault, of='the map file')}"
