"""The home page's queries take far longer to build than to answer, so each viewer's are built once."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from hulldown.core.models import Member

Questions = TypeVar("Questions")
_VIEWERS_REMEMBERED = 256


def built_once(build: Callable[[Member], Questions]) -> Callable[[Member], Questions]:
    """For querysets that depend only on who asks. Ask a slice or `.all()`, so that no answer is kept."""

    @lru_cache(maxsize=_VIEWERS_REMEMBERED)
    def for_member(pk: int, is_admin: bool) -> Questions:
        return build(Member(pk=pk, is_admin=is_admin))

    return lambda member: for_member(member.pk, member.is_admin)
