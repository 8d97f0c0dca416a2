"""The designer's live update and the JSON route, each on a different design every time."""

from collections.abc import Iterator
from itertools import cycle

from afvdesign.designer.values import to_values
from afvdesign.rules.charts.file import read_rule_set
from afvdesign.rules.charts.terms import TECH_LEVELS
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import EXAMPLES, example
from afvdesign.rules.design.file import design_to_json
from afvdesign.rules.design.starters import starter
from afvdesign.rules.fixes.refit import refitted
from benchmarks.harness import Bench
from benchmarks.rule_set import CHARTS, HOUSE_RULES

ROUNDS = 300


def run(bench: Bench) -> None:
    browser = bench.browser()
    legal = [
        *map(example, EXAMPLES),
        *(starter(role, level) for role in ("tank", "apc") for level in TECH_LEVELS),
    ]
    legal = [design for design in legal if evaluate(design).legal]
    overweight = [design.but(armor=design.armor.but(layers=design.armor.layers + 2)) for design in legal]
    outdated = [design.but(tech_level=design.tech_level - 2) for design in legal if design.tech_level >= 8]
    outdated = [design for design in outdated if not evaluate(design).legal]
    ancient = [design.but(tech_level=6) for design in legal if design.tech_level >= 12]
    ancient += [example(key).but(tech_level=6) for key in ("kiyoshi", "meson-carrier")]
    charts = read_rule_set(HOUSE_RULES.read_bytes()).charts
    assert not any(evaluate(design).legal for design in overweight)

    for label, designs, fit in (
        ("a legal design", legal, []),
        ("an overweight design, with its fixes", overweight, []),
        ("the TL lowered by two, with every fix", outdated, []),
        ("a high-tech vehicle lowered to TL6", ancient, []),
        ("fitting the hull", overweight, ["on"]),
        ("a legal design under house rules", [refitted(design, charts) for design in legal], []),
        ("an overweight design under house rules", [design.under(charts) for design in overweight], []),
    ):
        forms = iter([to_values(design) | {"fit": fit} for design in _never_the_same(designs)])
        bench.against_ping(
            f"Designer update, {label}",
            lambda forms=forms: browser.post("/design/update/", next(forms), htmx=True),  # type: ignore[misc]
            at_most=12,
            rounds=ROUNDS,
        )

    files = iter([design_to_json(design) for design in _never_the_same(legal + overweight)])
    bench.against_ping(
        "POST /api/v1/designs/evaluate",
        lambda: browser.post("/api/v1/designs/evaluate", json=next(files)),
        at_most=2.5,
        rounds=ROUNDS,
    )


def _never_the_same(designs: list[Design]) -> Iterator[Design]:
    for number, design in zip(range(2 * ROUNDS), cycle(designs)):
        ruled = design if design.rules else design.under(CHARTS)
        yield ruled.but(name=f"{design.name} {number}", extras=[{"name": "Spares", "cost": number}])
