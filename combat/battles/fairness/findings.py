"""What the computer's games have shown about a set-up. It is kept with the job that played them."""

import msgspec
from msgspec.structs import replace

from combat.balance.tally import Game, Tally
from combat.battles.setup.draft import digest
from combat.engine.log import codec
from combat.engine.model.setup import Setup
from hulldown.core.models import Job, JobQuerySet


class Proposal(msgspec.Struct):
    words: str
    # The set-up with the change made, less its map, as `codec.dump` writes it.
    changed: str
    games: list[Game]

    @classmethod
    def of(cls, words: str, changed: Setup, tally: Tally) -> "Proposal":
        games = [replace(game, wrecks=()) for game in tally.games]
        return cls(words, codec.dump(replace(changed, map="")), games)

    @property
    def tally(self) -> Tally:
        return Tally(self.games)

    @property
    def key(self) -> str:
        return digest(self.changed)

    def applied_to(self, setup: Setup) -> Setup:
        return with_forces_of(codec.load_setup(self.changed), setup)


class Findings(msgspec.Struct):
    # The `fingerprint` of the set-up. They say nothing about any other.
    about: str
    games: list[Game] = []
    # Games that the computer could not finish, each of which was played again with other dice.
    unfinished: int = 0
    proposals: list[Proposal] = []
    # The ways of evening it up that have been tried, and whether each led to a proposal.
    tried: dict[str, bool] = {}
    has_tried_all: bool = False
    # The most even opponent that was found, if it was not even enough to be put in unasked.
    nearest_opponent: Proposal | None = None

    def proposal(self, key: str) -> Proposal | None:
        return next(
            (each for each in (*self.proposals, self.nearest_opponent) if each and each.key == key), None
        )


def fingerprint(setup: Setup) -> str:
    """It changes with anything that could change how a game goes."""
    unspoken = replace(setup, name="", briefing="", side_briefings={}, referee_briefing="")
    return digest(codec.dump(replace(unspoken, real_dice=())))


def with_forces_of(changed: Setup, setup: Setup) -> Setup:
    """All that a proposal can change, so that a briefing written meanwhile is kept."""
    parts = ("sheets", "formations", "units", "artillery", "turn_limit")
    return replace(setup, **{part: getattr(changed, part) for part in parts})


def all_jobs() -> JobQuerySet:
    return Job.objects.filter(work__startswith=f"{__package__}.").order_by("-pk")


def jobs_for(battle: int) -> JobQuerySet:
    return all_jobs().filter(arguments__battle=battle)


def findings_about(battle: int, about: str) -> Findings:
    stored = jobs_for(battle).filter(result__about=about).values_list("result", flat=True).first()
    return msgspec.convert(stored, Findings) if stored else Findings(about)
