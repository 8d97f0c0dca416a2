"""Reading rule sets: the list, one with its history, and its file."""

from itertools import zip_longest
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from afvdesign.house_rules import drafts
from afvdesign.house_rules.access import revision_to_read, rules_to_read
from afvdesign.house_rules.choosing import default_revision
from afvdesign.house_rules.differences import differences, from_the_print
from afvdesign.house_rules.moving import vehicles_behind
from afvdesign.models import HouseRules, RulesRevision
from afvdesign.rules.charts.file import MAX_FILE_BYTES
from afvdesign.rules.design.link import rules_token
from hulldown.core.access import browsing, member_of, members_only
from hulldown.core.downloads import attachment
from hulldown.core.paging import page_of

REVISIONS_A_PAGE = 10


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"default": default_revision(request), "max_file_bytes": MAX_FILE_BYTES}
    if request.user.is_authenticated:
        member = member_of(request)
        seen = HouseRules.objects.seen_by(member).select_related("owner").order_by("retired", "name_key")
        drafted = seen.filter(drafts__author=member, retired=False)
        context["page"] = page_of(request, seen)
        context["drafted"] = [each for each in drafted if drafts.current(each, member).has_changes]
    return render(request, "afvdesign/house_rules/index.html", context)


@members_only
@require_safe
def show(request: HttpRequest, pk: int) -> HttpResponse:
    house_rules = rules_to_read(request, pk)
    latest = house_rules.latest()
    return _revision_page(request, latest) if latest else redirect("house_rules:draft", pk)


@browsing
@require_safe
def revision(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    return _revision_page(request, revision_to_read(request, pk, number))


def _revision_page(request: HttpRequest, shown: RulesRevision) -> HttpResponse:
    house_rules, default = shown.house_rules, default_revision(request)
    in_charge = house_rules.in_charge_of(request.user)
    context: dict[str, Any] = {
        "house_rules": house_rules,
        "revision": shown,
        "differences": from_the_print(shown.rule_set),
        "rules_token": rules_token(shown.charts),
        "default": default if default and default.house_rules_id == house_rules.pk else None,
        "in_charge": in_charge,
        "may_change": in_charge and not house_rules.retired,
    }
    if request.user.is_authenticated:
        member = member_of(request)
        context |= _history(request, house_rules)
        context["has_draft"] = in_charge and drafts.current(house_rules, member).has_changes
        context["behind"] = vehicles_behind(member, house_rules)
    return render(request, "afvdesign/house_rules/revision.html", context)


def _history(request: HttpRequest, house_rules: HouseRules) -> dict[str, Any]:
    page = page_of(request, range(house_rules.version, 0, -1), REVISIONS_A_PAGE)
    # One more than the page holds, for its last entry to be compared with.
    wanted = house_rules.revisions.filter(number__range=(page[-1] - 1, page[0]))
    revisions = list(wanted.select_related("author").order_by("-number"))
    history = [
        (each, differences(earlier.rule_set, each.rule_set) if earlier else from_the_print(each.rule_set))
        for each, earlier in zip_longest(revisions[:REVISIONS_A_PAGE], revisions[1:])
    ]
    return {"history": history, "page": page}


@browsing
@require_safe
def download(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    found = revision_to_read(request, pk, number)
    return attachment(found.rules_json, f"{found.name}.json", "application/json")
