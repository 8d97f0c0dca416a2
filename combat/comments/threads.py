"""A subject's comments, as a page shows them."""

from typing import Any

from combat.comments.forms import CommentForm
from combat.comments.subjects import Subject
from combat.models.comments import Comment, CommentQuerySet
from hulldown.core.models import Member

ON_A_PAGE = 30


def thread_of(subject: Subject, member: Member) -> CommentQuerySet:
    """Oldest first."""
    return (
        Comment.objects.readable_by(member).filter(**subject.columns).select_related("author").order_by("pk")
    )


def latest_of(subject: Subject, member: Member) -> dict[str, Any]:
    """For the foot of the subject's own page."""
    newest = list(thread_of(subject, member).reverse()[: ON_A_PAGE + 1])
    return {
        "subject": subject,
        "comments": newest[:ON_A_PAGE][::-1],
        "has_earlier": len(newest) > ON_A_PAGE,
        "comment_form": CommentForm(),
    }


def place_of(comment: Comment, subject: Subject, member: Member) -> str:
    """Where the member sees this comment, or would have seen it."""
    thread = thread_of(subject, member)
    if subject.shows_its_thread and thread.filter(pk__gt=comment.pk).count() < ON_A_PAGE:
        return subject.address
    return f"{subject.thread_address}?page={thread.filter(pk__lt=comment.pk).count() // ON_A_PAGE + 1}"
