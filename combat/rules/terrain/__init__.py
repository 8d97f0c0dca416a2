"""The map and its geometry. Lengths are the article's centimetres; see `geometry` for the axes."""

from combat.rules.terrain.generator import LANDSCAPES, generate_map
from combat.rules.terrain.geometry import (
    METRES_PER_CM,
    Point,
    ahead,
    angle_between,
    bearing,
    compass,
    distance,
    in_arc,
    off_bow,
    path_length,
    range_m,
    shorten,
    snap,
    stops_along,
)
from combat.rules.terrain.ground import Going, Terrain, terrain_of
from combat.rules.terrain.maps import BattleMap, Feature, Kind, MapRefused, read_map
from combat.rules.terrain.ready import READY_MAPS, ready_map
from combat.rules.terrain.routes import way_out
from combat.rules.terrain.sight import (
    CRUISING_M,
    POP_UP_M,
    Cloud,
    Eye,
    line_of_sight,
    moved_in_view,
    sight_table,
)
from combat.rules.terrain.ways import Mover, ways_of
from combat.rules.terrain.zones import (
    forward_bearing,
    home_edge,
    in_zone,
    places_along_edge,
    starting_places,
    zone_features,
)

__all__ = [
    "CRUISING_M",
    "LANDSCAPES",
    "METRES_PER_CM",
    "POP_UP_M",
    "READY_MAPS",
    "BattleMap",
    "Cloud",
    "Eye",
    "Feature",
    "Going",
    "Kind",
    "MapRefused",
    "Mover",
    "Point",
    "Terrain",
    "ahead",
    "angle_between",
    "bearing",
    "compass",
    "distance",
    "forward_bearing",
    "generate_map",
    "home_edge",
    "in_arc",
    "in_zone",
    "line_of_sight",
    "moved_in_view",
    "off_bow",
    "path_length",
    "places_along_edge",
    "range_m",
    "read_map",
    "ready_map",
    "shorten",
    "sight_table",
    "snap",
    "starting_places",
    "stops_along",
    "terrain_of",
    "way_out",
    "ways_of",
    "zone_features",
]
