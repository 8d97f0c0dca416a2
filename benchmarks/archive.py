"""The archive's heaviest pages. None is cached, and each round asks for something else."""

from collections.abc import Iterable
from itertools import cycle

from benchmarks.harness import Bench
from reviews.archive.builtin import load
from reviews.models.archive import Game, SurveyTable


def run(bench: Bench) -> None:
    load()
    browser = bench.browser()

    def measure(label: str, paths: Iterable[str], at_most: float) -> None:
        turns = cycle(paths)
        bench.against_ping(label, lambda: browser.get(next(turns)), at_most=at_most, rounds=60)

    games = list(Game.objects.exclude(archive_key=None))
    measure("A game's page", [game.get_absolute_url() for game in games], 40)
    measure("A table of 1979", [table.get_absolute_url() for table in SurveyTable.objects.all()], 40)
    measure("Searching everything", [f"/reviews/search/?q={game.slug[:6]}" for game in games], 100)
