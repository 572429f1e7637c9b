"""The real `marchwarden` command in a process of its own, and a plain client for it."""

import os
import re
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.db import connection
from django.test import Client

from tests.factories import BACKEND

MARCHWARDEN = [sys.executable, "-c", "from campaign.project.command import main; main()"]


def environment(**more):
    """For a process that shares the tests' database."""
    shared = os.environ | {"DJANGO_SETTINGS_MODULE": "campaign.project.settings"}
    del shared["DJANGO_ALLOW_ASYNC_UNSAFE"]
    if connection.vendor == "postgresql":
        address = urlsplit(os.environ["DATABASE_URL"])
        shared["DATABASE_URL"] = address._replace(path=connection.settings_dict["NAME"]).geturl()
    return shared | more


def run(*arguments, **variables):
    command, env = [*MARCHWARDEN, *arguments], environment(**variables)
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


class Server:
    def __init__(self, *arguments, first="", **variables):
        """`first` is Python to run in its process beforehand."""
        self.command = [*MARCHWARDEN[:-1], f"{first}\n{MARCHWARDEN[-1]}"]
        self.arguments, self.variables, self.port = arguments, variables, 0
        self.errors = Path(tempfile.mkdtemp(dir=settings.DATA)) / "errors.log"

    def start(self):
        command = [*self.command, "--no-browser", "--port", str(self.port), *self.arguments]
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                command,
                env=environment(**self.variables),
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        self.said = ""
        while "Ctrl+C" not in self.said:
            line = self.process.stdout.readline()
            assert line, self.errors.read_text()
            self.said += line
        self.port = self.port or int(re.search(r"at http://\S+:(\d+)/", self.said)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


def session_of(referee):
    client = Client()
    client.force_login(referee, BACKEND)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


class Visitor:
    """One kept-alive connection, logged in if given a session."""

    def __init__(self, server, session="", host="127.0.0.1"):
        self.link = HTTPConnection(host, server.port, timeout=60)
        token = "t" * 32
        cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={token}"
        self.headers = {"Cookie": cookies, "X-CSRFToken": token} if session else {}

    def send(self, method, address, body=None, headers=None):
        self.link.request(method, address, body, self.headers | (headers or {}))
        response = self.link.getresponse()
        response.body = response.read()
        response.text = response.body.decode(errors="replace")
        return response

    def get(self, address, headers=None):
        return self.send("GET", address, headers=headers)

    def post(self, address, data, headers=None):
        body = data.urlencode() if hasattr(data, "urlencode") else urlencode(data)
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("POST", address, body, kind | (headers or {}))

    def upload(self, address, name, content):
        head = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        kind = {"Content-Type": "multipart/form-data; boundary=cut"}
        return self.send("POST", address, head.encode() + content + b"\r\n--cut--\r\n", kind)
