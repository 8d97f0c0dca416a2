"""Turns what a hand drew into a feature: an outline that wobbles or crosses itself is mended, not refused."""

from typing import Annotated, Literal

import shapely
from pydantic import BaseModel, Field, ValidationError

from combat.rules.terrain import BattleMap, Feature, Kind, MapRefused, Point, read_map
from combat.rules.terrain.maps import MAX_FEATURE_POINTS, MAX_FEATURES, Coordinate, explain


class Sketch(BaseModel):
    kind: Kind
    points: Annotated[list[tuple[Coordinate, Coordinate]], Field(max_length=20_000)]
    sketch: Literal["freehand", "corners"]


def read_edited_map(data: object) -> BattleMap:
    """A map from the editor, in which new features are still sketches. Raises MapRefused."""
    if isinstance(data, dict) and isinstance(features := data.get("features"), list):
        if len(features) > MAX_FEATURES:
            raise MapRefused(f"A map holds at most {MAX_FEATURES:,} features.")
        try:
            tidied = [
                _tidy(Sketch.model_validate(each)) if isinstance(each, dict) and "sketch" in each else each
                for each in features
            ]
        except ValidationError as error:
            raise MapRefused(explain(error)) from None
        data = data | {"features": tidied}
    return read_map(data)


def _tidy(sketch: Sketch) -> Feature:
    points: list[Point] = sketch.points
    if sketch.kind is not Kind.HULL_DOWN and len(set(points)) >= sketch.kind.fewest_points:
        shape = shapely.LineString(points) if sketch.kind is Kind.ROAD else _enclosed(points)
        tolerance = shape.length / 400 if sketch.sketch == "freehand" else 0
        while shapely.get_num_coordinates(simple := shape.simplify(tolerance)) > MAX_FEATURE_POINTS:
            tolerance = tolerance * 2 or 0.02
        points = [(round(x, 2), round(y, 2)) for x, y in shapely.get_coordinates(simple).tolist()]
        if sketch.kind is not Kind.ROAD:
            points.pop()
    return Feature(kind=sketch.kind, points=tuple(points))


def _enclosed(points: list[Point]) -> shapely.Polygon:
    mended = shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)
    parts = [part for part in shapely.get_parts(shapely.set_precision(mended, 0.01)) if part.area > 0]
    if not parts:
        raise MapRefused("That outline encloses nothing. Draw all the way round the area.")
    return shapely.Polygon(max(parts, key=lambda part: part.area).exterior)
