"""What play by post keeps beside a battle."""

from django.db import models

from combat.models.battles import Battle


class Deputy(models.Model):
    """What acts in one side's name. All of it is that side's secret. See battles/post/papers.py."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="deputies", db_index=False)
    side = models.CharField(max_length=1)
    # Each is JSON, or empty.
    instructions = models.TextField(blank=True)
    plots = models.TextField(blank=True)
    progress = models.TextField(blank=True)
    journal = models.TextField(blank=True)
    # When the player's screen was last drawn, when they last touched it, and when they last gave an order.
    drawn_at = models.DateTimeField(null=True, blank=True)
    touched_at = models.DateTimeField(null=True, blank=True)
    ordered_at = models.DateTimeField(null=True, blank=True)
    # The enemies that were in sight at that touch, with spaces between.
    in_sight = models.TextField(blank=True)
    # The turn and phase in which the player said not to wait.
    asked_in = models.CharField(max_length=30, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "side"], name="one_deputy_per_side")]

    def __str__(self) -> str:
        return f"deputy for {self.side} in battle {self.battle_id}"


class Uptime(models.Model):
    """A stretch for which the server was running. Time limits count only these."""

    began = models.DateTimeField()
    seen = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"running from {self.began} to {self.seen}"
