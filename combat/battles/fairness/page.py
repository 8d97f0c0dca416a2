"""What the page "Is this fair?" shows."""

from typing import Any, NamedTuple

from django.urls import reverse
from markupsafe import Markup

from combat.balance import ground
from combat.balance.kinds import commonest_first, force_in_words
from combat.balance.limits import LONGEST_TURNS, why_too_large
from combat.balance.tally import FEWEST_FOR_A_VERDICT, Chance, Tally
from combat.battles.drawing.markers import draw_objective
from combat.battles.fairness.findings import Findings, findings_about, fingerprint, jobs_for
from combat.battles.fairness.work import GAMES_IN_A_RUN, MOST_GAMES
from combat.battles.fairness.wrecks import draw_wrecks
from combat.battles.setup.ground import unplaced
from combat.battles.setup.pictures import picture_of
from combat.engine.model.basics import ENEMY, SIDES, Side
from combat.engine.model.setup import Setup
from combat.engine.queries.setup_checks import problems
from combat.maps.drawing import board_context
from combat.models.battles import Battle
from hulldown.core.models import Job
from hulldown.core.svg import element

_MOST_PICTURES = 3


class Outcome(NamedTuple):
    # "a", "b" or "draw".
    key: str
    label: str
    chance: Chance


class Losses(NamedTuple):
    name: str
    mean: float
    units: int


class Force(NamedTuple):
    side: Side
    name: str
    words: str
    pictures: list[Markup]


def forces(setup: Setup) -> list[Force]:
    def pictures(side: Side) -> list[Markup]:
        kinds = commonest_first(setup.sheet_of[unit] for unit in setup.forces[side])
        return [picture_of(sheet) for sheet, _ in kinds[:_MOST_PICTURES]]

    return [Force(s, setup.side_name(s), force_in_words(setup, s), pictures(s)) for s in SIDES]


def obstacles(setup: Setup) -> list[str]:
    """Why the computer cannot play it."""
    return why_too_large(setup) or [*problems(setup), *unplaced(setup)]


def can_be_evened(findings: Findings) -> bool:
    return Tally(findings.games).verdict not in ("too_few", "level")


def findings_context(battle: Battle, setup: Setup) -> dict[str, Any]:
    """All that changes as the games finish."""
    about = fingerprint(setup)
    # The job is read first, so that a page which shows it as over has all of its findings.
    job = jobs_for(battle.pk).first()
    findings = findings_about(battle.pk, about)
    tally, is_current = Tally(findings.games), job is not None and _subject_of(job) == about
    running = job if job and is_current and not job.is_over else None
    nearest, more = findings.nearest_opponent, games_wanted(findings) - len(findings.games)
    return {
        "battle": battle,
        "setup": setup,
        "findings": findings,
        "obstacles": obstacles(setup),
        "running": running,
        "ended": job if job and is_current and job.is_over else None,
        "is_outdated": job is not None and not is_current and not findings.games,
        "showing": f"{about} {running.pk if running else ''}",
        "tally": tally,
        "verdict": _verdict(setup, tally),
        "outcomes": _outcomes(setup, tally),
        "losses": [
            Losses(setup.side_name(side), tally.mean_losses(side), len(setup.forces[side]))
            for side in SIDES
            if findings.games
        ],
        "more_games": more,
        "play_label": f"Play {more} more" if findings.games else f"Play {more} games",
        "longest_turns": LONGEST_TURNS,
        "can_be_evened": can_be_evened(findings),
        "proposals": [(each, _outcomes(setup, each.tally)) for each in findings.proposals],
        "in_vain": [way for way, worked in findings.tried.items() if not worked],
        "nearest": nearest and (nearest, _outcomes(setup, nearest.tally)),
    }


def as_mapped(setup: Setup) -> Setup:
    return setup if setup.map else ground.on_bare_ground(setup)


def map_context(battle: Battle, setup: Setup, findings: Findings) -> dict[str, Any]:
    mapped = as_mapped(setup)
    flags = (draw_objective(o.name, o.position, o.radius_m) for o in mapped.objectives if o.position)
    return board_context(mapped.map, reverse("battles:measure_ground", args=[battle.pk])) | {
        "pieces": element("g", draw_wrecks(mapped.terrain.map, findings.games), flags),
        "opening_range_m": ground.opening_range_m(setup),
    }


def games_wanted(findings: Findings) -> int:
    """The number that one more run brings it up to."""
    return min((len(findings.games) // GAMES_IN_A_RUN + 1) * GAMES_IN_A_RUN, MOST_GAMES)


def _subject_of(job: Job) -> str:
    """Making an opponent ends with findings about the set-up that it made."""
    about: str = (job.result or job.arguments)["about"]
    return about


def _outcomes(setup: Setup, tally: Tally) -> list[Outcome]:
    wins = [Outcome(side, f"{setup.side_name(side)} wins", tally.chance_of(side)) for side in SIDES]
    return [*wins, Outcome("draw", "Drawn", tally.chance_of(None))]


def _verdict(setup: Setup, tally: Tally) -> str:
    stronger = setup.side_name(ENEMY[tally.weaker])
    return {
        "too_few": f"Too early to say before {FEWEST_FOR_A_VERDICT} games",
        "drawn": "Most games are drawn",
        "level": "Near level",
        "leans": f"It leans to {stronger}, within the margin of error",
        "favors": f"It favors {stronger}",
    }[tally.verdict]
