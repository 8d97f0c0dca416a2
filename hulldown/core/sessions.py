"""Django's sessions in the database. Every member's request reads one, so that query is written once."""

from functools import cache
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from hulldown.core.questions import Statement


# The class's name salts each session's signature, so another would sign everybody out.
class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for row in _one_session().rows_for(self.session_key):
            if row["expire_date"] > timezone.now():
                return self.decode(row["session_data"])
        # Django then forgets the key, so that nobody can choose their own.
        return super().load()


@cache
def _one_session() -> Statement:
    return Statement(Session.objects.filter(session_key="?").values("session_data", "expire_date"), blank="?")
