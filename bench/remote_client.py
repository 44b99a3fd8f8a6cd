"""A remote view with no browser, and a relay that slows its link. The benchmark and the tests share them."""

import contextlib
import json
import queue
import socket
import struct
import subprocess
import threading
import time
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


class Packet(NamedTuple):
    header: dict[str, Any]
    payload: bytes

    def patches(self) -> Iterator[tuple[list[int], bytes]]:
        """A frame's files, each with its x, y, width, height and shrink."""
        start = 0
        for *place, size in self.header["patches"]:
            yield place, self.payload[start : start + size]
            start += size


class Closed(Exception):
    """Its argument is the WebSocket's close code, or None if there was none."""


@contextlib.contextmanager
def serving(program: str, *arguments: str, **settings: Any) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """Runs `nearglow serve`, and gives its process and its address."""
    with subprocess.Popen(
        [program, "serve", *arguments], stdout=subprocess.PIPE, text=True, **settings
    ) as process:
        try:
            assert process.stdout is not None
            yield process, process.stdout.readline().rstrip("\n")
        finally:
            process.terminate()


def connect(port: int) -> socket.socket:
    link = socket.create_connection(("127.0.0.1", port), timeout=60)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return link


class Client:
    """Just enough of a WebSocket client for a server that does not fragment its messages."""

    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self.link = connect(address.port or 80)
        headers = "".join(
            f"{name}: {value}\r\n" for name, value in {"Host": address.netloc, **UPGRADE}.items()
        )
        self.link.sendall(f"GET /?{address.query} HTTP/1.1\r\n{headers}\r\n".encode())
        self._bytes = self.link.makefile("rb")
        self._sending = threading.Lock()
        if b" 101 " not in (status := self._bytes.readline()):
            raise ConnectionError(status)
        while self._bytes.readline().strip():
            pass

    def send_bytes(self, text: bytes) -> None:
        length = (
            bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + struct.pack("!H", len(text) % 65536)
        )
        if len(text) >= 65536:
            length = b"\xff" + struct.pack("!Q", len(text))
        with self._sending:
            self.link.sendall(b"\x81" + length + bytes(4) + text)  # The mask is zero.

    def send(self, kind: str, **fields: Any) -> None:
        self.send_bytes(json.dumps({"type": kind, **fields}).encode())

    def receive(self) -> Packet:
        start = self._bytes.read(2)
        if len(start) < 2:
            raise Closed(None)
        size = (
            start[1]
            if start[1] < 126
            else int.from_bytes(self._bytes.read(2 if start[1] == 126 else 8), "big")
        )
        data = self._bytes.read(size)
        if start[0] & 0xF == 8 or len(data) < size:
            raise Closed(int.from_bytes(data[:2], "big"))
        end = 4 + int.from_bytes(data[:4], "little")
        return Packet(json.loads(data[4:end]), data[end:])

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.link.shutdown(socket.SHUT_RDWR)
        self._bytes.close()
        self.link.close()


class Relay:
    """Forwards a port on loopback, with a delay and a rate in each direction. It buffers without limit."""

    def __init__(self, url: str, delay_seconds: float = 0, bits_per_second: float = float("inf")) -> None:
        self._target = urlsplit(url).port or 80
        self._delay_seconds, self._bits_per_second = delay_seconds, bits_per_second
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._links: list[socket.socket] = []
        self.url = url.replace(f":{self._target}/", f":{self._listener.getsockname()[1]}/")
        self.bytes_carried = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def drop_links(self) -> None:
        links, self._links = self._links, []
        for link in links:
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.drop_links()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], connect(self._target)
                near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                far.settimeout(None)
                self._links += [near, far]
                for source, sink in ((near, far), (far, near)):
                    on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(target=self._take, args=(source, on_the_way), daemon=True).start()
                    threading.Thread(target=self._deliver, args=(on_the_way, sink), daemon=True).start()

    def _take(self, source: socket.socket, on_the_way: "queue.SimpleQueue[tuple[float, bytes]]") -> None:
        free_at = 0.0
        with contextlib.suppress(OSError):
            while data := source.recv(16384):
                self.bytes_carried += len(data)
                free_at = max(free_at, time.monotonic()) + 8 * len(data) / self._bits_per_second
                on_the_way.put((free_at + self._delay_seconds, data))
        on_the_way.put((0, b""))

    @staticmethod
    def _deliver(on_the_way: "queue.SimpleQueue[tuple[float, bytes]]", sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while (item := on_the_way.get())[1]:
                time.sleep(max(item[0] - time.monotonic(), 0))
                sink.sendall(item[1])
            sink.shutdown(socket.SHUT_WR)
