"""Settings. A host changes them only through the environment; docs/hosting.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF, UNSAFE_INLINE

from hulldown.alerts.mail_server import mail_server
from hulldown.databases import database_settings
from hulldown.datafolder import UnusableSetting, data_folder, secret_key
from hulldown.timezones import time_zone

django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSET_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_FOLDER = data_folder()
SECRET_KEY = secret_key(DATA_FOLDER)
DATABASES = {"default": database_settings(os.environ.get("DATABASE_URL", ""), DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DEBUG = False

PUBLIC_URL = os.environ.get("HULLDOWN_URL", "").rstrip("/")
# Set by `serve` when it listens to the network, for links that are handed to phones.
NETWORK_URL = ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
# Browsers ignore this header over plain HTTP, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY: str | None = None
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme != "https" or not _public.hostname or _public.path:
        raise UnusableSetting("HULLDOWN_URL must look like https://club.example.org, with no path.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^ping$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Other sites under the same name are not Hulldown's to speak for.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin"

MAIL_SERVER = mail_server(os.environ.get("HULLDOWN_MAIL", ""), os.environ.get("HULLDOWN_MAIL_FROM", ""))
NOTIFY_URL = os.environ.get("HULLDOWN_NOTIFY", "").strip()
# The longest that either may take over one alert.
ALERT_SECONDS = 20.0

INSTALLED_APPS = [
    "hulldown",
    "hulldown.core",
    "hulldown.alerts",
    "afvdesign",
    "combat",
    "reviews",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "crispy_bootstrap5",
    "crispy_forms",
    "django_htmx",
    "django_filters",
    "django_tables2",
    "django_tasks",
    "django_tasks_db",
    "ninja",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hulldown.core.right_of_way.RightOfWay",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
    "hulldown.core.workload.VisitorWorkload",
]

ROOT_URLCONF = "hulldown.urls"
CSRF_FAILURE_VIEW = "hulldown.errors.csrf_failure"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = 500
# Processor time that one address may spend on costly requests without signing in.
VISITOR_SECONDS_A_MINUTE = 15.0
# The longest that one run of the computer's games for "Is this fair?" holds up the long queue.
FAIRNESS_SECONDS = 600.0
ROUTES_THAT_GO_FIRST = ("maps:order", "api:give_order")
ROUTES_THAT_NEVER_WAIT = ("maps:poll", "ping")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["hulldown.core.templatetags.hulldown"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hulldown.core.context.club",
            ],
        },
    }
]
FORM_RENDERER = "hulldown.core.widgets.WidgetRenderer"
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"
DJANGO_TABLES2_TEMPLATE = "hulldown/table.html"

TASKS = {
    "default": {
        "BACKEND": "django_tasks_db.DatabaseBackend",
        "QUEUES": ["short", "long", "host", "mail", "channel"],
    }
}

STORAGES = {
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_ROOT / "static"]
# `serve` uses a copy instead: see hosting/static_files.py.
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "style-src": [SELF, UNSAFE_INLINE],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

AUTH_USER_MODEL = "core.Member"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "members:sign_in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_ENGINE = "hulldown.core.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
# By name and address together: a club shares one address, and nobody should lock a member out from afar.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "hulldown.members.lockout.attempted_name"
AXES_LOCKOUT_CALLABLE = "hulldown.members.lockout.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

USE_I18N = False
TIME_ZONE = time_zone(os.environ.get("HULLDOWN_TIME_ZONE", ""))

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("axes", "django", "waitress.queue")},
}
