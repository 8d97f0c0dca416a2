"""The JSON routes. They need no account."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

import afvdesign.api
import combat.api
import combat.battles.opponent.api
import combat.battles.play.api
import reviews.api
from afvdesign.rules.design.file import MAX_FILE_BYTES
from hulldown.core.access import public
from hulldown.core.changes import repeatable
from hulldown.core.complaints import MAX_FAULTS, complaint
from hulldown.core.files import FileRefused, NotJson, read_json


class FileParser(Parser):
    """A body is read as a file is, with the same limits and the same messages."""

    def parse_body(self, request: HttpRequest) -> Any:
        return read_json(request.body, max_bytes=MAX_FILE_BYTES)


api = NinjaAPI(title="Hulldown", version="1", urls_namespace="api", parser=FileParser())
for app in (afvdesign.api, combat.api, combat.battles.opponent.api, combat.battles.play.api, reviews.api):
    api.add_router("", app.router)


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    cause = error.__cause__
    if isinstance(cause, FileRefused):
        return JsonResponse({"detail": str(cause)}, status=400 if isinstance(cause, NotJson) else 422)
    return JsonResponse({"detail": str(error)}, status=error.status_code)


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = [fault | {"msg": _in_our_words(fault)} for fault in error.errors[:MAX_FAULTS]]
    return api.create_response(request, {"detail": faults}, status=422)


def _in_our_words(fault: dict[str, Any]) -> str:
    if fault["type"] in ("value_error", "impossible"):
        return str(fault["msg"]).removeprefix("Value error, ")
    return f"This {complaint(fault, of='the request')}."


urls = api.urls
for pattern in urls[0]:
    assert isinstance(pattern, URLPattern)
    pattern.callback = public(repeatable(pattern.callback))
