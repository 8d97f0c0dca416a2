"""The ladder, which is the same for every member, and the games against the computer."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from combat.computer.levels import LEVELS
from combat.models.battles import Battle
from combat.records.rating import Game, Standing, standings
from hulldown.core.models import Member


class Rung(NamedTuple):
    # Equal ratings share a place.
    place: int
    member: Member
    standing: Standing


class Score(NamedTuple):
    won: int
    drawn: int
    lost: int


def ladder() -> list[Rung]:
    """A suspended member has no place, but the games against them still count."""
    rated = standings(_ranked_games())
    members = [member for member in Member.objects.filter(is_active=True) if member.pk in rated]
    members.sort(key=lambda member: -rated[member.pk].rating)
    ratings = [rated[member.pk].rating for member in members]
    return [Rung(ratings.index(rated[each.pk].rating) + 1, each, rated[each.pk]) for each in members]


def _ranked_games() -> Iterator[Game]:
    """Their players agreed that the result counts, whether or not the club may see the battle."""
    battles = Battle.objects.filter(ranked=True, binned=False, solo=False, result__isnull=False)
    rows = battles.order_by("result__ended", "pk")
    for a, b, winner, stood_in in rows.values_list(
        "player_a", "player_b", "result__winner", "result__stood_in"
    ):
        # Nobody earns points by the computer's play, and nobody escapes a loss by leaving it their seat.
        earned = winner not in stood_in if winner else not stood_in
        if a and b and a != b and earned:
            yield Game(a, b, winner)


def against_the_computer(viewer: Member) -> dict[Member, list[Score]]:
    """A score for each level, from the battles open to the viewer. Wins at the hardest level come first."""
    battles = Battle.objects.open_to(viewer).filter(solo=True, result__level__in=LEVELS)
    outcomes: dict[tuple[int, str], list[str]] = defaultdict(list)
    for a, b, level, winner in battles.values_list("player_a", "player_b", "result__level", "result__winner"):
        own = "a" if a else "b"
        outcomes[a or b, level].append("won" if winner == own else "lost" if winner else "drawn")
    players = {member for member, _ in outcomes}
    scores = {
        member: [Score(*map(outcomes[member.pk, level].count, Score._fields)) for level in LEVELS]
        for member in Member.objects.filter(is_active=True)
        if member.pk in players
    }
    return dict(sorted(scores.items(), key=lambda row: [-score.won for score in reversed(row[1])]))
