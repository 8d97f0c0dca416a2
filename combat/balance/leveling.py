"""Finding by games the change, or the opponent, that brings a battle near level.

A few games sift each candidate. One that looks level is then checked by more, on seeds that had no part in
choosing it, and only those are reported.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from combat.balance import opponents
from combat.balance.harm import best_aspect
from combat.balance.kinds import force_in_words, sheets_of
from combat.balance.ladders import Change, Ladder, rerated
from combat.balance.limits import MOST_UNITS
from combat.balance.tally import Game, Tally
from combat.engine.model.basics import ENEMY, Refused, Side
from combat.engine.model.setup import Setup

# The set-up, a seed, and the game's number under that seed.
Play = Callable[[Setup, str, int], Game]

SIFTING_GAMES, CHECKING_GAMES = 16, 60
# Games are played so many at a time, and then it sees whether more are needed.
_ROUND = 4
_WORTH_CHECKING = 0.3


class Trial(NamedTuple):
    change: Change
    tally: Tally
    # By a full run of fresh games.
    is_checked: bool

    @property
    def is_level(self) -> bool:
        return self.is_checked and self.tally.is_level

    @property
    def unevenness(self) -> float:
        return self.tally.is_mostly_drawn + 0.5 - self.tally.of_decided(self.tally.weaker).share


def smallest_change(ladder: Ladder, weaker: Side, seed: str, play: Play) -> Trial | None:
    """The lowest rung that was found to be near level."""
    level = [
        each for each in _climb(ladder.rungs, 0, weaker, f"{seed}/{ladder.words}", play) if each.is_level
    ]
    return level[-1] if level else None


def even_opponent(setup: Setup, side: Side, tech_level: int, seed: str, play: Play) -> Trial:
    """The most even force found, which is checked but may not be level. Raises Refused if none can fight."""
    muster = _muster(setup, side, tech_level, seed)
    sizes = _sizes(setup, side, muster)
    guess = muster.size_for(1, len(sizes)) - 1
    tried = _until_level(_climb(sizes, guess, side, f"{seed}/size", play))
    best = min(tried, key=_demerit)
    if not best.is_level:
        # One vehicle can be too large a step. Only the new force's ratings may change.
        tried += _until_level(_climb(_own_ratings(best, side), 0, best.tally.weaker, f"{seed}/rating", play))
        best = min(tried, key=_demerit)
    if best.is_checked:
        return best
    games = [play(best.change.setup, f"{seed}/nearest", number) for number in range(CHECKING_GAMES)]
    return Trial(best.change, Tally(games), is_checked=True)


def sample_opponent(setup: Setup, side: Side, tech_level: int) -> Setup:
    """With the smallest force, to see at once whether such a battle can be played. Raises Refused."""
    return opponents.with_force(setup, side, _muster(setup, side, tech_level, "sample").platoons(1))


def _muster(setup: Setup, side: Side, tech_level: int, seed: str) -> opponents.Muster:
    enemy, name = sheets_of(setup, ENEMY[side]), setup.side_name(ENEMY[side])
    if len(enemy) >= MOST_UNITS:
        raise Refused(f"The computer tries battles of up to {MOST_UNITS} units, and {name} has {len(enemy)}.")
    muster = opponents.muster(enemy, tech_level, seed, setup.options, setup.charts)
    if not best_aspect([sheet for sheet, _ in muster.kinds], enemy, setup.options, setup.charts):
        raise Refused(f"Hulldown has no TL{tech_level} vehicle that can harm {name}. Choose a higher TL.")
    return muster


def _sizes(setup: Setup, side: Side, muster: opponents.Muster) -> list[Change]:
    """The force with one vehicle, with two, and so on."""
    facing = len(muster.enemy)
    most = min(MOST_UNITS - facing, max(opponents.MOST_VEHICLES, 2 * facing))
    setups = (opponents.with_force(setup, side, muster.platoons(size)) for size in range(1, most + 1))
    name = setup.side_name(side)
    return [Change(f"Give {name} a force of {force_in_words(each, side)}", each) for each in setups]


def _own_ratings(trial: Trial, side: Side) -> list[Change]:
    words, setup = trial.change
    found = []
    for each in rerated(setup, side, 1 if trial.tally.weaker == side else -1):
        rating = next(platoon.rating for platoon in each.formations if platoon.side == side)
        found.append(Change(f"{words}, at efficiency {rating}", each))
    return found


def _demerit(trial: Trial) -> tuple[bool, float]:
    return not trial.is_level, trial.unevenness


def _until_level(trials: Iterator[Trial]) -> list[Trial]:
    tried = []
    for trial in trials:
        tried.append(trial)
        if trial.is_level:
            break
    return tried


def _climb(rungs: Sequence[Change], start: int, helped: Side, seed: str, play: Play) -> Iterator[Trial]:
    """Closes in on the lowest rung that is enough for the helped side: by growing strides, then by halves."""
    too_little, enough, at, stride = -1, len(rungs), start, 1
    while too_little < at < enough:
        yield (trial := _try(rungs[at], f"{seed}/{at}", play))
        wins = trial.tally.wins
        if trial.is_level or wins[helped] > wins[ENEMY[helped]]:
            enough = at
            at = max(at - stride, (too_little + at) // 2 if too_little >= 0 else 0)
        else:
            too_little = at
            at = min(at + stride, (at + enough) // 2 if enough < len(rungs) else enough - 1)
        stride *= 2


def _try(change: Change, seed: str, play: Play) -> Trial:
    sifted = _run(change.setup, f"{seed}/sift", SIFTING_GAMES, play)
    if sifted.of_decided(sifted.weaker).share < _WORTH_CHECKING:
        return Trial(change, sifted, is_checked=False)
    checked = _run(change.setup, f"{seed}/check", CHECKING_GAMES, play)
    return Trial(change, checked, is_checked=len(checked.games) == CHECKING_GAMES)


def _run(setup: Setup, seed: str, most: int, play: Play) -> Tally:
    """It stops early once the battle is clearly one-sided, or clearly drawn."""
    games: list[Game] = []
    while len(games) < most:
        games += [play(setup, seed, len(games) + number) for number in range(_ROUND)]
        tally = Tally(games)
        if len(games) > _ROUND and (
            tally.of_decided(tally.weaker).high < 0.45 or tally.chance_of(None).low > 0.5
        ):
            break
    return Tally(games)
