"""The home page, members and jobs."""

from combat.models.comments import Comment
from hulldown.alerts.addresses import confirming_path
from hulldown.alerts.models import Contact, Service, Way
from hulldown.core.models import Invite, Job, Member
from hulldown.members.links import password_path
from tests.support import club
from tests.support.pages import at

NOT_PAGES = """
    ping members:backup learn:terms learn:parts comments:comment
"""


def pages(client, admin):
    member = Member.objects.create_user("Second", "tracks and turrets")
    job = Job.objects.create(title="Importing a battle", state="failed", note="The file is empty.", back="/")
    club.saved(member, "Hound"), club.review(member, "Iron Tide"), club.survey("Best of the year")
    club.fought(admin, player_a=admin, player_b=member, ranked=True, all_agree=True)
    comment = Comment.objects.create(ready_scenario="crossroads", author=admin, text="Blue has the edge.")
    Service.objects.create(way=Way.MAIL, failures_in_a_row=1, cause="It refused the connection.")
    contact = Contact.objects.create(member=admin, unconfirmed=f"{'founder' * 8}@example.org")
    return [
        *(at("club:news"), at("club:ladder"), at("club:members"), member.get_absolute_url()),
        *(at("comments:thread", "ready", "crossroads"), at("comments:edit", comment.pk)),
        *(at("alerts:address"), confirming_path(admin, contact.unconfirmed)),
        *(at(name) for name in ("home", "rulings", "members:club", "members:account", "members:sign_in")),
        *(at(name) for name in ("learn:how_to_play", "learn:rules", "learn:first_design")),
        *(at("members:invited", Invite.objects.create().token), password_path(member)),
        *(at("members:rename", member.pk), job.get_absolute_url()),
    ]
