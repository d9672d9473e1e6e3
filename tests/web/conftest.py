"""`make test-web` builds the package and the page, and names their folder in GECOR_WEB."""

import json
import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

IN_NODE = """
import { readFileSync } from "node:fs";
import * as gecor from "gecor";
console.log(JSON.stringify(await (%s)(gecor, JSON.parse(readFileSync(0, "utf8")))));
"""
IN_CHROMIUM = """async (json) =>
  JSON.stringify(await (%s)(await import("./index.js"), JSON.parse(json)))"""


@pytest.fixture(scope="session")
def built():
    if not os.environ.get("GECOR_WEB"):
        pytest.skip("run `make test-web`")
    return Path(os.environ["GECOR_WEB"]).resolve()


@pytest.fixture(scope="session")
def project(built, tmp_path_factory):
    """A folder in which the package was installed from its file."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    npm = ["npm", "--offline", "--no-audit", "--no-update-notifier", "--cache", folder / "cache"]
    packed = subprocess.check_output([*npm, "pack", built / "gecor"], cwd=folder, text=True)
    subprocess.run([*npm, "install", f"./{packed.strip()}"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def site(built):
    handler = partial(SimpleHTTPRequestHandler, directory=built)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def chromium(built):
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def node(project):
    """Runs `async (gecor, data) => ...`, and returns what it does."""

    def run(function, data=None):
        command = ["node", "--input-type=module", "--eval", IN_NODE % function]
        output = subprocess.check_output(command, input=json.dumps(data).encode(), cwd=project)
        return json.loads(output)

    return run


@pytest.fixture(scope="module")
def tab(chromium, site):
    """As `node`, in a browser."""
    page = chromium.new_page()
    page.goto(f"{site}gecor/")  # A listing, without the page's content security policy.
    return lambda function, data=None: json.loads(
        page.evaluate(IN_CHROMIUM % function, json.dumps(data))
    )


@pytest.fixture(params=["node", "tab"])
def javascript(request):
    return request.getfixturevalue(request.param)
