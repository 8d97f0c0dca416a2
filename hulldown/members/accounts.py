"""Pages on which people join, sign in and look after their own account.

Hashing a password is too slow for a transaction, so each page itself recognises a request that comes twice.
"""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib import messages
from django.contrib.auth import authenticate, login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.db import IntegrityError, transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from combat.battles.opponent import visitors
from combat.challenges import guests
from hulldown.alerts.views import on_the_account_page
from hulldown.core.access import by_link, member_of, members_only, public
from hulldown.core.changes import repeatable
from hulldown.core.context import club_of
from hulldown.core.models import Club, Invite, Member
from hulldown.core.text import counted, fold
from hulldown.core.throttle import refusal_if_over
from hulldown.core.trouble import trouble
from hulldown.members import links
from hulldown.members.forms import NAME_TAKEN, FirstAdminForm, JoinForm, SignInForm

_A_MOMENT_AGO = timedelta(minutes=10)


@public
@repeatable
def sign_in(request: HttpRequest) -> HttpResponseBase:
    form = SignInForm(request, _posted(request))

    def enter() -> HttpResponseBase:
        return _enter(request, form.get_user())

    return _form_page(request, "sign_in", form, enter, has_admin=links.club_has_admin)


@by_link
@repeatable
def start(request: HttpRequest, token: str) -> HttpResponseBase:
    def used() -> HttpResponseBase:
        return _joined_already(request) or trouble(
            request, 404, "This link has been used", "Sign in, or ask the admin for an invite."
        )

    if not links.opens_the_club(token):
        return used()
    form = FirstAdminForm(_posted(request))

    def found_club() -> HttpResponseBase | None:
        admin = _new_member(form, is_admin=True)
        with transaction.atomic():
            club, _ = Club.objects.select_for_update().get_or_create(pk=Club.ONLY)
            if not links.club_has_admin() and _added(admin, form):
                club.name = form.cleaned_data["club_name"] or club.name
                club.save()
        if admin.pk is None:
            return None if form.errors else used()
        messages.success(request, f"Welcome, {admin}. Invite the others from the Club page.")
        return _enter(request, admin)

    return _form_page(request, "start", form, found_club)


@by_link
@repeatable
def join(request: HttpRequest, token: str = "") -> HttpResponseBase:
    invited = token.isprintable() and Invite.objects.current().filter(token=token).exists()
    if not (invited or club_of(request).anyone_may_join):
        heading = "This invite has expired or was withdrawn" if token else "This club is joined by invite"
        return trouble(request, 403, heading, "Ask the club's admin for an invite link.")
    form = JoinForm(_posted(request))

    def admit() -> HttpResponseBase | None:
        member = _new_member(form)
        return _enter(request, member, is_new=True) if _added(member, form) else _joined_already(request)

    return _form_page(request, "join", form, admit, otherwise=lambda: _joined_already(request))


@by_link
@repeatable
def new_password(request: HttpRequest, member_id: int, token: str) -> HttpResponseBase:
    member = links.member_for_password_link(member_id, token)
    if member is None:
        just_used = Member.objects.filter(pk=member_id, last_login__gt=timezone.now() - _A_MOMENT_AGO).first()
        return _enter_again(request, just_used, "new_password1") or trouble(
            request, 404, "This link has been used or has expired", "Ask an admin for another."
        )
    form = SetPasswordForm(member, _posted(request))

    def set_password() -> HttpResponseBase:
        form.save()
        lift_lockout(username=member.name_key)
        messages.success(request, "Your new password is set.")
        return _enter(request, member)

    return _form_page(request, "new_password", form, set_password, member=member)


@members_only
@repeatable
def account(request: HttpRequest) -> HttpResponseBase:
    form = PasswordChangeForm(member_of(request), _posted(request))
    form.fields["old_password"].widget.attrs.pop("autofocus")

    def change_password() -> HttpResponseBase:
        update_session_auth_hash(request, form.save())
        return is_set()

    def is_set() -> HttpResponseBase:
        messages.success(request, "Your new password is set.")
        return redirect("members:account")

    def set_already() -> HttpResponseBase | None:
        is_repeat = set(form.errors) == {"old_password"}
        return (
            is_set() if is_repeat and _knows_password(request, member_of(request), "new_password1") else None
        )

    alerts = on_the_account_page(member_of(request))
    return _form_page(request, "account", form, change_password, otherwise=set_already, alerts=alerts)


def _posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _form_page(
    request: HttpRequest,
    page: str,
    form: BaseForm,
    act: Callable[[], HttpResponseBase | None],
    otherwise: Callable[[], HttpResponseBase | None] = lambda: None,
    **context: Any,
) -> HttpResponseBase:
    if form.is_bound:
        # Hashing a password is slow on purpose.
        response = refusal_if_over(request, "password", 60) or (act() if form.is_valid() else otherwise())
        if response:
            return response
    return render(request, f"hulldown/members/{page}.html", {"form": form, "next": _next(request), **context})


def _new_member(form: JoinForm, *, is_admin: bool = False) -> Member:
    member = Member(username=form.cleaned_data["username"], is_admin=is_admin)
    member.set_password(form.cleaned_data["password"])
    return member


def _added(member: Member, form: JoinForm) -> bool:
    try:
        with transaction.atomic():
            member.save()
    except IntegrityError:
        form.add_error("username", NAME_TAKEN)
        return False
    return True


def _joined_already(request: HttpRequest) -> HttpResponseBase | None:
    name = fold(request.POST.get("username", ""))
    member = Member.objects.filter(name_key=name, joined__gt=timezone.now() - _A_MOMENT_AGO).first()
    return _enter_again(request, member, "password")


def _enter_again(request: HttpRequest, member: Member | None, field: str) -> HttpResponseBase | None:
    """The reply to the first request was lost, and with it the cookie that signed them in."""
    return _enter(request, member) if member and _knows_password(request, member, field) else None


def _knows_password(request: HttpRequest, member: Member, field: str) -> bool:
    """Checked as a sign-in is, so that wrong guesses count toward the lockout."""
    typed = request.POST.get(field)
    return bool(typed and authenticate(request, username=member.username, password=typed))


def _enter(request: HttpRequest, member: Member, *, is_new: bool = False) -> HttpResponseBase:
    mark = visitors.known_mark(request)
    login(request, member, backend="django.contrib.auth.backends.ModelBackend")
    if kept := visitors.keep_for(member, request):
        messages.success(request, f"Kept under Battles: {counted(kept, 'battle')} from this browser.")
    as_a_guest = guests.welcome(member, mark, is_new=is_new)
    return redirect(_next(request) or as_a_guest or "home")


def _next(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else ""
