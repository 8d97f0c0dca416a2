from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from combat.comments.forms import CommentForm, EditForm
from combat.comments.subjects import Subject, comment_to_read, subject_to_read
from combat.comments.threads import ON_A_PAGE, place_of, thread_of
from combat.models.comments import Comment
from hulldown.core.access import admins_only, member_of, members_only
from hulldown.core.changes import change
from hulldown.core.paging import page_of

_PAGE_OR_POST = require_http_methods(["GET", "HEAD", "POST"])


def _to(request: HttpRequest, comment: Comment, subject: Subject) -> HttpResponse:
    return redirect(f"{place_of(comment, subject, member_of(request))}#comment-{comment.pk}")


def _own(request: HttpRequest, pk: int) -> tuple[Comment, Subject]:
    comment, subject = comment_to_read(member_of(request), pk)
    if comment.author_id != request.user.pk:
        raise PermissionDenied("Only its writer can change a comment.")
    return comment, subject


@members_only
@_PAGE_OR_POST
@change
def thread(request: HttpRequest, kind: str, key: str) -> HttpResponse:
    member = member_of(request)
    subject = subject_to_read(member, kind, key)
    form = CommentForm(request.POST if request.method == "POST" else None)
    if form.is_bound and subject.is_private:
        form.add_error(None, "This design is private. Share it first, and then it takes comments.")
    if form.is_valid():
        comment = Comment.objects.create(author=member, text=form.cleaned_data["text"], **subject.columns)
        return _to(request, comment, subject)
    page = page_of(request, thread_of(subject, member), ON_A_PAGE)
    context = {"subject": subject, "comments": page, "page": page, "comment_form": form}
    return render(request, "combat/comments/page.html", context, status=422 if form.is_bound else 200)


@members_only
@require_safe
def find(request: HttpRequest, pk: int) -> HttpResponse:
    return _to(request, *comment_to_read(member_of(request), pk))


@members_only
@_PAGE_OR_POST
@change
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    comment, subject = _own(request, pk)
    form = EditForm(request.POST if request.method == "POST" else None, initial={"text": comment.text})
    if not form.is_valid():
        context = {"subject": subject, "comment": comment, "form": form}
        return render(request, "combat/comments/edit.html", context, status=422 if form.is_bound else 200)
    if form.cleaned_data["text"] != comment.text:
        Comment.objects.filter(pk=pk).update(text=form.cleaned_data["text"], edited=timezone.now())
    return _to(request, comment, subject)


@members_only
@require_POST
@change
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    comment, subject = _own(request, pk)
    place = place_of(comment, subject, member_of(request))
    comment.delete()
    return redirect(f"{place}#comments")


@admins_only
@require_POST
@change
def hide(request: HttpRequest, pk: int) -> HttpResponse:
    comment, subject = comment_to_read(member_of(request), pk)
    Comment.objects.filter(pk=pk).update(hidden="show" not in request.POST)
    return _to(request, comment, subject)
