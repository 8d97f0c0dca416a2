from django.contrib.auth.models import AnonymousUser

from benchmarks.club import fill
from hulldown.club import news, waiting
from hulldown.core.questions import Question
from tests.support.club import survey


def test_sql_that_is_made_once_answers_each_viewer_as_their_own_queryset_does(cast):
    members = [cast.a, cast.b, cast.other, cast.admin, cast.referee]
    fill(100, members)
    cast.battle(), survey("Best")
    for viewer in [*members, AnonymousUser()]:
        for question in news._LATEST.values():
            assert question(viewer) == list(question.build(viewer))
    for question in (each for each in vars(waiting).values() if isinstance(each, Question)):
        for member in members:
            assert question(member) == list(question.build(member))
    battles = {tuple(row["pk"] for row in news._LATEST["battle"](member)) for member in members}
    assert len(battles) > 1
