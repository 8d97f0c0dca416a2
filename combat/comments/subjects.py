"""What can be commented on. Whether a member may see it is always asked of the subject itself."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.urls import reverse

from afvdesign.library.access import row_number
from afvdesign.models import Vehicle, Visibility
from afvdesign.models.library import SHARED
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.comments import Comment, CommentQuerySet
from combat.models.maps import SavedScenario
from hulldown.core.models import Member

NOT_HERE = "There is no such thing to comment on, or it is not shared with you."


class Subject(NamedTuple):
    kind: str
    key: int | str
    name: str
    # The page that shows it.
    address: str
    # Only its owner sees it, so there is nobody to talk to.
    is_private: bool = False

    @property
    def columns(self) -> dict[str, Any]:
        """The fields that make a comment one of its own."""
        return {_COLUMNS[self.kind]: self.key}

    @property
    def thread_address(self) -> str:
        return reverse("comments:thread", args=[self.kind, self.key])

    @property
    def shows_its_thread(self) -> bool:
        """A scenario has no page of its own."""
        return self.kind in ("design", "battle")


_COLUMNS = {"design": "vehicle_id", "battle": "battle_id", "saved": "scenario_id", "ready": "ready_scenario"}


def _battles(member: Member) -> QuerySet[Battle]:
    return Battle.objects.open_to(member).filter(kept_private=False)


def _described(thing: Vehicle | Battle | SavedScenario | str) -> Subject:
    match thing:
        case Vehicle():
            is_private = thing.visibility == Visibility.PRIVATE
            return Subject("design", thing.pk, thing.name, thing.get_absolute_url(), is_private)
        case Battle():
            return Subject("battle", thing.pk, thing.name, thing.get_report_url())
        case SavedScenario():
            return Subject("saved", thing.pk, thing.name, f"{reverse('battles:index')}#scenario-{thing.pk}")
        case _:
            return Subject("ready", thing, READY[thing].title, f"{reverse('battles:play')}?scenario={thing}")


def find_subject(member: Member, kind: str, key: object) -> Subject | None:
    if kind == "ready":
        return _described(str(key)) if key in READY else None
    shelves: dict[str, QuerySet[Any]] = {
        "design": Vehicle.objects.visible_to(member),
        "battle": _battles(member),
        "saved": SavedScenario.objects.defer("setup"),
    }
    found = shelves[kind].filter(pk=row_number(key) or 0).first() if kind in shelves else None
    return _described(found) if found else None


def subject_to_read(member: Member, kind: str, key: object) -> Subject:
    if subject := find_subject(member, kind, key):
        return subject
    raise Http404(NOT_HERE)


def comment_to_read(member: Member, pk: int) -> tuple[Comment, Subject]:
    comment = Comment.objects.readable_by(member).filter(pk=row_number(pk) or 0).first()
    if comment is None:
        raise Http404(NOT_HERE)
    kind = next(kind for kind, column in _COLUMNS.items() if getattr(comment, column))
    return comment, subject_to_read(member, kind, getattr(comment, _COLUMNS[kind]))


def comments_in_the_news(member: Member) -> CommentQuerySet:
    """Never a hidden one, nor one on a private design, even for its owner."""
    designs = Vehicle.objects.visible_to(member).filter(visibility__in=SHARED)
    return Comment.objects.filter(
        Q(scenario__isnull=False)
        | Q(ready_scenario__in=READY)
        | Exists(designs.filter(pk=OuterRef("vehicle")))
        | Exists(_battles(member).filter(pk=OuterRef("battle"))),
        hidden=False,
    )
