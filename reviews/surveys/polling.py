"""A survey's life: its ballot is built, opened and counted."""

from collections import Counter
from collections.abc import Collection, Iterable

from django.utils import timezone

from hulldown.core.history import forget_history
from reviews.archive.survey import survey_lines
from reviews.models.archive import Game
from reviews.models.results import Result
from reviews.models.surveys import BallotBox, BallotLine, ClubSurvey
from reviews.names import match_key
from reviews.results.counting import ranked_results
from reviews.results.tally import Tally
from reviews.surveys.ballots import NEVER_HEARD, NOT_PLAYED, RATINGS, line_keys
from reviews.surveys.stages import SurveyRefused, held_at

Status = ClubSurvey.Status
DEFAULT_SECTION = "Games"


def sections_of(survey: ClubSurvey) -> dict[str, list[BallotLine]]:
    """Sections in the order that they were made. Lines go by the alphabet, which hides the red herrings."""
    sections: dict[str, list[BallotLine]] = {}
    lines = list(survey.lines.order_by("pk"))
    for line in lines:
        if not line.red_herring:
            sections.setdefault(line.section, []).append(line)
    herrings = [_blend_in(line, sections) for line in lines if line.red_herring]
    for herring in herrings:
        sections.setdefault(herring.section, []).append(herring)
    for section in sections.values():
        section.sort(key=lambda line: (match_key(line.title), line.key))
    return sections


def _blend_in(herring: BallotLine, real: dict[str, list[BallotLine]]) -> BallotLine:
    """Alone, as a game among companies, or as the only line with or without a publisher, it would show."""
    games = {name: sum(line.game_id is not None for line in lines) for name, lines in real.items()}
    if not (games.get(herring.section) or (herring.row_1979_id and herring.section in real)):
        herring.section = max(games, key=games.__getitem__, default=DEFAULT_SECTION)
    publishers = Counter(line.publisher for line in real.get(herring.section, ()))
    if set(publishers) == {""}:
        herring.publisher = ""
    elif publishers and not herring.publisher:
        herring.publisher = publishers.most_common(1)[0][0]
    return herring


def _section(survey: ClubSurvey, typed: str) -> str:
    name = typed or DEFAULT_SECTION
    known = survey.lines.values_list("section", flat=True)
    return next((section for section in known if section.casefold() == name.casefold()), name)


def add_games(survey: ClubSurvey, games: Iterable[Game], section: str = "") -> int:
    with held_at(survey, Status.DRAFT):
        section = _section(survey, section)
        listed = set(survey.lines.values_list("game", flat=True))
        lines = [
            BallotLine(
                survey=survey,
                section=section,
                title=game.title,
                publisher=str(game.publisher or ""),
                game=game,
            )
            for game in games
            if game.pk not in listed
        ]
        return len(BallotLine.objects.bulk_create(lines))


def copy_1979(survey: ClubSurvey, tables: Collection[str]) -> int:
    """Adds the named tables' lines. One whose name is lost cannot be asked, and no game is asked twice."""
    with held_at(survey, Status.DRAFT):
        rows = set(survey.lines.values_list("row_1979", flat=True))
        games = set(survey.lines.exclude(game=None).values_list("game", flat=True))
        lines = []
        for old in survey_lines():
            game = None if old.invented else old.game
            if (
                old.table.slug not in tables
                or not old.name
                or old.row_id in rows
                or (game and game.pk in games)
            ):
                continue
            if game:
                games.add(game.pk)
            lines.append(
                BallotLine(
                    survey=survey,
                    section=old.table.title,
                    title=old.name,
                    publisher=str(old.game.publisher or "") if old.game else "",
                    game=game,
                    row_1979_id=old.row_id,
                    red_herring=old.invented,
                )
            )
        return len(BallotLine.objects.bulk_create(lines))


def plant_red_herring(survey: ClubSurvey, title: str, publisher: str = "", section: str = "") -> None:
    with held_at(survey, Status.DRAFT):
        if match_key(title) in map(match_key, survey.lines.values_list("title", flat=True)):
            raise SurveyRefused(f"“{title}” is on the ballot already.")
        survey.lines.create(
            section=section and _section(survey, section), title=title, publisher=publisher, red_herring=True
        )


def remove_line(survey: ClubSurvey, key: str) -> None:
    with held_at(survey, Status.DRAFT):
        survey.lines.filter(key=key).delete()


def open_survey(survey: ClubSurvey) -> None:
    with held_at(survey, Status.DRAFT):
        if not survey.lines.filter(red_herring=False).exists():
            raise SurveyRefused("Put at least one real game on the ballot before opening it.")
        BallotBox.objects.create(survey_id=survey.pk)
        survey.status, survey.opened_at = Status.OPEN, timezone.now()
        survey.save(update_fields=["status", "opened_at"])


def close_survey(survey: ClubSurvey) -> None:
    """Keeps the totals, and neither the ballots nor the list of who voted."""
    with held_at(survey, Status.OPEN) as stored:
        ballots: list[str] = list(stored.box.ballots.values())
        place = {key: number for number, key in enumerate(line_keys(survey))}
        lines = [line for section in sections_of(survey).values() for line in section]
        Result.objects.bulk_create(
            ranked_results(
                (_result_for(line), _tally(marks[place[line.key]] for marks in ballots)) for line in lines
            )
        )
        herrings = [place[line.key] for line in lines if line.red_herring]
        survey.ballots_fooled = sum(any(marks[at] in RATINGS for at in herrings) for marks in ballots)
        survey.ballots_cast, survey.voters = len(ballots), []
        survey.status, survey.closed_at = Status.CLOSED, timezone.now()
        survey.save(update_fields=["ballots_fooled", "ballots_cast", "voters", "status", "closed_at"])
        stored.box.delete()
        forget_history()


def _tally(marks: Iterable[str]) -> Tally:
    times = Counter(marks)
    ratings = Counter({float(mark): times[mark] for mark in RATINGS if times[mark]})
    return Tally(ratings, times[NOT_PLAYED], times[NEVER_HEARD])


def _result_for(line: BallotLine) -> Result:
    return Result(
        survey_id=line.survey_id,
        section=line.section,
        title=line.title,
        game_id=line.game_id,
        row_1979_id=line.row_1979_id,
        red_herring=line.red_herring,
    )
