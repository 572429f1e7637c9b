"""Settings. Those that a host may change come from the environment: see docs/hosting.md."""

import os
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from campaign.project.environment import database, local_zone, unusable_folder
from campaign.project.folder import data_folder
from campaign.project.secret_key import stored_secret_key

# A wheel has templates, styles and the rules page inside the package; a checkout, beside it.
_PACKAGE = Path(__file__).resolve().parent.parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
FONTS = Path(str(files("fontpkg_source_serif_4"))) / "files"

DATA = data_folder()
try:
    DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = os.environ.get("MARCHWARDEN_SECRET_KEY") or stored_secret_key(DATA / "secret-key")
except OSError as error:
    raise unusable_folder(DATA, error) from error
DEBUG = os.environ.get("MARCHWARDEN_DEBUG") == "1"

PUBLIC_URL = os.environ.get("MARCHWARDEN_URL", "").strip().rstrip("/").lower()
TRUSTED_PROXY = os.environ.get("MARCHWARDEN_PROXY", "")
LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
LAN_HOSTS: dict[str, str] = {}  # addresses and their adapters, while phones are let in
ALLOWED_HOSTS = [*LOCAL_HOSTS]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# Set by middleware.http_or_https. No request can: headers' keys begin with HTTP_.
SECURE_PROXY_SSL_HEADER = ("marchwarden.scheme", "https")
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True  # but see middleware.http_or_https
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # `preload` needs an age of a year, and is a promise that only the domain's owner can make.
    # Redirecting to https is the proxy's job: what comes here directly is meant to be plain.
    SILENCED_SYSTEM_CHECKS = ["security.W021", "security.W008"]

DATABASES = {"default": database(os.environ.get("DATABASE_URL", ""), DATA)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100},
    }
}

INSTALLED_APPS = [
    "campaign",
    "battles",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django_htmx",
    "axes",
    "csp",
]
MIDDLEWARE = [
    "campaign.project.middleware.no_body_for_head",
    "campaign.project.middleware.http_or_https",
    "django.middleware.security.SecurityMiddleware",
    "campaign.project.assets.serve_assets",
    "campaign.project.middleware.large_uploads_in_turn",
    "csp.middleware.CSPMiddleware",
    "campaign.project.middleware.keep_private",
    "campaign.project.middleware.in_browsers_zone",
    "campaign.project.gate.through_gate",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "campaign.project.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "campaign.project.errors.Vanished",
]
ROOT_URLCONF = "campaign.project.urls"
WSGI_APPLICATION = "campaign.project.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        # A rule system keeps its own templates beside its code.
        "DIRS": [ASSETS / "templates", _PACKAGE.parent / "battles" / "systems"],
        "OPTIONS": {"environment": "campaign.project.templating.environment"},
    }
]
FORM_RENDERER = "django.forms.renderers.Jinja2"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]

AUTH_USER_MODEL = "campaign.Referee"
CSRF_FAILURE_VIEW = "campaign.views.accounts.csrf_failure"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "campaigns"
# Cookies ignore the port, so the usual names would collide with other apps on localhost.
SESSION_COOKIE_NAME = "marchwarden_session"
CSRF_COOKIE_NAME = "marchwarden_csrf"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60  # since it was last used: see logins.py

AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 6
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# Two sides of 500 units, at five boxes a unit, must still submit.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20
MAX_CAMPAIGN_BYTES = 200 * 2**20  # to download and to restore alike; uploads wait on disk
MAX_REQUEST_BYTES = MAX_CAMPAIGN_BYTES + 2**20
# Blocks this large go back to the system when freed. Smaller ones stay with each thread.
os.environ.setdefault("PILLOW_BLOCK_SIZE", "64m")

USE_I18N = False
TIME_ZONE = local_zone()  # for a browser that does not give its own

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"tokenless": {"()": "campaign.project.logs.Tokenless"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "tokenless"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.server": {"handlers": ["console"], "level": "INFO", "propagate": False},
        "waitress.queue": {"level": "ERROR"},
        # Below this they log each address, and a webhook's is a password.
        "httpx": {"level": "WARNING"},
        "httpcore": {"level": "WARNING"},
    },
}
DEFAULT_EXCEPTION_REPORTER_FILTER = "campaign.project.logs.AlwaysDiscreet"
