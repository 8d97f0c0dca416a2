"""The odds lab's drawings, as SVG. Chances become floats only here."""

from collections.abc import Sequence
from math import cos, log10, radians, sin
from typing import NamedTuple

from markupsafe import Markup

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.fire.gunnery import ASPECT_LIMITS
from combat.rules.odds.exact import Odds
from combat.rules.odds.matchup import GROUND_ASPECTS, Danger, Stretch
from combat.rules.odds.search.brief import Point
from hulldown.core.formats import format_credits, format_distance, format_percent
from hulldown.core.svg import element, number

SHADES = 5
_DANGER_RADIUS = 130
_LEAST_LABELLED_BAR = 13


class Tick(NamedTuple):
    at: float
    label: str


def shade(ways: int, total: int) -> int:
    """0 for no chance at all, then 1 to SHADES in equal steps."""
    return -(-SHADES * ways // total)


def _spaced(ticks: list[Tick], gap: float) -> list[Tick]:
    """Drops ticks whose labels would collide, keeping the farthest."""
    kept: list[Tick] = []
    for tick in reversed(ticks):
        if not kept or kept[-1].at - tick.at >= gap:
            kept.append(tick)
    return kept[::-1]


def range_chart(rows: list[tuple[Stretch, Odds]], names: tuple[str, str]) -> Markup:
    """One column for each stretch, all as wide, so that the short bands stay readable beside the long."""
    step = 300 / len(rows)
    columns, ticks, in_words = [], [Tick(0, "0")], []
    for place, (stretch, odds) in enumerate(rows):
        x, chances = place * step, (odds.first_wins, odds.second_wins)
        (first, second), figures = (
            (100 * float(chance) for chance in chances),
            list(map(format_percent, chances)),
        )
        title = f"To {format_distance(stretch.far_m)}: {names[0]} {figures[0]}, {names[1]} {figures[1]}"
        columns.append(
            element(
                "g",
                element("title", title),
                element("rect", class_="side-0", x=x, y=100 - first, width=step, height=first),
                element("rect", class_="side-1", x=x, width=step, height=second),
                (
                    element("text", figure.removesuffix("%"), class_="inside", x=x + step / 2, y=y)
                    for figure, height, y in zip(figures, (first, second), (96, 11), strict=True)
                    if height > _LEAST_LABELLED_BAR
                ),
            )
        )
        ticks.append(Tick(x + step, f"{stretch.far_m / 1000:g}"))
        in_words.append(f"{title}.")
    return element(
        "svg",
        element("rect", class_="neither", width=300, height=100),
        columns,
        (
            element("text", label, x=-4, y=y, text_anchor="end")
            for y, label in ((3, "100%"), (53, "50%"), (100, "0"))
        ),
        (element("text", label, x=x, y=113, text_anchor="middle") for x, label in _spaced(ticks, 24)),
        class_="odds-plot",
        viewBox="-32 -6 344 124",
        role="img",
        aria_label=" ".join(in_words),
    )


def danger_plot(danger: Danger, options: RulesOptions, firer: str, target: str) -> Markup:
    """Seen from above with the bow up, to scale, out to the firer's longest reach."""
    limits = (0, *ASPECT_LIMITS[options.aspects], 180)
    stretches = [stretch for stretch, _ in danger["front"]]
    scale = _DANGER_RADIUS / stretches[-1].far_m if stretches else 0
    zones = [
        element(
            "path",
            element(
                "title", f"{aspect.capitalize()}, out to {format_distance(far)}: {format_percent(chance)}"
            ),
            class_=f"shade-{shade(chance.numerator, chance.denominator)}",
            d="".join(_sector(near * scale, far * scale, *arc) for arc in ((start, end), (-end, -start))),
        )
        for aspect, start, end in zip(GROUND_ASPECTS, limits, limits[1:], strict=False)
        for (near, far), chance in danger[aspect]
        if chance
    ]
    rings = _spaced([Tick(far * scale, format_distance(far)) for _, far in stretches], 13)
    spokes = [f"M0 0L{_point(_DANGER_RADIUS, side * angle)}" for angle in limits[1:-1] for side in (1, -1)]
    return element(
        "svg",
        zones,
        element("path", class_="grid", d="".join(spokes)),
        (element("circle", class_="grid", r=ring.at) for ring in rings),
        element("path", class_="hull", d="M0 -8L4 -4V7H-4V-4Z"),
        (
            element("text", label, class_="haloed", y=at + 3, text_anchor="middle")
            for at, label in rings
            if at > 14
        ),
        element("text", "front", y=-135, text_anchor="middle"),
        class_="odds-plot odds-danger",
        viewBox="-140 -146 280 284",
        role="img",
        aria_label=f"{target} from above, with the places that {firer} can disable it from. "
        "The list below gives the ranges.",
    )


def _point(radius: float, degrees: float) -> str:
    return f"{radius * sin(radians(degrees)):.1f} {-radius * cos(radians(degrees)):.1f}"


def _sector(inner: float, outer: float, start: float, end: float) -> str:
    return (
        f"M{_point(outer, start)}A{outer:.1f} {outer:.1f} 0 0 1 {_point(outer, end)}"
        f"L{_point(inner, end)}A{inner:.1f} {inner:.1f} 0 0 0 {_point(inner, start)}Z"
    )


class Found(NamedTuple):
    """A point of a search's front, with its design in words and the address that opens it."""

    point: Point
    summary: str
    address: str
    # For a price that rests on a house figure.
    mark: str


def front_curve(front: Sequence[Found]) -> Markup:
    """Steps of chance against cost. Cost is on a log scale, since a front can span a thousandfold."""
    width, height = 420, 220
    low, high = log10(front[0].point.cost) - 0.1, log10(front[-1].point.cost) + 0.1

    def across(cost: int) -> float:
        return width * (log10(cost) - low) / (high - low)

    grid, dots, path = list[Markup](), list[Markup](), f"M0 {height}"
    for percent in range(0, 101, 25):
        y = height * (1 - percent / 100)
        grid.append(element("path", class_="grid", d=f"M0 {number(y)}H{width}"))
        grid.append(element("text", f"{percent}%", x=-5, y=y + 4, text_anchor="end"))
    steps = (10, 20, 50) if high - low > 1 else (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
    costs = [step * 10**power for power in range(3, 9) for step in steps]
    ticks = [Tick(across(cost), _axis_label(cost)) for cost in costs if low <= log10(cost) <= high]
    for x, label in _spaced(ticks, 56):
        grid.append(element("path", class_="grid", d=f"M{number(x)} 0V{height + 4}"))
        grid.append(element("text", label, x=x, y=height + 17, text_anchor="middle"))
    for point, summary, address, mark in front:
        x, y = across(point.cost), height * (1 - float(point.chance))
        path += f"H{number(x)}V{number(y)}"
        title = element(
            "title", f"{format_credits(point.cost)}{mark}, {format_percent(point.chance, 1)}: {summary}"
        )
        dots.append(element("a", title, element("circle", class_="dot", cx=x, cy=y, r=5), href=address))
    return element(
        "svg",
        grid,
        element("path", class_="curve", d=f"{path}H{width}"),
        dots,
        class_="odds-plot odds-front",
        viewBox="-38 -10 482 252",
        role="group",
        aria_label="The front; each point opens its design",
    )


def _axis_label(cost: int) -> str:
    return f"MCr{cost / 10**6:g}" if cost >= 10**6 else f"Cr{cost // 1000}k"
