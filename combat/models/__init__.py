from combat.models import battles, challenges, maps, odds, post, rosters

__all__ = ["battles", "challenges", "maps", "odds", "post", "rosters"]
