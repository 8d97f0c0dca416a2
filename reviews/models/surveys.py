"""The club's own surveys."""

from __future__ import annotations

from django.db import models
from django.urls import reverse

from reviews.models.archive import Game, SurveyRow
from reviews.models.club import new_line_key


class ClubSurvey(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    title = models.CharField(max_length=120)
    note = models.TextField("note to members", max_length=2000, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, editable=False)
    opened_at = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)
    # The ids of the members who have voted so far, sorted so as not to tell who came first.
    voters = models.JSONField(default=list, editable=False)
    # Counted on closing, when the ballots and the list of voters go.
    ballots_cast = models.PositiveIntegerField(default=0, editable=False)
    ballots_fooled = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        page = {"draft": "build", "open": "ballot", "closed": "results"}[self.status]
        return reverse(f"club_reviews:{page}", args=[self.pk])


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


class BallotBox(models.Model):
    """Every ballot of an open survey, as one value: rows would lie in the file in order of arrival."""

    survey = models.OneToOneField(ClubSurvey, models.CASCADE, primary_key=True, related_name="box")
    # From the digest of a ballot's key to its answers: a character for each line, in the order of their ids.
    ballots = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"The ballots of {self.survey}"
