import re

from combat.balance.playout import steps
from combat.battles.drawing.pieces import draw_pieces
from combat.battles.drawing.silhouettes import as_sighted, silhouette_of
from combat.engine.player.view import view
from combat.engine.scenarios import READY


def in_plain_sight(key, role, **settings):
    setup = READY[key].setup(on_map=True, hidden=True, everyone_sees=True, **settings)
    return view(next(state for state in steps(setup, "1") if state.turn), role)


def test_a_closed_sheet_shows_only_what_sighting_gives():
    closed, opened = (in_plain_sight("crossroads", "a", open_sheets=each) for each in (False, True))
    enemy, own = closed.units["b1"], silhouette_of(in_plain_sight("crossroads", "b").units["b1"])
    assert silhouette_of(enemy) == as_sighted("vehicle", enemy.size, enemy.suspension) != own
    assert own.key not in draw_pieces(closed)
    assert silhouette_of(opened.units["b1"]) == own


def test_each_kind_is_drawn_once_and_only_a_turret_turns():
    seen = in_plain_sight("crossroads", "referee")
    drawing = draw_pieces(seen)
    hulls = re.findall(r'href="#(h\w+)"', drawing)
    assert len(hulls) == len(seen.units) and sorted(set(hulls)) == sorted(re.findall(r'id="(h\w+)"', drawing))
    tank, destroyer = (silhouette_of(seen.units[key]) for key in ("a1", "b1"))
    assert "rotate(90)" in tank.drawn(90) and "rotate" not in destroyer.drawn(90)
    assert "map-turret" not in tank.drawn(None)
