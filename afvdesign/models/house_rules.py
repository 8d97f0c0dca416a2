"""The club's rule sets: every revision of each, members' unsaved drafts, and the club's default."""

from __future__ import annotations

from functools import lru_cache
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from afvdesign.models.library import Viewer
from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.file import RuleSet, read_rule_set
from hulldown.core.models import Member


@lru_cache(maxsize=64)
def _read(rules_json: str) -> RuleSet:
    return read_rule_set(rules_json.encode())


class HouseRulesQuerySet(models.QuerySet["HouseRules"]):
    def seen_by(self, member: Member) -> Self:
        """One that has never been saved is its owner's alone."""
        return self.filter(Q(version__gt=0) | Q(owner=member))

    def editable_by(self, member: Member) -> Self:
        in_use = self.seen_by(member).filter(retired=False)
        return in_use if member.is_admin else in_use.filter(owner=member)


class HouseRules(models.Model):
    """A rule set. Its figures are in its revisions."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.TextField()
    name_key = models.TextField(unique=True, help_text="Designs show only the name, so no two are alike.")
    version = models.PositiveIntegerField(default=0, help_text="The number of the latest revision.")
    retired = models.BooleanField(default=False, help_text="It is no longer offered.")

    objects = HouseRulesQuerySet.as_manager()

    class Meta:
        ordering = ["name_key"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("house_rules:show", args=[self.pk])

    def latest(self) -> RulesRevision | None:
        return self.revisions.filter(number=self.version).first()

    def in_charge_of(self, viewer: Viewer) -> bool:
        return isinstance(viewer, Member) and (viewer.pk == self.owner_id or viewer.is_admin)


class RulesRevisionQuerySet(models.QuerySet["RulesRevision"]):
    def on_offer(self) -> Self:
        """The newest revision of each rule set that is in use."""
        newest = self.filter(number=F("house_rules__version"), house_rules__retired=False)
        return newest.order_by("house_rules__name_key")


class RulesRevision(models.Model):
    """One save. It is never changed or deleted."""

    house_rules = models.ForeignKey(HouseRules, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    name = models.TextField(db_index=True)
    rules_json = models.TextField()
    comment = models.CharField(max_length=200, blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    objects = RulesRevisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["house_rules", "number"], name="one_rules_revision_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.name}, revision {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("house_rules:revision", args=[self.house_rules_id, self.number])

    @property
    def rule_set(self) -> RuleSet:
        return _read(self.rules_json)

    @property
    def charts(self) -> Charts:
        return self.rule_set.charts


class RulesDraft(models.Model):
    """One member's changes to a rule set, until they are saved as a revision. Nobody else sees them."""

    house_rules = models.ForeignKey(HouseRules, models.CASCADE, related_name="drafts")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    made_from = models.PositiveIntegerField(help_text="The revision that it began as; 0 for the print.")
    rules_json = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["house_rules", "author"], name="one_rules_draft_each")]

    def __str__(self) -> str:
        return f"{self.author}'s draft of {self.house_rules}"

    @property
    def rule_set(self) -> RuleSet:
        return _read(self.rules_json)


class DefaultRules(models.Model):
    """The club's default, in at most one row. It names a revision, so that only an admin moves it."""

    ONLY = 1

    revision = models.ForeignKey(RulesRevision, models.PROTECT, null=True, related_name="default_of")
    """None for the printed rules."""

    def __str__(self) -> str:
        return "the club's default rules"
