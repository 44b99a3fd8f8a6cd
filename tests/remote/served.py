"""A running `serve`, and a view of it that draws its frames."""

import contextlib
import io
import json
import queue
import threading

import pytest
from PIL import Image

from remote_client import Client


class Served:
    """`nearglow serve --events`."""

    def __init__(self, process, url):
        self.process, self.url = process, url
        self._events = queue.SimpleQueue()
        threading.Thread(target=self._read_events, daemon=True).start()

    def _read_events(self):
        with contextlib.suppress(ValueError):  # The test has ended, and closed the pipe.
            for line in self.process.stdout:
                self._events.put(line)

    def event(self, name, **wanted):
        """The next one with these values. It fails only after a time that a hang would take."""
        while True:
            event = json.loads(self._events.get(timeout=60))
            if event["event"] == name and all(event[key] == value for key, value in wanted.items()):
                return event


class View(Client):
    def __init__(self, url, size=(800, 500)):
        super().__init__(url)
        self.picture = Image.new("RGB", size)
        self.send("drawn", number=self.receive().header["number"], seconds=0)
        self.send("size", width=size[0], height=size[1], scale=1)

    def take(self):
        """The next packet, which is drawn if it is a frame."""
        packet = self.receive()
        if packet.header["type"] == "frame":
            for (x, y, width, height, _), file in packet.patches():
                patch = Image.open(io.BytesIO(file))
                assert Image.MIME[patch.format] == packet.header["format"]
                self.picture.paste(patch.resize((width, height)), (x, y))
            self.send("drawn", number=packet.header["number"], seconds=0)
        return packet

    def next(self, kind):
        while True:
            packet = self.take()
            if kind in (packet.header["type"], packet.header.get("format")):
                return packet

    def settle(self, seconds=2):
        """Draws frames until none comes for that long. The link cannot be read afterwards."""
        self.link.settimeout(seconds)
        with pytest.raises(TimeoutError):
            self.next("nothing")

    def download(self):
        offer, data = self.next("saved").header, b""
        while len(data) < offer["bytes"]:
            self.send("fetch", file=offer["file"], offset=len(data))
            data += self.next("chunk").payload
        return offer["name"], data


def processor_ticks(pid):
    with open(f"/proc/{pid}/stat") as status:
        return sum(map(int, status.read().rpartition(")")[2].split()[11:13]))
