"""No word on a map lies on another, is cut by the edge or goes missing."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from django.template.loader import render_to_string
from msgspec.structs import replace

from combat.balance.playout import steps
from combat.battles.drawing.pieces import draw_pieces, on_the_map
from combat.battles.illustrated.final_map import final_map
from combat.battles.storage import store
from combat.engine.model.disguise import disguised
from combat.engine.player.view import view
from combat.engine.scenarios import READY
from combat.maps.drawing import board_context
from combat.maps.picture import still_map
from combat.rules.terrain import terrain_of
from hulldown.core.pictures.lettering import width_of
from tests.combat.battles.play.driving import sit

SHOW = """async ({ board, address }) => {
    const { Board } = await import(address);
    document.querySelector(".map-board").outerHTML = board;
    window.board = new Board(document.querySelector(".map-board"));
}"""
# By the browser's own measure of each word as it is drawn, and not by the script's reckoning.
FAULTS = """async ({ zoom, about }) => {
    const { svg } = board;
    if (zoom) board.zoom(zoom, about); else board.fit();
    do await new Promise(requestAnimationFrame); while (svg.dataset.labels !== "placed");
    const frame = svg.getBoundingClientRect();
    const inside = (x, y) => x >= frame.left && x <= frame.right && y >= frame.top && y <= frame.bottom;
    const faults = [], shown = [];
    for (const label of svg.querySelectorAll(".map-label, text.map-pin")) {
        const { e, f } = label.parentNode.getScreenCTM();
        if (!label.checkVisibility() || !inside(e, f)) continue;
        const isShown = (text) => text.checkVisibility({ opacityProperty: true, visibilityProperty: true });
        const texts = [label, ...label.children].filter((text) => text.matches("text") && isShown(text));
        if (!texts.length) faults.push(`${label.textContent} is missing`);
        shown.push(...texts.map((text) => [label, text.textContent, text.getBoundingClientRect()]));
    }
    for (const [index, [label, words, a]] of shown.entries()) {
        if (!inside(a.left + 1, a.top + 1) || !inside(a.right - 1, a.bottom - 1))
            faults.push(`${words} is cut`);
        for (const [other, its, b] of shown.slice(index + 1)) {
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
            if (other !== label && across > 0 && down > 1) faults.push(`${words} lies on ${its}`);
        }
    }
    return [faults, shown.length];
}"""


def crowded(state, middle):
    """Everybody within 100 m of one place, and every third a wreck."""
    state = state.copy()
    for place, unit in enumerate(state.units):
        position = (middle[0] + place % 5 * 0.7 - 1.4, middle[1] + place // 5 % 5 * 0.7 - 1.4)
        state.change(unit, position=position, status="active" if place % 3 else "knocked_out", carrier=None)
    return state


@pytest.fixture(scope="module")
def scenes():
    found = []
    for key, scenario in READY.items():
        setup = scenario.setup(on_map=True)
        table = terrain_of(setup.map).map
        middle = setup.objectives[0].position if setup.objectives else (table.width / 2, table.height / 2)
        start = next(steps(setup, "labels"))
        # Drawn numbers make the widest labels.
        later = crowded(next(steps(disguised(replace(setup, hidden=False), "labels"), "labels")), middle)
        found += [(f"{key} at the start", view(start, "referee"), middle)]
        found += [(f"{key} in a crowd", view(later, "referee"), middle)]
    return found


@pytest.mark.parametrize("width", [390, 1280])
def test_on_the_screen_in_every_ready_scenario(new_page, member, scenes, width):
    page = sit(new_page(width=width), store.start_battle(member, READY["crossroads"].setup(on_map=True)), "a")
    for name, seen, middle in scenes:
        context = board_context(seen.map_json, "") | {"pieces": draw_pieces(seen)}
        board = render_to_string("combat/maps/board.html", context).partition("<details")[0]
        page.evaluate(SHOW, {"board": board, "address": "/static/combat/maps/board.js"})
        faults, count = page.evaluate(FAULTS, {"zoom": 0})
        assert not faults and count > len(on_the_map(seen)), name
        assert not page.evaluate(FAULTS, {"zoom": 4, "about": list(middle)})[0], name


def boxes_in(drawing):
    """Each word with its left, top, right and bottom in pixels, by the font's own widths."""
    for text in ElementTree.fromstring(drawing).iter("text"):
        x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
        half = width_of(text.text, size, bold=bool(text.get("font-weight"))) / 2
        yield text.text, (x - half, y - 0.76 * size, x + half, y + 0.24 * size)


def test_in_the_pictures_of_every_ready_scenario(scenes):
    for name, seen, _ in scenes:
        table = seen.terrain.map
        px = max(table.width / 760, table.height / 340)
        places = {feature.name for feature in table.features if feature.name and "zone" not in feature.kind}
        report, bare = (
            list(boxes_in(each))
            for each in (final_map(seen.map_json, seen, px), still_map(seen.map_json, px))
        )
        assert len(report) >= len(on_the_map(seen)) + len(places) + len(seen.objectives), name
        for words in (report, bare):
            assert places <= {each.partition(" · ")[0] for each, _ in words}, name
            for each, (left, top, right, bottom) in words:
                assert 0 <= left < right <= table.width / px and 0 <= top < bottom <= table.height / px, each
            for (first, a), (second, b) in combinations(words, 2):
                assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (name, first, second)
