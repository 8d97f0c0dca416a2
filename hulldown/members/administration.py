"""The admin's page: the club's settings, its invites, its members and its backups."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from combat.challenges import secrecy
from hulldown.alerts import services
from hulldown.backups import kept
from hulldown.backups.handing_out import without_secrets
from hulldown.core import jobs
from hulldown.core.access import admins_only, member_of
from hulldown.core.changes import change, repeatable
from hulldown.core.links import qr_code, shareable_url
from hulldown.core.models import Club, Invite, Member
from hulldown.core.trouble import trouble
from hulldown.members.forms import ClubForm, RenameForm
from hulldown.members.links import password_path

_STANDINGS: dict[str, tuple[dict[str, Any], str]] = {
    "admin": ({"is_admin": True, "is_active": True}, "is now an admin"),
    "member": ({"is_admin": False, "is_active": True}, "is now an ordinary member"),
    "suspended": ({"is_admin": False, "is_active": False}, "can no longer sign in. Their work stays"),
}


@admins_only
@change
def club_page(request: HttpRequest) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    locked = Club.objects.select_for_update().first() if posted else None
    form = ClubForm(posted, instance=locked or Club.current())
    if form.is_valid():
        form.save()
        messages.success(request, "The club's settings are saved.")
        return redirect("members:club")
    invites = [
        {"invite": invite, **_handout(request, reverse("members:invited", args=[invite.token]))}
        for invite in Invite.objects.current()
    ]
    context = {
        "form": form,
        "invites": invites,
        "members": Member.objects.all(),
        "alerts": services.health(),
        "backups": kept.kept_backups(),
        "days_kept": kept.DAYS_KEPT,
    }
    return render(request, "hulldown/members/club.html", context)


@admins_only
@require_POST
@change
def make_invite(request: HttpRequest) -> HttpResponse:
    Invite.objects.create()
    return redirect("members:club")


@admins_only
@require_POST
@change
def withdraw_invite(request: HttpRequest, invite_id: int) -> HttpResponse:
    Invite.objects.filter(pk=invite_id).delete()
    messages.success(request, "That invite no longer works.")
    return redirect("members:club")


@admins_only
@require_POST
@repeatable
def issue_password_link(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=member_id, is_active=True)
    if reason := secrecy.claim_password_link(member, member_of(request)):
        return trouble(request, 409, "No password link was made", reason)
    context = {"member": member, **_handout(request, password_path(member))}
    return render(request, "hulldown/members/password_link.html", context)


@admins_only
@require_POST
@change
def change_standing(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=member_id)
    if request.POST.get("standing") not in _STANDINGS:
        messages.error(request, "Choose admin, member or suspended.")
        return redirect("members:club")
    fields, news = _STANDINGS[request.POST["standing"]]
    # Locked, so that two admins cannot each remove the other.
    admins = list(Member.objects.select_for_update().filter(is_admin=True))
    if admins == [member] and not fields["is_admin"]:
        messages.error(request, "The club needs an admin. Make someone else one first.")
        return redirect("members:club")
    Member.objects.filter(pk=member.pk).update(**fields)
    messages.success(request, f"{member} {news}.")
    return redirect("home" if member == request.user else "members:club")


@admins_only
@change
def rename(request: HttpRequest, member_id: int) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    member = get_object_or_404(Member.objects.select_for_update() if posted else Member, pk=member_id)
    old_name = member.username
    form = RenameForm(posted, instance=member)
    if form.is_valid():
        form.save()
        messages.success(request, f"{old_name} is now called {member}.")
        return redirect("members:club")
    return render(request, "hulldown/members/rename.html", {"form": form, "old_name": old_name})


@admins_only
@require_POST
@repeatable
def back_up(request: HttpRequest) -> HttpResponse:
    return redirect(jobs.start(request, kept.back_up_now, "Making a backup", back=reverse("members:club")))


@admins_only
@require_safe
def download_backup(request: HttpRequest, name: str) -> FileResponse:
    for backup in kept.kept_backups():
        if backup.path.name == name:
            copy = without_secrets(backup.path)
            return FileResponse(
                copy, as_attachment=True, filename=name, headers={"Cache-Control": "no-store"}
            )
    raise Http404


def _handout(request: HttpRequest, path: str) -> dict[str, str]:
    url = shareable_url(request, path)
    return {"url": url, "qr": qr_code(url)}
