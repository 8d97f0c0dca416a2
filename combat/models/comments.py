"""What members say of designs, scenarios and finished battles."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from afvdesign.models import Vehicle
from combat.models.battles import Battle
from combat.models.maps import SavedScenario
from hulldown.core.models import Member

MAX_COMMENT_LENGTH = 2000


class CommentQuerySet(models.QuerySet["Comment"]):
    def readable_by(self, member: Member) -> "CommentQuerySet":
        """Of a subject that the member may see. A hidden one is there for its writer and the admins."""
        return self if member.is_admin else self.filter(Q(hidden=False) | Q(author=member))


class Comment(models.Model):
    # Its subject is one of these four.
    vehicle = models.ForeignKey(Vehicle, models.CASCADE, null=True, blank=True, related_name="+")
    battle = models.ForeignKey(Battle, models.CASCADE, null=True, blank=True, related_name="+")
    scenario = models.ForeignKey(
        SavedScenario, models.CASCADE, null=True, blank=True, related_name="comments"
    )
    ready_scenario = models.CharField(max_length=40, blank=True, db_index=True)

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    written = models.DateTimeField(default=timezone.now, db_index=True)
    edited = models.DateTimeField(null=True, blank=True)
    hidden = models.BooleanField(default=False)

    objects = CommentQuerySet.as_manager()

    def __str__(self) -> str:
        return f"comment {self.pk}"
