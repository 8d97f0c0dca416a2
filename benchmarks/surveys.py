"""A club survey with 100,000 answers: 500 ballots of 200 lines."""

import itertools
import random

from django.urls import reverse

from benchmarks.harness import Bench
from reviews.models.archive import SurveyTable
from reviews.models.surveys import BallotBox, ClubSurvey
from reviews.results.rows import PAGE_SIZE
from reviews.surveys import polling
from reviews.surveys.ballot_views import key_cookie
from reviews.surveys.ballots import CHOICES, line_keys, new_key

BALLOTS, LINES = 500, 200


def full_survey() -> ClubSurvey:
    survey = ClubSurvey.objects.create(title="Benchmark survey")
    polling.copy_1979(survey, set(SurveyTable.objects.values_list("slug", flat=True)))
    lines = list(survey.lines.order_by("pk").values_list("pk", flat=True)[:LINES])
    survey.lines.exclude(pk__in=lines).delete()
    polling.open_survey(survey)
    dice = random.Random(1979)
    cast = {f"{number:032x}": "".join(dice.choices(CHOICES, k=LINES)) for number in range(BALLOTS)}
    BallotBox.objects.filter(survey=survey).update(ballots=cast)
    return survey


def run(bench: Bench) -> None:
    survey, member = full_survey(), bench.member()
    browser = bench.browser(member)
    browser.cookies[key_cookie(survey.pk, member.pk)] = new_key()
    answers = ({"line": key, "choice": "7"} for key in itertools.cycle(line_keys(survey)))
    address = reverse("club_reviews:answer", args=[survey.pk])
    bench.against_ping(
        "An answer, beside 500 full ballots",
        lambda: browser.post(address, next(answers)),
        at_most=40,
        rounds=60,
    )
    polling.close_survey(survey)
    results = reverse("club_reviews:results", args=[survey.pk])
    pages = itertools.cycle(range(1, LINES // PAGE_SIZE + 1))
    bench.against_ping(
        "Survey results over 100,000 answers",
        lambda: browser.get(f"{results}?page={next(pages)}"),
        at_most=25,
    )
    bench.against_ping(
        "Survey results beside 1979",
        lambda: browser.get(f"{results}1979/?page={next(pages)}"),
        at_most=25,
    )
