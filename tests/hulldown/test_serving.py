import gzip
import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command

from hulldown.core.links import shareable_url
from hulldown.databases import database_settings
from hulldown.datafolder import UnusableSetting, secret_key
from hulldown.hosting import last_address, serving
from tests.support.server import ROOT, Browser, Server


def test_a_first_start_serves_and_prints_the_link_that_makes_the_admin(own_club, hulldown):
    with Server(own_club) as server:
        browser = Browser(server.port)
        assert "M-1 Abrams" in browser.get("/library/?q=abrams").text
        assert "--hd-signal" in browser.get("/static/hulldown/site.css").text
        assert "Traceback" not in browser.get("/no-such-page", expect=404).text

        link = re.search(r"one-time link: http://[^/]+(\S+)", server.greeting)[1]
        founder = {"username": "Zoë", "password": "hull down 44", "password_again": "hull down 44"}
        browser.post(link, founder, expect=302)
        browser.get(link, expect=404)

        rescue = hulldown("password_link", PYTHONIOENCODING="ascii").stdout
        rescue = re.fullmatch(rf"Zo\\xeb: http://127.0.0.1:{server.port}(\S+)\n", rescue)[1]
        assert "A new password for Zoë" in browser.get(rescue).text


@pytest.mark.parametrize("host", ["127.0.1.1", "[::1]"])
def test_a_password_link_keeps_the_host_that_was_served(admin, settings, tmp_path, capsys, host):
    settings.DATA_FOLDER = tmp_path
    with patch("hulldown.hosting.startup.prepare"):
        call_command("password_link")
        last_address.remember(f"http://{host}:8123")
        call_command("password_link")
        call_command("password_link", port=9000)
    printed = re.findall(r"http://([^/]+)/", capsys.readouterr().out)
    assert printed == ["127.0.0.1:8000", f"{host}:8123", f"{host}:9000"]


def test_a_port_in_use_gets_one_line(hulldown):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = hulldown("serve", "--no-browser", "--port", port)
    assert result.returncode == 1
    assert re.fullmatch(f"Port {port} is in use.*\n", result.stderr)


def test_an_unwritable_data_folder_gets_one_line(hulldown, tmp_path):
    (tmp_path / "a-file").touch()
    result = hulldown("serve", "--no-browser", HULLDOWN_DATA=str(tmp_path / "a-file" / "data"))
    assert result.returncode == 1
    assert re.fullmatch("Cannot write to the data folder .*HULLDOWN_DATA.*\n", result.stderr)


def test_the_documented_https_setting_passes_the_deployment_check(hulldown):
    result = hulldown("check", "--deploy", "--fail-level", "WARNING", HULLDOWN_URL="https://club.example.org")
    assert result.returncode == 0, result.stderr


def test_each_data_folder_keeps_a_key_of_its_own(tmp_path):
    key = secret_key(tmp_path / "one")
    assert len(key) >= 50
    assert key == secret_key(tmp_path / "one") != secret_key(tmp_path / "two")


@pytest.mark.parametrize("url", ["mysql://club@localhost/club", "nonsense", "postgres://a:b@host:port/x"])
def test_a_database_url_must_name_postgresql(url, tmp_path):
    with pytest.raises(UnusableSetting, match="must look like postgres://"):
        database_settings(url, tmp_path)


def test_phones_are_given_the_home_network_address_first(monkeypatch):
    ips = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", "172.17.0.1", ("::1", 0, 0), "192.168.1.20")]
    monkeypatch.setattr(serving.ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000))
    assert serving.network_addresses(listener) == ["http://192.168.1.20:8000", "http://172.17.0.1:8000"]
    assert serving.local_address(listener) == "http://127.0.0.1:8000"


def test_a_link_made_on_the_server_itself_works_for_phones(rf, settings):
    settings.NETWORK_URL = "http://192.168.1.20:8000"
    request = rf.get("/", headers={"host": "localhost:8000"})
    assert shareable_url(request, "/club/join/x/") == "http://192.168.1.20:8000/club/join/x/"


def test_a_shared_link_keeps_the_port_that_a_proxy_drops(rf, settings):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "https://club.example.org:8443", ["club.example.org"]
    request = rf.get("/", headers={"host": "club.example.org"}, secure=True)
    assert shareable_url(request, "/design/") == "https://club.example.org:8443/design/"


def fetch(port, path, host="127.0.0.1", **headers):
    with closing(http.client.HTTPConnection(host, port, timeout=60)) as connection:
        connection.request("GET", path, headers={name.replace("_", "-"): v for name, v in headers.items()})
        reply = connection.getresponse()
        return reply, reply.read()


def test_https_is_insisted_on_for_this_host_alone(started_club):
    with Server(started_club | {"HULLDOWN_URL": "https://club.example.org"}) as server:
        reply, _ = fetch(server.port, "/", Host="club.example.org", X_Forwarded_Proto="https")
    assert reply.headers["Strict-Transport-Security"] == "max-age=31536000"


def test_files_are_compressed_kept_for_good_and_safe_from_a_pull(started_club, tmp_path):
    shutil.rmtree(tmp_path / "data" / "static")
    checkout = tmp_path / "checkout"
    for folder in ("hulldown", "afvdesign", "combat", "reviews", "templates", "static"):
        shutil.copytree(ROOT / folder, checkout / folder)
    with Server(started_club, root=checkout) as server:
        reply, page = fetch(server.port, "/design/", Accept_Encoding="gzip")
        script = re.search(r"/static/hulldown/live\.[0-9a-f]{12}\.js", gzip.decompress(page).decode())[0]
        (checkout / "static/hulldown/live.js").write_text("// Half of a newer scri")
        reply, packed = fetch(server.port, script, Accept_Encoding="gzip")
        assert "immutable" in reply.headers["Cache-Control"]
        assert b"\n  " not in gzip.decompress(packed)
        assert re.search(
            r'from"\./banner\.[0-9a-f]{12}\.js".*export function settled',
            gzip.decompress(packed).decode(),
            re.S,
        )


def test_every_static_file_that_a_template_names_exists():
    """A server that uses hashed names cannot draw a page which names a missing one."""
    templates = "".join(path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.html"))
    named = set(re.findall(r"{% static ['\"]([^'\"]+)", templates))
    assert named and [name for name in named if not (ROOT / "static" / name).exists()] == []


@pytest.mark.parametrize("host", ["127.0.1.1", "::"])
def test_the_printed_address_works(started_club, host):
    if host == "::" and not socket.has_dualstack_ipv6():
        pytest.skip("this computer has no IPv6")
    with Server(started_club, host=host) as server:
        printed = urlsplit(re.search(r"Hulldown is at (\S+)", server.greeting)[1])
        assert fetch(printed.port, "/design/", printed.hostname)[0].status == 200
        # Phones are given IPv4 addresses.
        assert host != "::" or fetch(server.port, "/design/", "127.0.0.1")[0].status == 200


def test_a_computer_with_no_time_zone_data_and_few_files_still_serves(started_club, tmp_path):
    (tmp_path / "few_files.py").write_text(
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 4096))\n"
        "import hulldown.cli; hulldown.cli.main()"
    )
    bare = {"PYTHONPATH": str(tmp_path), "PYTHONTZPATH": "", "HULLDOWN_TIME_ZONE": "Europe/London"}
    with Server(started_club | bare, module="few_files") as server:
        assert "M-1 Abrams" in Browser(server.port).get("/library/?q=abrams").text
        # Fifty browsers, each with six connections open.
        connections = [Browser(server.port) for _ in range(300)]
        for connection in connections:
            assert "<svg" in connection.get("/static/hulldown/icon.svg").text
        for connection in connections:
            connection.connection.close()


def test_an_oversized_upload_is_told_so(started_club):
    with (
        Server(started_club) as server,
        closing(http.client.HTTPConnection("127.0.0.1", server.port)) as upload,
    ):
        # Like a browser, it sends everything before it looks for a reply.
        upload.request(
            "POST", "/design/", (bytes(2**20) for _ in range(260)), {"Content-Length": 260 * 2**20}
        )
        reply = upload.getresponse()
        assert (reply.status, b"larger than the limit of 256 MB" in reply.read()) == (413, True)


def test_run_py_serves_and_rebuilds_an_environment_whose_python_was_upgraded(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "requirements.txt").touch()
    (tmp_path / "manage.py").write_text("import pip, sys; print(sys.argv[1:])")

    def run():
        command, environment = [sys.executable, tmp_path / "run.py"], os.environ | {"DATABASE_URL": ""}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    assert run() == "['serve']\n"
    # What an upgrade leaves: packages in the folder of a version that is gone.
    [packages] = (tmp_path / ".venv/lib").iterdir()
    packages.rename(packages.with_name("python3.1"))
    assert run() == "['serve']\n"
