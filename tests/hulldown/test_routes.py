from django.template import engines

from tests.support.routes import all_routes, methods_of


def test_every_route_has_an_access_rule():
    assert "ping" in dict(all_routes())
    assert [route for route, view in all_routes() if not hasattr(view, "access_rule")] == []


def test_ping_is_empty_and_touches_no_database(client):
    response = client.get("/ping")
    assert (response.status_code, response.content) == (200, b"")


def test_the_content_security_policy_allows_no_inline_script(client):
    policy = dict(
        part.strip().split(" ", 1) for part in client.get("/ping")["Content-Security-Policy"].split(";")
    )
    assert policy.get("script-src", policy["default-src"]) == "'self'"


def test_the_frame_is_accessible(page, assert_accessible):
    page.goto("/rulings/")
    assert_accessible(page)
    page.get_by_role("button", name="Light / dark").click()
    page.reload()
    assert page.locator("html").get_attribute("data-bs-theme") == "dark"
    assert_accessible(page)


def test_every_route_that_takes_a_post_says_what_a_repeat_does():
    posted = [(route, view) for route, view in all_routes() if "POST" in methods_of(view)]
    assert posted and [route for route, view in posted if not hasattr(view, "when_repeated")] == []


def test_only_an_address_with_no_arguments_is_remembered():
    page = engines["django"].from_string(
        "{% url 'library:index' %} {% url name %} {% url 'library:vehicle' pk %} "
        "{% url 'home' as to %}{{ to }}"
    )
    assert page.render({"name": "ping", "pk": 1}) == "/library/ /ping /library/1/ /"
    assert page.render({"name": "rulings", "pk": 2}) == "/library/ /rulings/ /library/2/ /"
