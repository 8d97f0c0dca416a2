"""The figures that lists show and filter on. They are a copy, remade at the first start under new rules."""

import hashlib
from functools import cache
from pathlib import Path

from django.db import transaction

import afvdesign.rules
from afvdesign.models import Revision, Vehicle
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from hulldown.core.text import fold

_BATCH = 200


@cache
def rules_fingerprint() -> str:
    """A digest of the code behind the figures, so that nobody has to remember to announce a correction."""
    sources = [*sorted(Path(afvdesign.rules.__file__).parent.rglob("*.py")), Path(__file__)]
    digest = hashlib.sha256()
    for source in sources:
        digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def fill_in(vehicle: Vehicle, design: Design) -> None:
    """Set the vehicle's listed figures from its design, without saving it."""
    evaluation = evaluate(design)
    weapon = design.main_weapon
    vehicle.rules_fingerprint = rules_fingerprint()
    vehicle.name = design.name
    vehicle.sort_name = fold(design.name)[:60]
    vehicle.tech_level = design.tech_level
    vehicle.tons = design.tons
    vehicle.category = evaluation.category
    vehicle.suspension = design.suspension
    vehicle.weapon = weapon.type if weapon else ""
    vehicle.weapon_name = design.charts.main_weapons[weapon.type].name if weapon else ""
    vehicle.rule_set = design.rules.name if design.rules else ""
    vehicle.cost = evaluation.cost
    vehicle.front_armor = evaluation.armor.front
    vehicle.legal = evaluation.legal
    vehicle.search_text = fold(
        " ".join([design.name, *vehicle.tags, vehicle.weapon_name, vehicle.rule_set, design.notes])
    )
    vehicle.design = design


def refresh_stale() -> int:
    """Remake every listing that other rules worked out, and return how many there were."""
    ids = list(Vehicle.objects.exclude(rules_fingerprint=rules_fingerprint()).values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        _refresh(ids[start : start + _BATCH])
    return len(ids)


@transaction.atomic
def _refresh(ids: list[int]) -> None:
    """The rows are locked and read again, so that a save made meanwhile is not written over."""
    batch = Vehicle.objects.filter(pk__in=ids).exclude(rules_fingerprint=rules_fingerprint())
    list(batch.select_for_update().order_by("pk").values_list("pk"))
    for revision in Revision.objects.latest_of(batch):
        fill_in(revision.vehicle, revision.design)
        revision.vehicle.save(force_update=True)
