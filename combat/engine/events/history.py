"""What is said about the battle: messages, undo, corrections and the playing referee's lock."""

from typing import ClassVar

from combat.engine.commands import LockChange
from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.basics import ENEMY, Name, Role, Side
from hulldown.core.text import counted

_LOCK_CHANGES: dict[LockChange, str] = {
    "locked": "The referee plays {own}. The referee's view and the battle file are locked until the battle "
    "ends or {other} agrees.",
    "invited": "The referee makes a new invitation for {other}. The earlier one no longer works.",
    "taken": "The invitation to play {other} has been used.",
    "asked": "The referee asks {other} to let the referee's view be opened.",
    "withdrawn": "The referee no longer asks to open the referee's view.",
    "refused": "{other} refuses to let the referee's view be opened.",
    "agreed": "{other} agrees, and the referee's view is open. It shows everything.",
    "opened": "The referee's view is open. It shows everything.",
    "ended": "The battle is over, so the referee's view is open.",
    "solo": "The computer plays {other}, as a {level}. It knows only what its side has seen.",
    "left": "The player of {own} asks the computer to take over. It plays as a {level}.",
    "absent": "The referee asks the computer to take over {own}. It plays as a {level}.",
    "returned": "The player of {own} takes over from the computer.",
    "handed_back": "The referee takes {own} from the computer, and hands it back to its player.",
    "late": "The time limit has run out for {own}, so the computer takes its turn, as a {level}.",
}


def _who(voice: Voice, role: Role) -> str:
    return voice.setup.side_name(role) if role == "a" or role == "b" else "the referee"


class Noted(Event, frozen=True, tag="noted"):
    text: str
    by: Role
    public: bool = False
    sealed: bool = False
    private: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling | None:
        reader = voice.role == self.by or (voice.role == "referee" and not self.sealed)
        if not (self.text and (self.public or reader)):
            return None
        writer = "Referee" if self.by == "referee" else _who(voice, self.by)
        return Telling(f"{writer}: {self.text}", "note")


class TakenBack(Event, frozen=True, tag="taken_back"):
    """An undo, or with `again` a redo. `what` has a sentence for each role that saw it happen."""

    by: Role
    what: dict[Role, str]
    again: bool = False
    asked_by: Side | None = None
    private: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling | None:
        if voice.role not in self.what:
            return None
        if self.asked_by:
            how = f"Undone as {_who(voice, self.asked_by)} asked, with the consent of {_who(voice, self.by)}"
        else:
            how = f"{'Redone' if self.again else 'Undone'} by {_who(voice, self.by)}"
        return Telling(f"{how}: {self.what[voice.role]}", "note")


class UndoRequested(Event, frozen=True, tag="undo_requested"):
    side: Side
    what: dict[Role, str] = {}
    private: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling:
        what = self.what.get(voice.role, "Their last action.")
        return Telling(f"A request from {_who(voice, self.side)} to undo: {what}", "note")


class UndoDeclined(Event, frozen=True, tag="undo_declined"):
    withdrawn: bool = False

    def tell(self, voice: Voice) -> Telling:
        end = "withdrawn" if self.withdrawn else "refused"
        return Telling(f"The request to undo is {end}, and the action stands.", "note")


class CorrectionBegan(Event, frozen=True, tag="correction_began"):
    """For the roles that saw some of what is resolved again, but may not be told which action it was."""

    seen_by: tuple[Role, ...]

    def tell(self, voice: Voice) -> Telling | None:
        if voice.knows_all or voice.role not in self.seen_by:
            return None
        return Telling("The referee corrects an action, and what followed it is resolved again.", "override")


class Corrected(Event, frozen=True, tag="corrected"):
    """It heads an action that was resolved again. The first release wrote one for each `dropped` order."""

    dropped: str = ""

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.knows_all:
            return None
        if self.dropped:
            return Telling(
                f"After the correction, a later order no longer applies: {self.dropped}", "override"
            )
        return Telling("The referee corrects the facts, and the same dice are used.", "override")


class PlayStopped(Event, frozen=True, tag="play_stopped"):
    reason: str
    private: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling | None:
        if voice.role != "referee":
            return None
        return Telling(f"From here the corrected battle goes another way. {self.reason}", "override")


class OrdersLeftOut(Event, frozen=True, tag="orders_left_out"):
    first: str
    count: int
    private: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling | None:
        if voice.role != "referee":
            return None
        more = f" Also {counted(self.count - 1, 'later order')}." if self.count > 1 else ""
        return Telling(f"Not given again: {self.first}{more}", "override")


class LockChanged(Event, frozen=True, tag="lock_changed"):
    """`side` is the one that the referee plays, or that changes hands."""

    change: LockChange
    side: Side | None = None
    level: Name = ""

    def tell(self, voice: Voice) -> Telling:
        side = self.side or "a"
        own, other = _who(voice, side), _who(voice, ENEMY[side])
        return Telling(_LOCK_CHANGES[self.change].format(own=own, other=other, level=self.level), "note")
