"""The club's saved vehicles, and every revision of each."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design import Design
from hulldown.core.addresses import address_of
from hulldown.core.models import Member
from hulldown.core.text import fold

Viewer = Member | AnonymousUser
SUSPENSION_NAMES: dict[str, str] = {key: drive.name for key, drive in PRINTED.suspensions.items()}


class Visibility(models.TextChoices):
    """From the narrowest to the widest."""

    PRIVATE = "private", "Private: only me"
    CLUB = "club", "Club: every member"
    PUBLIC = "public", "Public: visitors too"


def narrower(first: str, second: str) -> str:
    return min(first, second, key=Visibility.values.index)


SHARED = (Visibility.CLUB, Visibility.PUBLIC)
_FILTERED = (
    *("binned", "legal", "tech_level", "front_armor", "cost", "owner", "visibility"),
    *("suspension", "category", "weapon", "tag_text"),
)


class VehicleQuerySet(models.QuerySet["Vehicle"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """What the viewer may see. A private design is hidden from admins as well."""
        if not viewer.is_authenticated:
            return self.filter(visibility=Visibility.PUBLIC, binned=False)
        return self.filter(Q(visibility__in=SHARED) | Q(owner_id=viewer.pk), binned=False)

    def in_bin_of(self, member: Member) -> Self:
        """The deleted vehicles that this member may bring back."""
        allowed = Q(owner=member)
        if member.is_admin:
            allowed |= Q(visibility__in=SHARED, owner__isnull=False)
        return self.filter(allowed, binned=True)

    def built_in(self) -> Self:
        return self.filter(builtin_key__isnull=False)

    def matching(self, words: str) -> Self:
        """Those with every word in their name, tags, weapon, rules or notes, in any case or accents."""
        found = self
        # The longest word is likely to rule out the most rows.
        for word in sorted(fold(words).split(), key=len, reverse=True)[:10]:
            found = found.filter(search_text__contains=word)
        return found


class Vehicle(models.Model):
    """A design in the library. The design itself is in its revisions; this row is what lists read.

    It is kept narrow because a filtered list counts through every row.
    """

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.PROTECT, related_name="vehicles"
    )
    builtin_key = models.SlugField(null=True, blank=True, unique=True)
    visibility = models.CharField(max_length=10, choices=Visibility)
    binned = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0, help_text="The number of the latest revision.")
    updated = models.DateTimeField(default=timezone.now)
    source = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="variants"
    )
    source_version = models.PositiveIntegerField(null=True, blank=True)
    tag_text = models.TextField(blank=True, help_text="Tags between commas: ',scout,grav,'.")

    # Worked out from the latest revision by `afvdesign.library.listing`, under the rules named here.
    rules_fingerprint = models.CharField(max_length=16, db_index=True)
    name = models.TextField()
    sort_name = models.CharField(max_length=60)
    tech_level = models.PositiveSmallIntegerField()
    tons = models.PositiveSmallIntegerField()
    category = models.CharField(max_length=20)
    suspension = models.CharField(max_length=20)
    weapon = models.CharField(max_length=40, blank=True, db_index=True)
    weapon_name = models.CharField(max_length=40, blank=True, default="")
    rule_set = models.CharField(
        max_length=60, blank=True, default="", help_text="Empty for the printed charts."
    )
    cost = models.BigIntegerField()
    front_armor = models.PositiveIntegerField()
    legal = models.BooleanField()
    search_text = models.TextField()

    objects = VehicleQuerySet.as_manager()

    class Meta:
        # One for each order that the list offers. Each holds what the filters test, so that a page is
        # found and its matches are counted without sorting the library or reading its rows.
        indexes = [
            models.Index(
                fields=[order, "id", *(column for column in _FILTERED if column != order)],
                name=f"vehicle_by_{order}",
            )
            for order in ("updated", "sort_name", "tech_level", "tons", "cost", "front_armor")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address_of("library:vehicle", self.pk)

    @cached_property
    def design(self) -> Design:
        """The latest revision's design. It costs one query; `Revision.objects.latest_of` fetches many."""
        return self.revisions.get(number=self.version).design

    @property
    def tags(self) -> tuple[str, ...]:
        return split_tags(self.tag_text)

    @property
    def designer(self) -> str:
        return str(self.owner) if self.owner else "Built in"

    @property
    def suspension_name(self) -> str:
        return SUSPENSION_NAMES[self.suspension]

    def editable_by(self, viewer: Viewer) -> bool:
        if self.owner_id is None or not isinstance(viewer, Member):
            return False
        return viewer.pk == self.owner_id or viewer.is_admin


class RevisionQuerySet(models.QuerySet["Revision"]):
    def saved_for(self, viewer: Viewer) -> Self:
        """Those that were open to the viewer as they were saved. Sharing a vehicle later does not add any."""
        if not viewer.is_authenticated:
            return self.filter(visibility=Visibility.PUBLIC)
        return self.filter(Q(visibility__in=SHARED) | Q(vehicle__owner_id=viewer.pk))

    def latest_of(self, vehicles: VehicleQuerySet | Iterable[int]) -> Self:
        """The newest revision of each vehicle, with the vehicle and its owner."""
        newest = self.filter(vehicle__in=vehicles, number=F("vehicle__version"))
        return newest.select_related("vehicle__owner")


class Revision(models.Model):
    """One save. It is never changed or deleted."""

    vehicle = models.ForeignKey(Vehicle, on_delete=models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    design_json = models.TextField()
    tag_text = models.TextField(blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility)
    comment = models.CharField(max_length=200, blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    created = models.DateTimeField(default=timezone.now)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vehicle", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"Revision {self.number} of {self.vehicle}"

    @cached_property
    def design(self) -> Design:
        return Design.model_validate_json(self.design_json)

    @property
    def tags(self) -> tuple[str, ...]:
        return split_tags(self.tag_text)


def join_tags(tags: tuple[str, ...]) -> str:
    """Commas on both sides of each tag let a query match a whole tag with `contains`."""
    return f",{','.join(tags)}," if tags else ""


def split_tags(tag_text: str) -> tuple[str, ...]:
    return tuple(tag for tag in tag_text.split(",") if tag)
