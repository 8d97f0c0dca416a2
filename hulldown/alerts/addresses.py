"""Asking for a member's mail address to be confirmed, without letting anybody pester a stranger."""

import hashlib
from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils import timezone

from hulldown.alerts.models import Alert, Contact, Occasion, Service, Way
from hulldown.core.models import Member, new_token

LINK_LASTS = timedelta(days=1)
A_MEMBER_A_DAY = 3
# These two count only links that nobody has used.
A_MAILBOX_A_WEEK = 3
THE_CLUB_A_DAY = 40
UNUSED_KEPT = timedelta(weeks=1)


class NotAsked(Exception):
    """The message names the cause, for the member."""


def ask_to_confirm(contact: Contact, address: str) -> None:
    """Call it in a transaction. Alerts still go to the old address until the new one is confirmed."""
    # Locked, so that requests are counted one at a time.
    if not Service.objects.select_for_update().filter(way=Way.MAIL):
        raise NotAsked("This club cannot send mail, as its host has not set that up.")
    _check_room(contact.member, address)
    contact.unconfirmed = address
    contact.save()
    asked = Alert.objects.filter(member=contact.member, occasion=Occasion.CONFIRM)
    asked.filter(state=Alert.State.WAITING).update(state=Alert.State.DROPPED)
    key = f"{_mailbox(address)} {new_token()}"
    asked.create(member=contact.member, way=Way.MAIL, occasion=Occasion.CONFIRM, key=key, address=address)


def _check_room(member: Member, address: str) -> None:
    now = timezone.now()
    this_week = Alert.objects.filter(occasion=Occasion.CONFIRM, made__gt=now - UNUSED_KEPT)
    today = this_week.filter(made__gt=now - timedelta(days=1))
    if today.filter(member=member).count() >= A_MEMBER_A_DAY:
        raise NotAsked(f"You have asked for {A_MEMBER_A_DAY} links in a day. Try again tomorrow.")
    if this_week.exclude(address="").filter(key__startswith=_mailbox(address)).count() >= A_MAILBOX_A_WEEK:
        raise NotAsked("That address has been sent all the links that it may get in a week.")
    if today.exclude(address="").count() >= THE_CLUB_A_DAY:
        raise NotAsked("The club has sent all the links that it may in a day. Try again tomorrow.")


def _mailbox(address: str) -> str:
    """The same for the spellings that commonly reach one person."""
    name, _, domain = address.lower().rpartition("@")
    plain = f"{name.partition('+')[0].replace('.', '')}@{domain}"
    return hashlib.sha256(plain.encode()).hexdigest()[:32]


def confirming_path(member: Member, address: str) -> str:
    return reverse("alerts:confirm", args=[_signer(member, address).sign("mail")])


def vouches_for(token: str, member: Member, address: str) -> bool:
    try:
        _signer(member, address).unsign(token, max_age=LINK_LASTS)
    except BadSignature:
        return False
    return bool(address)


def _signer(member: Member, address: str) -> TimestampSigner:
    return TimestampSigner(salt=f"confirm {member.pk} {address}", sep=".")


def confirm(contact: Contact) -> None:
    used = Alert.objects.filter(member=contact.member, occasion=Occasion.CONFIRM, address=contact.unconfirmed)
    used.update(address="")
    if not (contact.address and contact.by_mail):
        contact.mail_since = timezone.now()
    contact.address, contact.unconfirmed, contact.by_mail = contact.unconfirmed, "", True
    contact.save()


def choices_path() -> str:
    return reverse("members:account") + "#alerts"
