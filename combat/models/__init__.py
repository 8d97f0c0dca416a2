from combat.models import battles, challenges, maps, odds, rosters

__all__ = ["battles", "challenges", "maps", "odds", "rosters"]
