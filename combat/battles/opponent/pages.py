"""The pages that start a battle against the computer, or give it a seat."""

from collections.abc import Mapping
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from afvdesign.house_rules.choosing import default_charts
from afvdesign.rules.design.link import from_token
from combat.balance.ground import on_generated_ground
from combat.battles.catalogue.cards import card_of
from combat.battles.opponent import standing_in, starting, visitors
from combat.battles.opponent.forms import FIRST_GAME, LevelForm, SideForm, SurpriseForm
from combat.battles.seats import Sitting, seated
from combat.battles.setup import draft
from combat.battles.storage import drafts
from combat.battles.storage.access import battle_to_referee
from combat.engine.log import codec
from combat.engine.model.basics import ENEMY, SIDES, Refused, Role, Side
from combat.engine.model.setup import Setup
from combat.engine.scenarios import READY
from combat.models.battles import Battle, new_secret
from combat.models.maps import SavedScenario
from combat.rules.marks import rules_name
from hulldown.core.access import ask_to_sign_in, browsing, member_of, members_only
from hulldown.core.changes import change, repeatable
from hulldown.core.context import club_of
from hulldown.core.files import FileRefused
from hulldown.core.throttle import rate_limited, refusal_if_over
from hulldown.core.trouble import trouble

_PAGE_OR_POST = require_http_methods(["GET", "HEAD", "POST"])


def _posted(request: HttpRequest) -> "dict[str, str] | None":
    return request.POST.dict() if request.method == "POST" else None


def begin(request: HttpRequest, setup: Setup, side: Side, level: str, lesson: str = "") -> HttpResponseBase:
    """Only this part is a change, so that no other writer waits while a set-up is being made."""
    mark = "" if request.user.is_authenticated else visitors.mark_of(request)

    @change
    def store(request: HttpRequest) -> HttpResponse:
        try:
            return redirect(starting.start(request, setup, side, level, mark=mark, lesson=lesson))
        except visitors.TooMany as refusal:
            return starting.no_room(request, refusal)
        except Refused as refusal:
            return trouble(request, 422, "The battle cannot start", str(refusal))

    return store(request)


def over_the_rate(request: HttpRequest) -> HttpResponseBase | None:
    return refusal_if_over(request, starting.THROTTLE, starting.STARTS_A_MINUTE)


def _choose_a_side(
    request: HttpRequest, setup: Setup, initial: Mapping[str, str], **context: object
) -> HttpResponseBase:
    form = SideForm(setup, _posted(request), initial=initial)
    if not form.is_valid():
        context |= {"form": form, "days": visitors.KEPT.days, "name": setup.name}
        if not setup.charts.same_figures(default_charts(request)):
            context["other_rules"] = rules_name(setup.charts, beside=[default_charts(request)])
        return render(request, "combat/opponent/play.html", context, status=422 if form.errors else 200)
    chosen = form.cleaned_data
    return over_the_rate(request) or begin(request, setup, chosen["side"], chosen["level"])


@browsing
@_PAGE_OR_POST
@repeatable
def play(request: HttpRequest) -> HttpResponseBase:
    key = request.POST.get("scenario") or request.GET.get("scenario") or FIRST_GAME["scenario"]
    if key not in READY:
        raise Http404("There is no such scenario.")
    return _choose_a_side(request, READY[key].setup(on_map=True), FIRST_GAME, card=card_of(key))


@members_only
@_PAGE_OR_POST
@repeatable
def play_saved(request: HttpRequest, pk: int) -> HttpResponseBase:
    saved = codec.load_setup(get_object_or_404(SavedScenario, pk=pk).setup)
    setup = saved if saved.map else on_generated_ground(saved, str(pk))
    return _choose_a_side(request, setup, {"side": "a"}, needs_ground=not saved.map)


@browsing
@_PAGE_OR_POST
@repeatable
def surprise_me(request: HttpRequest) -> HttpResponseBase:
    # Here, so that a server loads the force builder only once somebody needs it.
    from combat.balance.surprise import surprise

    form = SurpriseForm(_posted(request))
    if not form.is_valid():
        status = 422 if form.errors else 200
        return render(request, "combat/catalogue/surprise.html", {"form": form}, status=status)
    if refusal := over_the_rate(request):
        return refusal
    chosen = form.cleaned_data
    try:
        setup = surprise(chosen["tech_level"], chosen["size"], new_secret()[:6], default_charts(request))
    except Refused as cause:
        form.add_error("tech_level", str(cause))
        return render(request, "combat/catalogue/surprise.html", {"form": form}, status=422)
    if "set_up" not in request.POST:
        return begin(request, setup, "a", chosen["level"])

    @members_only
    @change
    def set_up(request: HttpRequest) -> HttpResponse:
        return redirect(draft.create(member_of(request), setup))

    return set_up(request)


@seated
@_PAGE_OR_POST
@repeatable
def again(request: HttpRequest, sitting: Sitting) -> HttpResponseBase:
    if not (sitting.battle.solo and sitting.role in SIDES and sitting.against_computer):
        raise Http404("Only a battle against the computer can be played again from here.")
    if not (request.user.is_authenticated or club_of(request).visitors_may_browse):
        return ask_to_sign_in(request)
    if sitting.battle.lesson:
        return redirect("battles:lesson", sitting.battle.lesson)
    setup = drafts.setup_of(sitting.battle)
    before = {"side": sitting.role, "level": sitting.battle.computer_at(ENEMY[sitting.role])}
    return _choose_a_side(request, setup, before, again=True)


@browsing
@require_POST
@rate_limited(starting.THROTTLE, starting.STARTS_A_MINUTE)
@repeatable
def try_design(request: HttpRequest) -> HttpResponseBase:
    # Here, so that a server loads the force builder only once somebody needs it.
    from combat.battles.opponent.trial import trial_of

    token, back = request.POST.get("d", ""), reverse("designer:index")
    try:
        design = from_token(token)
        back += f"?{urlencode({'d': token})}"
        setup = trial_of(design, new_secret()[:6])
    except (FileRefused, Refused) as refusal:
        return render(request, "combat/opponent/unfit.html", {"cause": refusal, "back": back}, status=422)
    return begin(request, setup, "a", "regular")


@seated
@_PAGE_OR_POST
@change
def own_seat(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if sitting.role != "a" and sitting.role != "b":
        raise Http404("Only a side's own link can give it to the computer.")
    return _stand_in(request, sitting.battle, sitting.role, sitting.role, sitting.seat.get_absolute_url())


@members_only
@_PAGE_OR_POST
@change
def referees_choice(request: HttpRequest, pk: int, role: str) -> HttpResponse:
    battle, side = battle_to_referee(request, pk), next((side for side in SIDES if side == role), None)
    if side is None or not battle.on_map or battle.stage == Battle.Stage.DRAFT:
        raise Http404("The computer plays only a side of a map battle that has started.")
    return _stand_in(request, battle, side, "referee", reverse("maps:links", args=[pk]))


def _stand_in(request: HttpRequest, battle: Battle, side: Side, by: Role, back: str) -> HttpResponse:
    giving_back = "hand_back" in request.POST
    form = LevelForm(None if giving_back else _posted(request))
    if giving_back or form.is_valid():
        try:
            if giving_back:
                standing_in.hand_back(battle, side, by)
            else:
                standing_in.take_over(battle, side, form.cleaned_data["level"], by)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect(back)
    context = {
        "battle": battle,
        "form": form,
        "side": drafts.setup_of(battle).side_name(side),
        "level": battle.computer_at(side),
        "obstacle": standing_in.why_not(battle, side, by),
        "veteran_only": standing_in.is_rivals(battle, side, by),
        "own": by == side,
        "back": back,
    }
    return render(request, "combat/opponent/stand_in.html", context, status=422 if form.errors else 200)
