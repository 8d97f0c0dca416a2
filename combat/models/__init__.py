from combat.models import battles, maps, odds, rosters

__all__ = ["battles", "maps", "odds", "rosters"]
