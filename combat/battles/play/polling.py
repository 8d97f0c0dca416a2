"""Tells an open page when its battle has moved on."""

import re
from collections.abc import Set
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path
from django.views.decorators.http import require_safe

from combat.battles.play.selection import whole_number_in
from combat.battles.seats import version_at, versions_at, why_closed
from hulldown.core.access import by_link

_WAITING = re.compile(r"v=(?P<version>[0-9]+)&wait")


class Shown(NamedTuple):
    token: str
    version: int


@by_link
@require_safe
def poll(request: HttpRequest, token: str) -> HttpResponse:
    """204 while the seat's version is still `v`, or else the new one.

    With `wait`, the server keeps the request back until there is news: see hosting/waiting_room.py.
    """
    shown, version = whole_number_in(request.GET.get("v")), version_at(token)
    if version is None:
        return why_closed(request, token)
    response = HttpResponse(status=204) if version == shown else HttpResponse(str(version), "text/plain")
    response["Cache-Control"] = "no-store"
    return response


def waiting_at(path: str, query: str) -> Shown | None:
    """What a page shows, if this is the address of its poll and it would rather wait than hear nothing."""
    if not (asked := _WAITING.fullmatch(query)) or not (match := is_valid_path(path)):
        return None
    return Shown(match.kwargs["token"], whole_number_in(asked["version"])) if match.func is poll else None


def without_news(shown: Set[Shown]) -> set[Shown]:
    versions = versions_at([each.token for each in shown])
    return {each for each in shown if versions.get(each.token) == each.version}
