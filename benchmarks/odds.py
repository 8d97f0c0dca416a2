"""The odds lab against icepool, and the design search against evaluating designs one by one."""

from fractions import Fraction
from random import Random

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.starters import ROLES, starter
from benchmarks.harness import Bench, medians
from benchmarks.rule_set import CHARTS
from combat.rules.armory import profile_of
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.odds.exact import duel_odds
from combat.rules.odds.league import play_league
from combat.rules.odds.search.brief import MAX_RIVALS, Brief
from combat.rules.odds.search.obstacles import search
from tests.support.icepool_duel import icepool_odds, icepool_plain_odds
from tests.support.random_duels import RANGES_M, any_duel, plain_duel, random_design

BATCH = 50
LEAGUE = 100


def run(bench: Bench) -> None:
    rng = Random(1981)
    _duels(bench, rng)
    _league(bench, rng)
    _search(bench, rng)


def _fractions(duel: Duel) -> tuple[Fraction, Fraction, Fraction]:
    odds = duel_odds(duel)
    return odds.first_wins, odds.second_wins, odds.neither


def _duels(bench: Bench, rng: Random) -> None:
    """Both start from the two vehicles' figures and end with three fractions. No duel is used twice."""
    for label, make, model in (
        ("halted in the open", plain_duel, icepool_plain_odds),
        ("any conditions and options", any_duel, icepool_odds),
    ):
        batches = [[make(rng)._replace(charts=CHARTS) for _ in range(BATCH)] for _ in range(11)]
        theirs, ours = iter(batches), iter(batches)
        slow, fast = medians(
            lambda model=model, theirs=theirs: list(map(model, next(theirs))),  # type: ignore[misc]
            lambda ours=ours: list(map(_fractions, next(ours))),  # type: ignore[misc]
            rounds=10,
        )
        bench.report(f"icepool ÷ one duel's odds, {label}", slow / BATCH, fast / BATCH, at_least=25)


def _league(bench: Bench, rng: Random) -> None:
    """Icepool is timed on a sample of each league's ordered pairs. Our time includes reading the designs."""
    leagues = [
        ([random_design(rng).under(CHARTS) for _ in range(LEAGUE)], rng.choice(RANGES_M)) for _ in range(6)
    ]

    def pair(designs: list[Design], range_m: int) -> Duel:
        first, second = rng.sample(designs, 2)
        return Duel(
            Fighter(profile_of(first)), Fighter(profile_of(second)), range_m, DEFAULT_OPTIONS, PRINTED
        )

    samples = iter([[pair(*entry) for _ in range(BATCH)] for entry in leagues])
    remaining = iter(leagues)

    def league() -> None:
        designs, range_m = next(remaining)
        played = play_league(list(map(profile_of, designs)), range_m, "front", DEFAULT_OPTIONS, CHARTS)
        sorted(range(LEAGUE), key=played.average_win)

    sample, taken = medians(lambda: list(map(icepool_plain_odds, next(samples))), league, rounds=5)
    pairs = LEAGUE * (LEAGUE - 1)
    bench.report("icepool for its pairs ÷ a 100-design league", sample / BATCH * pairs, taken, at_least=200)


def _search(bench: Bench, rng: Random) -> None:
    stock = [starter(role, level).under(CHARTS) for role in ROLES for level in range(6, 16)]
    designs = [rng.choice(stock).model_copy(update={"tons": rng.randint(5, 200)}) for _ in range(10_000)]

    def evaluate_all() -> None:
        for design in designs:
            evaluate(design)

    def one_rival() -> None:
        search(
            Brief(
                tech_level=15,
                budget=None,
                rules=CHARTS,
                rivals=(random_design(rng),),
                range_m=rng.choice(RANGES_M),
            )
        )

    def most_rivals() -> None:
        # A laser among them brings every mix of ablative layers into play.
        rivals = (
            random_design(rng, "laser_autocannon"),
            *[random_design(rng) for _ in range(MAX_RIVALS - 1)],
        )
        search(Brief(tech_level=15, budget=None, rules=CHARTS, rivals=rivals, range_m=rng.choice(RANGES_M)))

    one, most, baseline = medians(one_rival, most_rivals, evaluate_all, rounds=5)
    bench.report("Full TL15 search, one rival ÷ 10,000 evaluations", one, baseline, at_most=1)
    bench.report("Full TL15 search, five rivals ÷ 10,000 evaluations", most, baseline, at_most=1)
