"""The part of a house rules page that says what a change would do. A large library makes it a job."""

import hashlib
import json
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from afvdesign.house_rules import drafts
from afvdesign.house_rules.access import revision_or_print, rules_to_change
from afvdesign.house_rules.choosing import charts_of, default_revision
from afvdesign.models import Revision, RulesRevision, Vehicle
from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.file import RuleSet, read_rule_set, write_rule_set
from combat.house_rules.effect import LEAGUE_RANGE_M, Changed, Place, work_out
from hulldown.core import jobs
from hulldown.core.access import admins_only, member_of, members_only
from hulldown.core.models import Job
from hulldown.core.throttle import refusal_if_over

# So few designs take about a tenth of a second, and a job might wait behind a long one.
MAX_AT_ONCE = 80
_TEMPLATE = "combat/house_rules/effect.html"


@members_only
@require_safe
@never_cache
def of_draft(request: HttpRequest, pk: int) -> HttpResponseBase:
    draft = drafts.current(rules_to_change(request, pk), member_of(request))
    return _reply(request, draft.latest, draft.rule_set.charts)


@admins_only
@require_safe
@never_cache
def of_default(request: HttpRequest) -> HttpResponseBase:
    chosen = revision_or_print(request, request.GET.get("rules"))
    return _reply(request, default_revision(request), charts_of(chosen))


def _reply(request: HttpRequest, until_now: RulesRevision | None, after: Charts) -> HttpResponseBase:
    before = charts_of(until_now)
    if before.same_figures(after):
        return render(request, _TEMPLATE, {"same": True})
    visible = Vehicle.objects.visible_to(request.user)
    latest = Revision.objects.latest_of(visible).order_by("-vehicle__updated", "vehicle_id")
    revisions = list(latest.values_list("pk", flat=True))
    if len(revisions) <= MAX_AT_ONCE:
        return _shown(request, until_now, work_out(revisions, before, after, lambda *progress: None))
    old, new = (write_rule_set(RuleSet("Rules", charts)) for charts in (before, after))
    # A design that has since been hidden from this member makes another subject, so it is never shown again.
    subject = hashlib.sha256(json.dumps([revisions, old, new]).encode()).hexdigest()
    mine = Job.objects.filter(owner=member_of(request), work=f"{__name__}.{run_effect.__name__}")
    job = mine.filter(arguments__subject=subject).first()
    if job is None:
        if refusal := refusal_if_over(request, "house rules", 20):
            return refusal
        mine.filter(state=Job.State.WAITING).delete()
        terms: dict[str, Any] = {"subject": subject, "revisions": revisions, "before": old, "after": new}
        job = jobs.start(request, run_effect, "Trying house rules", back=request.get_full_path(), **terms)
    if job.state == Job.State.DONE and job.result:
        return _shown(request, until_now, job.result)
    if job.state == Job.State.FAILED:
        # So that asking again tries again.
        mine.filter(pk=job.pk).delete()
    return render(request, _TEMPLATE, {"job": job})


@jobs.job(jobs.LONG, run_again=True)
def run_effect(
    running: jobs.Running, subject: str, revisions: list[int], before: str, after: str
) -> jobs.Done:
    old, new = (read_rule_set(text.encode()).charts for text in (before, after))
    return jobs.Done(running.job.back, result=work_out(revisions, old, new, running.progress))


def _shown(request: HttpRequest, until_now: RulesRevision | None, effect: dict[str, Any]) -> HttpResponseBase:
    rows = {
        "changed": [Changed(*each) for each in effect["changed"]],
        "places": [Place(*each) for each in effect["places"]],
        "range_m": LEAGUE_RANGE_M,
        "until_now": until_now,
    }
    return render(request, _TEMPLATE, effect | rows)
