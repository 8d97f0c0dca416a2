"""Play by post without the waiting."""

from datetime import timedelta

from django.utils import timezone

from combat.battles.opponent import turns
from combat.battles.post import limits, pace
from combat.battles.storage import summons
from combat.models.battles import Battle
from combat.models.post import Uptime


def without_pauses(monkeypatch):
    """Standing instructions then act within the request that hands them a phase, whoever is watching."""
    monkeypatch.setattr(summons, "PAUSE_BEFORE_INSTRUCTIONS", timedelta())
    monkeypatch.setattr(pace, "BEAT", timedelta())
    monkeypatch.setattr(pace, "LEFT_TO_THE_PLAYER", timedelta())


class Clock:
    """Stands in for the time of day, and for the worker that acts when something falls due."""

    def __init__(self, monkeypatch):
        self.time = timezone.now()
        monkeypatch.setattr(timezone, "now", self.now)

    def now(self):
        self.time += timedelta(microseconds=10)
        return self.time

    def run(self, after_each=lambda: None, **how_long):
        until = self.time + timedelta(**how_long)
        while battle := Battle.objects.filter(computer_due__lte=until).order_by("computer_due").first():
            self.time = max(self.time, battle.computer_due)
            turns.play_a_slice(battle.pk)
            after_each()
        self.time = max(self.time, until)

    def run_the_server(self, **how_long):
        """With its housekeeping too, as if that had looked in every minute."""
        limits.sweep()
        self.run(**how_long)
        latest = Uptime.objects.latest("seen")
        Uptime.objects.filter(pk=latest.pk).update(seen=self.time - timedelta(minutes=1))
        limits.sweep()

    def switch_off(self, **how_long):
        self.time += timedelta(**how_long)
