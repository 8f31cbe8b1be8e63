"""One self-contained HTML page, from the ES modules and style sheets in some packages' `page` folders.

There is no build step. An import map gives each module as a data: address, under its file's name, so the same files
serve a page on disk and the web app.
"""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from regretless.support.printing import as_markup


def page_html(title: str, packages: Sequence[str], entry: str, data: Mapping[str, Any], nonce: str = "") -> str:
    """The module `entry` draws the page, and finds `data` in the module `dom`. `nonce` is for a security policy."""
    folders = [files(package) / "page" for package in (__package__, *packages)]
    sources = {
        file.name: file.read_text("utf-8")
        for folder in folders
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if file.name.endswith((".html", ".css", ".js"))
    }
    modules = {name[:-3]: _address(name, text) for name, text in sources.items() if name.endswith(".js")}
    parts = {
        "title": as_markup(title),
        "nonce": nonce,
        "style": "".join(text for name, text in sources.items() if name.endswith(".css")),
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        "modules": json.dumps({"imports": modules}),
        "entry": entry,
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], sources["shell.html"])


def _address(name: str, script: str) -> str:
    named = f"{script}//# sourceURL={name}\n"  # so that a browser's tools call it that
    return f"data:text/javascript;base64,{base64.b64encode(named.encode()).decode()}"
