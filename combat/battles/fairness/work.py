"""The three long jobs. Each shows its findings as they come, and ends if its set-up changes."""

import dataclasses
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

import msgspec
from django.conf import settings
from django.db import transaction
from django.urls import reverse

from combat.balance import leveling
from combat.balance.ladders import ladders
from combat.balance.tally import Game, Tally
from combat.battles.fairness.findings import Findings, Proposal, findings_about, fingerprint, with_forces_of
from combat.battles.setup.draft import Draft, draft_of, keep
from combat.engine.model.basics import Refused, Side
from combat.engine.model.setup import Setup
from combat.models.battles import Battle
from hulldown.core import jobs
from hulldown.core.text import counted

GAMES_IN_A_RUN, MOST_GAMES = 100, 500
_SECONDS_BETWEEN_REPORTS = 0.7
_MOST_UNFINISHED = 5
_CHANGED = "Stopped, because the set-up was changed."

logger = logging.getLogger(__name__)


class _Halt(Exception):
    """The message says why the work ends early."""


class _Bench:
    """Plays a job's games, and keeps the page up to date with them."""

    def __init__(self, running: jobs.Running, battle: int, about: str) -> None:
        self.running, self.battle, self.about = running, battle, about
        self.findings = findings_about(battle, about)
        self.played, self.ending = 0, ""
        # How far it has come, as a share if that is known, and in words.
        self.progress: Callable[[], tuple[float | None, str]] = lambda: (None, "")
        self._began = self._reported = time.monotonic()

    @cached_property
    def setup(self) -> Setup:
        return self.draft()[1].setup

    def draft(self) -> tuple[Battle, Draft]:
        """As it is now, if it is still the one that was asked about."""
        owner = self.running.job.owner_id
        battle = Battle.objects.filter(pk=self.battle, referee=owner, stage=Battle.Stage.DRAFT).first()
        if battle is None or fingerprint((draft := draft_of(battle)).setup) != self.about:
            raise _Halt(_CHANGED)
        return battle, draft

    def play(self, setup: Setup, seed: str, number: int) -> Game:
        # The computer player is slow to load, and only a worker needs it.
        from combat.balance import games

        while True:
            self._pulse()
            try:
                game = games.play(setup, seed, number, pulse=self._pulse)
            except games.Unfinished:
                logger.exception("A trial of battle %s failed", self.battle)
                self.findings.unfinished, seed = self.findings.unfinished + 1, f"{seed}/again"
                if self.findings.unfinished > _MOST_UNFINISHED:
                    raise jobs.JobRefused("The computer keeps failing to finish this battle.") from None
            else:
                self.played += 1
                return game

    def report(self) -> None:
        if not self.running.show(msgspec.to_builtins(self.findings), *self.progress()):
            raise _Halt
        self._reported = time.monotonic()

    def done(self) -> jobs.Done:
        address = reverse("battles:fairness", args=[self.battle])
        return jobs.Done(address, self.ending, msgspec.to_builtins(self.findings))

    def _pulse(self) -> None:
        now = time.monotonic()
        if now - self._began >= settings.FAIRNESS_SECONDS:
            raise _Halt(f"Stopped after {counted(self.played, 'game')}, so that others’ work gets its turn.")
        if now - self._reported >= _SECONDS_BETWEEN_REPORTS:
            self.report()
            self.draft()


@contextmanager
def _until_halted(bench: _Bench) -> Iterator[None]:
    try:
        yield
    except _Halt as halt:
        bench.ending = str(halt)
    except Refused as refusal:
        raise jobs.JobRefused(str(refusal)) from None


@jobs.job(jobs.LONG, run_again=True)
def play_games(running: jobs.Running, battle: int, about: str, up_to: int) -> jobs.Done:
    bench = _Bench(running, battle, about)
    games = bench.findings.games
    bench.progress = lambda: (len(games) / up_to, f"{len(games)} of {up_to} games played…")
    with _until_halted(bench):
        while len(games) < up_to:
            games.append(bench.play(bench.setup, "trial", len(games)))
    return bench.done()


@jobs.job(jobs.LONG, run_again=True)
def even_up(running: jobs.Running, battle: int, about: str) -> jobs.Done:
    """It carries on from where an earlier search was stopped. After a whole one, it starts on new dice."""
    bench = _Bench(running, battle, about)
    findings, tally = bench.findings, Tally(bench.findings.games)
    if findings.has_tried_all:
        findings.proposals, findings.tried, findings.has_tried_all = [], {}, False
    with _until_halted(bench):
        ways = ladders(bench.setup, tally.weaker, mostly_drawn=tally.is_mostly_drawn)
        for place, way in enumerate(ways):
            if way.words in findings.tried:
                continue
            bench.progress = _counting(bench, place / len(ways), f"Trying {way.words}")
            bench.report()
            found = leveling.smallest_change(way, tally.weaker, f"job {running.job.pk}", bench.play)
            if found:
                findings.proposals.append(Proposal.of(*found.change, found.tally))
            findings.tried[way.words] = found is not None
        findings.has_tried_all = True
    return bench.done()


@jobs.job(jobs.LONG, run_again=True)
def make_opponent(running: jobs.Running, battle: int, about: str, side: Side, tech_level: int) -> jobs.Done:
    bench = _Bench(running, battle, about)
    bench.findings.nearest_opponent = None
    bench.progress = _counting(bench, None, f"Trying TL{tech_level} forces")
    with _until_halted(bench):
        found = leveling.even_opponent(bench.setup, side, tech_level, f"job {running.job.pk}", bench.play)
        if found.is_level:
            _put_in(bench, found)
        else:
            bench.findings.nearest_opponent = Proposal.of(*found.change, found.tally)
    return bench.done()


@transaction.atomic
def _put_in(bench: _Bench, found: leveling.Trial) -> None:
    list(Battle.objects.select_for_update().filter(pk=bench.battle).values_list("pk"))
    battle, draft = bench.draft()
    setup = with_forces_of(found.change.setup, draft.setup)
    keep(battle, dataclasses.replace(draft, setup=setup))
    bench.findings = Findings(fingerprint(setup), list(found.tally.games), bench.findings.unfinished)
    # If it was stopped a moment ago, this undoes the change.
    bench.report()
    bench.ending = "The opponent is in the set-up."


def _counting(bench: _Bench, share: float | None, doing: str) -> Callable[[], tuple[float | None, str]]:
    return lambda: (share, f"{doing}: {counted(bench.played, 'game')} so far…")
