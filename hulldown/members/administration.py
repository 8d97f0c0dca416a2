"""The admin's page: the club's settings, its invites and its members."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from hulldown.core.access import admins_only
from hulldown.core.links import qr_code, shareable_url
from hulldown.core.models import Club, Invite, Member
from hulldown.members.forms import ClubForm
from hulldown.members.links import password_path

_STANDINGS: dict[str, tuple[dict[str, Any], str]] = {
    "admin": ({"is_admin": True, "is_active": True}, "is now an admin"),
    "member": ({"is_admin": False, "is_active": True}, "is now an ordinary member"),
    "suspended": ({"is_admin": False, "is_active": False}, "can no longer sign in. Their work stays"),
}


@admins_only
def club_page(request: HttpRequest) -> HttpResponse:
    form = ClubForm(request.POST if request.method == "POST" else None, instance=Club.current())
    if form.is_valid():
        form.save()
        messages.success(request, "The club's settings are saved.")
        return redirect("members:club")
    invites = [
        {"invite": invite, **_handout(request, reverse("members:invited", args=[invite.token]))}
        for invite in Invite.objects.current()
    ]
    context = {"form": form, "invites": invites, "members": Member.objects.all()}
    return render(request, "hulldown/members/club.html", context)


@admins_only
@require_POST
def make_invite(request: HttpRequest) -> HttpResponse:
    Invite.objects.create()
    return redirect("members:club")


@admins_only
@require_POST
def withdraw_invite(request: HttpRequest, invite_id: int) -> HttpResponse:
    Invite.objects.filter(pk=invite_id).delete()
    messages.success(request, "That invite no longer works.")
    return redirect("members:club")


@admins_only
@require_POST
def issue_password_link(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=member_id, is_active=True)
    context = {"member": member, **_handout(request, password_path(member))}
    return render(request, "hulldown/members/password_link.html", context)


@admins_only
@require_POST
def change_standing(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=member_id)
    if request.POST.get("standing") not in _STANDINGS:
        messages.error(request, "Choose admin, member or suspended.")
        return redirect("members:club")
    fields, news = _STANDINGS[request.POST["standing"]]
    with transaction.atomic():
        # Locked, so that two admins cannot each remove the other.
        admins = list(Member.objects.select_for_update().filter(is_admin=True))
        if admins == [member] and not fields["is_admin"]:
            messages.error(request, "The club needs an admin. Make someone else one first.")
            return redirect("members:club")
        Member.objects.filter(pk=member.pk).update(**fields)
    messages.success(request, f"{member} {news}.")
    return redirect("home" if member == request.user else "members:club")


def _handout(request: HttpRequest, path: str) -> dict[str, str]:
    url = shareable_url(request, path)
    return {"url": url, "qr": qr_code(url)}
