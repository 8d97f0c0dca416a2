"""How a vehicle in a battle is known for a design in the library: it has the same name and the same parts.

A battle holds a copy of each design, which has come by way of a force, a unit, a scenario or a file. So the
tie is made by content, and only when somebody looks, from the revisions that they may see.
"""

import json
from hashlib import blake2b

from afvdesign.rules.design import Design

# A battle may put a design under its own rule set, and an exported design gains credit.
_NO_PART_OF_THE_VEHICLE = {"notes", "credit", "rules"}


def likeness_of(design: Design) -> str:
    """These are stored, so a design's likeness must be the same in every release."""
    parts = design.model_dump(mode="json", exclude_defaults=True, exclude=_NO_PART_OF_THE_VEHICLE)
    for extra in parts.get("extras", ()):
        # 50 kg and 50.0 kg are the same weight.
        extra["kg"] = float(extra.get("kg", 0))
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()
