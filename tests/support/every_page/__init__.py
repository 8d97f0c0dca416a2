"""The one list of the site's pages, by area. A test fails if a route is missing from it.

Each module's `pages(client, admin)` fills the club with real things and gives the addresses. Its NOT_PAGES
names the routes that answer a GET with a fragment, a file or a redirect. Its FOLLOWS, if it has one,
says for a route which fields are meant to change with another, both as patterns: {route: {field: others}}.
"""

from hulldown.core.models import Member
from tests.support.every_page import aids, battles, challenges, house_rules, reviews, setup, site, vehicles

AREAS = {
    "site": site,
    "vehicles": vehicles,
    "house_rules": house_rules,
    "aids": aids,
    "setup": setup,
    "battles": battles,
    "challenges": challenges,
    "reviews": reviews,
}


def founder(client):
    admin = Member.objects.create_user("Founder", "tracks and turrets", is_admin=True)
    client.force_login(admin)
    return admin
