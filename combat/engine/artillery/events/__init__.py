"""What artillery and infantry add to the log. Importing it makes every one of them savable."""

from combat.engine.artillery.events import defense, falls, infantry, missions

__all__ = ["defense", "falls", "infantry", "missions"]
