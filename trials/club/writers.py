"""People who change things, and who remember what the server told them it had saved."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from random import Random
from typing import NamedTuple

from django.urls import reverse

from afvdesign.models import Revision
from afvdesign.rules.charts.terms import TECH_LEVELS
from afvdesign.rules.design import Design
from afvdesign.rules.design.link import to_token
from afvdesign.rules.design.starters import ROLES, starter
from hulldown.core.models import Member
from reviews.models.archive import SurveyTable
from reviews.models.surveys import ClubSurvey
from reviews.surveys import ballots, polling
from reviews.surveys.ballot_views import key_cookie
from tests.support.server import Reply, UnexpectedReply
from trials.club.site import Site, Visitor

SAVES_TO_A_VEHICLE = 4


class Write(NamedTuple):
    visitor: Visitor
    path: str
    form: dict[str, str]


class Refusal(UnexpectedReply):
    def __init__(self, write: Write, reply: Reply) -> None:
        super().__init__(f"POST {write.path} gave {reply.status}: {reply.body[:200]!r}")
        self.reply = reply


class Writer(ABC):
    """A write that fails stays `waiting`, and is sent again unchanged, as a person would send it."""

    # What a write's second sending may be answered with, if the first was saved after all.
    already_done = 200
    writes: str

    def __init__(self, name: str, *visitors: Visitor) -> None:
        self.name, self.visitors, self.chance = name, visitors, Random(name)
        self.acknowledged = 0
        self.waiting: Write | None = None

    def write(self) -> None:
        accepted = (200, self.already_done) if self.waiting else (200,)
        write = self.waiting = self.waiting or self.next_write()
        reply = write.visitor.post(write.path, write.form, expect=None)
        if reply.status not in accepted:
            raise Refusal(write, reply)
        self.read(reply)
        self.waiting = None
        self.acknowledged += 1

    def writes_stored(self, at_least: int) -> int | None:
        """How many writes the database holds, in order and once each. None if it holds anything else."""
        stored, sent = self.stored(), self.acknowledged + bool(self.waiting)
        return next((count for count in range(sent, at_least - 1, -1) if self.after(count) == stored), None)

    def connect(self, site: Site) -> None:
        for visitor in self.visitors:
            visitor.connect(site)

    @abstractmethod
    def next_write(self) -> Write: ...

    @abstractmethod
    def read(self, reply: Reply) -> None:
        """Takes from an acknowledgement whatever the page would."""

    @abstractmethod
    def after(self, count: int) -> object:
        """What the database should hold after so many writes."""

    @abstractmethod
    def stored(self) -> object: ...


class Designer(Writer):
    """Saves a new vehicle, revises it a few times, and starts another."""

    writes = "saves"

    def __init__(self, site: Site, name: str) -> None:
        self.member = Member.objects.create_user(name)
        self.visitor = Visitor(site, self.member)
        super().__init__(name, self.visitor)
        self._saves: list[tuple[int, Design]] = []
        self._vehicle = ""
        self.design = self._starter()

    def _starter(self) -> Design:
        return starter(self.chance.choice(list(ROLES)), self.chance.choice(TECH_LEVELS))

    def edit(self) -> Design:
        armor = self.design.armor.but(layers=self.chance.randint(1, 6))
        self.design = self.design.but(tons=self.chance.randint(10, 90), armor=armor)
        return self.design

    def next_write(self) -> Write:
        revision = len(self._saves) % SAVES_TO_A_VEHICLE
        design = self.edit().but(name=f"{self.name} mark {len(self._saves) + 1}")
        self._saves.append((revision + 1, design))
        form = {"d": to_token(design), "visibility": "club", "tags": "club night"}
        form |= {"vehicle": self._vehicle, "revision": str(revision)} if revision else {"as_new": "1"}
        return Write(self.visitor, reverse("library:save"), form)

    def read(self, reply: Reply) -> None:
        found = re.search(r'name="vehicle" value="(\d+)"', reply.text)
        if not found or "data-saved" not in reply.text:
            raise UnexpectedReply(f"{self.name}'s save was not confirmed")
        self._vehicle = found[1]
        if len(self._saves) % SAVES_TO_A_VEHICLE == 0:
            self.design = self._starter()

    def after(self, count: int) -> object:
        return self._saves[:count]

    def stored(self) -> object:
        revisions = Revision.objects.filter(vehicle__owner=self.member).order_by("vehicle_id", "number")
        return [(revision.number, revision.design) for revision in revisions]


class Voter(Writer):
    """Works down the ballot, and then changes every answer."""

    writes = "answers"

    def __init__(self, site: Site, name: str, survey: ClubSurvey) -> None:
        self.member, self.survey = Member.objects.create_user(name), survey
        self._voter = ballots.Voter(self.member.pk, ballots.new_key())
        self.visitor = Visitor(site, self.member, {key_cookie(survey.pk, self.member.pk): self._voter.key})
        super().__init__(name, self.visitor)
        self._lines = list(survey.lines.values_list("key", flat=True))
        self._answers: list[tuple[str, str]] = []

    def next_write(self) -> Write:
        rounds, place = divmod(len(self._answers), len(self._lines))
        line, choice = self._lines[place], ballots.CHOICES[(place + rounds) % len(ballots.CHOICES)]
        self._answers.append((line, choice))
        path = reverse("club_reviews:answer", args=[self.survey.pk])
        return Write(self.visitor, path, {"line": line, "choice": choice})

    def read(self, reply: Reply) -> None:
        if " answered" not in reply.text:
            raise UnexpectedReply(f"{self.name}'s answer was not confirmed")

    def after(self, count: int) -> object:
        return sorted(dict(self._answers[:count]).items())

    def stored(self) -> object:
        return sorted(ballots.answers_of(self.survey, self._voter).items())


def open_survey() -> ClubSurvey:
    """The whole ballot of 1979."""
    survey = ClubSurvey.objects.create(title="Club night")
    polling.copy_1979(survey, set(SurveyTable.objects.values_list("slug", flat=True)))
    polling.open_survey(survey)
    return survey


def lost_writes(writers: list[Writer], counts: list[int] | None = None) -> list[str]:
    """`counts` says how many of each writer's writes must be there, if not all that were acknowledged."""
    return [
        f"{writer.name}: the database does not hold {count} acknowledged {writer.writes}, once each"
        for writer, count in zip(writers, counts or [each.acknowledged for each in writers], strict=True)
        if writer.writes_stored(count) is None
    ]


def tally(writers: list[Writer]) -> str:
    counts: Counter[str] = Counter()
    for writer in writers:
        counts[writer.writes] += writer.acknowledged
    return ", ".join(f"{count:,} {writes}" for writes, count in counts.items())
