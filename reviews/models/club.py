"""What the club itself writes."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from reviews.guide import PARTS, WordCount
from reviews.models.archive import Game
from reviews.names import search_key

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser

    from hulldown.core.models import Member


class ClubReviewQuerySet(models.QuerySet["ClubReview"]):
    def published(self) -> ClubReviewQuerySet:
        return self.filter(published_at__isnull=False, hidden=False)

    def readable_by(self, user: Member | AnonymousUser) -> ClubReviewQuerySet:
        """A draft is its writer's alone. A hidden review is also there for admins."""
        if not user.is_authenticated:
            return self.published()
        shown = models.Q(published_at__isnull=False)
        if not user.is_admin:
            shown &= models.Q(hidden=False)
        return self.filter(shown | models.Q(author=user))


class ClubReview(models.Model):
    game = models.ForeignKey(Game, models.PROTECT, related_name="club_reviews")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="club_reviews")
    featured = models.BooleanField(default=False)
    basics = models.TextField(blank=True)
    description = models.TextField(blank=True)
    strong_points = models.TextField(blank=True)
    weak_points = models.TextField(blank=True)
    summation = models.TextField(blank=True)
    independent = models.BooleanField(default=False)
    published_at = models.DateTimeField(null=True, editable=False, db_index=True)
    hidden = models.BooleanField(default=False, editable=False)
    search_text = models.TextField(editable=False)

    objects = ClubReviewQuerySet.as_manager()

    class Meta:
        ordering = ["-published_at", "-pk"]
        constraints = [
            models.UniqueConstraint(fields=["game", "author", "featured"], name="one_review_of_each_length")
        ]

    def __str__(self) -> str:
        return f"{self.game}, reviewed by {self.author}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_text = search_key(" ".join(text for _, text in self.parts))
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("club_reviews:review", args=[self.pk])

    @property
    def parts(self) -> list[tuple[str, str]]:
        """The heading and text of each part that has been written."""
        return [(part.heading, text) for part in PARTS if (text := getattr(self, part.field))]

    @property
    def word_count(self) -> WordCount:
        return WordCount.of((text for _, text in self.parts), featured=self.featured)


def new_line_key() -> str:
    """A ballot line's key. The first migration looks for this function here."""
    return secrets.token_hex(8)
