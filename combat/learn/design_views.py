from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from afvdesign.designer.values import patch_between
from afvdesign.designer.views import refused
from afvdesign.house_rules.choosing import default_charts
from afvdesign.rules.design.link import from_token, to_token
from afvdesign.rules.drawing import draw
from combat.learn import effects
from combat.learn.first_design import STEPS, bare_hull
from combat.learn.offers import Workbench
from combat.learn.parts import SECTIONS
from hulldown.core.access import public
from hulldown.core.files import FileRefused


@public
@require_safe
def parts(request: HttpRequest) -> HttpResponse:
    """A section's parts, priced for the design in the designer."""
    section = request.GET.get("section", "")
    if section not in SECTIONS:
        raise Http404
    try:
        design = from_token(request.GET.get("d", ""))
    except FileRefused as refusal:
        return refused(request, "This link cannot be opened", refusal)
    bench = Workbench(design, fit=bool(request.GET.get("fit")))
    shelves = []
    for title, offers in SECTIONS[section](bench):
        patched = [(offer, patch_between(design, offer.after.design)) for offer in offers]
        allowed = [each for each in patched if not each[0].breaks]
        shelves.append((title, allowed, [each for each in patched if each[0].breaks]))
    return render(request, "combat/learn/parts.html", {"shelves": shelves})


@public
@require_safe
def first_design(request: HttpRequest) -> HttpResponse:
    number = {str(n): n for n in range(1, len(STEPS) + 2)}.get(request.GET.get("step", "1"))
    if number is None:
        raise Http404
    try:
        bench = Workbench(
            from_token(request.GET["d"]) if "d" in request.GET else bare_hull(default_charts(request)),
            fit=True,
        )
    except FileRefused as refusal:
        return refused(request, "This link cannot be opened", refusal)
    design, step = bench.design, STEPS[number - 1] if number <= len(STEPS) else None
    context = {
        "now": bench.now,
        "token": to_token(design),
        "drawing": draw(design, labels=step is None),
        "number": number,
        "steps": len(STEPS),
        "step": step,
        "advice": step and step.advice_under(design.charts),
        "offers": [(offer, to_token(offer.after.design)) for offer in step.offers(bench)] if step else [],
        "summary": [
            *(tell(design) for tell in (effects.of_main_weapon, effects.of_armor, effects.of_drive)),
            effects.of_computer(design.computer, design.charts),
        ],
    }
    return render(request, "combat/learn/first_design.html", context)
