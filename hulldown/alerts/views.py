"""A member's own choices about alerts. No route names a member, so nobody reaches another's."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from hulldown.alerts import addresses
from hulldown.alerts.forms import AddressForm
from hulldown.alerts.models import Alert, Contact, Occasion, Service, Way
from hulldown.alerts.telling import contact_of
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change
from hulldown.core.models import Member
from hulldown.core.trouble import trouble

_CHOICES: dict[str, tuple[dict[str, Any], str]] = {
    "stop_mail": ({"by_mail": False}, "You get no more alerts by mail."),
    "start_mail": ({"by_mail": True}, "You get alerts by mail again."),
    "remove": ({"address": ""}, "Your address is removed."),
    "cancel": ({"unconfirmed": ""}, "That address is forgotten, and its link no longer works."),
    "name_out": ({"in_channel": False}, "The club's channel is told nothing about you."),
    "name_in": ({"in_channel": True}, "The club's channel calls you by name."),
}


def on_the_account_page(member: Member) -> dict[str, Any]:
    contact = contact_of(member)
    ways = set(Service.objects.values_list("way", flat=True))
    links = Alert.objects.filter(member=member, occasion=Occasion.CONFIRM, address=contact.unconfirmed)
    return {
        "contact": contact,
        "has_mail": Way.MAIL in ways,
        "has_channel": Way.CHANNEL in ways,
        "link": links.order_by("pk").last() if contact.unconfirmed else None,
    }


@members_only
@change
def address(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        contact, typed = _locked_contact(request), form.cleaned_data["address"]
        try:
            if typed == contact.address:
                raise addresses.NotAsked("That is your address already.")
            addresses.ask_to_confirm(contact, typed)
        except addresses.NotAsked as refusal:
            form.add_error("address", str(refusal))
        else:
            return _done(request, f"A link is on its way to {typed}. Open it within a day.")
    return render(request, "hulldown/alerts/address.html", {"form": form})


@members_only
@change
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, because mail scanners open links too."""
    member = member_of(request)
    contact = _locked_contact(request) if request.method == "POST" else contact_of(member)
    if addresses.vouches_for(token, member, contact.address):
        return _done(request, f"{contact.address} is confirmed already.")
    if not addresses.vouches_for(token, member, contact.unconfirmed):
        advice = "It may have expired, or be for another member. Ask for a new one on your account page."
        return trouble(request, 404, "This link does not work", advice)
    if request.method != "POST":
        return render(request, "hulldown/alerts/confirm.html", {"contact": contact})
    addresses.confirm(contact)
    return _done(request, f"Alerts now go to {contact.address}.")


@members_only
@require_POST
@change
def choose(request: HttpRequest) -> HttpResponse:
    if request.POST.get("choice") not in _CHOICES:
        raise BadRequest
    fields, said = _CHOICES[request.POST["choice"]]
    contact = _locked_contact(request)
    if not contact.by_mail:
        contact.mail_since = timezone.now()
    if not contact.in_channel:
        contact.channel_since = timezone.now()
    for name, value in fields.items():
        setattr(contact, name, value)
    contact.save()
    return _done(request, said)


def _locked_contact(request: HttpRequest) -> Contact:
    return Contact.objects.select_for_update().get_or_create(member=member_of(request))[0]


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("members:account")
