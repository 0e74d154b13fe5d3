"""Debian's Firefox and WebKit, which Playwright cannot drive, by their own WebDriver protocols.

Whatever they ask of another host goes to a proxy on loopback that refuses every connection.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from select import select

import pytest


class Browser:
    """`send` takes a command's name in Firefox's protocol, its path in WebKit's, and its body."""

    def __init__(self, send):
        self.send = send

    def visit(self, url):
        self.send("Navigate", "url", {"url": url})

    def evaluate(self, expression):
        return self.send(
            "ExecuteScript", "execute/sync", {"script": f"return {expression}", "args": []}
        )

    def wait_for(self, expression, seconds=20):
        return eventually(lambda: self.evaluate(expression), expression, seconds)

    def shows(self, selector, words, seconds=20):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.wait_for(f"{found}.some(e => e.innerText.includes({json.dumps(words)}))", seconds)

    def _element(self, selector):
        found = self.wait_for(f"document.querySelector({json.dumps(selector)})")
        box = f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()"
        self.evaluate(f"scrollBy(0, {box}.top - innerHeight / 3)")
        return next(iter(found.values()))

    def click(self, selector):
        element = self._element(selector)
        self.send("ElementClick", f"element/{element}/click", {"id": element})

    def point_at(self, selector, *then):
        """Move the mouse to an element's middle, and go on with other actions."""
        self._element(selector)
        box = self.evaluate(
            f"document.querySelector({json.dumps(selector)}).getClientRects()[0].toJSON()"
        )
        middle = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        actions = [{"type": "pointerMove", **middle}, *({"type": t, "button": 0} for t in then)]
        self.send(
            "PerformActions",
            "actions",
            {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]},
        )

    def type(self, selector, text):
        element = self._element(selector)
        self.send("ElementSendKeys", f"element/{element}/value", {"id": element, "text": text})

    def back(self):
        self.send("Back", "back", {})

    def screenshot(self, path):
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 200)))")
        path.write_bytes(b64decode(self.send("TakeScreenshot", "screenshot", {"full": False})))


def eventually(attempt, what, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            if outcome := attempt():
                return outcome
        time.sleep(0.05)
    raise AssertionError(f"waited in vain for {what}")


@contextmanager
def dead_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def free_port():
    with dead_port() as port:
        return port


@contextmanager
def running(command, package, home, **variables):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]} on PATH (Debian: apt install {package})")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"} | variables
    with (
        (home / f"{command[0]}.log").open("w") as log,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=log, start_new_session=True
        ) as process,
    ):
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(home):
    with dead_port() as proxy:
        port = free_port()
        preferences = {
            "marionette.port": port,
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.connectivity-service.enabled": False,
            "network.captive-portal-service.enabled": False,
        }
        for kind in ("http", "ssl"):
            preferences |= {
                f"network.proxy.{kind}": "127.0.0.1",
                f"network.proxy.{kind}_port": proxy,
            }
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
        (home / "user.js").write_text("".join(lines))
        command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home]
        with (
            running(command, "firefox-esr", home),
            eventually(
                lambda: socket.create_connection(("127.0.0.1", port), 120), "Firefox"
            ) as line,
            line.makefile("rb") as replies,
        ):

            def receive():
                length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                return json.loads(replies.read(int(length)))

            def send(name, _, body):
                message = json.dumps([0, 1, f"WebDriver:{name}", body]).encode()
                line.sendall(b"%d:%s" % (len(message), message))
                *_, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()  # its greeting
            send("NewSession", "", {})
            yield Browser(send)


@contextmanager
def webkit(home):
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1000x24"]
    with running(screen, "xvfb", home) as display, dead_port() as proxy:
        port, number = free_port(), int(display.stdout.readline())

        def request(path, body):
            line = HTTPConnection("127.0.0.1", port, timeout=120)
            is_read = path.endswith("screenshot")
            line.request("GET" if is_read else "POST", path, None if is_read else json.dumps(body))
            with line.getresponse() as reply:
                value = json.load(reply)["value"]
            assert reply.status == 200, value
            return value

        # Not WebDriver's proxy capability: given `noProxy`, WebKit 2.50 at times crashes at start.
        variables = {f"{kind}_proxy": f"http://127.0.0.1:{proxy}" for kind in ("http", "https")}
        variables |= {"no_proxy": "127.0.0.1", "DISPLAY": f":{number}", "NO_AT_BRIDGE": "1"}
        with running(["WebKitWebDriver", f"--port={port}"], "webkit2gtk-driver", home, **variables):
            session = eventually(lambda: request("/session", {"capabilities": {}}), "WebKit")
            root = f"/session/{session['sessionId']}"
            browser = Browser(lambda _, path, body: request(f"{root}/{path}", body))
            assert not any(reaches_past_its_proxy(browser, scheme) for scheme in ("http", "https"))
            yield browser


def reaches_past_its_proxy(browser, scheme):
    """WebKit does not say whether it took the proxy, so it is sent to a second address of ours."""
    with socket.create_server(("127.0.0.2", 0)) as other:
        url = f"{scheme}://127.0.0.2:{other.getsockname()[1]}/"
        options = "{mode: 'no-cors', signal: AbortSignal.timeout(3000)}"
        browser.evaluate(f"fetch('{url}', {options}).catch(() => null)")
        return bool(select([other], [], [], 0)[0])
