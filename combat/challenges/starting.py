"""Locking a force, and the battle that starts when both are locked. The challenge must be held."""

from afvdesign.rules.design import Design
from combat.battles.players.acts import name_referee
from combat.battles.storage import drafts, lock, parties, store
from combat.challenges import ground
from combat.engine.log import codec
from combat.engine.model.basics import SIDES, Refused, Side
from combat.engine.model.setup import Setup
from combat.engine.queries.setup_checks import faults
from combat.forces.tally import Limits, Tally, tally_of_unit
from combat.models.battles import Battle
from combat.models.challenges import Challenge, Pick
from combat.models.rosters import Roster
from combat.rosters import ledger, sorties
from hulldown.alerts.models import Occasion
from hulldown.alerts.telling import tell


def challengers_side(challenge: Challenge) -> Side:
    return "a" if challenge.side == "a" else "b"


def side_of(pick: Pick) -> Side:
    return "a" if pick.side == "a" else "b"


def limits_of(pick: Pick) -> Limits:
    return Limits(pick.budget, pick.tech_level, codec.load_setup(pick.challenge.setup).charts)


def why_unready(pick: Pick, tally: Tally) -> list[str]:
    if pick.roster and pick.roster.disbanded:
        return [f"{pick.roster} is disbanded."]
    if not (tally.lines or tally.gone):
        return [
            f"{pick.roster} has no vehicle that is free and fit to fight."
            if pick.roster
            else "It has no vehicles."
        ]
    return tally.faults


def lock_force(pick: Pick, tally: Tally) -> None:
    """Raises Refused. A fault is found now, while it can be told to the force's own player."""
    if reasons := why_unready(pick, tally) or _why_no_battle(pick, tally):
        raise Refused(f"The force cannot be locked. {' '.join(reasons)}")
    pick.designs = (
        [] if pick.roster else [[line.design.model_dump_json(), line.number] for line in tally.lines]
    )
    pick.locked, pick.notice = True, ""
    pick.save()
    start_if_ready(pick.challenge)


def _why_no_battle(pick: Pick, tally: Tally) -> list[str]:
    bare, side = codec.load_setup(pick.challenge.setup), side_of(pick)
    if pick.roster:
        alone = ground.sent(bare, side, sorties.send(ledger.unit_of(pick.roster), "trial", "").unit, "trial")
    else:
        alone = ground.bought(bare, side, [(line.design, line.number) for line in tally.lines])
    return [fault.text for fault in faults(ground.together(bare, {side: alone})) if not fault.unfinished][:3]


def locked_designs(pick: Pick) -> list[tuple[Design, int]]:
    return [(Design.model_validate_json(text), number) for text, number in pick.designs]


def start_if_ready(challenge: Challenge) -> None:
    picks = {side_of(pick): pick for pick in challenge.picks.order_by("side")}
    if challenge.state != Challenge.State.ACCEPTED or not all(pick.locked for pick in picks.values()):
        return
    if not all(map(_still_legal, picks.values())):
        return
    setup = codec.load_setup(challenge.setup)
    battle = drafts.create(None, setup)
    if challenge.own_forces:
        forces = {side: _mustered(setup, pick, battle) for side, pick in picks.items()}
        drafts.edit(battle, lambda bare: ground.together(bare, forces))
    Battle.objects.filter(pk=battle.pk).update(
        from_challenge=True,
        player_a=challenge.member_at("a"),
        player_b=challenge.member_at("b"),
        instructed="".join(SIDES),
        time_limit_hours=challenge.time_limit_hours,
        when_late=challenge.when_late,
    )
    store.start(battle)
    _seat_the_players(battle, picks)
    challenge.battle, challenge.state = battle, Challenge.State.STARTED
    challenge.save(update_fields=["battle", "state"])
    challenge.picks.update(designs=[])


def _still_legal(pick: Pick) -> bool:
    """A standing unit goes on living after it is locked. If it no longer fits, its lock is opened."""
    if pick.roster_id is None:
        return True
    pick.roster = Roster.objects.select_for_update().get(pk=pick.roster_id)
    tally = tally_of_unit(ledger.unit_of(pick.roster), limits_of(pick))
    if reasons := why_unready(pick, tally) or _why_no_battle(pick, tally):
        pick.locked, pick.notice = (
            False,
            f"{pick.roster} has changed since you locked it. {' '.join(reasons)}",
        )
        pick.save()
        challenge = pick.challenge
        news, key = (
            f"Your force for {challenge.name} must be locked again.",
            f"{challenge.pk}/{pick.roster.version}",
        )
        tell(pick.roster.owner, Occasion.ACCEPTED, key, news, challenge.get_absolute_url())
    return pick.locked


def _mustered(bare: Setup, pick: Pick, battle: Battle) -> Setup:
    side, roster = side_of(pick), pick.roster
    if roster is None:
        return ground.bought(bare, side, locked_designs(pick))
    sortie = sorties.new_sortie(side)
    ledger.record(
        roster,
        roster.version,
        lambda unit: sorties.send(unit, sortie, battle.name),
        battle=battle,
        sortie=sortie,
    )
    return ground.sent(bare, side, ledger.unit_of(roster), sortie)


def _seat_the_players(battle: Battle, picks: dict[Side, Pick]) -> None:
    """There is no spectators' link, since after the end it would show everything to whoever had it."""
    lock.seats_of(battle)
    battle.seats.exclude(role__in=SIDES).update(open=False)
    ranked = all(pick.ranks and battle.player_id_at(side) for side, pick in picks.items())
    for side, pick in picks.items():
        if (player := battle.player_id_at(side)) is None:
            battle.seats.filter(role=side).update(taken_by=pick.guest)
        elif ranked:
            parties.record(battle, player, ranks=True)
    parties.settle(battle)
    referee = picks["a"].names_referee
    if referee and referee == picks["b"].names_referee and not parties.side_of(battle, referee.pk):
        for side in SIDES:
            name_referee(battle, side, referee)
