"""Drives a headless Chromium through its DevTools pipe."""

import base64
import io
import json
import os
import select
import subprocess
import time

import numpy as np
from PIL import Image

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe"""
CONTROL = 2


def wait_for(condition, seconds=90):
    """Fails only after a time that a hang would take."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return result


class Chromium:
    def __init__(self, path, folder):
        flags = [
            *FLAGS.split(),
            f"--user-data-dir={folder}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", path, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._unread = b""
        self._calls = 0
        self.events = []
        self.downloads = folder / "downloads"
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        self.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])

    def call(self, method, session=None, **parameters):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": parameters}
        self._process.stdin.write(
            json.dumps(request | ({"sessionId": session} if session else {})).encode() + b"\0"
        )
        while True:
            while b"\0" not in self._unread:
                assert select.select([self._process.stdout], [], [], 120)[0]
                self._unread += (more := self._process.stdout.read(1 << 20))
                assert more, "Chromium has ended"
            text, self._unread = self._unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("id") == self._calls:
                assert "error" not in message, message
                return message["result"]
            self.events.append(message)

    def open(self, url, size=(1000, 700), scale=1):
        target = self.call("Target.createTarget", url="about:blank", newWindow=True)["targetId"]
        tab = Tab(self, self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"])
        for domain in ("Runtime", "Network", "Log"):
            tab.call(f"{domain}.enable")
        tab.call("Emulation.setFocusEmulationEnabled", enabled=True)
        tab.resize(*size, scale)
        tab.call("Page.navigate", url=url)
        return tab

    def close(self):
        self._process.stdin.close()
        try:
            self._process.wait(20)
        finally:
            self._process.kill()
            self._process.stdout.close()


class Tab:
    def __init__(self, browser, session):
        self._browser, self._session = browser, session

    def call(self, method, **parameters):
        return self._browser.call(method, self._session, **parameters)

    def value(self, script):
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        return None if "exceptionDetails" in result else result["result"].get("value")

    def resize(self, width, height, scale=1):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=scale,
            mobile=False,
        )

    def mouse(self, kind, x, y, button="none", **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, button=button, **more)

    def drag(self, *places):
        self.mouse("Moved", *places[0])
        self.mouse("Pressed", *places[0], "left", buttons=1, clickCount=1)
        for place in places[1:]:
            self.mouse("Moved", *place, "left", buttons=1)
        self.mouse("Released", *places[-1], "left", buttons=0, clickCount=1)

    def touch(self, kind, *places):
        points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]
        self.call("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points)

    def press(self, key, **more):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, **(more if kind == "keyDown" else {}))

    def type(self, text):
        for character in text:
            self.press(character, text=character)

    def click_button(self, text):
        buttons = "[...document.querySelectorAll('button')]"
        found = f"{buttons}.find(b => b.offsetParent && b.textContent.includes({text!r}))"
        box = wait_for(lambda: self.value(f"{found}.getBoundingClientRect().toJSON()"))
        self.drag((box["x"] + 5, box["y"] + 5))

    def shows(self, text):
        return text in (self.value("document.body.innerText") or "")

    def screenshot(self, name=None):
        """With NEARGLOW_TEST_PICTURES, a named one is also kept in that folder."""
        picture = Image.open(io.BytesIO(base64.b64decode(self.call("Page.captureScreenshot")["data"])))
        if name and "NEARGLOW_TEST_PICTURES" in os.environ:
            picture.save(os.path.join(os.environ["NEARGLOW_TEST_PICTURES"], f"{name}.png"))
        return np.asarray(picture.convert("RGB"))
