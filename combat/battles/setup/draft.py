"""A set-up in the making, with the choices that matter only until the battle starts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self

import msgspec
from django.db import transaction
from django.utils import timezone

from combat.battles.setup import ground
from combat.battles.storage import drafts, lock, store
from combat.engine.log import codec
from combat.engine.model import drafting
from combat.engine.model.basics import ENEMY, SIDES, Refused, Role, Side
from combat.engine.model.real_dice import why_not_real_dice
from combat.engine.model.setup import Setup
from combat.engine.queries.setup_checks import problems
from combat.maps.choices import find_map
from combat.models.battles import Battle, BattleSetup
from combat.models.maps import SavedMap
from combat.rules.terrain import READY_MAPS, ready_map, terrain_of
from hulldown.core.models import Member

# The key of a map that only the battle holds: its original is gone, private or unknown.
OWN_COPY = "own-copy"


class Choices(msgspec.Struct, frozen=True):
    """Stored beside the set-up, as JSON."""

    plays: Side | None = None
    # Whether movement is to be hidden when there is a map.
    hides: bool = True
    # By their keys, the maps that it has been on, so that choosing one again puts everything back.
    places: dict[str, ground.Places] = {}
    own_copy: str = ""
    # The secret briefings came with a scenario, and whoever sets it up may yet take a side.
    sealed: bool = False


@dataclass(frozen=True)
class Draft:
    setup: Setup
    map_key: str
    choices: Choices

    @property
    def hides(self) -> bool:
        return self.setup.hidden if self.setup.map else self.choices.hides

    @property
    def plays(self) -> Side | None:
        return self.choices.plays if self.setup.map else None

    @property
    def open_briefings(self) -> tuple[Role, ...]:
        """Whose secret briefings the set-up page may show."""
        return (self.plays,) if self.plays else () if self.choices.sealed else (*SIDES, "referee")

    @property
    def own_copy(self) -> str:
        return self.setup.map if self.map_key == OWN_COPY else self.choices.own_copy

    @property
    def version(self) -> str:
        """It does not move when the map is edited."""
        return digest(codec.dump(msgspec.structs.replace(self.setup, map=self.map_key)), self.choices.plays)

    def choosing(self, **choices: object) -> Self:
        return replace(self, choices=msgspec.structs.replace(self.choices, **choices))

    def on_map(self, key: str, text: str) -> Self:
        if key == self.map_key:
            return self
        setup, here = self.setup, ground.places_of(self.setup)
        known = self.choices.places | {self.map_key or ground.ready_map_of(setup): here}
        # The battle's own copy, and a map of the same name, are two editions of one map.
        same_ground = (
            self.map_key == OWN_COPY and text and terrain_of(text).map.name == setup.terrain.map.name
        )
        moved = ground.laid_out(setup, text, here if same_ground else known.get(key, ground.Places()))
        remembering = self.choosing(places=known, own_copy=self.own_copy, hides=self.hides)
        moved = msgspec.structs.replace(moved, hidden=bool(text) and self.hides)
        return replace(remembering, setup=moved, map_key=key)

    def with_sides_swapped(self) -> Self:
        plays, places = self.choices.plays, self.choices.places
        objectives_only = {
            key: ground.Places({name: at for name, at in each.marks.items() if name.startswith("objective")})
            for key, each in places.items()
        }
        swapped = self.choosing(plays=plays and ENEMY[plays], places=objectives_only)
        return replace(swapped, setup=drafting.swap_sides(self.setup))

    def obstacles(self) -> list[str]:
        """Why the battle cannot start yet."""
        setup = self.setup
        dice = why_not_real_dice(setup, setup.real_dice)
        return [*problems(setup), *ground.unplaced(setup), *filter(None, [dice])]


def digest(*values: object) -> str:
    return sha256(repr(values).encode(errors="replace")).hexdigest()[:12]


def draft_of(battle: Battle) -> Draft:
    """On the present edition of its map."""
    stored = BattleSetup.objects.get(pk=battle.pk)
    setup, choices = codec.load_setup(stored.data), msgspec.convert(stored.choices, Choices)
    owner, key = battle.referee, stored.source_map_id
    source = find_map(owner, str(key)) if owner and key else None
    if source is None:
        return Draft(setup, _key_of(setup.map), choices)
    if source.text != setup.map:
        setup = ground.laid_out(setup, source.text, ground.places_of(setup))
    return Draft(setup, str(stored.source_map_id), choices)


def _key_of(map_text: str) -> str:
    if not map_text:
        return ""
    return next((key for key in READY_MAPS if ready_map(key).to_json() == map_text), OWN_COPY)


def keep(battle: Battle, draft: Draft, *, tab: str = "") -> None:
    """Call it in the transaction that held the battle and read the draft."""
    drafts.edit(battle, lambda _: draft.setup)
    BattleSetup.objects.filter(pk=battle.pk).update(
        source_map_id=int(draft.map_key) if draft.map_key.isdigit() else None,
        choices=msgspec.to_builtins(draft.choices),
        last_edit=tab,
    )


def saved_last_by(battle: Battle, tab: str) -> bool:
    return bool(tab) and BattleSetup.objects.filter(pk=battle.pk, last_edit=tab).exists()


@transaction.atomic
def create(referee: Member, setup: Setup) -> Battle:
    """A draft that follows the club's map, if it is on one. It is not listed until it is changed."""
    battle = _untouched(referee, lambda unused: unused == setup) or drafts.create(referee, setup)
    source = SavedMap.objects.visible_to(referee).filter(text=setup.map).first() if setup.map else None
    BattleSetup.objects.filter(pk=battle.pk).update(
        source_map=source, choices=msgspec.to_builtins(Choices(sealed=bool(setup.secret_briefings)))
    )
    Battle.objects.filter(pk=battle.pk).update(untouched=True, updated=timezone.now())
    return battle


def _untouched(referee: Member, will_do: Callable[[Setup], bool]) -> Battle | None:
    unused = Battle.objects.select_for_update().filter(referee=referee, untouched=True)
    return next((battle for battle in unused if will_do(drafts.setup_of(battle))), None)


@transaction.atomic
def blank_page(referee: Member, setup: Setup, map_key: str) -> Battle:
    """A member has one at most, and it joins their list of battles only when they change it."""
    battle = _untouched(referee, lambda unused: not unused.units) or drafts.create(referee, setup)
    keep(battle, Draft(setup, map_key, Choices()))
    Battle.objects.filter(pk=battle.pk).update(untouched=True)
    return battle


@transaction.atomic
def start(battle: Battle, draft: Draft) -> None:
    if obstacles := draft.obstacles():
        raise Refused(" ".join(obstacles[:10]))
    keep(battle, replace(draft, choices=Choices()))
    store.start(battle)
    if draft.setup.map and draft.choices.plays in SIDES:
        battle.refresh_from_db()
        lock.lock(battle, draft.choices.plays)
