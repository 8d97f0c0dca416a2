"""What finished battles leave for the news, the designs' records and the ladder.

Nothing here says who may see it. That is always asked of the battle, and of the design.
"""

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone

from afvdesign.models import Revision
from combat.models.battles import Battle


class BattleResultQuerySet(models.QuerySet["BattleResult"]):
    def open_to(self, user: object) -> "BattleResultQuerySet":
        # Asked row by row, so that a search for the latest few stops when it has them.
        return self.filter(Exists(Battle.objects.open_to(user).filter(pk=OuterRef("pk"))))


class BattleResult(models.Model):
    """There is one for as long as its battle is over."""

    battle = models.OneToOneField(Battle, models.CASCADE, primary_key=True, related_name="result")
    ended = models.DateTimeField(default=timezone.now, db_index=True)
    winner = models.CharField(max_length=1, blank=True)
    turns = models.PositiveIntegerField()
    house_rules = models.BooleanField(default=False)
    # The computer's level, if one person played it fairly from start to end.
    level = models.CharField(max_length=10, blank=True)
    # The sides of which the computer, standing in, gave most of the orders: "", "a", "b" or "ab".
    stood_in = models.CharField(max_length=2, blank=True)
    # SVG. It holds no names, and no drawing of a design.
    picture = models.TextField()

    objects = BattleResultQuerySet.as_manager()

    def __str__(self) -> str:
        return f"result of battle {self.pk}"


class Service(models.Model):
    """What the vehicles of one design did for one side in one battle."""

    result = models.ForeignKey(BattleResult, models.CASCADE, related_name="services")
    side = models.CharField(max_length=1)
    likeness = models.CharField(max_length=32, db_index=True)
    fielded = models.PositiveIntegerField()
    kills = models.PositiveIntegerField()
    # How many were lost to each likeness, or to each of `combat.records.tally.CAUSES`.
    # The likeness of a vehicle that was made up for the computer is followed by a space and its name.
    lost_to = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.likeness} in battle {self.result_id}"


class RevisionLikeness(models.Model):
    """What ties a revision to the vehicles that fought. See `combat.records.likeness`."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="+")
    likeness = models.CharField(max_length=32, db_index=True)

    def __str__(self) -> str:
        return self.likeness
