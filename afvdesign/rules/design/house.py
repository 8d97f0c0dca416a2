"""Which of a design's figures are house ones, and what the print has in their place."""

from collections.abc import Iterator
from itertools import compress, groupby
from typing import Any, NamedTuple

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.figures import HOUSE_MARK, Figure, figures, house_figures
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from afvdesign.rules.design.summary import missile_sources
from afvdesign.rules.design.worksheet import Line


class HouseNote(NamedTuple):
    part: str
    text: str

    def __str__(self) -> str:
        return f"{self.part}: {self.text}"


class Marks(NamedTuple):
    """The house mark for each total that rests on a house figure, or else nothing."""

    weight: str = ""
    cost: str = ""
    crew: str = ""
    armor: str = ""
    size: str = ""


def mark(is_house: object) -> str:
    return HOUSE_MARK if is_house else ""


def marked_lines(evaluation: Evaluation) -> tuple[Line, ...]:
    """The worksheet for showing. A ruling is dropped where the club has put in all its own figures."""
    charts = evaluation.design.charts
    if charts.is_printed:
        return evaluation.lines
    return tuple([_marked(charts, line) for line in evaluation.lines])


def _house_sources(charts: Charts, line: Line) -> list[str]:
    """An added weapon's own lines are house ones. Its crew and power are so only if they were changed."""
    paths = filter(charts.is_house, line.sources)
    return [path for path in paths if line.group == "weapons" or path in charts.changes]


def _marked(charts: Charts, line: Line) -> Line:
    if not _house_sources(charts, line):
        return line
    listed = figures(charts)
    doubtful = [path for path in line.sources if path in listed and listed[path].spec.ruling == line.ruling]
    is_settled = doubtful and all(path in charts.changes for path in doubtful)
    return line._replace(house=True, ruling="" if is_settled else line.ruling)


def marks_of(evaluation: Evaluation) -> Marks:
    design, charts = evaluation.design, evaluation.design.charts
    if charts.is_printed:
        return Marks()
    house = [(path, line) for line in evaluation.lines for path in _house_sources(charts, line)]
    main = design.main_weapon
    return Marks(
        weight=mark(any(not _is_price(path) for path, _ in house)),
        # What is priced by the ton is dearer if it is heavier.
        cost=mark(any(_is_price(path) or line.hundredths_per_ton for path, line in house)),
        crew=mark(main and house_figures(charts, f"{charts.path_of(main.type)}.gunners")),
        armor=armor_mark(design),
        size=mark(evaluation.category != PRINTED.category_of(design.tons)),
    )


def house_pricing(design: Design) -> str:
    """The name of its rule set, if its price rests on a house figure."""
    return design.rules.name if design.rules and marks_of(evaluate(design)).cost else ""


def marked_throws(charts: Charts) -> list[tuple[str, str]]:
    """Each band's name and its throw, such as "6+†"."""
    return [
        (band, f"{needs}+{mark(charts.is_house(f'throws.{place}'))}")
        for place, (band, needs) in enumerate(charts.band_throws)
    ]


def armor_mark(design: Design) -> str:
    return mark(
        design.rules and design.armor.total_layers and house_figures(design.rules, *_armor_sources(design))
    )


def _is_price(path: str) -> bool:
    field = path.rpartition(".")[2]
    return "cost" in field or "price" in field


def house_notes(evaluation: Evaluation) -> list[HouseNote]:
    """Every house figure that bears on the design, part by part, each with the one that it replaces."""
    charts = evaluation.design.charts
    if charts.is_printed:
        return []
    used = _figures_used(evaluation)
    return [
        _note(charts, list(alike)) for _, alike in groupby(used, lambda figure: (figure.table, figure.row))
    ]


def changed_figures(before: Evaluation, after: Evaluation) -> list[HouseNote]:
    """For one design under two rule sets: each figure of the charts that bears on it and differs."""
    old, new = figures(before.design.charts), figures(after.design.charts)
    used = {figure.path for each in (before, after) for figure in _figures_used(each)}
    changed = [
        now for path, now in new.items() if path in used and path in old and old[path].value != now.value
    ]

    def told(now: Figure) -> str:
        return f"{_in_lower_case(now.label)} {now.in_words(old[now.path].value)} → {now.in_words(now.value)}"

    return [HouseNote(part, "; ".join(map(told, alike))) for part, alike in groupby(changed, _part)]


def reported(evaluation: Evaluation) -> dict[str, Any]:
    """As the command prints it and the JSON route returns it."""
    report, rules = evaluation.as_json(), evaluation.design.rules
    if rules:
        report["rules"] = rules.name
        report["house_figures"] = [
            {"path": figure.path, "value": figure.value, "printed": figure.printed}
            for figure in _figures_used(evaluation)
        ]
    return report


def _figures_used(evaluation: Evaluation) -> tuple[Figure, ...]:
    charts = evaluation.design.charts
    paths = charts.house_paths.intersection(_sources(evaluation))
    return house_figures(charts, *paths) if paths else ()


def _note(charts: Charts, changed: list[Figure]) -> HouseNote:
    first = changed[0]
    told = [
        f"{_in_lower_case(figure.label)} {figure.in_words(figure.value)} "
        f"({figure.standing} {figure.in_words(figure.printed)})"
        for figure in changed
        if not figure.names_a_copy
    ]
    if first.like:
        told.insert(0, f"an added weapon, copied from the {_in_lower_case(charts.weapons[first.like].name)}")
    return HouseNote(_part(first), "; ".join(told))


def _part(figure: Figure) -> str:
    chart = figure.path.partition(".")[0]
    is_named = figure.row and chart not in ("speeds", "armor", "categories", "missile_ranges")
    return figure.row if is_named else ", ".join(filter(None, (figure.table, figure.row)))


def _in_lower_case(label: str) -> str:
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def _armor_sources(design: Design) -> Iterator[str]:
    yield f"armor.{design.charts.armor_key(design.tech_level)}.points"
    yield "aspects"
    if design.armor.layers:
        yield f"slopings.{design.armor.sloping}.points_per_layer"
        if design.configuration == "non_turreted":
            yield "configurations.non_turreted_points"
    if design.armor.ablative_layers:
        yield "ablative"


def _weapon_sources(design: Design) -> Iterator[str]:
    charts, main = design.charts, design.main_weapon
    for fitted in filter(None, (main, *design.secondary_weapons)):
        own = charts.path_of(fitted.type)
        yield from (own, "throws")
        if fitted.type in charts.added:
            # A copy keeps the changes to its original where it has none of its own.
            original = charts.path_of(charts.added[fitted.type])
            for figure in house_figures(charts, original):
                if own + figure.path.removeprefix(original) not in charts.changes:
                    yield figure.path
    fired_by = main.type if main and charts.main_weapons[main.type].fires_missiles else ""
    if (fired_by or design.fixed_missiles) and design.tech_level in charts.missile_ranges:
        yield from (*missile_sources(design, fired_by), "throws")
    if main:
        yield from [f"shells.{shell}" for shell in main.shells.carried()]


def _sources(evaluation: Evaluation) -> Iterator[str]:
    design, charts = evaluation.design, evaluation.design.charts
    for line in evaluation.lines:
        if line.sources:
            yield from line.sources
            # A part's TL, and any limit that goes with it.
            yield f"{line.sources[0].rpartition('.')[0]}.tech_level"
    yield from _weapon_sources(design)
    if evaluation.speeds:
        yield f"speeds.{design.suspension}.{charts.speed_row(design.tons, design.double_power)}"
    if "ranging_gear" in design.modifications:
        # What a ranging vehicle needs goes by the best of its TL.
        yield from ("sensors.doppler_radar.tech_level", "sensors.tactical_radar.tech_level")
        yield from (f"computers.{model}.tech_level" for model in charts.computers)
    if design.double_power:
        yield f"speeds.{design.suspension}.{charts.speed_row(design.tons, double_power=False)}"
    if design.armor.total_layers:
        yield from _armor_sources(design)
    yield f"suspensions.{design.suspension}"
    applies = {
        "categories": evaluation.category != PRINTED.category_of(design.tons)
        or any(
            problem.code in ("carriage_too_heavy", "both_secondary_mounts") for problem in evaluation.problems
        ),
        "rockets": design.main_weapon and design.main_weapon.rocket,
        "mine_strip": design.mine_strips,
        "pod": design.pod_sensors,
        "mounts.weapons_per_mount": design.secondary_weapons,
        "mounts.fixed_missiles": design.fixed_missiles,
        "discharger_rounds.most_smoke": design.discharger and design.discharger.type == "smoke",
        "configurations.carriage_layers": design.configuration in ("anti_aircraft", "self_propelled"),
        "configurations.aa_guns": design.configuration == "anti_aircraft",
    }
    yield from compress(applies, applies.values())
