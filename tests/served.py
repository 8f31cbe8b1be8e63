"""The web app on a port of its own, and a client that calls it as its page does."""

import http.client
import json
import re
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from regretless.web.folder import Folder
from regretless.web.opening import opened
from regretless.web.serving import LOOPBACK, listening_socket, running
from regretless.web.tasks import Tasks

TURN = {"board": "Td9d6hQc", "oop": "JJ+,AKs,87s", "ip": "TT-88,AQ,KJs", "pot": 100, "stack": 200}


class Refused(Exception):
    pass


class Client:
    def __init__(self, address):
        self.address, parts = address, urlsplit(address)
        assert parts.hostname == LOOPBACK
        self.port, self.query = parts.port, parts.query

    def request(self, method, path, body=None, headers=None, query=None):
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=120)
        try:
            connection.request(method, f"{path}?{self.query if query is None else query}", body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
        finally:
            connection.close()
        return response

    def ask(self, name, /, **fields):
        response = self.request("POST", f"/call/{name}", json.dumps(fields))
        assert response.status == 200, response.body
        answer = json.loads(response.body)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer

    def __call__(self, name, /, **fields):
        return self.ask(name, **fields)["result"]

    def draft(self):
        """The forms, as a page that is opened now finds them."""
        data = re.search(r'id="data">(.*?)</script>', self.request("GET", "/").body.decode())[1]
        return {name: json.loads(text) for name, text in json.loads(data)["draft"].items()}

    def finished(self):
        """The state, once no task is running."""
        while ((state := self("state"))["task"] or {}).get("status") == "running":
            time.sleep(0.01)
        return state

    def done(self, name, /, **fields):
        self(name, **fields)
        state = self.finished()
        assert state["task"]["status"] == "done", state["task"]
        return state

    def download(self, name, file, **fields):
        query = "&".join([self.query, *(f"{key}={value}" for key, value in fields.items())])
        response = self.request("GET", f"/download/{name}", query=query)
        assert response.status == 200, response.body
        file.write_bytes(response.body)
        return file


@contextmanager
def served(source=None, strategy=None, out=None):
    pytest.importorskip("starlette")
    pytest.importorskip("uvicorn")
    workspace = opened(source, strategy, Tasks(1, Folder(out)))
    with listening_socket(0) as listener, running(workspace, listener) as address:
        yield Client(address)
