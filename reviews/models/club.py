"""What the club itself writes, asks and imports."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from reviews.archive.names import search_key
from reviews.club.guide import PARTS, WordCount
from reviews.models.archive import Game, SurveyRow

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
    published_at = models.DateTimeField(null=True, editable=False)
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


class ClubSurvey(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    title = models.CharField(max_length=120)
    note = models.TextField("note to members", max_length=2000, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)
    # Counted on closing, when the ballots themselves are destroyed.
    ballots_cast = models.PositiveIntegerField(default=0, editable=False)
    ballots_fooled = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        page = {"draft": "build", "open": "ballot", "closed": "results"}[self.status]
        return reverse(f"club_reviews:{page}", args=[self.pk])


def new_line_key() -> str:
    return secrets.token_hex(8)


class BallotLine(models.Model):
    """Something to rate: a game, another line of the 1979 ballot, or a red herring."""

    survey = models.ForeignKey(ClubSurvey, models.CASCADE, related_name="lines")
    # Members see this and never the id, whose order would give away what was planted last.
    key = models.CharField(max_length=16, unique=True, default=new_line_key)
    section = models.CharField(max_length=200)
    title = models.CharField(max_length=200)
    publisher = models.CharField(max_length=200, blank=True)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="ballot_lines")
    row_1979 = models.ForeignKey(SurveyRow, models.SET_NULL, null=True, related_name="+")
    red_herring = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["survey", "game"], name="one_line_per_game")]

    def __str__(self) -> str:
        return self.title


class Ballot(models.Model):
    """Exists only while its survey is open."""

    survey = models.ForeignKey(ClubSurvey, models.CASCADE, related_name="ballots")
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["survey", "member"], name="one_ballot_each")]

    def __str__(self) -> str:
        return f"A ballot in {self.survey}"


class Answer(models.Model):
    NOT_PLAYED = "N"
    NEVER_HEARD = "X"
    CHOICES = (*"123456789", NOT_PLAYED, NEVER_HEARD)

    ballot = models.ForeignKey(Ballot, models.CASCADE, related_name="answers", db_index=False)
    line = models.ForeignKey(BallotLine, models.CASCADE, related_name="answers")
    choice = models.CharField(max_length=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ballot", "line"], name="one_answer_per_line")]

    def __str__(self) -> str:
        return self.choice


class Result(models.Model):
    """The counted answers for one line of a closed survey or, with no survey, for one imported game."""

    survey = models.ForeignKey(ClubSurvey, models.CASCADE, null=True, related_name="results", db_index=False)
    position = models.PositiveIntegerField()
    section = models.CharField(max_length=200, blank=True)
    title = models.CharField(max_length=200)
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="club_results")
    row_1979 = models.ForeignKey(SurveyRow, models.SET_NULL, null=True, related_name="+")
    red_herring = models.BooleanField(default=False)
    rank = models.PositiveIntegerField(null=True)
    count = models.PositiveIntegerField()
    mean = models.FloatField(null=True)
    spread = models.FloatField(null=True)
    score = models.FloatField(null=True)
    histogram = models.CharField(max_length=100, help_text="How many gave each of 1-9, space-separated.")
    not_played = models.PositiveIntegerField()
    never_heard = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]
        indexes = [models.Index(fields=["survey", "position"], name="results_in_order")]

    def __str__(self) -> str:
        return self.title


class RatingsUpload(models.Model):
    """A file that is being previewed, with the title matches chosen so far."""

    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()
    sheet = models.CharField(max_length=100, blank=True)
    ignored_columns = models.TextField(blank=True)
    matches = models.JSONField(default=dict)
    uploaded_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.file_name


class RatingsImport(models.Model):
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    file_name = models.CharField(max_length=255)
    scale = models.CharField(max_length=10)
    size = models.PositiveIntegerField()
    imported_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name


class ImportedTitle(models.Model):
    """One file's ratings of one title. Those that a later file replaces stay, so that it can be undone."""

    batch = models.ForeignKey(RatingsImport, models.CASCADE, related_name="titles")
    key = models.CharField(max_length=32, help_text="A digest of the title as the file had it.")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    added_game = models.BooleanField(default=False, help_text="The game came with this file.")
    ratings = models.JSONField(help_text="On 1-9, by a digest of the respondent. None is never heard of it.")

    def __str__(self) -> str:
        return f"{self.game} in {self.batch}"
