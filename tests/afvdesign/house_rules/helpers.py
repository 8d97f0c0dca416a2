"""Using the house rules pages as a browser does."""

from html.parser import HTMLParser
from json import loads

from django.test import Client

from afvdesign.house_rules import drafts
from afvdesign.models import HouseRules
from afvdesign.rules.charts.house import house_charts
from tests.support.pages import at, hidden_fields

GUN = "main_weapons.heavy_turret_gun"


def thursday(**values):
    """`thursday(hull__cost_per_ton=1200)`"""
    return house_charts("Thursday rules", {}, {key.replace("__", "."): each for key, each in values.items()})


def as_member(member):
    client = Client()
    client.force_login(member)
    return client


def start(client, name="Thursday rules", **more):
    reply = client.post(at("house_rules:new"), {"name": name, **more})
    assert reply.status_code == 302
    return HouseRules.objects.get(name=name).pk


def draft_of(member, pk):
    return drafts.current(HouseRules.objects.get(pk=pk), member).rule_set


def save(client, pk, page=None, **fields):
    page = page or client.get(at("house_rules:save", pk))
    typed = {"name": page.context["form"].initial["name"], "version": hidden_fields(page)["version"]}
    return client.post(at("house_rules:save", pk), typed | fields)


class _Boxes(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.values, self.reply, self._select = {}, {}, None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        if tag == "input" and "name" in named:
            self.values[named["name"]] = named.get("value") or ""
        elif tag == "select":
            self._select = named.get("name")
        elif tag == "option" and "selected" in named:
            self.values[self._select] = named["value"]
        elif "data-reply" in named:
            self.reply = loads(named["data-reply"])


class Tab:
    """One chart, open. Every box is sent at each change, as the live form does."""

    def __init__(self, client, pk, chart):
        self.client, self.address = client, at("house_rules:chart", pk, chart)
        self.boxes = _Boxes(client.get(self.address).text).values

    def type(self, typed):
        """Gives the messages, by box."""
        assert typed.keys() <= self.boxes.keys()
        self.boxes |= typed
        reply = _Boxes(self.client.post(self.address, self.boxes).text).reply
        self.notes = {name[4:]: note for name, note in reply["values"].items() if name[:4] == "was." and note}
        self.boxes |= {name: value for name, value in reply["values"].items() if name in self.boxes}
        return reply["errors"]
