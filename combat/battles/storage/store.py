"""Playing a stored battle. A command is one transaction, made against the version that its giver last saw."""

from collections.abc import Callable
from copy import copy
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from combat.battles.storage import drafts, history, parties, positions, summons, waiting
from combat.battles.storage.history import StoredHistory
from combat.battles.storage.positions import forget_positions, position_of
from combat.battles.storage.signals import outcome_changed
from combat.engine.commands import Begin, ChangeLock, Command, Concede, EndBattle
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.log.battle_file import MAX_ENTRIES, MAX_LOG_BYTES, MAX_PART_BYTES
from combat.engine.log.entries import Step, after_entry
from combat.engine.log.submit import LAST_ORDERS, submit
from combat.engine.model.basics import ENEMY, MAX_EVENTS, SIDES, Refused, Role
from combat.engine.model.disguise import disguised
from combat.engine.model.real_dice import why_not_real_dice
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from combat.models.battles import Battle, LogEntry, Snapshot, new_secret
from combat.models.post import Deputy
from hulldown.core.models import Member

__all__ = [
    "Played",
    "Stale",
    "forget_positions",
    "open_battles",
    "play",
    "position_of",
    "start",
    "start_battle",
]

MAX_VISITORS_LOG_BYTES = 5 * 10**6
_IDS_IN_A_QUERY = 900
_ENTRIES_SEARCHED_FOR_A_REPEAT = 1000


class Stale(Exception):
    """The battle has moved on since the giver of a command last saw it. Nothing was changed."""


class Played(NamedTuple):
    """`step` is None if the command had been carried out already."""

    step: Step | None

    @property
    def repeated(self) -> bool:
        return self.step is None


class _Rows(NamedTuple):
    """A step as it is stored. They are made before the transaction, which keeps other writers waiting."""

    entries: list[LogEntry]
    snapshots: list[Snapshot]
    battle: dict[str, Any]


def start(battle: Battle, *, known_forces: bool = False) -> None:
    """Fix a draft's set-up and begin. Raises Refused, naming whatever is wrong with it.

    With hidden movement the forces are disguised, unless anybody can look them up.
    """
    with transaction.atomic():
        drafts.hold(battle)
        setup = drafts.setup_of(battle)
        if faults := " ".join(problems(setup)[:10]) or why_not_real_dice(setup, setup.real_dice):
            raise Refused(faults)
        battle.refresh_from_db()
        parties.note_the_start(battle, setup)
        if setup.hidden and not (known_forces or _is_ready_scenario(setup)):
            setup = drafts.edit(battle, partial(disguised, seed=battle.seed))
        past = StoredHistory(battle, setup)
        step = submit(past.state_after(0), Begin(), by="referee", dice=SeededDice(battle.seed), history=past)
        _save(battle, step, _rows(battle, None, step, past))


def _is_ready_scenario(setup: Setup) -> bool:
    ready = (scenario.setup() for scenario in READY.values() if scenario.title == setup.name)
    return any(setup.unit.keys() <= each.unit.keys() and setup.artillery == each.artillery for each in ready)


@transaction.atomic
def start_battle(referee: Member, setup: Setup) -> Battle:
    """With the ids and labels just as they are, as for a ready scenario."""
    battle = drafts.create(referee, setup)
    start(battle, known_forces=True)
    return battle


def play(battle: Battle, command: Command, *, by: Role, version: int, key: str = "") -> Played:
    """Carry out a command, and bring `battle` up to date. Raises Stale or Refused, with nothing changed.

    The same key, version and command again are the same change, which is not made twice.
    """
    if isinstance(command, ChangeLock):
        raise Refused("That is not an order that can be given.")
    referee, order = battle.referee_id, codec.dump_command(command)
    digest = blake2b(f"{by}/{version}/{order}/{key}".encode(errors="replace"), digest_size=16).hexdigest()
    while True:
        if by == "referee" and battle.referee_id != referee:
            raise Stale
        if version != battle.version_for(by):
            since = battle.version_referee - _ENTRIES_SEARCHED_FOR_A_REPEAT
            if key and LogEntry.objects.filter(battle_id=battle.pk, number__gt=since, key=digest).exists():
                return Played(None)
            raise Stale
        if step := try_to_play(battle, command, by, key=digest if key else "", in_person=True):
            return Played(step)
        # Another command got in first. If this role could not see it, this one still stands.


def try_to_play(
    battle: Battle,
    command: Command,
    by: Role,
    *,
    key: str = "",
    in_person: bool = False,
    alongside: Callable[[], object] | None = None,
) -> Step | None:
    """None if another change came first. Either way `battle` is brought up to date.

    `alongside` is called in the same transaction, and its giver then sends for the computer.
    """
    if battle.stage == Battle.Stage.DRAFT:
        raise Refused("The battle has not started.")
    before, past, state = copy(battle), positions.history_of(battle), position_of(battle).state
    step = submit(state, command, by=by, dice=SeededDice(battle.seed), history=past)
    # The giver's version moves even if they see no change, so that a repeat is stale.
    step = step._replace(changed=step.changed | {by})
    rows = _rows(battle, state, step, past)
    rows.entries[-1].key = key
    changes, now = rows.battle, rows.battle["updated"]
    if in_person and battle.on_map:
        changes |= {f"ordered_{side}_at": now for side in SIDES if by in (side, "referee")}
    if battle.has_computer or battle.has_deputies:
        changes["computer_due"] = summons.due_after(battle, step, command, by)
    if battle.has_deputies:
        changes |= waiting.for_deputies(battle, state, step, by if in_person else None, now)
        changes["computer_due"] = changes["computer_due"] or summons.deputy_due(battle, step, changes)
    _check_room(battle, command, rows)
    with transaction.atomic():
        saved = _save(battle, step, rows)
        if saved and alongside:
            alongside()
            _follow_the_seats(battle, command, step.state)
        reworked = step.state.outcome and (step.dropped or step.revived)
        if saved and (step.state.outcome != state.outcome or reworked):
            outcome_changed.send(Battle, battle=battle, state=step.state)
    if not saved:
        battle.refresh_from_db()
        return None
    positions.note_step(before, battle, step)
    if key != summons.BY_COMPUTER and not alongside:
        summons.send(battle)
    return step


def _follow_the_seats(battle: Battle, command: Command, state: State) -> None:
    """The computer or a person may just have taken a seat, or left one."""
    battle.refresh_from_db()
    changes = waiting.changes(battle, state, state, timezone.now())
    if isinstance(command, ChangeLock) and command.change == "taken" and command.side:
        # The referee had that seat's link, and must leave neither instructions nor a running clock behind.
        Deputy.objects.filter(battle_id=battle.pk, side=ENEMY[command.side]).delete()
        changes["clocks_reset"] = timezone.now()
    if isinstance(command, ChangeLock) and battle.has_deputies and not battle.computer_due:
        changes["computer_due"] = timezone.now()
    if changes:
        Battle.objects.filter(pk=battle.pk).update(**changes)
        battle.refresh_from_db()


def open_battles(member: Member) -> QuerySet[Battle]:
    """Those that the member is setting up or refereeing, latest first."""
    return Battle.objects.refereed_by(member).filter(binned=False).exclude(stage=Battle.Stage.OVER)


def summary_of(state: State) -> dict[str, Any]:
    """The fields of `Battle` that lists show."""
    if state.outcome:
        return {"stage": Battle.Stage.OVER, "standing": state.outcome.text}
    standing = f"Turn {state.turn}, {state.phase.label}" if state.turn else state.phase.label
    return {"stage": Battle.Stage.PLAYING, "standing": standing}


def _check_room(battle: Battle, command: Command, rows: _Rows) -> None:
    """No battle grows past what a battle file may hold. Undone entries are kept, so they count."""
    if battle.events_logged >= MAX_EVENTS and not isinstance(command, LAST_ORDERS):
        raise Refused(f"The battle has reached the limit of {MAX_EVENTS:,} events. It can only be ended.")
    if any(len(row.data) > MAX_PART_BYTES // 2 for row in rows.entries):
        raise Refused("That is too much for one step of the log. Let the app roll the dice for it.")
    most = MAX_LOG_BYTES if battle.referee_id or battle.from_challenge else MAX_VISITORS_LOG_BYTES
    full = rows.battle["bytes_logged"] > most or rows.battle["version_referee"] > MAX_ENTRIES - 100
    if full and not isinstance(command, EndBattle | Concede):
        raise Refused(f"The battle has reached the limit of {most // 10**6} MB. It can only be ended.")


def _rows(battle: Battle, before: State | None, step: Step, past: StoredHistory) -> _Rows:
    entries = [
        history.row_for(battle, entry, codec.dump(entry), step.lines[entry.number], in_effect=entry.is_told)
        for entry in step.entries
    ]
    snapshots = []
    if any(entry.number % history.SNAPSHOT_EVERY == 0 for entry in step.entries):
        state = past.state_after(step.entries[0].parent)
        for entry in step.entries:
            state = step.state if entry is step.entries[-1] else after_entry(state, entry)
            if history.keeps_snapshot(entry.number, step.state.entries):
                snapshots.append(history.snapshot_for(battle, state))
    versions = {f"version_{role}": battle.version_for(role) + 1 for role in step.changed}
    now = timezone.now()
    changes: dict[str, Any] = {
        **versions,
        **waiting.changes(battle, before, step.state, now),
        **summary_of(step.state),
        "version_referee": step.state.entries,
        "events_logged": battle.events_logged + sum(len(entry.events) for entry in step.entries),
        "bytes_logged": battle.bytes_logged + sum(len(row.data.encode()) for row in entries),
        "stamp": new_secret(),
        "updated": now,
        "handed_by_id": None,
    }
    return _Rows(entries, snapshots, changes)


def _save(battle: Battle, step: Step, rows: _Rows) -> bool:
    """Inside a transaction. False if the row is no longer the one that the step was decided against."""
    if not Battle.objects.filter(pk=battle.pk, stamp=battle.stamp).update(**rows.battle):
        return False
    _mark(battle, step.dropped, in_effect=False)
    _mark(battle, step.revived, in_effect=True)
    LogEntry.objects.bulk_create(rows.entries)
    for snapshot in rows.snapshots:
        snapshot.save()
        ageing = snapshot.number - history.RECENT_SNAPSHOTS * history.SNAPSHOT_EVERY
        if ageing > 0 and not history.keeps_snapshot(ageing, snapshot.number):
            Snapshot.objects.filter(battle_id=battle.pk, number=ageing).delete()
    for name, value in rows.battle.items():
        setattr(battle, name, value)
    return True


def _mark(battle: Battle, numbers: tuple[int, ...], *, in_effect: bool) -> None:
    for first in range(0, len(numbers), _IDS_IN_A_QUERY):
        batch = numbers[first : first + _IDS_IN_A_QUERY]
        LogEntry.objects.filter(battle_id=battle.pk, number__in=batch).update(in_effect=in_effect)
