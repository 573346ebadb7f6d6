"""Drive the system's Firefox by WebDriver BiDi. Playwright can drive only its own build."""

import itertools
import json
import re
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect


class Tab:
    def __init__(self, link):
        self._link, self._numbers = link, itertools.count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._numbers)
        self._link.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._link.recv(timeout=60))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, file, locale):
        self._send("emulation.setLocaleOverride", locale=locale, contexts=[self._context])
        self._send(
            "browsingContext.navigate", context=self._context, url=file.as_uri(), wait="complete"
        )

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        found = self._send("script.evaluate", target={"context": self._context}, **script)
        return json.loads(found["result"]["value"])

    def type(self, keys):
        presses = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": presses}
        self._send("input.performActions", context=self._context, actions=[keyboard])


@contextmanager
def firefox_tab(program, profile):
    # Without names to look up, Firefox cannot call home.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in browser.stderr)))
            with connect(f"{address[0]}/session", proxy=None) as link:
                yield Tab(link)
        finally:
            browser.terminate()
