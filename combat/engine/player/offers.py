"""The orders that a role can give now, with the reason for each that it cannot.

The catalogue says what there is to ask for. Whether it is legal is asked of the order's own handler.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from combat.engine.model.basics import NO_CHANGE, Order, Role
from combat.engine.model.prompts import Prompt
from combat.engine.model.state import State
from combat.engine.player.catalogue import CATALOGUE, Listing
from combat.engine.player.menus import menus_of
from combat.engine.player.subjects import Asker, Subject


class Offer(NamedTuple):
    kind: str
    label: str
    # It is a ruling, and no part of ordinary play.
    referee: bool
    # Why it cannot be given now; or else an order to start from, which will be accepted.
    reason: str = ""
    order: Order | None = None
    # The exception: this order says nothing yet, and is accepted once something is filled in.
    blank: bool = False
    # For the referee, in spite of the reason: the order with `force`, if that would be accepted.
    forced: Order | None = None


class Choice(NamedTuple):
    value: Any
    label: str
    reason: str = ""


class Offers:
    """One role's, at one moment."""

    def __init__(
        self, known: State, role: Role, prompt: Prompt | None, why_not: Callable[[Order], str]
    ) -> None:
        self.asker, self.why_not = Asker(known, role, prompt), why_not

    def offers(self, ids: Sequence[str], only: str = "") -> dict[str, Offer]:
        asker = self.asker
        subject = Subject(asker, ids)
        if asker.role == "spectator" or (ids and not (subject.units or subject.batteries)):
            return {}
        listings = (
            listing
            for listing in CATALOGUE
            if only in ("", listing.kind)
            and listing.general == (not ids)
            and (asker.role == "referee" or not listing.referee)
        )
        return {offer.kind: offer for listing in listings if (offer := self._offer(listing, subject))}

    def _offer(self, listing: Listing, subject: Subject) -> Offer | None:
        """The first draft that is legal, or else the reason against the first."""
        offer, first_reason = Offer(listing.kind, listing.label, listing.referee), ""
        forced = None
        for draft in listing.drafts(subject):
            if isinstance(draft, str):
                first_reason = first_reason or draft
                continue
            reason = self.why_not(replace(draft, **listing.trial))
            if reason in ("", NO_CHANGE):
                return offer._replace(order=draft, blank=bool(reason or listing.trial))
            first_reason, forced = first_reason or reason, forced or self._forced(draft)
        return offer._replace(reason=first_reason, forced=forced) if first_reason else None

    def _forced(self, draft: Order) -> Order | None:
        if self.asker.role != "referee" or not hasattr(draft, "force"):
            return None
        forced = replace(draft, force=True)
        return None if self.why_not(forced) else forced

    def fields(self, order: Order) -> list[str]:
        return [field for field, menu in menus_of(order).items() if menu(self.asker, order)]

    def menu(self, order: Order, field: str) -> Mapping[Any, str]:
        menu = menus_of(order).get(field)
        return menu(self.asker, order) if menu else {}

    def choices(self, order: Order, field: str) -> tuple[Choice, ...]:
        return tuple(
            Choice(value, label, self._against(replace(order, **{field: value})))
            for value, label in self.menu(order, field).items()
        )

    def barred(self, order: Order, fields: Iterable[str]) -> dict[str, dict[Any, str]]:
        """By field, the other values that would spoil this order, or spoil it in another way than it is."""
        already, found = cache(lambda: self._against(order)), {}
        for field in fields:
            others = (value for value in self.menu(order, field) if value != getattr(order, field))
            reasons = {value: self._against(replace(order, **{field: value})) for value in others}
            found[field] = {value: why for value, why in reasons.items() if why and why != already()}
        return found

    def _against(self, order: Order) -> str:
        """Leaving a field as it is does not rule the order out."""
        reason = self.why_not(order)
        return "" if reason == NO_CHANGE else reason
