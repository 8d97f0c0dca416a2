"""Charts on the magazine's scale of 1 to 9. Places are percentages, so a chart fits any width unstretched."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from hulldown.core.svg import element, number

_DOT_STEP = 6


class Mark(NamedTuple):
    rating: float
    title: str
    url: str


def along(rating: float) -> str:
    return f"{number((rating - 1) * 12.5)}%"


def _scale(height: int, *marks: str | None) -> Markup:
    """Every chart stands beside its figures in text. The style sheet rules the grid.

    A page draws fifty, so these and their marks are written out. Anything with words in it is an `element`.
    """
    inside = "".join(filter(None, marks))
    return Markup(f'<svg class="scale" width="100%" height="{height}" aria-hidden="true">{inside}</svg>')


def _band(low: float, high: float, kind: str) -> str:
    return f'<rect class="{kind}" x="{along(low)}" y="30%" width="{along(1 + high - low)}" height="40%"/>'


def _dot(rating: float, kind: str, radius: int = 6) -> str:
    return f'<circle class="{kind}" cx="{along(rating)}" cy="50%" r="{radius}"/>'


def axis() -> Markup:
    ticks = (element("text", str(tick), x=along(tick), y=12) for tick in range(1, 10))
    return element("svg", ticks, class_="axis", width="100%", height=14, role="img", aria_label="From 1 to 9")


def bar(rating: float | None) -> Markup:
    filled = element("rect", class_="bar", y="15%", width=along(rating), height="70%") if rating else None
    return _scale(16, filled)


def lost_bar(low: float, high: float) -> Markup:
    return _scale(16, _band(low, max(high, low + 0.04), "lost-span"))


def share_bar(percentage: float) -> Markup:
    filled = element("rect", class_="bar", width=f"{number(percentage)}%", height="100%")
    return element("svg", filled, class_="share", width="100%", height=11, aria_hidden="true")


def mean_and_spread(mean: float, spread: float) -> Markup:
    return _scale(20, _band(max(1, mean - spread), min(9, mean + spread), "band"), _dot(mean, "now"))


def then_and_now(then: float, now: float) -> Markup:
    return _scale(20, _band(min(then, now), max(then, now), "band"), _dot(then, "then", 7), _dot(now, "now"))


def strip(games: Sequence[Mark], mean: float | None, company: float | None) -> Markup:
    """A dot for each game, with equals stacked; a stroke at their mean; a ring for the company."""
    equals, placed = Counter(game.rating for game in games), Counter[float]()
    dots = []
    for game in games:
        y = 16 + (placed[game.rating] - (equals[game.rating] - 1) / 2) * _DOT_STEP
        placed[game.rating] += 1
        dot = element(
            "circle", element("title", game.title), class_="dot", cx=along(game.rating), cy=y, r=3.5
        )
        dots.append(element("a", dot, href=game.url, tabindex=-1))
    stroke = element("line", class_="mean", x1=along(mean), x2=along(mean), y1=2, y2=30) if mean else None
    return _scale(32, *dots, stroke, _dot(company, "company") if company else None)


def histogram(counts: Sequence[int]) -> Markup:
    """Nine bars, up to 24 high. A bar with anything in it is always seen."""
    top = max(counts)
    path = "".join([f"M{place}5 25v-{24 * count // top or 1}" for place, count in enumerate(counts) if count])
    inside = f'<title>Votes for 1 to 9: {" ".join(map(str, counts))}</title><path d="{path}"/>'
    return Markup(f'<svg class="histogram" viewBox="0 0 90 26" role="img">{inside}</svg>')
