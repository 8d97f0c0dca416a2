from django.db import models
from django.utils import timezone

from hulldown.core.models import Member


class Way(models.TextChoices):
    MAIL = "mail", "Mail"
    CHANNEL = "channel", "The club's channel"


class Occasion(models.TextChoices):
    """Its label is a mail's subject and, after the member's name, all that the club's channel is told."""

    TURN = "turn", "It is your turn"
    TIME_SHORT = "time_short", "Your time for a turn is running out"
    CHALLENGED = "challenged", "A challenge waits for you"
    ACCEPTED = "accepted", "There is news of a challenge"
    CONFIRM = "confirm", "Confirm your address"


class Service(models.Model):
    """How one way of sending is faring. It has a row only while the host has it set up."""

    way = models.CharField(max_length=10, choices=Way, primary_key=True)
    on_since = models.DateTimeField(default=timezone.now)
    # The club's own address, with which links begin.
    site = models.TextField()
    last_sent = models.DateTimeField(null=True)
    last_failed = models.DateTimeField(null=True)
    cause = models.TextField(default="")
    failures_in_a_row = models.PositiveIntegerField(default=0)
    rests_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return Way(self.way).label


class Contact(models.Model):
    """How a member wants to be told. One who has no row has these defaults."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    address = models.EmailField(default="")
    unconfirmed = models.EmailField(default="")
    by_mail = models.BooleanField(default=True)
    in_channel = models.BooleanField(default=True)
    # News from before these moments is not sent late.
    mail_since = models.DateTimeField(null=True)
    channel_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"alerts for {self.member}"


class Alert(models.Model):
    """One message by one way. It is kept after it is sent, so that it is never sent again."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        DROPPED = "dropped"

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    way = models.CharField(max_length=10, choices=Way)
    occasion = models.CharField(max_length=20)
    key = models.CharField(max_length=200)
    text = models.TextField(default="")
    path = models.TextField(default="")
    only_while = models.JSONField(null=True)
    # Only a request to confirm an address has one. Other mail goes to the member's address of the moment.
    address = models.EmailField(default="")
    made = models.DateTimeField(default=timezone.now, db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)
    cause = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "way", "occasion", "key"], name="told_once")]
        indexes = [models.Index(fields=["state", "way", "due"], name="alerts_due")]

    def __str__(self) -> str:
        return f"{self.occasion} {self.key} by {self.way}"
