"""The dock's buttons. Each gives an order, opens a panel or leads to a page."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.urls import reverse

from combat.battles.play.forms import FORMS
from combat.battles.play.selection import Asked
from combat.battles.seats import Sitting
from combat.engine.commands import Command, Concede
from combat.engine.log import codec
from combat.engine.player.offers import Offer
from combat.engine.player.view import View

_ENDINGS = {
    "deployment": "Ready",
    "sighting": "Roll sighting",
    "move": "End movement",
    "track": "End tracking",
    "fire": "End firing",
    "artillery": "End artillery",
}


class Button(NamedTuple):
    label: str
    # A whole order as JSON, or else an address, or else the query of a panel.
    order: str = ""
    link: str = ""
    go: str = ""
    # A second line, or the reason why it is not offered.
    note: str = ""
    barred: bool = False
    title: str = ""
    # A question to be answered first, and a key that presses it.
    ask: str = ""
    key: str = ""
    pressed: bool = False
    # The field that `order` is sent as, for a wish that is not one of the engine's orders.
    name: str = "order"


def giving(label: str, order: Command, *, title: str = "", ask: str = "", key: str = "") -> Button:
    return Button(label, codec.dump(order), title=title, ask=ask, key=key)


def opening(
    label: str, panel: str = "", pick: Iterable[str] = (), about: object = "", note: str = ""
) -> Button:
    return Button(label, go=Asked(tuple(pick), panel, str(about)).query, note=note)


def for_offer(offer: Offer, pick: tuple[str, ...] = (), label: str = "") -> Button:
    """It opens the order's form, or gives an order that has nothing to fill in."""
    label = label or offer.label
    if offer.reason and not offer.forced:
        return Button(label, note=offer.reason, barred=True)
    if offer.order is None or (offer.kind in FORMS and offer.kind != "disembark"):
        return opening(label, offer.kind, pick, note=offer.reason)
    if offer.kind == "set_top_cover":
        label = "Put under top cover" if getattr(offer.order, "covered", False) else "End top cover"
    return giving(label, offer.order)


def ending_the_phase(view: View) -> Button | None:
    offer = view.offer("end_phase")
    if offer is None or offer.order is None:
        return None
    label = _ENDINGS[view.phase.activity]
    if view.phase.activity == "deployment" and view.role == "referee":
        label = "Begin the battle"
    elif view.phase.activity == "fire" and view.options.declaring == "all_first":
        label = "Resolve fire"
    return giving(label, offer.order, key="N")


def taking_back(view: View) -> Iterator[Button]:
    if (offer := view.offer("undo")) and offer.order:
        # The referee's is drawn after every order, so the log is not read for its title.
        yield giving(
            offer.label, offer.order, title="" if view.role == "referee" else view.last_action, key="U"
        )
    elif (offer := view.offer("request_undo")) and offer.order:
        yield giving(offer.label, offer.order, ask=f"Ask to take this back?\n\n{view.last_action}")
    if (offer := view.offer("redo")) and offer.order:
        yield giving(offer.label, offer.order, key="R")


def conceding(view: View) -> Iterator[Button]:
    for side, name in view.side_names.items():
        if view.role in ("referee", side) and not view.why_not(Concede(side)):
            label = f"{name} concedes" if view.role == "referee" else "Concede"
            yield giving(label, Concede(side), ask=f"{name} concedes the battle?")


def report_link(sitting: Sitting, label: str) -> Button:
    if sitting.role == "referee":
        return Button(label, link=reverse("battles:report", args=[sitting.battle.pk]))
    return Button(label, link=reverse("maps:report", args=[sitting.seat.token]))


def other_pages(sitting: Sitting) -> Iterator[Button]:
    view, pk, token = sitting.view, sitting.battle.pk, sitting.seat.token
    yield Button("Print the game pack", link=reverse("maps:pack", args=[token]))
    if view.on_map:
        yield Button("Turn reports", link=reverse("maps:reports", args=[token]))
        yield Button("Replay", link=reverse("maps:replay", args=[token]))
    if view.role == "referee" and not sitting.battle.kept_private:
        yield Button("Players", link=reverse("battles:players", args=[pk]))
    elif view.role != "spectator" and not sitting.battle.kept_private:
        yield Button("Players", link=reverse("maps:players", args=[token]))
    if view.role == "referee":
        if view.on_map and not sitting.battle.from_challenge:
            yield Button("Players’ links", link=reverse("maps:links", args=[pk]))
        yield report_link(sitting, "Report")
        yield Button("Download", link=reverse("battles:export", args=[pk]))
        if not sitting.battle.from_challenge:
            yield Button("Hand over", link=reverse("battles:hand_over", args=[pk]))
        yield Button("Quick exchange", link=reverse("odds:quick"))
