"""Headless Chromium and Firefox, driven by WebDriver BiDi, for which Firefox needs no driver."""

import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

import pytest

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
TIMEOUT = 60  # Seconds.
PROMPTS = {"default": "dismiss", "beforeUnload": "accept"}


def needs(dependency, name):
    if not dependency:
        stop = pytest.fail if os.environ.get("PARAEXT_CI") == "1" else pytest.skip
        stop(f"needs {name}; see the tests in docs/report.md")
    return dependency


def until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)
    return value


class Session:
    def __init__(self, url):
        from websocket import create_connection

        self.socket = create_connection(url, TIMEOUT, suppress_origin=True)
        self.close = self.socket.close
        self.numbers = itertools.count()
        self.events = []

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != number:
            self.events.append(message)
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def chromium(folder):
    """Downloads go to the folder's "downloads"."""
    browser = needs(shutil.which("chromium"), "chromium")
    driver = needs(shutil.which("chromedriver"), "chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("webSocketUrl", True)
    options.set_capability("unhandledPromptBehavior", PROMPTS)
    preferences = {
        "download.default_directory": str(folder / "downloads"),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split():
        options.add_argument(flag)
    if as_root:
        options.add_argument("--no-sandbox")
    with (
        webdriver.Chrome(options, webdriver.ChromeService(driver)) as started,
        closing(Session(started.caps["webSocketUrl"])) as session,
    ):
        yield session


@contextmanager
def firefox(folder):
    browser = needs(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
        "browser.download.alwaysOpenPanel": False,
        "dom.disable_beforeunload": False,
    }
    profile = folder / "profile"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [browser, "--headless", "--no-remote", "--profile", profile]
    process = subprocess.Popen(
        [*command, "--remote-debugging-port", "0"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        path = profile / "WebDriverBiDiServer.json"
        server = json.loads(until(lambda: path.exists() and path.read_text()))
        with closing(Session(f"ws://127.0.0.1:{server['ws_port']}/session")) as session:
            wanted = {"unhandledPromptBehavior": PROMPTS}
            session.send("session.new", capabilities={"alwaysMatch": wanted})
            yield session
    finally:
        process.terminate()
        process.wait()


BROWSERS = {"chromium": chromium, "firefox": firefox}
