"""The home page, members and jobs."""

from hulldown.core.models import Invite, Job, Member
from hulldown.members.links import password_path
from tests.support.pages import at

NOT_PAGES = """
    ping members:backup learn:terms learn:parts
"""


def pages(client, admin):
    member = Member.objects.create_user("Second", "tracks and turrets")
    job = Job.objects.create(title="Importing a battle", state="failed", note="The file is empty.", back="/")
    return [
        *(at(name) for name in ("home", "rulings", "members:club", "members:account", "members:sign_in")),
        *(at(name) for name in ("learn:how_to_play", "learn:rules", "learn:first_design")),
        *(at("members:invited", Invite.objects.create().token), password_path(member)),
        *(at("members:rename", member.pk), job.get_absolute_url()),
    ]
