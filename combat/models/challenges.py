"""Forces, and the challenges that they are picked for."""

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from combat.models.battles import Battle
from combat.models.rosters import Roster
from hulldown.core.models import Member, new_token, two_weeks_ahead


class Lineup(models.Model):
    """So many of each of the library's vehicles, as [vehicle's id, number]. It follows their edits."""

    lines = models.JSONField(default=list, blank=True)
    budget = models.BigIntegerField(null=True, blank=True)
    tech_level = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        abstract = True


class Force(Lineup):
    """Only its owner sees it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="forces")
    name = models.CharField(max_length=60)
    updated = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-updated", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("forces:force", args=[self.pk])


class ChallengeQuerySet(models.QuerySet["Challenge"]):
    def live(self) -> "ChallengeQuerySet":
        return self.filter(state__in=Challenge.UNDER_WAY, expires__gt=timezone.now())

    def of(self, member: Member) -> "ChallengeQuerySet":
        return self.filter(Q(challenger=member) | Q(opponent=member))

    def for_lists(self) -> "ChallengeQuerySet":
        return self.select_related("challenger", "opponent").defer("setup").order_by("-id")

    def waiting_for(self, member: Member) -> "ChallengeQuerySet":
        in_time = Q(expires__gt=timezone.now()) | Q(state__in=Challenge.CALLED_OFF)
        return self.asking(member).filter(in_time).for_lists()

    def asking(self, member: Member) -> "ChallengeQuerySet":
        """Those to answer or to lock a force for, even if expired, and those called off unseen."""
        to_all = Q(to=Challenge.To.CLUB, challenger__is_active=True) & ~Q(challenger=member)
        to_answer = Q(state=Challenge.State.OPEN) & (Q(opponent=member) | to_all)
        picks = Pick.objects.filter(challenge=OuterRef("pk"))
        to_pick = _is_members(member, picks.filter(locked=False))
        unseen = Q(state__in=Challenge.CALLED_OFF) & _is_members(member, picks.exclude(notice=""))
        return self.filter(Q(to_answer | to_pick, state__in=Challenge.UNDER_WAY) | unseen)


def _is_members(member: Member, picks: "models.QuerySet[Pick]") -> Q:
    """Whether the member's side is among these picks of a challenge."""
    own = Q(challenger=member) & Exists(picks.filter(side=OuterRef("side")))
    return own | Q(opponent=member) & Exists(picks.exclude(side=OuterRef("side")))


class Challenge(models.Model):
    class To(models.TextChoices):
        MEMBER = "member"
        CLUB = "club"
        GUEST = "guest"

    class State(models.TextChoices):
        OPEN = "open", "Waiting for an answer"
        ACCEPTED = "accepted", "Picking forces"
        STARTED = "started", "Started"
        DECLINED = "declined", "Declined"
        WITHDRAWN = "withdrawn", "Withdrawn"

    UNDER_WAY = (State.OPEN, State.ACCEPTED)
    CALLED_OFF = (State.DECLINED, State.WITHDRAWN)

    # Either may be a guest, who has no account. A guest challenges only to a rematch.
    challenger = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    opponent = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    to = models.CharField(max_length=10, choices=To.choices)
    # The challenger's.
    side = models.CharField(max_length=1)
    # Of the link that a guest is sent.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN, db_index=True)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField(default=two_weeks_ahead)

    name = models.CharField(max_length=120)
    # As `combat.engine.log.codec.dump` writes a set-up. It has no units if each side brings its own.
    setup = models.TextField()
    own_forces = models.BooleanField()
    time_limit_hours = models.PositiveSmallIntegerField(null=True, blank=True)
    when_late = models.CharField(max_length=10, default=Battle.WhenLate.COMPUTER)

    battle = models.OneToOneField(Battle, models.CASCADE, null=True, blank=True, related_name="challenge")
    rematch_of = models.ForeignKey(Battle, models.SET_NULL, null=True, blank=True, related_name="rematches")
    # The player for whom an admin has made a password link, which opens that player's account.
    password_link_for = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    objects = ChallengeQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("challenges:challenge", args=[self.pk])

    def member_at(self, side: str) -> Member | None:
        return self.challenger if side == self.side else self.opponent

    def has_expired(self) -> bool:
        return self.state in self.UNDER_WAY and self.expires <= timezone.now()

    @property
    def is_live(self) -> bool:
        return self.state in self.UNDER_WAY and not self.has_expired()

    @property
    def standing(self) -> str:
        return "Expired" if self.has_expired() else self.get_state_display()

    def line_for(self, member: Member) -> str:
        """What it asks of a member for whom it waits."""
        if self.state == self.State.DECLINED:
            return f"{self.opponent or 'Your guest'} declined your challenge to {self.name}"
        if self.state == self.State.WITHDRAWN:
            return f"{self.challenger or 'Your guest'} withdrew the challenge to {self.name}"
        if self.state == self.State.ACCEPTED or member.pk == self.challenger_id:
            rival = self.opponent if member.pk == self.challenger_id else self.challenger
            return f"Pick your force for {self.name}" + (f" against {rival}" if rival else "")
        what = f"a rematch of {self.name}" if self.rematch_of_id else self.name
        whom = "anyone" if self.to == self.To.CLUB else "you"
        return f"{self.challenger or 'A guest'} challenges {whom} to {what}"


class Pick(Lineup):
    """One side of a challenge. Nobody but its player is shown more of it than whether it is locked."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="picks", db_index=False)
    side = models.CharField(max_length=1)
    # A standing unit, in place of the lines.
    roster = models.ForeignKey(Roster, models.SET_NULL, null=True, blank=True, related_name="+")
    locked = models.BooleanField(default=False)
    # The lines as they were when locked, as [design, number]. Later edits in the library do not reach them.
    designs = models.JSONField(default=list, blank=True)
    # Why a lock was opened without the player asking, or that the other has called the challenge off.
    notice = models.TextField(blank=True)
    ranks = models.BooleanField(default=False)
    names_referee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # For a guest: a link that the other player never sees, and the mark of their browser.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    guest = models.CharField(max_length=32, blank=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "side"], name="one_pick_per_side")]

    def __str__(self) -> str:
        return f"side {self.side} of challenge {self.challenge_id}"

    def get_absolute_url(self) -> str:
        if self.challenge.member_at(self.side):
            return self.challenge.get_absolute_url()
        return reverse("challenges:guest", args=[self.token])
