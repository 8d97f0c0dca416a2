import threading
import webbrowser
from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import BaseCommand
from django.core.wsgi import get_wsgi_application
from django.http.request import split_domain_port

from hulldown.alerts import services
from hulldown.backups import kept
from hulldown.core.jobs import HOST, LONG, SHORT
from hulldown.core.requests import with_ordinary_requests
from hulldown.datafolder import check_writable
from hulldown.hosting import last_address, serving, startup, static_files, supervisor, waiting_room
from hulldown.hosting.in_use import InUse
from hulldown.members.links import club_has_admin, first_admin_path


class Command(BaseCommand):
    help = "Bring the database up to date and serve Hulldown."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones on your network in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def handle(self, *args: Any, host: str, port: int, no_browser: bool, **options: Any) -> None:
        check_writable(settings.DATA_FOLDER)
        with serving.listen(host, port) as listener:
            in_use = InUse()
            in_use.hold()
            static_files.publish()
            if copy := startup.prepare():
                self.stdout.write(f"Upgraded the database. The old one is kept as {copy}")
            last_address.remember(serving.local_address(listener))
            address = settings.PUBLIC_URL or serving.local_address(listener)
            self.stdout.write(f"Hulldown is at {address}/ with its data in {settings.DATA_FOLDER}")
            settings.ALLOWED_HOSTS.append(
                split_domain_port(urlsplit(serving.local_address(listener)).netloc)[0]
            )
            if serving.is_shared(listener) and not settings.PUBLIC_URL:
                # Phones may come by any of this computer's addresses or names.
                settings.ALLOWED_HOSTS = ["*"]
                addresses = serving.network_addresses(listener)
                settings.NETWORK_URL = addresses[0]
                self.stdout.write(f"Phones on this network use {' or '.join(a + '/' for a in addresses)}")
            services.follow_the_settings(site=settings.NETWORK_URL or address)
            first_page = address + "/"
            if not club_has_admin():
                first_page = address + first_admin_path()
                self.stdout.write(f"Create the club's admin with this one-time link: {first_page}")
            server = serving.web_server(with_ordinary_requests(get_wsgi_application()), listener)
            waiting_room.add_to(server)
            crews = [[SHORT], [LONG, HOST], *([way.value] for way in services.set_up_by_the_host())]
            with supervisor.workers(crews, in_use, hourly=kept.queue_todays):
                self.stdout.write("Press Ctrl+C to stop.")
                self.stdout.flush()
                if not no_browser:
                    threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
                server.run()
