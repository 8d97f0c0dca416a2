"""A bare table on which it is plain who sees whom. Red faces north, and everything else is behind it."""

from combat.engine.model.artillery import ArtillerySetup, OffTableBattery
from combat.engine.model.forces import Forces
from tests.combat.engine.artillery_helpers import gun
from tests.combat.engine.helpers import table, tank


def behind_red(*, facing=0, blue=None, blues=((50, 60),), reds=None, guns=0, **fields):
    """Blue looks at Red's rear from 450 m, where no roll fails, unless it is `facing` away."""
    forces = Forces()
    platoon = forces.formation("a", "Reds")
    for number, (sheet, place) in enumerate(reds or [(tank(), (50, 51))], start=1):
        forces.unit(platoon, sheet, f"Red {number}", position=place, facing=0)
    platoon = forces.formation("b", "Blues")
    for number, place in enumerate(blues, start=1):
        forces.unit(platoon, blue or tank(), f"Blue {number}", position=place, facing=facing)
    batteries = (OffTableBattery("far", "Far", "b", gun(13), guns),) if guns else ()
    fields = {"map": table(), "hidden": True, "everyone_sees": False, "secret_forces": True, **fields}
    return forces.setup("Test", "Red", "Blue", artillery=ArtillerySetup(batteries), **fields)
