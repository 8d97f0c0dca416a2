from collections.abc import Callable
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from afvdesign.designer.forms import DesignForm, EditedDesignForm
from afvdesign.designer.results import render_results
from afvdesign.house_rules.choosing import default_charts, offered_revisions
from afvdesign.house_rules.moving import newer_revision
from afvdesign.library.access import opened_revision, row_number
from afvdesign.library.lineage import with_credit
from afvdesign.library.views.save import panel_context
from afvdesign.models import Vehicle
from afvdesign.record_sheet import record_sheet
from afvdesign.rules.charts import Charts, terms
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from afvdesign.rules.design.examples import ARTICLE_VEHICLES, example
from afvdesign.rules.design.file import MAX_FILE_BYTES, read_design, write_design
from afvdesign.rules.design.link import charts_from_token, from_token, rules_token, to_token
from afvdesign.rules.design.starters import ROLES, blank
from afvdesign.rules.fixes import evaluate_fitted
from afvdesign.rules.fixes.refit import first_tech_level, starter_under
from afvdesign.sharing import pictures
from afvdesign.sharing.menu import Addresses, address_of, menu_reply
from afvdesign.sharing.previews import Preview, preview_of
from hulldown.core.access import browsing, public
from hulldown.core.changes import repeatable
from hulldown.core.downloads import attachment
from hulldown.core.files import FileRefused, check_size
from hulldown.core.live import live_reply


def _query(request: HttpRequest, design: Design) -> str:
    """The design, and the place that it is being worked on: which saved vehicle, and how."""
    place = {key: request.GET[key] for key in ("fit", "vehicle", "revision") if key in request.GET}
    return urlencode({"d": to_token(design), **place}, errors="replace")


def _charts_asked_for(request: HttpRequest) -> Charts:
    """For a new design. Raises FileRefused."""
    return charts_from_token(request.GET["rules"]) if "rules" in request.GET else default_charts(request)


def _preview(request: HttpRequest, evaluation: Evaluation, query: str) -> Preview | None:
    """A link that names a saved vehicle has one only if that vehicle is public."""
    if "d" not in request.GET:
        return None
    if named := request.GET.get("vehicle"):
        public_vehicles = Vehicle.objects.visible_to(AnonymousUser())
        if not public_vehicles.filter(pk=row_number(named) or 0).exists():
            return None
    page, image = (f"{reverse(name)}?{query}" for name in ("designer:index", "designer:card"))
    return preview_of(request, evaluation, page, image)


def _other_rules(request: HttpRequest, design: Design) -> dict[str, bool]:
    """A link holds its whole design, and opens even while the database is away."""
    try:
        offered = offered_revisions(request)
        return {"has_other_rules": bool(offered), "has_newer_rules": newer_revision(design.charts) in offered}
    except OperationalError:
        return {}


@public
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    try:
        design = (
            from_token(request.GET["d"]) if "d" in request.GET else blank().under(_charts_asked_for(request))
        )
    except FileRefused as refusal:
        return refused(request, "This link cannot be opened", refusal)
    fit = request.GET.get("fit") == "1"
    evaluation = evaluate_fitted(design) if fit else evaluate(design)
    design = evaluation.design
    query = _query(request, design)
    context = {
        "design": design,
        "token": to_token(design),
        "rules_token": rules_token(design.charts),
        **_other_rules(request, design),
        "form": DesignForm(design, fit=fit),
        "query": query,
        "results": render_results(evaluation, fit=fit),
        "panel": panel_context(request, request.GET.get("vehicle"), request.GET.get("revision")),
        "roles": [(role, name, first_tech_level(role, design.charts)) for role, name in ROLES.items()],
        "tech_levels": terms.TECH_LEVELS,
        "article_vehicles": [(address_of(example(key)), example(key)) for key in ARTICLE_VEHICLES],
        "preview": _preview(request, evaluation, query),
        "max_file_bytes": MAX_FILE_BYTES,
    }
    return render(request, "afvdesign/designer/index.html", context)


@public
@csrf_exempt  # It stores nothing, and must keep working in a tab that has been open for weeks.
@repeatable
@require_POST
def update(request: HttpRequest) -> HttpResponse:
    form = EditedDesignForm(request.POST)
    if not form.is_valid():
        fields = [form[name] for name in form.fields if name in form.errors]
        notice = render_to_string("afvdesign/designer/unreadable.html", {"form": form, "fields": fields})
        return reswap(retarget(live_reply(notice, form), "#unreadable"), "innerHTML")
    fit = form.cleaned_data["fit"]
    evaluation = evaluate_fitted(form.design) if fit else evaluate(form.design)
    fitted = {"tons": evaluation.design.tons} if fit else {}
    return live_reply(render_results(evaluation, fit=fit), values=fitted)


@public
@require_safe
def start(request: HttpRequest) -> HttpResponseBase:
    tech_level = {str(level): level for level in terms.TECH_LEVELS}.get(request.GET.get("tl", ""))
    role = next((role for role in ROLES if role == request.GET.get("role")), None)
    if tech_level is None or (role is None and request.GET.get("role") != "blank"):
        raise Http404
    try:
        charts = _charts_asked_for(request)
    except FileRefused as refusal:
        return refused(request, "This link cannot be opened", refusal)
    if role is None:
        return redirect(address_of(blank(tech_level).under(charts)))
    return redirect(f"{address_of(starter_under(role, tech_level, charts))}&fit=1")


@public
@repeatable
@require_POST
def open_file(request: HttpRequest) -> HttpResponseBase:
    upload = request.FILES.get("file")
    from_page = bool(request.headers.get("HX-Request"))
    try:
        if upload is None:
            raise FileRefused("Choose a design file first.")
        check_size(upload.size or 0, MAX_FILE_BYTES)
        address = address_of(read_design(upload.read()))
    except FileRefused as refusal:
        if from_page:
            return render(
                request, "afvdesign/designer/refused.html#refusal", {"refusal": refusal}, status=422
            )
        return refused(request, "This file cannot be opened", refusal)
    return HttpResponseClientRedirect(address) if from_page else redirect(address)


def _linked_design(
    view: Callable[[HttpRequest, Design], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """For views of the design in the address, with credit for the saved vehicle that it comes from."""

    def with_design(request: HttpRequest) -> HttpResponseBase:
        try:
            design = from_token(request.GET.get("d", ""))
        except FileRefused as refusal:
            return refused(request, "This link cannot be opened", refusal)
        source = opened_revision(request, request.GET.get("vehicle"), request.GET.get("revision"))
        return view(request, with_credit(design, source.vehicle) if source else design)

    return public(require_safe(cache_control(private=True)(with_design)))


@_linked_design
def sheet(request: HttpRequest, design: Design) -> HttpResponse:
    context = {"design": design, "address": _way_back(request), "sheet": record_sheet(design)}
    return render(request, "afvdesign/designer/sheet.html", context)


@_linked_design
def share(request: HttpRequest, design: Design) -> HttpResponse:
    query = request.GET.urlencode()
    files = {name: f"{reverse(f'designer:{name}')}?{query}" for name in ("card", "token", "drawing", "file")}
    return menu_reply(request, design, Addresses(_way_back(request), **files), back="Open in the designer")


@public
@require_safe
def text(request: HttpRequest) -> HttpResponse:
    """People have bookmarked the texts at this address."""
    return redirect(f"{reverse('designer:share')}?{request.GET.urlencode()}")


card = browsing(_linked_design(pictures.card_reply))
token = _linked_design(pictures.token_reply)
drawing = _linked_design(pictures.drawing_reply)


@_linked_design
def file(request: HttpRequest, design: Design) -> HttpResponse:
    return attachment(write_design(design), f"{design.name}.json", "application/json")


def _way_back(request: HttpRequest) -> str:
    return f"{reverse('designer:index')}?{request.GET.urlencode()}"


def refused(request: HttpRequest, heading: str, refusal: FileRefused) -> HttpResponse:
    return render(
        request, "afvdesign/designer/refused.html", {"heading": heading, "refusal": refusal}, status=400
    )
