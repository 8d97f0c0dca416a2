"""Infantry: riding, getting out, and the weapons that are turned on men in the open."""

from combat.computer.troops.riding import before_deploying, before_moving
from combat.computer.troops.shooting import small_arms, strips

__all__ = ["before_deploying", "before_moving", "small_arms", "strips"]
