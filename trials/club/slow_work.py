"""Somebody who asks for one kind of slow work after another, and watches each to its end."""

from collections import Counter
from collections.abc import Callable
from random import Random

from django.urls import reverse

from afvdesign.library import saving
from afvdesign.rules.charts.terms import TECH_LEVELS
from afvdesign.rules.design.starters import ROLES, starter
from benchmarks.referee import Game
from combat.engine.log import battle_file
from hulldown.core.models import Job, Member
from tests.support.server import Reply, UnexpectedReply
from trials.club.site import Site, Visitor

LEAGUE_DESIGNS, BATTLE_EVENTS, RESPONDENTS, GAMES = 100, 10_000, 1000, 100
# As in the progress page.
_LOOK_PAUSE = 0.7


class SlowWork:
    def __init__(self, site: Site, pause: Callable[[float], None]) -> None:
        self.pause, self.chance = pause, Random(0)
        members = [
            Member.objects.create_user(name, is_admin=True)
            for name in ("Searcher", "Leaguer", "Importer", "Pollster")
        ]
        self.visitors = [Visitor(site, member) for member in members]
        self.finished: Counter[str] = Counter()
        self._vehicles = [self._new_vehicle(members[1], number) for number in range(LEAGUE_DESIGNS)]
        game = Game("long").play_to_a_fire_phase(BATTLE_EVENTS)
        self._battle = battle_file.write_battle(game.twin.setup, game.seed, game.twin.entries)

    @property
    def kinds(self) -> dict[str, Callable[[], None]]:
        return {
            "searches": self._search,
            "leagues": self._league,
            "battle imports": self._import_battle,
            "ratings imports": self._import_ratings,
        }

    def do(self, kind: str) -> None:
        self.kinds[kind]()
        self.finished[kind] += 1

    def faults(self) -> list[str]:
        failed = [f"{job}: {job.note}" for job in Job.objects.filter(state=Job.State.FAILED)]
        return failed + [f"No {kind} finished" for kind in self.kinds if not self.finished[kind]]

    def _new_vehicle(self, owner: Member, number: int) -> int:
        design = starter(self.chance.choice(list(ROLES)), self.chance.choice(TECH_LEVELS))
        armor = design.armor.but(layers=self.chance.randint(1, 8))
        return saving.create(
            owner, saving.Draft(design.but(name=f"Entrant {number}", armor=armor), "club")
        ).pk

    def _search(self) -> None:
        form = {"tech_level": self.chance.randint(10, 15), "rival_1": self.chance.choice(self._vehicles)}
        reply = self.visitors[0].post(reverse("odds:search"), form, htmx=False, expect=302)
        self._watch(self.visitors[0], reply.headers["Location"])

    def _league(self) -> None:
        query = f"words=entrant&range_m={self.chance.randint(100, 3000)}"
        self._watch(self.visitors[1], f"{reverse('odds:league')}?{query}")

    def _import_battle(self) -> None:
        reply = self.visitors[2].upload(reverse("battles:import"), "battle.json", self._battle)
        self._watch(self.visitors[2], reply.headers["Location"])

    def _import_ratings(self) -> None:
        visitor, poll = self.visitors[3], self.finished["ratings imports"]
        rows = [["Name", *(f"Poll {poll} game {game}" for game in range(GAMES))]]
        rows += [
            [f"Poll {poll} voter {voter}", *(str(self.chance.randint(1, 9)) for _ in range(GAMES))]
            for voter in range(RESPONDENTS)
        ]
        file = "\n".join(map(",".join, rows)).encode()
        reply = visitor.upload(reverse("club_reviews:imports"), f"poll-{poll}.csv", file)
        preview = self._watch(visitor, reply.headers["Location"])
        reply = visitor.post(preview, {"scale": "1-9", "source": "new", "import": ""}, htmx=False, expect=302)
        self._watch(visitor, reply.headers["Location"])

    def _watch(self, visitor: Visitor, address: str) -> str:
        """Follows a page until it shows no job in progress, and returns where that ends."""
        while True:
            reply = visitor.get(address, expect=None)
            if reply.status == 302:
                address = reply.headers["Location"]
            elif reply.status != 200:
                raise UnexpectedReply(f"{address} gave {reply.status}")
            elif progress := _progress_address(reply):
                while "HX-Refresh" not in visitor.get(progress, htmx=True).headers:
                    self.pause(_LOOK_PAUSE)
            else:
                return address


def _progress_address(page: Reply) -> str:
    return page.text.partition('class="job-progress" hx-get="')[2].partition('"')[0]
