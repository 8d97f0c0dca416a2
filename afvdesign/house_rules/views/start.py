"""Starting a rule set: by name, from a file, or from a ruling whose figure the club would rather replace."""

from collections.abc import Callable
from itertools import count
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from afvdesign.house_rules import drafts
from afvdesign.house_rules.choosing import open_revision
from afvdesign.house_rules.editing import renamed
from afvdesign.house_rules.forms import StartForm
from afvdesign.house_rules.places import chart_of, rulings_with_figures
from afvdesign.models import HouseRules
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.file import MAX_FILE_BYTES, RuleSet, rule_set_from_json
from afvdesign.rules.charts.house import MAX_NAME_LENGTH
from afvdesign.rules.design import FORMAT as DESIGN_FORMAT
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change
from hulldown.core.files import FileRefused, check_size, read_json
from hulldown.core.models import Member
from hulldown.core.text import fold


def _start_page(request: HttpRequest, then: Callable[[HouseRules], str], **context: object) -> HttpResponse:
    source = open_revision(request, request.GET.get("rules"))
    data = request.POST if request.method == "POST" else None
    form = StartForm(request, data, source=source)
    if form.is_valid():
        try:
            return redirect(then(drafts.start(member_of(request), form.rule_set())))
        except drafts.Refused as refusal:
            form.add_error(None, str(refusal))
    status = 422 if form.is_bound else 200
    return render(request, "afvdesign/house_rules/new.html", {"form": form, **context}, status=status)


@members_only
@change
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    return _start_page(request, lambda started: reverse("house_rules:draft", args=[started.pk]))


@members_only
@change
@require_http_methods(["GET", "HEAD", "POST"])
def use_our_own(request: HttpRequest, ruling: str) -> HttpResponse:
    """Leads to the figure's box, asking first in which rule set unless there is just one that it could be."""
    figure = rulings_with_figures().get(ruling)
    if figure is None:
        raise Http404("A rule set cannot change what that ruling is about.")

    def box_in(house_rules: HouseRules) -> str:
        page = reverse("house_rules:chart", args=[house_rules.pk, chart_of(PRINTED, figure.path).key])
        return f"{page}?{urlencode({'ruling': ruling})}#{figure.path}"

    member = member_of(request)
    editable = list(HouseRules.objects.editable_by(member))
    if request.method != "POST" and [each.owner_id for each in editable] == [member.pk]:
        return redirect(box_in(editable[0]))
    return _start_page(request, box_in, our_own=True, editable=[(each, box_in(each)) for each in editable])


@members_only
@change
@require_POST
def import_file(request: HttpRequest) -> HttpResponse:
    """The file becomes a draft, so that its effect is seen before anything is saved."""
    upload = request.FILES.get("file")
    try:
        if upload is None:
            raise FileRefused("Choose a rule set file first.")
        check_size(upload.size or 0, MAX_FILE_BYTES)
        house_rules = _as_draft(member_of(request), _rule_set_in(upload.read()))
    except (FileRefused, drafts.Refused) as refusal:
        messages.error(request, f"Nothing was imported. {refusal}")
        return redirect("house_rules:index")
    messages.info(
        request, f"The file is now your draft of {house_rules}. Look it over, and save it to keep it."
    )
    return redirect("house_rules:save", house_rules.pk)


def _rule_set_in(data: bytes) -> RuleSet:
    """A design from another club carries its rules, and is often the only file that was sent."""
    given = read_json(data, max_bytes=MAX_FILE_BYTES)
    if not isinstance(given, dict) or given.get("format") != DESIGN_FORMAT:
        return rule_set_from_json(given)
    if not given.get("rules"):
        raise FileRefused("This is a design with no house rules. Import it in the library.")
    return rule_set_from_json(given["rules"])


def _as_draft(member: Member, rule_set: RuleSet) -> HouseRules:
    """Of the member's own rule set of that name, unless that would lose a draft; otherwise of a new one."""
    own = HouseRules.objects.filter(owner=member, retired=False, name_key=fold(rule_set.name)).first()
    if own and not (draft := drafts.current(drafts.locked(own), member)).has_changes:
        drafts.keep(draft, rule_set)
        return own
    names = (
        rule_set.name if n == 1 else f"{rule_set.name[: MAX_NAME_LENGTH - 7].strip()} ({n})" for n in count(1)
    )
    return drafts.start(
        member, renamed(rule_set, next(name for name in names if not drafts.is_name_taken(name)))
    )
