"""Fetching a rule set and checking who is asking, in one step."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from afvdesign.house_rules.choosing import PRINTED_VALUE, default_revision, open_revision
from afvdesign.library.access import row_number
from afvdesign.models import HouseRules, RulesRevision
from hulldown.core.access import member_of

NOT_HERE = "That rule set is not here, or is for members only."


def rules_to_read(request: HttpRequest, pk: object) -> HouseRules:
    seen = HouseRules.objects.seen_by(member_of(request)).select_related("owner")
    found = seen.filter(pk=row_number(pk) or 0).first()
    if found is None:
        raise Http404(NOT_HERE)
    return found


def rules_in_charge(request: HttpRequest, pk: object) -> HouseRules:
    found = rules_to_read(request, pk)
    if not found.in_charge_of(request.user):
        raise PermissionDenied("Only its owner or an admin can change this rule set. Start a copy instead.")
    return found


def rules_to_change(request: HttpRequest, pk: object) -> HouseRules:
    found = rules_in_charge(request, pk)
    if found.retired:
        raise PermissionDenied("This rule set has been put away. Bring it back to change it.")
    return found


def revision_to_read(request: HttpRequest, pk: object, number: object) -> RulesRevision:
    """Members read every revision, and visitors only the club's default."""
    revisions = RulesRevision.objects.select_related("house_rules__owner", "author")
    found = revisions.filter(house_rules_id=row_number(pk) or 0, number=row_number(number) or 0).first()
    if found is None or not (request.user.is_authenticated or found == default_revision(request)):
        raise Http404(NOT_HERE)
    return found


def revision_or_print(request: HttpRequest, value: object) -> RulesRevision | None:
    """From a value of `RuleSetField`. None is the printed rules."""
    found = open_revision(request, value)
    if found is None and value != PRINTED_VALUE:
        raise Http404(NOT_HERE)
    return found
