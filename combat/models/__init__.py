from combat.models import battles, challenges, comments, maps, odds, post, records, rosters

__all__ = ["battles", "challenges", "comments", "maps", "odds", "post", "records", "rosters"]
