"""What artillery adds to the set-up, the state and a view."""

from combat.engine.basics import Value


class ArtillerySetup(Value, frozen=True):
    pass


class ArtilleryState(Value, frozen=True):
    pass


class ArtilleryView(Value, frozen=True):
    pass
