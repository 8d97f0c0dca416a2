"""What a chat or a forum shows for a pasted link. afvdesign/sharing/preview_tags.html writes it."""

from contextlib import suppress
from typing import NamedTuple

from django.db import Error as DatabaseFailure
from django.http import HttpRequest

from afvdesign.rules.design import summary
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.drawing import describe
from afvdesign.sharing.card import CARD_PIXELS
from hulldown.core.context import club_of
from hulldown.core.formats import format_credits
from hulldown.core.links import shareable_url


class Preview(NamedTuple):
    title: str
    description: str
    url: str
    image: str
    image_alt: str
    width: int = CARD_PIXELS[0]
    height: int = CARD_PIXELS[1]


def is_open_to_visitors(request: HttpRequest) -> bool:
    """The designer goes on working while the database is away."""
    with suppress(DatabaseFailure):
        return club_of(request).visitors_may_browse
    return False


def preview_of(request: HttpRequest, evaluation: Evaluation, page: str, card: str) -> Preview | None:
    """Only for a design that visitors may see. None while the club is closed to them."""
    if not is_open_to_visitors(request):
        return None
    facts = [summary.headline(evaluation), format_credits(evaluation.cost)]
    return Preview(
        evaluation.design.name,
        " · ".join(facts if evaluation.legal else ["Illegal design", *facts]),
        shareable_url(request, page),
        shareable_url(request, card),
        describe(evaluation.design, with_armor=True),
    )
