"""Brings a page up to date by sending only what has changed since the version that it shows."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from combat.battles.coach import slot
from combat.battles.drawing import pieces, silhouettes
from combat.battles.drawing.markers import draw_markers
from combat.battles.play import cards, log
from combat.battles.play.by_post import is_awaited
from combat.battles.play.dock import Dock
from combat.battles.play.plotting import Plotting
from combat.battles.play.resting import is_ready
from combat.battles.seats import LogPage, Sitting
from combat.battles.storage.positions import News
from combat.engine.model.basics import SIDES, Side
from combat.engine.player.view import View

Look = TypeVar("Look")

_FIRST_TAG = re.compile(r"\s*<\w+")
_SHORT_PHASES = {"Artillery": "Arty", "Sighting": "Sight"}


def draw_bar(sitting: Sitting) -> str:
    view = sitting.view
    fired = view.phase.activity == "fire"
    context = {
        "view": view,
        "version": str(sitting.version),
        "title": _title(sitting),
        "plotting": isinstance(sitting, Plotting),
        "ready": " ".join([*(unit.id for unit in view.units.values() if is_ready(unit)), *view.riflemen]),
        "fired": " ".join(unit.id for unit in view.units.values() if fired and unit.state.attacked_with),
        "steps": [(step.standing, _short(step.label)) for step in view.bar],
    }
    return render_to_string("combat/play/bar.html", context)


def _title(sitting: Sitting) -> str:
    view = sitting.real.view if isinstance(sitting, Plotting) else sitting.view
    awaited = view.role in SIDES and is_awaited(view) and not sitting.battle.computer_at(view.role)
    return "Your turn: " * awaited + view.name


def draw_cards(view: View, side: Side) -> SafeString:
    return mark_safe(
        "".join(cards.draw_card(cards.card_of(row)) for row in cards.rows_of(view, side).values())
    )


def news_of(sitting: Sitting, news: News | None, read_log: Callable[[], LogPage]) -> Iterator[str]:
    """Out-of-band swaps for all but the dock. A page that is too far behind for `news` is sent everything."""
    view = sitting.view
    yield _replacing(draw_bar(sitting))
    yield _replacing(slot.draw_words(sitting))
    if symbols := _new_symbols(view, news):
        yield f"<svg>{_into('symbols', symbols, 'beforeend' if news else 'innerHTML', 'g')}</svg>"
    for side in SIDES:
        if news:
            rows = cards.rows_of(news.before, side), cards.rows_of(view, side)
            yield from _changes(*rows, cards.card_of, cards.draw_card, "pick", f"cards-{side}")
        else:
            yield _into(f"cards-{side}", draw_cards(view, side))
    if view.on_map:
        yield f"<svg>{''.join(_map_changes(view, news))}</svg>"
    if news and not news.rewound:
        yield _into("log", log.draw_log(news.passages), "afterbegin", "ol") if news.passages else ""
    else:
        page = read_log()
        yield _into("log", log.draw_log(page.passages, more=page.more), tag="ol")


def dock_swaps(dock: Dock, shown: str | None, on_map: bool) -> Iterator[str]:
    """`shown` is the identity of the dock that the page has, if what is entered in it is to be kept."""
    yield _replacing(dock.html, "morph" if shown == dock.identity else "true")
    if on_map:
        yield f"<svg>{_into('outlook', dock.outlook, tag='g')}{plan_swap(dock.plans)}</svg>"


def plan_swap(drawing: str) -> str:
    return _into("plans", drawing, tag="g")


def refusal_swap(reason: str) -> str:
    return _replacing(render_to_string("combat/play/dock.html#refusal", {"refusal": reason}))


def _new_symbols(view: View, news: News | None) -> str:
    if news is None:
        # A map's come with its pieces.
        return "" if view.on_map else "".join(each.symbols for each in silhouettes.kinds_in(view))
    if view.units.keys() <= news.before.units.keys():
        return ""
    had = silhouettes.kinds_in(news.before)
    return "".join(each.symbols for each in silhouettes.kinds_in(view) if each not in had)


def _map_changes(view: View, news: News | None) -> Iterator[str]:
    if news is None:
        yield _into("pieces", pieces.draw_pieces(view), tag="g")
        return
    if (markers := draw_markers(view)) != draw_markers(news.before):
        yield _replacing(markers)
    units = pieces.on_the_map(news.before), pieces.on_the_map(view)
    yield from _changes(
        *units, partial(pieces.counter_of, view), pieces.draw_counter, "piece", "counters", "g"
    )


def _changes(
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    look_of: Callable[[Any], Look],
    draw: Callable[[Look], str],
    prefix: str,
    container: str,
    tag: str = "div",
) -> Iterator[str]:
    """For a list of elements whose ids are PREFIX-KEY, and which keep their order."""
    for key in before:
        if key not in after:
            yield f'<{tag} id="{prefix}-{key}" hx-swap-oob="delete"></{tag}>'
    place = f"afterbegin:#{container}"
    for key, value in after.items():
        if key not in before:
            yield f'<{tag} hx-swap-oob="{place}">{draw(look_of(value))}</{tag}>'
        elif value != before[key] and (look := look_of(value)) != look_of(before[key]):
            yield _replacing(draw(look))
        place = f"afterend:[id='{prefix}-{key}']"


def _replacing(html: str, style: str = "true") -> str:
    return _FIRST_TAG.sub(rf'\g<0> hx-swap-oob="{style}"', str(html), count=1)


def _into(container: str, html: str, style: str = "innerHTML", tag: str = "div") -> str:
    return f'<{tag} hx-swap-oob="{style}:#{container}">{html}</{tag}>'


def _short(label: str) -> str:
    word, _, side = label.partition(" ")
    return f"{_SHORT_PHASES.get(word, word)} {side}".strip()
