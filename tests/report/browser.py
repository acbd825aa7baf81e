"""A report open in a browser's tab, used with real keys, clicks and touches."""

import base64
import json
from contextlib import contextmanager

from tests.report.bidi import BROWSERS, until

SIZES = {"desktop": (1360, 800), "phone": (390, 780)}
SELECTED = 'td[aria-selected="true"] .text'
CURRENT = 'tr[aria-selected="true"]'
KEYS = {
    **{"BACKSPACE": "\ue003", "TAB": "\ue004", "ENTER": "\ue006", "SHIFT": "\ue008"},
    **{"CONTROL": "\ue009", "ESCAPE": "\ue00c", "PAGE_UP": "\ue00e", "PAGE_DOWN": "\ue00f"},
    **{"END": "\ue010", "HOME": "\ue011", "LEFT": "\ue012", "UP": "\ue013"},
    **{"RIGHT": "\ue014", "DOWN": "\ue015"},
}
FRAME = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
# A point of an element that nothing covers, if there is one near its top left corner or its middle.
UNCOVERED = """const node = document.querySelector(args[0]), box = node.getBoundingClientRect();
const point = args[1] ? [box.left + 4, box.top + 4]
  : [box.left + box.width / 2, box.top + Math.min(box.height / 2, 30)];
return node.contains(document.elementFromPoint(...point)) && point.map(Math.round);"""
# What the policy blocks becomes an error, which is logged like the script's own.
WATCH = """() => addEventListener("securitypolicyviolation", (event) => {
  throw new Error(event.violatedDirective);
})"""


@contextmanager
def browser_page(name, folder):
    (folder / "downloads").mkdir()
    with BROWSERS[name](folder) as session:
        events = ["log.entryAdded", "browsingContext.userPromptOpened"]
        session.send("session.subscribe", events=events)
        session.send("script.addPreloadScript", functionDeclaration=WATCH)
        yield Page(session, folder / "downloads")


def cell(row, column):
    return f'[data-row="{row}"][data-column="{column}"]'


class Page:
    def __init__(self, session, downloads, size="desktop"):
        self.session, self.downloads = session, downloads
        self.context = session.send("browsingContext.create", type="tab")["context"]
        self.resize(size)

    def send(self, method, **params):
        return self.session.send(method, context=self.context, **params)

    def resize(self, size):
        self.size = size
        width, height = SIZES.get(size) or (size, 800)
        self.send("browsingContext.setViewport", viewport={"width": width, "height": height})

    @contextmanager
    def other_tab(self):
        other = Page(self.session, self.downloads, self.size)
        try:
            yield other
        finally:
            other.send("browsingContext.close")
            self.send("browsingContext.activate")

    def open(self, place):
        url = place if isinstance(place, str) else place.as_uri()
        self.send("browsingContext.navigate", url="about:blank", wait="complete")
        self.send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", wait="complete")

    def back(self):
        self.send("browsingContext.traverseHistory", delta=-1)

    def script(self, body, *args):
        """Values go through JSON, which keeps every character."""
        result = self.session.send(
            "script.callFunction",
            functionDeclaration=f"""async (given) => JSON.stringify(
                await (async (...args) => {{ {body} }})(...JSON.parse(given)) ?? null)""",
            arguments=[{"type": "string", "value": json.dumps(args)}],
            target={"context": self.context},
            awaitPromise=True,
        )
        assert result["type"] == "success", result["exceptionDetails"]["text"]
        return json.loads(result["result"]["value"])

    def each(self, selector, expression):
        nodes = "[...document.querySelectorAll(args[0])]"
        return self.script(f"return {nodes}.map((node) => {expression})", selector)

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def text(self, selector):
        """What a reader sees of an element, which is nothing if it is hidden."""
        return self.each(selector, "node.checkVisibility() ? node.innerText.trim() : ''")[0]

    def has_focus(self, selector):
        return self.script("return document.activeElement.matches(args[0])", selector)

    def is_in_sight(self, selector):
        return all(self.script(UNCOVERED, selector, corner) for corner in (True, False))

    def settle(self):
        self.script(FRAME)

    def act(self, kind, actions, **source):
        name = source.get("parameters", {}).get("pointerType", kind)
        source |= {"type": kind, "id": name, "actions": actions}
        self.send("input.performActions", actions=[source])

    def press(self, *keys):
        """Keys by name, as "TAB" or "CONTROL+END", or text to type."""
        actions = []
        for key in keys:
            parts = key.split("+")
            for chord in [[KEYS.get(k, k) for k in parts]] if parts[0] in KEYS else key:
                actions += [{"type": "keyDown", "value": pressed} for pressed in chord]
                actions += [{"type": "keyUp", "value": pressed} for pressed in reversed(chord)]
        self.act("key", actions)

    def point(self, selector):
        for block in "nearest", "center", "start":
            if point := self.script(UNCOVERED, selector, False):
                return point
            scroll = f"document.querySelector(args[0]).scrollIntoView({{block: '{block}'}});"
            self.script(scroll + FRAME, selector)
        return self.script(UNCOVERED, selector, False)

    def drag(self, *points):
        """With a finger on a phone, and else with the mouse."""
        first, *moves = ({"type": "pointerMove", "x": x, "y": y} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        kind = "touch" if self.size == "phone" else "mouse"
        self.act("pointer", [first, down, *moves, up], parameters={"pointerType": kind})

    def tap(self, point):
        self.script("window.clicked = false; onclick = () => { clicked = true; }")
        self.drag(point)
        until(lambda: self.script("return clicked"))

    def click(self, selector):
        point = self.point(selector)
        assert point, f"{selector} is covered"
        self.tap(point)

    def view(self, name):
        self.click(f'#views [value="{name}"]')

    def clear_marks(self):
        self.click("#clear")
        self.click("#clearing-yes")

    def set(self, selector, value):
        self.script(
            """const node = document.querySelector(args[0]);
            node.value = args[1];
            for (const name of ["input", "change"]) {
              node.dispatchEvent(new Event(name, { bubbles: true }));
            }""",
            selector,
            value,
        )

    def download(self, selector):
        self.click(selector)

        def finished():
            paths = list(self.downloads.iterdir())
            whole = len(paths) == 1 and paths[0].suffix in (".csv", ".jsonl")
            return whole and paths[0].stat().st_size and paths[0]

        path = until(finished)
        content = path.read_bytes()
        path.unlink()
        return content

    def load(self, path):
        """Choose a corrections file."""
        locator = {"type": "css", "value": "#file"}
        (node,) = self.send("browsingContext.locateNodes", locator=locator)["nodes"]
        self.send("input.setFiles", element={"sharedId": node["sharedId"]}, files=[str(path)])
        until(lambda: self.each("#file", "!node.value")[0])

    def screenshot(self, path):
        self.settle()
        path.write_bytes(base64.b64decode(self.send("browsingContext.captureScreenshot")["data"]))

    def take_events(self, method):
        self.script("")
        events = self.session.events
        taken = [event["params"] for event in events if event.get("method") == method]
        events[:] = [event for event in events if event.get("method") != method]
        return taken
