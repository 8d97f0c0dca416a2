import pytest

from afvdesign.library import saving
from combat.comments.threads import ON_A_PAGE
from combat.engine.commands import Undo
from combat.models.comments import Comment
from combat.models.maps import SavedScenario
from tests.support.club import begin, fought, give, revise, saved
from tests.support.pages import at, hidden_fields

MEMBERS = {"a", "b", "referee", "other", "admin"}
PLAYED = {"a", "b", "referee"}


def on(kind, key):
    return at("comments:thread", kind, key)


def say(cast, address, text="Thin at the back.", role="a"):
    reply = cast.clients[role].post(address, {"text": text})
    assert reply.status_code == 302
    return Comment.objects.latest("pk")


def readers(cast, address, text="Thin at the back."):
    return {role for role, reply in cast.replies(address).items() if text in reply.text}


@pytest.fixture
def design(cast):
    return saved(cast.b, "Hound", "public")


@pytest.fixture(params=["design", "battle", "open battle", "saved", "ready"])
def thread(request, cast):
    """Its address, and who may see its subject."""
    players = {"player_a": cast.a, "player_b": cast.b}
    match request.param:
        case "design":
            return on("design", saved(cast.b, "Hound", "public").pk), MEMBERS
        case "battle":
            return on("battle", fought(cast.referee, **players).pk), PLAYED
        case "open battle":
            return on("battle", fought(cast.referee, **players, all_agree=True).pk), MEMBERS
        case "saved":
            return on("saved", SavedScenario.objects.create(owner=cast.b, name="Ford").pk), MEMBERS
    return on("ready", "crossroads"), MEMBERS


def test_every_route_as_everybody(cast, thread):
    address, audience = thread
    assert cast.admitted(address) == cast.admitted(address, {"text": "Hello"}) == audience
    comment = say(cast, address)
    assert readers(cast, address) == readers(cast, at("home")) == readers(cast, at("club:news")) == audience
    assert readers(cast, cast.a.get_absolute_url()) == audience
    assert cast.admitted(at("comments:comment", comment.pk)) == audience
    assert cast.admitted(at("comments:edit", comment.pk)) == {"a"}
    assert cast.admitted(at("comments:edit", comment.pk), {"text": "New"}) == {"a"}
    assert cast.admitted(at("comments:delete", comment.pk), {}) == {"a"}
    assert cast.admitted(at("comments:hide", comment.pk), {}) == {"admin"} & audience


def test_they_show_on_the_subjects_own_page(cast, design):
    battle = fought(cast.referee)
    say(cast, on("design", design.pk))
    say(cast, on("battle", battle.pk), role="referee")
    say(cast, on("ready", "crossroads"))
    assert readers(cast, design.get_absolute_url()) == MEMBERS
    assert readers(cast, battle.get_report_url()) == {"referee"}
    assert readers(cast, at("battles:index"), ">1 comment<") == MEMBERS


def test_they_go_out_of_sight_with_their_subject(cast, design):
    battle = fought(cast.referee, all_agree=True)
    comments = [say(cast, on("design", design.pk)), say(cast, on("battle", battle.pk))]
    revise(design, visibility="private")
    give(battle, Undo())
    assert readers(cast, design.get_absolute_url()) == {"b"}
    assert readers(cast, battle.get_report_url()) == readers(cast, at("home")) == set()
    assert [cast.admitted(at("comments:edit", each.pk)) for each in comments] == [set(), set()]
    assert cast.clients["b"].post(on("design", design.pk), {"text": "To myself"}).status_code == 422
    saving.set_binned(revise(design, visibility="club"), True)
    assert readers(cast, on("design", design.pk)) == set()


def test_there_is_no_thread_for_a_battle_in_play_or_for_nothing(cast):
    playing = begin(cast.referee, player_a=cast.a, all_agree=True)
    for kind, key in [("battle", playing.pk), ("ready", "none"), ("design", "9" * 30), ("map", 1)]:
        assert cast.admitted(on(kind, key), {"text": "Hello"}) == set()
    assert cast.admitted(at("comments:comment", 10**30)) == set()


def test_a_hidden_comment_is_for_its_writer_and_admins_even_if_edited(cast, design):
    comment = say(cast, on("design", design.pk))
    cast.clients["admin"].post(at("comments:hide", comment.pk))
    edit = at("comments:edit", comment.pk)
    fields = hidden_fields(cast.clients["a"].get(edit))
    assert cast.clients["a"].post(edit, fields | {"text": "Thin at the back. Sorry."}).status_code == 302
    assert readers(cast, design.get_absolute_url()) == {"a", "admin"}
    assert readers(cast, at("home")) == set()
    cast.clients["admin"].post(at("comments:hide", comment.pk), {"show": ""})
    assert readers(cast, design.get_absolute_url(), "Sorry.") == MEMBERS


def test_an_older_tab_does_not_replace_an_edit(cast, design):
    edit, client = at("comments:edit", say(cast, on("design", design.pk)).pk), cast.clients["a"]
    first, second = (hidden_fields(client.get(edit)) for _ in range(2))
    client.post(edit, first | {"text": "Newer"})
    refusal = client.post(edit, second | {"text": "Older"})
    assert (refusal.status_code, "Older" in refusal.text, Comment.objects.get().text) == (422, True, "Newer")


def test_bad_text_is_refused_and_kept_and_markup_stays_text(cast, design):
    address = on("design", design.pk)
    for text, cause in [
        (" ", "Write something"),
        ("\u200b \u2060", "Write something"),
        ("x" * 2001, "at most 2000 characters, and this has 2001"),
        ("x\n" * 50 + "x", "at most 50 lines, and this has 51"),
        ("a\0b", "Null"),
    ]:
        refusal = cast.clients["a"].post(address, {"text": text})
        assert (refusal.status_code, cause in refusal.text, text in refusal.text) == (422, True, True)
    assert len(say(cast, address, ("x" * 39 + "\r\n") * 49 + "x" * 40).text) == 2000
    assert say(cast, address, "One\r\n" + " \r\n" * 99 + "  Two").text == "One\n\n  Two"
    say(cast, address, "<b>bold</b>")
    for page in (address, at("home")):
        assert "&lt;b&gt;bold" in cast.clients["b"].get(page).text


def test_a_link_finds_a_comment_however_long_the_thread(cast, design):
    made = [
        Comment.objects.create(vehicle=design, author=cast.a, text="More") for _ in range(2 * ON_A_PAGE + 5)
    ]
    for comment in (made[0], made[ON_A_PAGE - 1], made[ON_A_PAGE], made[-ON_A_PAGE - 1], made[-ON_A_PAGE]):
        arrived = cast.clients["b"].get(at("comments:comment", comment.pk), follow=True)
        assert f'id="comment-{comment.pk}"' in arrived.text
