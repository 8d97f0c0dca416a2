from playwright.sync_api import expect

from tests.support.club import fought, saved, two_platoons


def test_from_the_news_to_a_record_a_comment_and_the_ladder(new_page, sign_in, member, other_member, admin):
    hound, stag = saved(other_member, "Hound"), saved(admin, "Stag")
    players = {"player_a": other_member, "player_b": admin, "ranked": True, "all_agree": True}
    fought(admin, "a", two_platoons(hound.design, stag.design), [("a1", "b1")], **players)
    page = new_page(390)
    sign_in(page, member)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/")
    expect(page.get_by_role("button", name="Play now")).to_be_in_viewport()
    expect(page.get_by_role("link", name="A skirmish")).to_be_in_viewport()

    page.get_by_role("link", name="Stag").click()
    page.locator("#record").get_by_role("link", name="Hound").click()
    expect(page.locator("#record tbody td")).to_have_text(["1", "1", "3", "1", "0"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_label("Your comment").fill("Thin at the bakc.")
    page.get_by_role("button", name="Add the comment").click()
    expect(page.get_by_text("Thin at the bakc.")).to_be_in_viewport()
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("Your comment").fill("Thin at the back.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".comment")).to_contain_text("edited")

    page.goto("/")
    page.get_by_role("link", name="On Hound").click()
    expect(page.get_by_text("Thin at the back.")).to_be_in_viewport()
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No comments yet.")).to_be_visible()

    # A name on a card is a link of its own, above the card's.
    page.goto("/")
    page.get_by_role("link", name="other member").first.click()
    page.get_by_role("link", name="1st").click()
    expect(page.locator("#ladder tbody tr").first).to_contain_text("other member")
    expect(page.locator("#ladder tbody tr").first).to_contain_text("1,016")


def test_back_refills_the_box_with_a_draft_but_not_with_a_posted_comment(page, sign_in, member):
    sign_in(page, member)
    page.goto(saved(member, "Hound").get_absolute_url())
    box = page.get_by_label("Your comment")
    box.fill("Thin at the back.\nAnd dear.")
    page.get_by_role("button", name="Add the comment").click()
    expect(page.locator(".comment")).to_contain_text("And dear.")
    page.wait_for_function("() => sessionStorage.posted_comment")
    page.go_back()
    page.evaluate("new Promise(done => setTimeout(done))")
    expect(box).to_have_value("")

    box.fill("Not sent yet.")
    page.goto("/ladder/")
    page.go_back()
    page.evaluate("new Promise(done => setTimeout(done))")
    expect(box).to_have_value("Not sent yet.")
