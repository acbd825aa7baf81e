"""A report open in headless Chromium."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)


@contextmanager
def chromium():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        stop = pytest.fail if os.environ.get("PARAEXT_CI") == "1" else pytest.skip
        stop("needs chromium and chromedriver on PATH; run scripts/install_chromium.sh")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield Page(session)


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.script = driver.execute_script

    def open(self, path, width=1440, height=900, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get(path.as_uri())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def cell(self, row, column):
        return self.find(f'[data-row="{row}"][data-column="{column}"]')

    def texts(self, selector):
        """Through JSON, because the driver changes line ends."""
        source = "return JSON.stringify([...document.querySelectorAll(arguments[0])]"
        return json.loads(self.script(f"{source}.map(node => node.textContent))", selector))

    def text(self, selector):
        """What a reader sees of an element, which is nothing if it is hidden."""
        return self.find(selector).text

    def press(self, *keys):
        """Keys by name, as "TAB" or "CONTROL+END", or text to type."""
        from selenium.webdriver import Keys

        for key in keys:
            chord = [getattr(Keys, part, None) for part in key.split("+")]
            self.driver.switch_to.active_element.send_keys("".join(chord) if all(chord) else key)

    def focused(self):
        return self.driver.switch_to.active_element
