"""Moving a design to other rules: what that would do, and which newer revision its owner is offered."""

from dataclasses import dataclass
from functools import cache

from afvdesign.house_rules.choosing import club_default, stored_as
from afvdesign.library.changes import Effect, difference
from afvdesign.library.saving import Draft
from afvdesign.models import HouseRules, Revision, RulesRevision, Vehicle
from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.house import HouseNote, changed_figures
from hulldown.core.models import Member


@dataclass(frozen=True)
class Move:
    design: Design
    """As it would be."""
    lacked: list[str]
    """Its weapons that those rules lack. Each gives way to the printed weapon that it copies."""
    effects: list[Effect]
    """Only the figures that change."""
    new_problems: list[str]
    figures: list[HouseNote]
    """Those of the charts. Some, such as a howitzer's range, show in no total."""


def move(design: Design, charts: Charts) -> Move:
    moved = design.under(charts)
    before, after = evaluate(design), evaluate(moved)
    known = {problem.message for problem in before.problems}
    return Move(
        design=moved,
        lacked=design.weapons_not_in(charts),
        effects=[each for each in difference(Draft(design), Draft(moved)).effects if each.change],
        new_problems=[each.message for each in after.problems if each.message not in known],
        figures=changed_figures(before, after),
    )


def newer_revision(charts: Charts) -> RulesRevision | None:
    """Of the rule set that these charts came from. The club's default goes before any that is newer still."""
    used = stored_as(charts)
    if used is None or used.house_rules.retired:
        return None
    default = club_default()
    is_adopted = default and default.house_rules_id == used.house_rules_id and default.number > used.number
    newer = default if is_adopted else used.house_rules.latest()
    return newer if newer and newer.charts != charts else None


def vehicles_behind(owner: Member, house_rules: HouseRules) -> list[Vehicle]:
    """The member's own designs that are offered a newer revision of this rule set."""
    own = Vehicle.objects.filter(owner=owner, binned=False, rule_set__in=house_rules.revisions.values("name"))
    carrying = Revision.objects.latest_of(own).order_by("vehicle__sort_name")
    offered = cache(newer_revision)
    return [
        each.vehicle
        for each in carrying
        if (newer := offered(each.design.charts)) and newer.house_rules_id == house_rules.pk
    ]
