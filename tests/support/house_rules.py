"""Stored rule sets for tests."""

from django.db import transaction

from afvdesign.house_rules import drafts
from afvdesign.house_rules.choosing import make_default
from afvdesign.models import HouseRules
from afvdesign.rules.charts.file import RuleSet


@transaction.atomic
def stored(author, charts, *, default=False, reasons=None):
    """Saves the charts as the next revision of the rule set of their name, or as the first of a new one."""
    rule_set = RuleSet(charts.name, charts, reasons or {})
    house_rules = HouseRules.objects.filter(name=charts.name).first() or drafts.start(author, rule_set)
    drafts.keep(drafts.current(house_rules, author), rule_set)
    revision = drafts.save(drafts.current(house_rules, author), charts.name, "")
    if default:
        make_default(revision)
    return revision
