"""A program starts a battle against the computer."""

from typing import Any, Literal

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.cache import add_never_cache_headers
from ninja import Body, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field, field_validator

from combat.battles.opponent import starting, visitors
from combat.battles.storage.summons import SMALL_UNITS
from combat.computer.levels import Level
from combat.engine.model.basics import MAX_UNITS, Refused
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import scenario_from_json
from hulldown.core.context import club_of
from hulldown.core.files import FileRefused
from hulldown.core.throttle import refusal_if_over

router = Router(tags=["seats"])

_NO_BODY: Any = Body(None)  # type: ignore[type-arg]


class BattleRequest(BaseModel):
    scenario: Any = Field(description=f"A scenario file's object, or one of: {', '.join(READY)}")
    side: Literal["a", "b"] = Field(description="The side that the token plays")
    level: Level

    @field_validator("scenario")
    @classmethod
    def _is_key_or_file(cls, scenario: Any) -> Any:
        if isinstance(scenario, dict) or (isinstance(scenario, str) and scenario in READY):
            return scenario
        raise ValueError(f"The scenario must be a scenario file's object, or one of: {', '.join(READY)}.")


@router.post("/battles", summary="Start a battle against the computer, and get your seat's token")
def start_battle(request: HttpRequest, sent: BattleRequest = _NO_BODY) -> HttpResponseBase:
    is_member = request.user.is_authenticated
    if not (is_member or club_of(request).visitors_may_browse):
        raise HttpError(403, "This club is for members only. Sign in to start a battle.")
    if not sent:
        raise HttpError(422, 'Send an object with a "scenario", a "side" and a "level".')
    if over := refusal_if_over(request, starting.THROTTLE, starting.STARTS_A_MINUTE):
        return over
    try:
        if isinstance(sent.scenario, str):
            setup = READY[sent.scenario].setup(on_map=True)
        else:
            setup = scenario_from_json(sent.scenario, most_units=MAX_UNITS if is_member else SMALL_UNITS)
        seat = starting.start(request, setup, sent.side, sent.level, mark=None)
    except visitors.TooMany as refusal:
        return starting.no_room(request, refusal)
    except (FileRefused, Refused) as refusal:
        raise HttpError(422, str(refusal)) from None
    response = JsonResponse({"token": seat.token}, status=201)
    add_never_cache_headers(response)
    return response
