"""The rules that the benchmarks run under: the print, or the rule-set file that BENCHMARK_RULES names."""

import os
from pathlib import Path

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.file import read_rule_set
from combat.engine.model import fitting
from combat.engine.model.setup import Setup

HOUSE_RULES = Path(__file__).with_name("house-rules.json")
_FILE = os.environ.get("BENCHMARK_RULES")
CHARTS = read_rule_set(Path(_FILE).read_bytes()).charts if _FILE else PRINTED


def ruled(setup: Setup) -> Setup:
    """Under those rules, with its vehicles rebuilt to fit."""
    setup = fitting.under_rules(setup, CHARTS)
    return fitting.rebuilt(setup, fitting.misfits(setup))
