"""Which rule sets the club uses: choosing its default, and putting one away."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from afvdesign.house_rules import drafts
from afvdesign.house_rules.access import revision_or_print, rules_in_charge
from afvdesign.house_rules.choosing import PRINTED_VALUE, default_revision, make_default
from afvdesign.house_rules.differences import differences
from afvdesign.house_rules.editing import as_printed
from hulldown.core.access import admins_only, members_only
from hulldown.core.changes import change


@admins_only
@change
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: HttpRequest) -> HttpResponse:
    """Shows what the change would do, and then makes it."""
    value = request.GET.get("rules", PRINTED_VALUE)
    chosen, default = revision_or_print(request, value), default_revision(request)
    seen = str(default.pk) if default else PRINTED_VALUE
    refusal = ""
    if request.method == "POST":
        if chosen and drafts.locked(chosen.house_rules).retired:
            refusal = "That rule set has been put away. Bring it back first."
        elif chosen != default and request.POST.get("seen") != seen:
            refusal = "The default was changed after you opened this page. This is how it stands now."
        else:
            make_default(chosen)
            messages.success(request, f"The club’s default is now {chosen or 'the printed rules'}.")
            return redirect("house_rules:index")
    before, after = (each.rule_set if each else as_printed("") for each in (default, chosen))
    context = {
        "chosen": chosen,
        "default": default,
        "value": value,
        "seen": seen,
        "refusal": refusal,
        "differences": differences(replace(before, name=after.name), after),
    }
    return render(request, "afvdesign/house_rules/default.html", context, status=409 if refusal else 200)


@members_only
@change
@require_POST
def put_away(request: HttpRequest, pk: int) -> HttpResponse:
    """Or brings it back. Its revisions stay, and designs made under it are as they were."""
    house_rules = drafts.locked(rules_in_charge(request, pk))
    default, away = default_revision(request), "back" not in request.POST
    try:
        if away and default and default.house_rules_id == house_rules.pk:
            raise drafts.Refused("It is the club’s default. An admin must choose another first.")
        if not house_rules.version:
            raise drafts.Refused("It has never been saved. Discard the draft instead.")
        if house_rules.retired and not away:
            drafts.check_room(house_rules.owner)
    except drafts.Refused as refusal:
        messages.error(request, f"Nothing was changed. {refusal}")
    else:
        house_rules.retired = away
        house_rules.save(update_fields=["retired"])
        messages.success(request, f"{house_rules} is {'put away' if away else 'on offer again'}.")
    return redirect(house_rules)
