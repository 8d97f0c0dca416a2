"""The catalogue of games and publishers, and what the magazines printed about them."""

from __future__ import annotations

from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils.text import slugify

from hulldown.core.addresses import address_of
from reviews.names import match_key, search_key


class Entry(models.Model):
    """Something with a page of its own, from the magazines or added by the club."""

    slug = models.SlugField(max_length=80, unique=True, editable=False)
    # Its key in the CSV files. The club's own entries have none, so loading never finds them.
    archive_key = models.CharField(max_length=80, unique=True, null=True, editable=False)  # noqa: DJ001
    other_names = models.TextField(blank=True, editable=False, help_text="Other spellings, one a line.")
    match_key = models.TextField(editable=False)
    search_text = models.TextField(editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self.slug:
            alike = type(self)._default_manager.filter(slug__startswith=self._slug_stem)
            self._take_slug(set(alike.values_list("slug", flat=True)))
        self.fill_in_keys()
        super().save(*args, **kwargs)

    @classmethod
    def create_all(cls, entries: list[Self]) -> None:
        """Saves new entries in bulk. Their keys must be filled in already."""
        taken = set(cls._default_manager.values_list("slug", flat=True))
        for entry in entries:
            entry._take_slug(taken)
        cls._default_manager.bulk_create(entries)

    def fill_in_keys(self) -> None:
        self.match_key = match_key(str(self))
        self.search_text = " | ".join(search_key(text) for text in self.searchable() if text)

    @property
    def from_archive(self) -> bool:
        return self.archive_key is not None

    @property
    def spellings(self) -> list[str]:
        """The name, then every other spelling that the magazines print."""
        return [str(self), *self.other_names.splitlines()]

    def searchable(self) -> list[str]:
        return self.spellings

    @property
    def _slug_stem(self) -> str:
        return (self.archive_key or slugify(str(self)))[:70].strip("-") or str(self._meta.model_name)

    def _take_slug(self, taken: set[str]) -> None:
        stem = self._slug_stem
        self.slug, number = stem, 1
        while self.slug in taken:
            number += 1
            self.slug = f"{stem}-{number}"
        taken.add(self.slug)


class Publisher(Entry):
    name = models.CharField(max_length=200)
    invented = models.BooleanField(default=False, editable=False)
    note = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["match_key", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address_of("archive:publisher", self.slug)


class GuideEntry(models.Model):
    """A company's entry in the publisher guide of no. 28."""

    publisher = models.OneToOneField(Publisher, models.CASCADE, related_name="guide")
    position = models.PositiveSmallIntegerField()
    place = models.CharField(max_length=200, blank=True)
    founded = models.PositiveSmallIntegerField(null=True)
    owners = models.TextField(blank=True)
    designers = models.TextField(blank=True)
    lowest_price = models.DecimalField(max_digits=6, decimal_places=2, null=True)
    highest_price = models.DecimalField(max_digits=6, decimal_places=2, null=True)
    buys_designs = models.BooleanField(null=True)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return str(self.publisher)

    @property
    def prices(self) -> str:
        ends = (price for price in (self.lowest_price, self.highest_price) if price is not None)
        return "–".join(dict.fromkeys(f"${price:.2f}".removesuffix(".00") for price in ends))


class Game(Entry):
    """Anything that can be reviewed or rated: a game, a supplement, a magazine, a box of miniatures."""

    class Kind(models.TextChoices):
        BOARD_GAME = "board_game", "Board game"
        ROLE_PLAYING = "role_playing", "Role-playing game"
        SUPPLEMENT = "supplement", "Supplement"
        PLAY_AID = "play_aid", "Play aid"
        MINIATURES = "miniatures", "Miniatures"
        COMPUTER_GAME = "computer_game", "Computer game"
        PLAY_BY_MAIL = "play_by_mail", "Play-by-mail game"
        MAGAZINE = "magazine", "Magazine"
        BOOK = "book", "Book"
        OTHER = "other", "Other"

    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.BOARD_GAME)
    publisher = models.ForeignKey(Publisher, models.SET_NULL, null=True, blank=True, related_name="games")
    designer = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    invented = models.BooleanField(default=False, editable=False)
    note = models.TextField(blank=True, editable=False)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="added_games"
    )

    class Meta:
        ordering = ["match_key", "pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return address_of("archive:game", self.slug)

    def searchable(self) -> list[str]:
        return [*self.spellings, self.designer]

    @property
    def kind_name(self) -> str:
        """`get_kind_display` builds its table at every call, and a search wants this of every game."""
        return _KIND_NAMES.get(self.kind, self.kind)

    @property
    def designer_role(self) -> str:
        return {"magazine": "Editor", "book": "By"}.get(self.kind, "Designer")


_KIND_NAMES = {kind.value: str(kind.label) for kind in Game.Kind}


class Reviewer(Entry):
    """Someone who signed a review in the magazines."""

    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["match_key", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address_of("archive:reviewer", self.slug)


class MagazineReview(models.Model):
    """The facts of a printed review, with a model-labelled summary of its opinion."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="magazine_reviews")
    reviewer = models.ForeignKey(Reviewer, models.SET_NULL, null=True, related_name="reviews")
    issue = models.PositiveSmallIntegerField()
    position = models.PositiveSmallIntegerField()
    page = models.PositiveSmallIntegerField(null=True)
    featured = models.BooleanField(default=False)
    price = models.CharField(max_length=200, blank=True)
    players = models.CharField(max_length=200, blank=True)
    playing_time = models.CharField(max_length=200, blank=True)
    components = models.TextField(blank=True)
    description = models.TextField(blank=True)
    strong_points = models.TextField(blank=True)
    weak_points = models.TextField(blank=True)
    verdict = models.TextField(blank=True)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return f"{self.game}, no. {self.issue}"


class SurveyTable(models.Model):
    """One of the printed tables of the 1979 game survey."""

    class Subject(models.TextChoices):
        GAMES = "games"
        COMPANIES = "companies"
        MAGAZINES = "magazines"
        TOPICS = "topics"

    slug = models.SlugField(max_length=80, unique=True)
    position = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=200)
    subject = models.CharField(max_length=20, choices=Subject)
    decimals = models.PositiveSmallIntegerField(default=1)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return address_of("archive:table", self.slug)


class SurveyRow(models.Model):
    """A line of a table as the scan has it. What was lost is blank, and stays blank here."""

    table = models.ForeignKey(SurveyTable, models.CASCADE, related_name="rows")
    # Supplied cells and ballots follow this, so that a corrected rank cannot hand them to another line.
    key = models.CharField(max_length=80, unique=True, null=True)  # noqa: DJ001
    rank = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=200, blank=True)
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="survey_rows")
    # The company that is rated, in the table of companies.
    company = models.ForeignKey(Publisher, models.SET_NULL, null=True, related_name="survey_rows")
    rating = models.DecimalField(max_digits=3, decimal_places=2, null=True)
    never_heard_pct = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    read_regularly_pct = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    invented = models.BooleanField(default=False)
    repaired = models.CharField(max_length=80, blank=True, help_text="Column names, space-separated.")
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["table__position", "rank"]

    def __str__(self) -> str:
        return self.name or f"No. {self.rank} (name lost)"


class SuppliedCell(models.Model):
    """A cell that the scan lost, copied from paper by an admin. Kept apart so that loading leaves it be."""

    row = models.ForeignKey(SurveyRow, models.CASCADE, related_name="supplied_cells")
    column = models.CharField(max_length=20)
    value = models.CharField(max_length=200)
    supplied_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    supplied_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "column"], name="one_supplied_value_per_cell")]

    def __str__(self) -> str:
        return f"{self.column} of {self.row}: {self.value}"


class ReaderFigure(models.Model):
    """A figure from the survey's reader questions and demographics."""

    position = models.PositiveSmallIntegerField(unique=True)
    question = models.CharField(max_length=200)
    answer = models.CharField(max_length=200)
    value = models.DecimalField(max_digits=9, decimal_places=2)
    unit = models.CharField(max_length=20, blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return f"{self.question}: {self.answer}"

    @property
    def shown(self) -> str:
        if self.unit == "percent":
            return f"{self.value:.1f}%"
        number = f"{self.value.normalize():,f}"
        return f"${number}" if self.unit == "dollars" else f"{number} {self.unit}".strip()
