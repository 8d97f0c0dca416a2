"""The club's results beside the magazine's of 1979."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from reviews.archive.lists.changes import Comparison
from reviews.archive.survey import Line, survey_lines
from reviews.results.rows import ResultRow


def compare(now: ResultRow, then: Line) -> Comparison:
    return Comparison(then, now.title, now.home, now.mean, now.ratings, now.never_heard_share)


def beside_1979(results: Iterable[ResultRow]) -> list[tuple[ResultRow, Line]]:
    """Each result beside its 1979 line. A game that is in two tables appears twice."""
    by_row: dict[int | None, Line] = {}
    by_game: defaultdict[int | None, list[Line]] = defaultdict(list)
    for line in survey_lines():
        by_row[line.row_id] = line
        if line.game_id:
            by_game[line.game_id].append(line)
    return [
        (now, then)
        for now in results
        if not now.red_herring
        for then in by_game.get(now.game_id)
        or ([by_row[now.row_1979_id]] if now.row_1979_id in by_row else [])
    ]
