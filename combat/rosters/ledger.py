"""Storing changes to a unit. Each is one transaction, made against the version that its maker last saw."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from afvdesign.house_rules.choosing import charts_of, club_default
from combat.battles.storage import drafts, store
from combat.engine.model import drafting
from combat.engine.model.basics import Refused, Side
from combat.engine.model.fitting import under_rules
from combat.models.battles import Battle
from combat.models.rosters import LedgerEntry, Roster
from combat.rosters import differences, homecoming, sorties
from combat.rosters.unit import FORMAT, Change, Staff, Unit, dump, load
from hulldown.core.models import Member

_MOST_FUNDS = 10**18


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__(
            "The unit has changed since this page was drawn, so nothing was done. See its ledger."
        )


def entries_of(roster: Roster) -> QuerySet[LedgerEntry]:
    """Newest first."""
    return LedgerEntry.objects.filter(roster=roster).defer("unit_after", "difference").order_by("-number")


def _stored(roster: Roster, until: int | None = None) -> tuple[str, list[str]]:
    """The latest whole copy of the unit, and the differences since."""
    entries = entries_of(roster).filter(in_effect=True)
    if until is not None:
        entries = entries.filter(number__lte=until)
    number, whole = entries.exclude(unit_after="").values_list("number", "unit_after")[0]
    since = entries.filter(number__gt=number).exclude(difference="").reverse()
    return whole, list(since.values_list("difference", flat=True))


def unit_of(roster: Roster, *, after_entry: int | None = None) -> Unit:
    whole, since = _stored(roster, after_entry)
    return differences.applied(load(whole), since)


@transaction.atomic
def create(owner: Member, name: str, staff: Staff | None = None, funds: int = 0) -> Roster:
    roster, unit = (
        Roster.objects.create(owner=owner, name=name),
        Unit(FORMAT, name, staff or Staff(), funds=funds),
    )
    _write(roster, Change(unit, f"Raised {name}.", credits=funds), unit_after=dump(unit))
    return roster


@transaction.atomic
def record(roster: Roster, version: int, change: Callable[[Unit], Change], **links: Any) -> LedgerEntry:
    """Raises Refused, with nothing changed. `links` are the entry's fields that name a battle."""
    _claim(roster, version)
    whole, since = _stored(roster)
    before = differences.applied(load(whole), since)
    made = change(before)
    after = replace(made.unit, funds=made.unit.funds + made.credits)
    if abs(after.funds) + after.owed > _MOST_FUNDS:
        raise Refused("That is more money than the ledger can hold.")
    difference = differences.between(before, after)
    stored = {"difference": differences.dump(difference)}
    # A whole copy now and then keeps opening quick, and costs no more than the differences before it.
    if difference.vehicles and sum(map(len, [*since, stored["difference"]])) > len(copy := dump(after)):
        stored = {"unit_after": copy}
    _follow(roster, before, after)
    return _write(roster, Change(after, made.text, made.working, made.credits), **stored, **links)


@transaction.atomic
def undo(roster: Roster, version: int, number: int) -> int:
    """Take back this entry and all that came after it. Returns how many that was."""
    _claim(roster, version)
    undoable = entries_of(roster).filter(in_effect=True, parent__gt=0)
    if not undoable.filter(number=number).exists():
        raise Refused("That entry cannot be undone.")
    before = unit_of(roster)
    undone = undoable.filter(number__gte=number).update(in_effect=False)
    _follow(roster, before, unit_of(roster))
    return undone


def redoable(roster: Roster) -> LedgerEntry | None:
    """The latest undone entry that was made upon the unit just as it now stands."""
    entries = entries_of(roster)
    return entries.filter(parent__in=entries.filter(in_effect=True).values("number")[:1]).first()


@transaction.atomic
def redo(roster: Roster, version: int) -> LedgerEntry:
    _claim(roster, version)
    entry, before = redoable(roster), unit_of(roster)
    if entry is None:
        raise Refused("There is nothing to redo.")
    LedgerEntry.objects.filter(pk=entry.pk).update(in_effect=True)
    _follow(roster, before, unit_of(roster))
    return entry


@transaction.atomic
def send_to_battle(roster: Roster, version: int, side: Side, draft: Battle | None = None) -> Battle:
    """Into a battle that is being set up, or into a new one."""
    sortie, unit = sorties.new_sortie(side), unit_of(roster)
    blank = drafting.blank_setup(f"{unit.name}, day {unit.day:,}")
    battle = draft or drafts.create(roster.owner, under_rules(blank, charts_of(club_default())))
    record(roster, version, lambda now: sorties.send(now, sortie, battle.name), battle=battle, sortie=sortie)
    drafts.edit(battle, lambda setup: sorties.joined(setup, unit_of(roster), side, sortie))
    return battle


def bring_back(roster: Roster, version: int, sortie: str, battle: Battle) -> LedgerEntry:
    """The first time, or again if the battle has changed since."""
    if battle.stage != Battle.Stage.OVER:
        raise Refused("The battle is not over yet.")
    state = store.position_of(battle).state
    if sortie not in sorties.sorties_in(state.setup):
        raise Refused("None of those vehicles took part in that battle. Recall them instead.")
    taken = list(homecomings_of(roster).filter(sortie=sortie).reverse())

    def change(unit: Unit) -> Change:
        if not (taken and changed_since(taken[-1], battle)):
            return homecoming.bring_back(unit, sortie, state)
        earlier = [
            (unit_of(roster, after_entry=entry.parent), unit_of(roster, after_entry=entry.number))
            for entry in taken
        ]
        return homecoming.bring_back_again(unit, sortie, state, earlier)

    return record(roster, version, change, battle=battle, battle_stamp=battle.stamp, sortie=sortie)


def homecomings_of(roster: Roster) -> QuerySet[LedgerEntry]:
    return entries_of(roster).filter(in_effect=True).exclude(battle_stamp="")


def changed_since(results: LedgerEntry, battle: Battle | None) -> bool:
    return battle is not None and battle.pk == results.battle_id and battle.stamp != results.battle_stamp


def has_taken(roster: Roster, abstract_battle: str) -> bool:
    return entries_of(roster).filter(in_effect=True, sortie=abstract_battle).exists()


def _claim(roster: Roster, version: int) -> None:
    """Also locks the roster until the transaction ends."""
    current = Roster.objects.filter(pk=roster.pk, version=version)
    if not current.update(version=F("version") + 1, updated=timezone.now()):
        raise Stale
    if roster.disbanded:
        raise Refused("The unit is disbanded. Raise it again first.")


def _write(roster: Roster, change: Change, **fields: Any) -> LedgerEntry:
    numbers = entries_of(roster).values_list("number", flat=True)
    return LedgerEntry.objects.create(
        roster=roster,
        number=(numbers.first() or 0) + 1,
        parent=numbers.filter(in_effect=True).first() or 0,
        day=change.unit.day,
        text=change.text,
        working="\n".join(change.working),
        credits=change.credits,
        **fields,
    )


def _follow(roster: Roster, before: Unit, after: Unit) -> None:
    """Brings the list of units, and each set-up that has not started, into line with the unit."""
    Roster.objects.filter(pk=roster.pk).update(name=after.name, vehicles=len(after.held))
    moved = entries_of(roster).filter(sortie__in=before.sorties ^ after.sorties, battle_stamp="")
    for sent in moved.filter(battle__stage=Battle.Stage.DRAFT).select_related("battle"):
        assert sent.battle
        drafts.edit(sent.battle, partial(sorties.following, unit=after, sortie=sent.sortie))
