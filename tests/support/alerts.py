"""Alerts switched on, with a clock that a test moves and a courier that goes nowhere."""

from datetime import timedelta

from django.utils import timezone

from combat.battles import turn_alerts
from hulldown.alerts import sending, services
from hulldown.alerts.courier import dispatch
from hulldown.alerts.courier.parcels import Fate, Letter, Outcome
from hulldown.alerts.mail_server import mail_server
from hulldown.alerts.models import Way

SITE = "https://club.example.org"


class Outbox:
    """`letters` and `posts` are what was tried. `outcomes` says how the next tries end, for each way."""

    def __init__(self, settings, monkeypatch):
        self.letters, self.posts, self.outcomes = [], [], {Way.MAIL: [], Way.CHANNEL: []}
        self._ahead = timedelta(0)
        monkeypatch.setattr("django.utils.timezone.datetime", self._clock(timezone.datetime))
        monkeypatch.setattr(dispatch, "deliver", self._deliver)
        settings.MAIL_SERVER = mail_server("smtp://127.0.0.1:1", "club@example.org")
        settings.NOTIFY_URL = "json://127.0.0.1:1/"
        self.start()

    def _clock(outbox, real):
        class Ahead(real):
            @classmethod
            def now(cls, tz=None):
                return real.now(tz) + outbox._ahead

        return Ahead

    def _deliver(self, content):
        way, tried = (Way.MAIL, self.letters) if isinstance(content, Letter) else (Way.CHANNEL, self.posts)
        tried.append(content)
        outcome = self.outcomes[way].pop(0) if self.outcomes[way] else Outcome(Fate.SENT)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def start(self):
        services.follow_the_settings(SITE)

    def skip(self, **time):
        self._ahead += timedelta(**time)

    def after(self, **time):
        """What the server does once that time has passed. Gives the numbers of letters and posts so far."""
        self.skip(**time)
        turn_alerts.tell_the_awaited()
        sending.queue_the_due()
        return len(self.letters), len(self.posts)
