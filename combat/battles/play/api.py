"""A seat as JSON, for programs. It has the battle screen's view and orders."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from django.utils.cache import add_never_cache_headers
from ninja import Body, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field, StrictInt, model_validator

from combat.battles.seats import Sitting, sitting_at
from combat.battles.storage import store
from combat.engine.log import codec
from combat.engine.model.basics import Refused
from combat.engine.player.seat import seat_json

router = Router(tags=["seats"])

_MALFORMED = 'Send an object with the view\'s "version", a whole number, and an "order", which is an object.'
_NO_BODY: Any = Body(None)  # type: ignore[type-arg]


class OrderRequest(BaseModel):
    version: StrictInt = Field(description="That of the view in which the order was decided")
    order: dict[str, Any] = Field(description='As the battle file writes it, such as {"kind": "end_phase"}')

    @model_validator(mode="before")
    @classmethod
    def _is_whole(cls, sent: Any) -> Any:
        """A wrong envelope is refused as a wrong order is, with one sentence."""
        if (
            isinstance(sent, dict)
            and type(sent.get("version")) is int
            and isinstance(sent.get("order"), dict)
        ):
            return sent
        raise HttpError(422, _MALFORMED)


@router.get("/seats/{token}", summary="What this seat knows, and what it may do")
def seat(request: HttpRequest, token: str) -> JsonResponse:
    return _view_of(_sitting(token))


@router.post("/seats/{token}/orders", summary="Give an order, and get the new view")
def give_order(request: HttpRequest, token: str, sent: OrderRequest = _NO_BODY) -> JsonResponse:
    if not sent:
        raise HttpError(422, _MALFORMED)
    sitting = _sitting(token)
    try:
        sitting.play(codec.parse_command(sent.order), version=sent.version)
    except store.Stale:
        raise HttpError(409, "The battle has moved on since that version. Fetch the view again.") from None
    except Refused as refusal:
        raise HttpError(422, str(refusal)) from None
    return _view_of(sitting)


def _sitting(token: str) -> Sitting:
    """The referee's seat needs an account as well as its token, so it is not to be had here."""
    sitting = sitting_at(token) if token.isascii() and token.isprintable() else None
    if sitting is None or sitting.role == "referee":
        raise HttpError(404, "This link is not open. Ask the referee for a new one.")
    return sitting


def _view_of(sitting: Sitting) -> JsonResponse:
    response = JsonResponse(seat_json(sitting.view, sitting.version))
    add_never_cache_headers(response)
    return response
