"""The duel routes: exact odds for one exchange of fire, or one exchange rolled out."""

from random import Random
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Router
from ninja.errors import ValidationError
from pydantic import BaseModel, ConfigDict, Field

from afvdesign.rules.charts.options import DEFAULT_OPTIONS, RulesOptions
from afvdesign.rules.design import Design
from combat.odds.conditions import MAX_RANGE_M, Conditions, fighter_of
from combat.rules.fire.duel import Duel, Roll, resolve, volleys
from combat.rules.fire.gunnery import Side
from combat.rules.odds.exact import duel_odds
from combat.rules.odds.footing import as_made
from combat.rules.profile import Aspect

router = Router(tags=["duels"])


class DuelRequest(BaseModel):
    """Two designs, and the aspect that each shows to the other. `first` has first fire.

    Each keeps the figures of the rules that it carries. The modifiers to hit, and the options if left out,
    are the house ones if there is just one rule set between the two, and otherwise as printed.
    """

    model_config = ConfigDict(extra="forbid")

    first: Design
    second: Design
    range_m: float = Field(strict=True, ge=0, le=MAX_RANGE_M, allow_inf_nan=False)
    first_aspect: Aspect
    second_aspect: Aspect
    first_conditions: Conditions = Conditions()
    second_conditions: Conditions = Conditions()
    options: RulesOptions = DEFAULT_OPTIONS


class ShotRolls(BaseModel):
    """One shot's dice. Needed ones that are left out are rolled; unneeded ones are ignored."""

    model_config = ConfigDict(extra="forbid")

    hit: int | None = Field(default=None, description="2-12")
    effect: int | None = Field(default=None, description="2-12, or 1-6 with a 1D6 effect roll")
    damage: int | None = Field(default=None, description="2-6, or 1-6 if the options keep 1s")
    scrub: int | None = Field(default=None, description="2-12: a laser's autocannon, on ablative armor")
    landing: int | None = Field(default=None, description="2-12: a damaged grav vehicle in flight")


class ResolveRequest(DuelRequest):
    rolls: Annotated[list[ShotRolls | None], Field(max_length=1_000)] | None = None


class OddsReply(BaseModel):
    """Exact fractions, such as "5/36". To win is to disable or destroy the other."""

    first_wins: str
    second_wins: str
    neither: str


class ShotReply(BaseModel):
    by: Side
    result: Literal["miss", "no_effect", "light", "heavy", "destroyed"]


class ResolveReply(BaseModel):
    shots: list[ShotReply]
    winner: Side | None


@router.post("/duels/odds", response=OddsReply, summary="Exact odds for one exchange of fire")
def odds(request: HttpRequest, duel: DuelRequest) -> dict[str, str]:
    chances = duel_odds(_duel(duel))
    return {name: str(getattr(chances, name)) for name in OddsReply.model_fields}


@router.post("/duels/resolve", response=ResolveReply, summary="Roll out one exchange of fire")
def resolve_duel(request: HttpRequest, duel: ResolveRequest) -> dict[str, Any]:
    given, rng = duel.rolls or [], Random()

    def dice(roll: Roll) -> int:
        rolls = given[roll.shot] if roll.shot < len(given) else None
        total: int | None = getattr(rolls, roll.kind) if rolls else None
        if total is None:
            return roll.thrown(rng)
        if total not in roll.ways:
            _refuse([(("rolls", roll.shot, roll.kind), f"must be from {min(roll.ways)} to {max(roll.ways)}")])
        return total

    fought = _duel(duel)
    exchange = resolve(*volleys(fought), fought.options, dice)
    return {"shots": [{"by": s.by, "result": s.result} for s in exchange.shots], "winner": exchange.winner}


def _duel(asked: DuelRequest) -> Duel:
    first, first_problems = fighter_of(asked.first, asked.first_aspect, asked.first_conditions)
    second, second_problems = fighter_of(asked.second, asked.second_aspect, asked.second_conditions)
    _refuse(
        [
            ((f"{side}_conditions", name) if name else (side, "main_weapon", "count"), problem)
            for side, problems in (("first", first_problems), ("second", second_problems))
            for name, problem in problems.items()
        ]
    )
    charts = as_made([asked.first, asked.second]).charts
    options = asked.options if "options" in asked.model_fields_set else charts.options
    return Duel(first, second, asked.range_m, options, charts)


def _refuse(problems: list[tuple[tuple[str | int, ...], str]]) -> None:
    if problems:
        raise ValidationError(
            [{"type": "impossible", "loc": ("body", "duel", *field), "msg": why} for field, why in problems]
        )
