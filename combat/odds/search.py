"""The design search's pages."""

from datetime import timedelta
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from afvdesign.library.picker import VehicleField
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import readings_in_force
from afvdesign.rules.charts.terms import CONFIGURATIONS, MAX_TONS, MIN_TONS, SPEED_NAMES, TECH_LEVELS
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.house import marks_of
from afvdesign.rules.design.link import to_token
from combat.models.odds import DesignSearch
from combat.odds import plots, waiting
from combat.odds.forms import ASPECT_CHOICES, LabForm, choice_field, range_field
from combat.rules.armory import profile_of, why_too_big
from combat.rules.odds.footing import all_under
from combat.rules.odds.search.brief import MAX_RIVALS, Brief, Findings
from combat.rules.odds.search.obstacles import search
from hulldown.core import jobs
from hulldown.core.access import browsing
from hulldown.core.changes import change
from hulldown.core.forms import CreditsField, WholeNumberField
from hulldown.core.text import counted
from hulldown.core.throttle import refusal_if_over

KEPT = timedelta(days=90)
_TITLE = "Searching for designs"
RIVAL_FIELDS = [f"rival_{number}" for number in range(1, MAX_RIVALS + 1)]
FIRST_FIRE = {"either": "Either, half the time", "mine": "My design", "theirs": "The rival"}
TERRAINS = {key: SPEED_NAMES[key] for key in ("cross_country", "road", "rough")}


class SearchForm(LabForm):
    # Until it is sent, an empty list of rivals is not an error.
    sent = False

    tech_level = forms.TypedChoiceField(
        label="Tech level",
        coerce=int,
        choices=[(level, f"TL{level}") for level in TECH_LEVELS],
        initial=10,
    )
    budget = CreditsField(label="Budget (Cr)", min_value=1, max_value=10**12, initial="3,000,000")
    range_m = range_field()
    aspect = choice_field("Each shows its", ASPECT_CHOICES)
    first_fire = choice_field("Who fires first", FIRST_FIRE)
    exchanges = WholeNumberField(label="Ammunition for (exchanges)", min_value=1, max_value=100, initial=10)
    least_speed_kph = WholeNumberField(label="Least speed (kph)", min_value=0, max_value=1000, required=False)
    terrain = choice_field("Speed measured on", TERRAINS)
    passengers = WholeNumberField(label="Passengers", min_value=0, max_value=400, required=False)
    heaviest_tons = WholeNumberField(
        label="Heaviest hull (t)", min_value=MIN_TONS, max_value=MAX_TONS, required=False
    )
    suspension = forms.ChoiceField(
        label="Suspension",
        choices=[("", "Any"), *((key, drive.name) for key, drive in PRINTED.suspensions.items())],
        required=False,
    )

    @property
    def more_rivals(self) -> list[forms.BoundField]:
        return [self[name] for name in RIVAL_FIELDS[1:]]

    @property
    def has_more_rivals(self) -> bool:
        return any(name in self.changes for name in RIVAL_FIELDS[1:])

    def clean(self) -> None:
        chosen = {name: vehicle for name in RIVAL_FIELDS if (vehicle := self.cleaned_data.get(name))}
        for name, vehicle in chosen.items():
            if reason := why_too_big(vehicle.design):
                self.add_error(name, f"{vehicle.name}: {reason}.")
        if not any(self.data.get(name) for name in RIVAL_FIELDS) and self.sent:
            self.add_error(RIVAL_FIELDS[0], "Choose at least one rival.")

    def brief(self) -> Brief:
        cleaned = self.cleaned_data
        given = {name: cleaned[name] for name in Brief.model_fields if cleaned.get(name) not in (None, "")}
        footing = all_under(
            cleaned["rules"], [cleaned[name].design for name in RIVAL_FIELDS if cleaned[name]]
        )
        return Brief(**given, rivals=footing.designs, options=self.options_under(footing.charts))


SearchForm.base_fields.update(
    {name: VehicleField(label=f"Rival {n}", required=False) for n, name in enumerate(RIVAL_FIELDS, start=1)}
)


@browsing
@require_http_methods(["GET", "HEAD", "POST"])
@change
def new_search(request: HttpRequest) -> HttpResponseBase:
    sent = request.method == "POST"
    form = SearchForm(request, request.POST if sent else request.GET)
    form.sent = sent
    if sent and form.is_valid():
        if refusal := refusal_if_over(request, "design search", 12):
            return refusal
        if not waiting.is_full():
            DesignSearch.objects.filter(created__lt=timezone.now() - KEPT).delete()
            made = DesignSearch.objects.create(brief=form.brief().model_dump_json(), form_query=form.query())
            waiting.begin(request, run_search, _TITLE, str(made.token))
            return redirect("odds:search_result", made.token)
        form.add_error(None, waiting.TOO_MANY)
    context = {"form": form, "tab": "search", "max_rivals": MAX_RIVALS}
    return render(request, "combat/odds/search.html", context, status=422 if sent else 200)


@jobs.job(jobs.LONG, run_again=True)
def run_search(running: jobs.Running, subject: str) -> jobs.Done:
    stored = DesignSearch.objects.filter(token=subject)
    brief = Brief.model_validate_json(stored.get().brief)
    findings = search(brief, progress=lambda percent: running.progress(percent, 100, "Searching…"))
    stored.update(findings=findings.model_dump_json())
    return jobs.Done(reverse("odds:search_result", args=[subject]))


@browsing
@require_safe
def search_result(request: HttpRequest, token: UUID) -> HttpResponse:
    """The address cannot be guessed, and the page shows no more of the rivals than their names."""
    stored, job = get_object_or_404(DesignSearch, token=token), None
    if not stored.findings:
        job = waiting.job_about(str(token)) or waiting.begin(request, run_search, _TITLE, str(token))
        stored.refresh_from_db()
    brief = Brief.model_validate_json(stored.brief)
    findings = Findings.model_validate_json(stored.findings) if stored.findings else None
    designer = reverse("designer:index")
    front = [
        plots.Found(
            point,
            summary(point.design),
            f"{designer}?d={to_token(point.design)}&search={token}",
            marks_of(evaluate(point.design)).cost,
        )
        for point in (findings.front if findings else ())
    ]
    context = {
        "tab": "search",
        "search": stored,
        "job": job,
        "brief": brief,
        "rivals": [rival.name for rival in brief.rivals],
        "footing": all_under(brief.charts, brief.rivals),
        "findings": findings,
        "best_first": front[::-1],
        "has_house_prices": any(each.mark for each in front),
        "curve": front and plots.front_curve(front),
        "assumptions": _assumptions(brief),
        "kept_days": KEPT.days,
    }
    return render(request, "combat/odds/search_result.html", context)


def summary(design: Design) -> str:
    """The choices that the search made."""
    armor, weapons, charts = design.armor, profile_of(design).weapons, design.charts
    parts = [
        f"{design.tons} t",
        charts.suspensions[design.suspension].name.lower(),
        design.double_power and "double power",
        design.configuration != "turreted" and CONFIGURATIONS[design.configuration].lower(),
        " and ".join(weapon.name for weapon in weapons),
        counted(armor.layers, "layer") if armor.layers else not armor.ablative_layers and "no armor",
        armor.ablative_layers and counted(armor.ablative_layers, "ablative layer"),
        armor.sloping != "none" and charts.slopings[armor.sloping].name.lower(),
        design.computer and charts.computers[design.computer].name,
        *(charts.sensors[sensor].name.lower() for sensor in design.sensors),
        "battle_display" in design.modifications and "battle display",
        design.reflective_paint and "reflective paint",
        "counter_ecm" in design.communications and "jammer",
    ]
    return ", ".join(str(part) for part in parts if part)


def _assumptions(brief: Brief) -> list[str]:
    order = {
        "either": "each side fires first half the time",
        "mine": "the design fires first",
        "theirs": "the rival fires first",
    }[brief.first_fire]
    usual = readings_in_force(brief.charts.options)
    changed = [
        f"{point} ({reading})"
        for point, reading in readings_in_force(brief.options)
        if (point, reading) not in usual
    ]
    needs = [
        brief.least_speed_kph
        and f"at least {brief.least_speed_kph} kph ({TERRAINS[brief.terrain].lower()}; NOE for grav)",
        brief.passengers and counted(brief.passengers, "passenger"),
        brief.heaviest_tons < MAX_TONS and f"at most {brief.heaviest_tons} tons",
        brief.suspension and brief.charts.suspensions[brief.suspension].name.lower(),
    ]
    return [
        f"To win is to disable the rival in one exchange of main weapons; {order}. The chance is the average "
        "over the rivals.",
        f"Both are halted, grounded, in the open and sighted, {brief.aspect} to {brief.aspect}, and use no "
        "smoke, aerosol or mine strips.",
        f"Each design carries ammunition for {counted(brief.exchanges, 'full exchange')}, and has no "
        "radio, night sensor or secondary weapon: add those in the designer.",
        f"Needs: {', '.join(str(need) for need in needs if need) or 'none'}.",
        f"The rules options are the defaults{', except: ' if changed else ''}{'; '.join(changed)}.",
    ]
