"""The quick exchange. It stores nothing: the address holds the set-up and the dice so far."""

import secrets
from random import Random
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from combat.odds.duel_form import DuelForm
from combat.odds.matchup import duel_page
from combat.odds.telling import shot_ratio, tell_shot, volley_figures
from combat.rules.fire.duel import Duel, Exchange, Roll, resolve, volleys
from combat.rules.odds import exact as odds
from hulldown.core.access import public
from hulldown.core.numbers import parse_whole_number


class Cup:
    """Hands out the typed totals in order, then the app's own if it has a seed."""

    def __init__(self, typed: list[str], seed: str) -> None:
        self.typed = iter(typed)
        self.rng = Random(seed) if seed else None
        self.accepted: list[int] = []
        self.refusal = ""

    def __call__(self, roll: Roll) -> int | None:
        text = next(self.typed, None)
        if text is None:
            return roll.thrown(self.rng) if self.rng else None
        try:
            total = parse_whole_number(text)
        except ValueError:
            total = None
        if total is None or total not in roll.ways:
            again = " Roll a 1 again." if total == 1 and roll.kind == "damage" else ""
            self.refusal = f"“{text[:20]}” is not a total from {min(roll.ways)} to {max(roll.ways)}.{again}"
            return None
        self.accepted.append(total)
        return total


class QuickForm(DuelForm):
    """The dice are no fields of it, so a change to the set-up begins a new exchange."""

    def dice(self) -> dict[str, str]:
        asked = self.request.GET
        if "rolls" not in asked and not asked.get("seed"):
            return {}
        typed = [*asked.get("rolls", "").split("-"), asked.get("roll", "").strip().replace("-", "−")]
        rolls = {"rolls": "-".join(text for text in typed if text)}
        return rolls | ({"seed": asked["seed"][:40]} if asked.get("seed") else {})

    def query(self) -> str:
        return urlencode(self.set_up | self.dice())


@public
@require_safe
def quick(request: HttpRequest) -> HttpResponse:
    form = QuickForm(request)
    return duel_page(request, "quick", form, lambda duel: _exchange(duel, form))


def _exchange(duel: Duel, form: QuickForm) -> dict[str, Any]:
    set_up, dice = form.set_up, form.dice()
    cup = Cup([text for text in dice.get("rolls", "").split("-") if text], dice.get("seed", ""))
    fire = volleys(duel)
    exchange = resolve(*fire, duel.options, cup) if dice else Exchange()
    names = {"first": duel.first.profile.name, "second": duel.second.profile.name}
    aimed = {"first": (fire[0], duel.second), "second": (fire[1], duel.first)}
    ask, seed, here = exchange.waiting, secrets.token_hex(4), reverse("odds:quick")

    def address(rolls: list[int], **more: str) -> str:
        return f"{here}?{urlencode(set_up | {'rolls': '-'.join(map(str, rolls))} | more)}"

    return {
        "duel": duel,
        "names": list(names.values()),
        "fire": list(map(volley_figures, names.values(), fire, form.house_armor)),
        "odds": odds.exchange_odds(*fire, duel.options),
        "shot_ratio": shot_ratio(*fire),
        "ask": ask,
        "asked_of": ask and names[ask.by],
        "totals": {total: address([*cup.accepted, total]) for total in (ask.ways if ask else ())},
        "outcome": _outcome(exchange, names) if dice and not ask else "",
        "log": [(shot.by, names[shot.by], tell_shot(shot, *aimed[shot.by])) for shot in exchange.shots],
        "accepted": cup.accepted,
        "refusal": cup.refusal,
        "app_dice_url": address(cup.accepted if ask else [], seed=seed),
        "real_dice_url": address([]),
        "undo_url": address(cup.accepted[:-1]),
        "matchup_url": f"{reverse('odds:index')}?{urlencode(set_up)}",
    }


def _outcome(exchange: Exchange, names: dict[str, str]) -> str:
    if not exchange.winner:
        return "Neither is disabled." if exchange.shots else "Neither can fire."
    last, loser = exchange.shots[-1], "second" if exchange.winner == "first" else "first"
    fate = "destroyed" if last.result == "destroyed" or last.landed is False else "disabled"
    return f"{names[exchange.winner]} wins: {names[loser]} is {fate}."
