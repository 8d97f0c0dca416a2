"""A member's ballot. Nothing here may leave a receipt, a message or a session entry: those are stored."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hulldown.core.access import member_of, members_only
from hulldown.core.changes import repeatable
from hulldown.core.links import qr_code, shareable_url
from hulldown.core.live import live_reply
from hulldown.core.trouble import trouble
from reviews.models.surveys import ClubSurvey
from reviews.surveys import ballots, polling
from reviews.surveys.ballots import Voter
from reviews.surveys.forms import BallotKeyForm
from reviews.surveys.stages import SurveyRefused
from reviews.surveys.views import visible_survey

KEY_KEPT = timedelta(days=365)


def key_cookie(survey_id: int, member_id: int) -> str:
    """Named for the member too, since a club's computer is shared."""
    return f"ballot-{survey_id}-{member_id}"


def _voter(request: HttpRequest, survey: ClubSurvey) -> Voter:
    member_id = member_of(request).pk
    return Voter(member_id, ballots.read_key(request.COOKIES.get(key_cookie(survey.pk, member_id), "")))


def _hand_over(response: HttpResponse, survey: ClubSurvey, voter: Voter) -> HttpResponse:
    response.set_cookie(
        key_cookie(survey.pk, voter.member_id),
        voter.key,
        max_age=KEY_KEPT,
        path=reverse("club_reviews:ballot", args=[survey.pk]),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@members_only
@repeatable
@never_cache
def ballot(request: HttpRequest, pk: int) -> HttpResponse:
    """The key goes out with the page, before any answer, so that a lost reply cannot lock a voter out."""
    survey = visible_survey(request, pk)
    if survey.status != ClubSurvey.Status.OPEN:
        return redirect(survey)
    voter = _voter(request, survey)
    form = BallotKeyForm(request.POST if request.method == "POST" else None, survey, voter.member_id)
    if form.is_valid():
        return _hand_over(redirect(survey), survey, form.cleaned_data["key"])
    answers = ballots.answers_of(survey, voter)
    if form.is_bound or (voter.member_id in survey.voters and not answers):
        status = 422 if form.is_bound else 200
        return render(request, "reviews/surveys/fetch.html", {"survey": survey, "form": form}, status=status)
    voter = voter._replace(key=voter.key or ballots.new_key())
    sections = polling.sections_of(survey)
    # Lines that were given the same answer have the same buttons.
    choices = {
        given: render_to_string("reviews/surveys/ballot.html#choices", {"given": given})
        for given in {None, *answers.values()}
    }
    context = {
        "survey": survey,
        "sections": {
            name: [(line, choices[answers.get(line.key)]) for line in lines]
            for name, lines in sections.items()
        },
        "answered": len(answers),
        "lines": sum(map(len, sections.values())),
        "key": voter.key,
        # After the #, which a browser sends to nobody.
        "qr": qr_code(shareable_url(request, f"{survey.get_absolute_url()}#key={voter.key}")),
    }
    return _hand_over(render(request, "reviews/surveys/ballot.html", context), survey, voter)


@members_only
@repeatable
@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    survey = visible_survey(request, pk)
    line = get_object_or_404(survey.lines, key=request.POST.get("line", "").replace("\0", ""))
    voter, choice = _voter(request, survey), request.POST.get("choice", "")
    if choice and choice not in ballots.CHOICES:
        return trouble(request, 400, "That is not an answer", "Choose 1 to 9, not played, or X.")
    try:
        if not voter.key:
            raise SurveyRefused("This browser does not have your ballot's key. Reload the page.")
        answered = ballots.record_answer(line, voter, choice)
    except SurveyRefused as refusal:
        return trouble(request, 403, "Your answer was not saved", str(refusal))
    progress = {"answered": answered, "lines": survey.lines.count()}
    return live_reply(render_to_string("reviews/surveys/ballot.html#progress", progress))
