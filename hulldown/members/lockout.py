"""Hooks for django-axes, which throttles repeated failed sign-ins."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from hulldown.core.text import fold
from hulldown.core.trouble import trouble


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Folded as sign-in folds it, so that changing a name's case buys no more guesses."""
    return fold((credentials or {}).get("username") or request.POST.get("username", ""))[:255]


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    advice = "Wait ten minutes, or ask an admin for a link to set a new password."
    return trouble(request, 429, "Too many failed sign-ins", advice)
