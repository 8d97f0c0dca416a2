"""A battle is its set-up and a log. Everything else stored here can be worked out again from those."""

import secrets
from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from hulldown.core.models import Member, new_token

_OPEN_TO_THE_CLUB = Q(stage="over", all_agree=True, binned=False)


def new_secret() -> str:
    return secrets.token_hex(16)


class BattleQuerySet(models.QuerySet["Battle"]):
    def refereed_by(self, member: Member) -> "BattleQuerySet":
        own = self.filter(referee=member, untouched=False)
        return own.exclude(stage=Battle.Stage.IMPORTING).order_by("-updated", "-id")

    def played_by(self, member: Member) -> "BattleQuerySet":
        """In play or over. That is the member's own business: for anybody else, go on with `open_to`."""
        started = self.filter(stage__in=[Battle.Stage.PLAYING, Battle.Stage.OVER])
        return started.filter(Q(player_a=member) | Q(player_b=member))

    def awaiting(self, member: Member) -> "BattleQuerySet":
        """Those in which it is the member's turn, with the longest `waiting_since` first."""
        a, b = (
            (Q(**{f"player_{side}": member}) | Q(referee=member, referee_plays=side))
            & Q(**{f"awaited_{side}_since__isnull": False})
            for side in "ab"
        )
        since = models.Case(models.When(a, "awaited_a_since"), default="awaited_b_since")
        return self.filter(a | b, binned=False).annotate(waiting_since=since).order_by("waiting_since", "id")

    def listed_for(self, member: Member) -> "BattleQuerySet":
        """Those that the member referees or plays, or that a unit of theirs has fought."""
        own = self.refereed_by(member).filter(binned=False)
        lent = Party.objects.filter(member=member, sent_units=True).values("battle")
        others = self.played_by(member) | self.filter(pk__in=lent, stage=Battle.Stage.OVER)
        # Another's bin ends a battle that is in play, but takes no finished one from its players.
        others = others.exclude(referee=member).exclude(binned=True, stage=Battle.Stage.PLAYING)
        return (own | others).order_by("-updated", "-id")

    def open_to(self, user: object) -> "BattleQuerySet":
        """The finished battles whose report this user may open. An admin is a member like any other."""
        if not isinstance(user, Member):
            return self.none()
        lent = Party.objects.filter(member=user, sent_units=True).values("battle")
        took_part = Q(referee=user) | Q(player_a=user) | Q(player_b=user) | Q(pk__in=lent)
        return self.filter(_OPEN_TO_THE_CLUB | (took_part & Q(stage=Battle.Stage.OVER)))


class Battle(models.Model):
    class Stage(models.TextChoices):
        DRAFT = "draft", "Being set up"
        PLAYING = "playing", "In play"
        OVER = "over", "Over"
        IMPORTING = "importing", "Being imported"

    class WhenLate(models.TextChoices):
        COMPUTER = "computer", "The computer takes the turn"
        CLAIM = "claim", "The opponent may claim the win"

    # A visitor's battle against the computer has none, nor has a challenge unless its players name one.
    referee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="battles"
    )
    # Whoever handed it over, who may take it back until the new referee does something with it.
    handed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # The member in each seat, by their own act.
    player_a = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    player_b = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    # It began as a challenge, so its seats are its players' own.
    from_challenge = models.BooleanField(default=False)
    # Everybody who has a say has agreed that the club may see it once it is over.
    all_agree = models.BooleanField(default=False)
    # Both players agreed that it counts on the ladder, and neither can take that back.
    ranked = models.BooleanField(default=False)
    # It began before battles had players, and is open to its referee and its links alone.
    kept_private = models.BooleanField(default=False)
    stage = models.CharField(max_length=10, choices=Stage.choices, default=Stage.DRAFT)
    binned = models.BooleanField(default=False)
    # A set-up page that nothing has been entered on. No list shows it.
    untouched = models.BooleanField(default=False)
    seed = models.TextField(default=new_secret)
    created = models.DateTimeField(default=timezone.now)
    updated = models.DateTimeField(default=timezone.now)

    # For lists, which never open the log.
    name = models.CharField(max_length=120)
    on_map = models.BooleanField(default=False)
    standing = models.TextField(blank=True)

    # The referee's version is the number of entries. The others move only when that role's view does.
    version_referee = models.PositiveIntegerField(default=0)
    version_a = models.PositiveIntegerField(default=0)
    version_b = models.PositiveIntegerField(default=0)
    version_spectator = models.PositiveIntegerField(default=0)
    # New with every entry and never reused, so that no server mistakes a remembered state for this one.
    stamp = models.CharField(max_length=32, default=new_secret)
    events_logged = models.PositiveIntegerField(default=0)
    bytes_logged = models.PositiveBigIntegerField(default=0)

    # The side that the referee plays while their own seat is locked, and whether they are asking to open it.
    referee_plays = models.CharField(max_length=1, blank=True)
    unlock_asked = models.BooleanField(default=False)
    # The sides that have agreed that both may ask the computer for advice: "", "a", "ab" and so on.
    agreed_to_advice = models.CharField(max_length=2, blank=True)

    # The level at which the computer plays each side, if it does, and since when play has waited for it.
    computer_a = models.CharField(max_length=10, blank=True, default="")
    computer_b = models.CharField(max_length=10, blank=True, default="")
    computer_due = models.DateTimeField(null=True, blank=True, db_index=True)
    # It began against the computer, whose seat nobody has held.
    solo = models.BooleanField(default=False)
    ends_idle_phases = models.BooleanField(default=False)
    # The key of the lesson that it is, if the player has a coach.
    lesson = models.CharField(max_length=20, blank=True, default="")
    # For a visitor's battle: digests of their browser's mark and of their address.
    visitor = models.CharField(max_length=32, blank=True, default="", db_index=True)
    started_from = models.CharField(max_length=32, blank=True, default="")

    # Since when play has waited for the person in each seat, if it does: see storage/waiting.py.
    awaited_a_since = models.DateTimeField(null=True, blank=True)
    awaited_b_since = models.DateTimeField(null=True, blank=True)
    # When a person last gave an order from each seat, or from the referee's. Only alerts read these.
    ordered_a_at = models.DateTimeField(null=True, blank=True)
    ordered_b_at = models.DateTimeField(null=True, blank=True)
    time_limit_hours = models.PositiveSmallIntegerField(null=True, blank=True)
    when_late = models.CharField(max_length=10, choices=WhenLate.choices, default=WhenLate.COMPUTER)
    # No time limit counts from before this.
    clocks_reset = models.DateTimeField(null=True, blank=True)
    # The sides whose time has run out, while the computer takes their turn.
    late = models.CharField(max_length=2, blank=True, default="")
    # The sides that have standing instructions: the usual ones, until their player changes them.
    instructed = models.CharField(max_length=2, blank=True, default="")
    # While any has: when this phase or question opened, and the sides whose players have taken it up.
    wait_began = models.DateTimeField(null=True, blank=True)
    by_hand = models.CharField(max_length=2, blank=True, default="")

    objects = BattleQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("battles:battle", args=[self.pk])

    def get_report_url(self) -> str:
        return reverse("battles:report", args=[self.pk])

    def player_id_at(self, role: str) -> int | None:
        return self.player_a_id if role == "a" else self.player_b_id if role == "b" else None

    def get_play_url(self) -> str:
        """It leads a signed-in player to their own map, and holds no secret."""
        return reverse("battles:own_map", args=[self.pk])

    def person_id_at(self, role: str) -> int | None:
        """The member who plays this seat, as its player or as a referee who has taken a side."""
        return self.player_id_at(role) or (self.referee_id if self.referee_plays == role else None)

    def awaited_since(self, role: str) -> datetime | None:
        return self.awaited_a_since if role == "a" else self.awaited_b_since if role == "b" else None

    def version_for(self, role: str) -> int:
        version: int = getattr(self, f"version_{role}")
        return version

    def computer_at(self, role: str) -> str:
        """The level at which the computer plays this seat, or nothing."""
        return self.computer_a if role == "a" else self.computer_b if role == "b" else ""

    @property
    def referee_is_playing(self) -> bool:
        return bool(self.referee_plays) and self.stage == self.Stage.PLAYING

    @property
    def has_computer(self) -> bool:
        return bool(self.computer_a or self.computer_b)

    @property
    def has_deputies(self) -> bool:
        """Whether standing instructions, or the computer for a player who is late, may act for a side."""
        return bool(self.instructed or self.late)


class Party(models.Model):
    """What a member has to do with a battle, beyond a seat."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="parties", db_index=False)
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # A standing unit of theirs fought in it.
    sent_units = models.BooleanField(default=False)
    # The side that the referee says they played. It is not theirs until they confirm it.
    named_for = models.CharField(max_length=1, blank=True)
    # That the club may see the battle.
    agrees = models.BooleanField(default=False)
    # That it counts on the ladder.
    ranks = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "member"], name="one_party_per_member")]

    def __str__(self) -> str:
        return f"member {self.member_id} in battle {self.battle_id}"


class BattleSetup(models.Model):
    """A draft until the battle starts, then fixed. It is large, so it stays out of the row that changes."""

    battle = models.OneToOneField(Battle, models.CASCADE, primary_key=True, related_name="stored_setup")
    data = models.TextField()
    # The club's map whose edits a draft follows.
    source_map = models.ForeignKey("SavedMap", models.SET_NULL, null=True, blank=True, related_name="+")
    # What the set-up page remembers that is no part of the battle.
    choices = models.JSONField(default=dict, blank=True)
    # The browser tab that saved the settings last, if nothing else has changed since.
    last_edit = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"set-up of battle {self.pk}"


class LogEntry(models.Model):
    """One command and the events that came of it. Its `data` never changes, and it is never deleted."""

    # The constraint's index serves for the battle too.
    battle = models.ForeignKey(Battle, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()
    data = models.TextField()
    # Its sentences for each role, and whether it still counts: an undo clears this, and a redo sets it.
    lines = models.TextField(blank=True)
    in_effect = models.BooleanField()
    # A digest of the request that wrote it, by which a repeat is known.
    key = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "number"], name="one_entry_per_number")]

    def __str__(self) -> str:
        return f"entry {self.number}"


class Snapshot(models.Model):
    """The state after an entry. Only a cache: any of them can be deleted."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="snapshots", db_index=False)
    number = models.PositiveIntegerField()
    data = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "number"], name="one_snapshot_per_entry")]

    def __str__(self) -> str:
        return f"snapshot at {self.number}"


class Seat(models.Model):
    """One role's way into a battle. The referee's needs an account as well as the token."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="seats", db_index=False)
    role = models.CharField(max_length=10)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    # A closed seat's link is revoked, or waits for its invitation. For the referee's, it is locked.
    open = models.BooleanField(default=True)
    # For the opponent of a referee who plays: the invitation's token, and the browser that accepted it.
    invitation = models.CharField(max_length=32, unique=True, null=True, blank=True)
    taken_by = models.CharField(max_length=32, blank=True)
    # Whoever holds the seat without an account agrees that the club may see the battle.
    guest_agrees = models.BooleanField(default=False)
    # In a challenge, whom this seat would have as referee. It takes both seats to name one.
    names_referee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "role"], name="one_seat_per_role")]

    def __str__(self) -> str:
        return f"{self.role} in battle {self.battle_id}"

    def get_absolute_url(self) -> str:
        return reverse("maps:play", args=[self.token])
