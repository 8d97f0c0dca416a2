"""The lessons' small maps. Nobody deploys on them, so they have no set-up zones."""

import random

from combat.engine.model.basics import Point
from combat.rules.terrain.generator import blob, smooth
from combat.rules.terrain.maps import BattleMap, Feature, Kind


def area(kind: Kind, name: str, middle: Point, east: float, south: float) -> Feature:
    return Feature(kind=kind, name=name, points=tuple(blob(random.Random(name), middle, east, south)))


def road(*course: Point) -> Feature:
    return Feature(kind=Kind.ROAD, points=tuple(smooth(list(course))))


def table(name: str, width: int, height: int, *features: Feature) -> str:
    return BattleMap(name=name, width=width, height=height, features=features).to_json()
