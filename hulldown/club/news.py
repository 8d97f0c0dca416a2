"""The club's news, newest first: the home page's choice of it, and all of it by pages."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django.core.paginator import Page
from django.db.models import F, QuerySet, Value
from django.http import HttpRequest
from django.utils import timezone

from afvdesign.models import Viewer
from hulldown.club.kinds import KINDS, Card
from hulldown.core.models import Member
from hulldown.core.paging import page_of
from hulldown.core.questions import Question, Row

WEEK = timedelta(weeks=1)
# So that one busy designer, or one long argument, does not crowd out the rest.
_MOST_AT_HOME = {"design": 4, "battle": 4, "review": 2, "survey": 2, "comment": 2}
_FEWEST_AT_HOME = 8
_IN_A_ROW = 4
_ON_A_PAGE = 24


class Front(NamedTuple):
    this_week: list[Card]
    # Enough to fill the page in a quiet week.
    earlier: list[Card]


def _newest_first(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.when, card.kind, card.pk), reverse=True)


def _latest(key: str, viewer: Viewer) -> QuerySet[Any, Row]:
    kind = KINDS[key]
    return kind.rows(kind.visible_to(viewer)).order_by("-when", "-pk")[: _MOST_AT_HOME[key]]


_LATEST = {key: Question[Viewer](partial(_latest, key)) for key in KINDS}


def front_page(viewer: Viewer) -> Front:
    cards = _newest_first(
        card for key, kind in KINDS.items() for card in map(kind.card, _LATEST[key](viewer))
    )
    since = timezone.now() - WEEK
    fresh = sum(card.when >= since for card in cards)
    wanted = max(_FEWEST_AT_HOME - fresh, 0)
    return Front(cards[:fresh], cards[fresh:][: wanted + -wanted % _IN_A_ROW])


def news_page(request: HttpRequest, only: str = "", by: Member | None = None) -> tuple[Page[Any], list[Card]]:
    """The page that the address asks for, of one kind or all, and of one member's doing or everybody's."""
    shelves = {key: kind.visible_to(request.user) for key, kind in KINDS.items() if only in ("", key)}
    if by:
        shelves = {key: shelf.filter(KINDS[key].by(by)) for key, shelf in shelves.items()}
    first, *others = (
        shelf.annotate(kind=Value(key), number=F("pk")).order_by().values_list("when", "kind", "number")
        for key, shelf in shelves.items()
    )
    everything = first.union(*others, all=True) if others else first
    page = page_of(request, everything.order_by("-when", "-kind", "-number"), _ON_A_PAGE)
    wanted = defaultdict(list)
    for _, key, pk in page:
        wanted[key].append(pk)
    rows = {key: KINDS[key].rows(shelves[key].filter(pk__in=pks)) for key, pks in wanted.items()}
    return page, _newest_first(KINDS[key].card(row) for key in rows for row in rows[key])
