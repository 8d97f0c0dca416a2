"""Calling the computer to a battle, to play its own side or to follow a player's standing instructions.

`Battle.computer_due` is written with the order that calls for it, so no restart or restore loses its turn.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import TaskContext, task
from django_tasks_db.models import DBTaskResult

from combat.battles.storage.positions import position_of
from combat.battles.storage.waiting import holding_up
from combat.engine.commands import AnswerUndo, Command, Correct, EndPhase, Redo, Resume, Undo
from combat.engine.log.entries import Step
from combat.engine.model.basics import SIDES, Phase, Role, Side
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.queries.readiness import acting
from combat.models.battles import Battle
from hulldown.core.jobs import LONG, SHORT

# The keys of entries that no person wrote.
BY_COMPUTER, BY_INSTRUCTIONS = "computer", "instructions"
# Long enough for an open page to show a new phase, and so to keep it for its player.
PAUSE_BEFORE_INSTRUCTIONS = timedelta(seconds=3)
# Anything later is left to the housekeeping, which may be a few seconds slow.
_SOON = timedelta(seconds=10)
# Or else it would at once give the order again, and the referee could go back no further.
PAUSE_AFTER_AN_UNDO = timedelta(seconds=30)
# A killed server's tasks look as if they were running for most of a minute, and a twin does no harm.
_LONGEST_SLICE = timedelta(seconds=5)

# One look at a battle cannot be cut into slices, and within these limits it is short work.
SMALL_UNITS = 60
SMALL_MAP_CM = 300
SMALL_MAP_FEATURES = 300


def is_small(setup: Setup) -> bool:
    table = setup.terrain.map
    return (
        len(setup.units) <= SMALL_UNITS
        and max(table.width, table.height) <= SMALL_MAP_CM
        and len(table.features) <= SMALL_MAP_FEATURES
    )


def side_awaited(battle: Battle, state: State) -> Side | None:
    """The computer's side, if it has something to do or to answer."""
    side = next((side for side in SIDES if battle.computer_at(side)), None)
    if side is None or state.undo_request:
        return side
    if state.pending:
        return side if state.pending.prompt.side == side else None
    sides = acting(state)
    # Its "Ready" would make the player's next order stale. It learns nothing by going last.
    if state.phase is Phase.DEPLOYMENT and state.setup.hidden and len(sides) > 1:
        return None
    return side if side in sides else None


def due_after(battle: Battle, step: Step, command: Command, by: Role) -> datetime | None:
    phase_began = isinstance(step.entries[-1].command, EndPhase) and not step.state.outcome
    if not (side_awaited(battle, step.state) or (phase_began and battle.ends_idle_phases)):
        return None
    rewound = by == "referee" and isinstance(command, Undo | Redo | AnswerUndo | Correct | Resume)
    return timezone.now() + PAUSE_AFTER_AN_UNDO * rewound


def instructions_due(wait_began: datetime) -> datetime:
    return wait_began + PAUSE_BEFORE_INSTRUCTIONS


def deputy_due(battle: Battle, step: Step, changes: dict[str, Any]) -> datetime | None:
    """When to see whether something is to be done in a player's name. `changes` are the step's to the row."""
    if any(side in changes["late"] for side in holding_up(step.state)):
        return timezone.now()
    if not any(side in battle.instructed for side in holding_up(step.state)):
        return None
    # Within a phase, whatever was under way or waiting goes on as it was.
    return instructions_due(changes["wait_began"]) if "wait_began" in changes else battle.computer_due


def is_due(battle: Battle) -> bool:
    return battle.computer_due is not None and battle.computer_due <= timezone.now()


def send(battle: Battle, plan: dict[str, Any] | None = None) -> None:
    """To the back of the queue, unless it is waiting there already."""
    due = battle.computer_due
    if is_due(battle):
        run_after, waiting = None, DBTaskResult.objects.ready()
    elif due and battle.has_deputies and due < timezone.now() + _SOON and play.get_backend().supports_defer:
        run_after, waiting = due, DBTaskResult.objects.filter(run_after=due)
    else:
        return
    if not _tasks_for(battle, waiting).exists():
        queue = SHORT if is_small(position_of(battle).state.setup) else LONG
        play.using(queue_name=queue, run_after=run_after).enqueue(battle.pk, plan)


def send_for_the_overdue() -> None:
    """Those whose task was lost, or whose pause is over."""
    now = timezone.now()
    under_way = DBTaskResult.objects.running().filter(started_at__gt=now - _LONGEST_SLICE)
    for battle in Battle.objects.filter(computer_due__lte=now - timedelta(seconds=1)):
        if not _tasks_for(battle, under_way).exists():
            send(battle)


def _tasks_for(battle: Battle, tasks: QuerySet[Any]) -> QuerySet[Any]:
    return tasks.filter(task_path=play.module_path, args_kwargs__args__0=battle.pk)


@task(queue_name=SHORT, takes_context=True)
def play(context: TaskContext, battle_pk: int, plan: dict[str, Any] | None) -> None:
    # By name, so that only workers load the computer player.
    import_string("combat.battles.opponent.turns.play_a_slice")(battle_pk, plan, attempt=context.attempt)
