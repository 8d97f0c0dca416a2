"""A design's combat record, from the battles and the revisions that the viewer may see."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from afvdesign.models import Revision, Vehicle
from combat.models.battles import Battle
from combat.models.records import BattleResult, RevisionLikeness, Service
from combat.records.tally import CAUSES
from combat.records.titles import battle_title
from hulldown.core.models import Member

_LATEST_BATTLES = 5


class Totals(NamedTuple):
    battles: int
    won: int
    fielded: int
    kills: int
    losses: int


class Killer(NamedTuple):
    name: str
    address: str
    losses: int


class Record(NamedTuple):
    totals: Totals
    # By the kind of battle, unless all were of the plain kind.
    parts: list[tuple[str, Totals]]
    killers: list[Killer]
    latest: list[BattleResult]


class _Outing(NamedTuple):
    battle: int
    side: str
    likeness: str
    fielded: int
    kills: int
    lost_to: dict[str, int]
    winner: str
    house_rules: bool
    solo: bool


_COLUMNS = ("result", "side", "likeness", "fielded", "kills", "lost_to")
_OF_THE_BATTLE = ("result__winner", "result__house_rules", "result__battle__solo")
_PLAIN = "Between people"


def record_of(vehicle: Vehicle, viewer: Member) -> Record | None:
    """None if it has fought in no battle that is open to the viewer."""
    revisions = RevisionLikeness.objects.filter(revision__in=vehicle.revisions.saved_for(viewer))
    services = Service.objects.filter(
        likeness__in=revisions.values("likeness"), result__battle__in=Battle.objects.open_to(viewer)
    )
    rows = services.order_by("-result__ended", "-result").values_list(*_COLUMNS, *_OF_THE_BATTLE)
    if not (outings := [_Outing(*row) for row in rows]):
        return None
    present = revisions.filter(revision__number=vehicle.version).values_list("likeness", flat=True).first()
    kinds = defaultdict(list)
    for outing in outings:
        kinds[_kind(outing, is_present=outing.likeness == present)].append(outing)
    parts = [(kind, _totals(kinds[kind])) for kind in sorted(kinds, key=lambda kind: (len(kind), kind))]
    lost_to = sum((Counter(outing.lost_to) for outing in outings), Counter[str]())
    newest = list(dict.fromkeys(outing.battle for outing in outings))[:_LATEST_BATTLES]
    latest = BattleResult.objects.filter(pk__in=newest).annotate(title=battle_title()).defer("picture")
    return Record(
        _totals(outings),
        [] if list(kinds) == [_PLAIN] else parts,
        _killers(lost_to, viewer),
        list(latest.order_by("-ended", "-pk")),
    )


def _kind(outing: _Outing, *, is_present: bool) -> str:
    whom = "Against the computer" if outing.solo else _PLAIN
    return whom + ", under house rules" * outing.house_rules + ", in earlier revisions" * (not is_present)


def _totals(outings: Sequence[_Outing]) -> Totals:
    """A battle with the design on both sides counts once, and not as a win."""
    battles = {each.battle for each in outings}
    return Totals(
        battles=len(battles),
        won=len(battles - {each.battle for each in outings if each.side != each.winner}),
        fielded=sum(each.fielded for each in outings),
        kills=sum(each.kills for each in outings),
        losses=sum(sum(each.lost_to.values()) for each in outings),
    )


def _killers(lost_to: Counter[str], viewer: Member) -> list[Killer]:
    """A design that the viewer may not see is counted just as one that was never saved."""
    known = _in_the_library({cause.partition(" ")[0] for cause in lost_to} - CAUSES.keys(), viewer)
    losses = Counter[tuple[str, str]]()
    for cause, count in lost_to.items():
        likeness, _, made_up_name = cause.partition(" ")
        if vehicle := known.get(likeness):
            losses[vehicle.name, vehicle.get_absolute_url()] += count
        else:
            losses[made_up_name or CAUSES.get(cause, CAUSES["vehicle"]), ""] += count
    killers = [Killer(name, address, count) for (name, address), count in losses.items()]
    return sorted(killers, key=lambda killer: (-killer.losses, killer.name, killer.address))


def _in_the_library(likenesses: Collection[str], viewer: Member) -> dict[str, Vehicle]:
    """Where several designs are alike, the one that was saved first."""
    matches = RevisionLikeness.objects.filter(likeness__in=likenesses)
    seen = Revision.objects.saved_for(viewer).filter(
        pk__in=matches.values("revision"), vehicle__in=Vehicle.objects.visible_to(viewer)
    )
    found = matches.filter(revision__in=seen).select_related("revision__vehicle").order_by("-revision")
    return {each.likeness: each.revision.vehicle for each in found}
