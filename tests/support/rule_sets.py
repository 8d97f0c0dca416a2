"""Rule sets for tests: the manual's example, plain copies of weapons, and random valid ones."""

import random

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures
from afvdesign.rules.charts.file import charts_from_json
from afvdesign.rules.charts.house import COPYABLE, MalformedRules, blank_charts, house_charts

THURSDAY_FILE = {
    "format": "hulldown-rules/1",
    "name": "Thursday rules",
    "main_weapons": {
        "heavy_turret_gun": {"cost": 25000},
        "long_gun": {
            "like": "heavy_turret_gun",
            "name": "Long gun",
            "kg": 2800,
            "cost": 28000,
            "rof": 3,
            "round_cost": 120,
            "bands": [[1200, 45], [2400, 40], [4500, 35]],
        },
    },
}
THURSDAY = charts_from_json(THURSDAY_FILE)


def with_a_copy_of(weapon):
    """The print, with the weapon copied as "copy" and named "Copy"."""
    return house_charts("Copied", {"copy": weapon}, {})


def random_charts(seed):
    """From a few changes to nearly all: most near the print, and some at the very limits."""
    rng = random.Random(seed)
    added = {f"added_{n}": rng.choice(list(COPYABLE)) for n in range(rng.choice((0, 1, 3, 6)))}
    changed, extreme = rng.choice((0.02, 0.2, 0.8)), rng.choice((0, 0, 0.05, 0.3))
    values = {
        path: _value(rng, figure, extreme)
        for path, figure in figures(blank_charts(tuple(sorted(added.items())))).items()
        if figure.kind != "text" and rng.random() < (0.6 if figure.is_house else changed)
    }
    values["hull.cost_per_ton"] = PRINTED.hull.cost_per_ton + rng.randint(1, 500)
    while True:
        try:
            return house_charts(f"Random rules {seed}", added, values)
        except MalformedRules as refusal:
            for path, _ in refusal.faults:
                if path.startswith("speeds.") and not values.get(path, figures(PRINTED)[path].value):
                    values[path] = 20
                else:
                    values.pop(path, None)


def _value(rng, figure, extreme):
    spec = figure.spec
    if spec.choices:
        return rng.choice(list(spec.choices))
    if rng.random() < extreme:
        return rng.choice((spec.low, spec.high))
    near = figure.value * rng.uniform(0.5, 1.6) + rng.uniform(-1.5, 1.5)
    near = round(near, spec.places) if spec.places else round(near / spec.step) * spec.step
    return min(max(near, spec.low), spec.high)
