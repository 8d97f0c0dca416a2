"""Limits costly work. Counts are kept in the database, so that several servers share them."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponseBase

from hulldown.core.access import View
from hulldown.core.models import RequestCount
from hulldown.core.trouble import trouble


def rate_limited(name: str, per_minute: int) -> Callable[[View], View]:
    """Let each member, and each visitor's address, call the view so many times in a minute."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            return refusal_if_over(request, name, per_minute) or view(request, *args, **kwargs)

        return cast(View, limited)

    return decorate


def refusal_if_over(request: HttpRequest, name: str, per_minute: int) -> HttpResponseBase | None:
    """Count this request, and return the reply to give if it is one too many."""
    minute = int(time.time()) // 60
    who = f"member {request.user.pk}" if request.user.is_authenticated else request.META.get("REMOTE_ADDR")
    has_room = _take_turn(f"{minute} {name} {who}"[:160], minute, per_minute)
    return None if has_room else too_much_at_once(request)


def too_much_at_once(request: HttpRequest) -> HttpResponseBase:
    wait = 60 - int(time.time()) % 60
    response = trouble(request, 429, "That is a lot of work at once", f"Try again in {wait} s.", retry=True)
    response["Retry-After"] = wait
    return response


def _take_turn(key: str, minute: int, limit: int) -> bool:
    with_room = RequestCount.objects.filter(key=key, count__lt=limit)
    if with_room.update(count=F("count") + 1):
        return True
    with transaction.atomic():
        RequestCount.objects.filter(minute__lt=minute).delete()
        RequestCount.objects.bulk_create([RequestCount(key=key, minute=minute)], ignore_conflicts=True)
        return bool(with_room.update(count=F("count") + 1))
