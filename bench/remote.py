"""Times `nearglow serve` at 1920x1080, over loopback and through a slow relay.

Usage: python bench/remote.py PROGRAM [FLAGS OF SERVE]

The client moves the mouse 125 times a second, and decodes every frame with Pillow. A move's lag lasts until
the first frame that shows it has been decoded. The baseline is the link alone: a ping and its answer.
"""

import io
import math
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from remote_client import Client, Relay, serving

WARM_UP_SECONDS = 2
SECONDS = 6


def decode(file: bytes) -> None:
    Image.open(io.BytesIO(file)).load()


def ping_seconds(client: Client) -> float:
    start = time.monotonic()
    client.send("ping")
    while client.receive().header["type"] != "pong":
        pass
    return time.monotonic() - start


def move_mouse(client: Client, times: list[float], stop: threading.Event) -> None:
    while not stop.wait(0.008):
        angle = len(times) / 40
        times.append(time.monotonic())
        client.send("move", x=800 + 300 * math.cos(angle), y=540 + 300 * math.sin(angle))


def measure(name: str, url: str) -> None:
    client = Client(url)
    client.send("drawn", number=client.receive().header["number"], seconds=0)
    baseline = statistics.median(ping_seconds(client) for _ in range(5))
    client.send("size", width=1920, height=1080, scale=1)
    moves: list[float] = []
    lags: list[float] = []
    frames: list[tuple[int, int]] = []
    stop = threading.Event()
    start, heard = math.inf, 0
    with ThreadPoolExecutor(5) as pool:
        pool.submit(move_mouse, client, moves, stop)
        try:
            while time.monotonic() < start + SECONDS:
                packet = client.receive()
                if packet.header["type"] != "frame":
                    continue
                arrival = time.monotonic()
                list(pool.map(decode, [file for _, file in packet.patches()]))
                now = time.monotonic()
                client.send("drawn", number=packet.header["number"], seconds=now - arrival)
                start = min(start, now + WARM_UP_SECONDS)
                if now > start:
                    lags += [now - moved for moved in moves[heard : packet.header["heard"]]]
                    frames.append((len(packet.payload), packet.header["patches"][0][4]))
                heard = packet.header["heard"]
        finally:
            stop.set()
    client.close()

    third = len(lags) // 3
    worst = 1000 * sorted(lags)[-len(lags) // 100]
    median, first, last = (1000 * statistics.median(part) for part in (lags, lags[:third], lags[-third:]))
    print(
        f"{name}: {len(frames) / SECONDS:.1f} fps; lag {median:.0f} ms, 99% {worst:.0f}, "
        f"first third {first:.0f}, last third {last:.0f}; a ping {1000 * baseline:.1f} ms; "
        f"{statistics.median(size for size, _ in frames) / 1000:.0f} kB a frame, "
        f"at 1/{statistics.median_low(shrink for _, shrink in frames)} of the resolution",
        flush=True,
    )


def main() -> None:
    with serving(*sys.argv[1:]) as (_, url):
        measure("Loopback", url)
        for each_way in (25, 50):
            relay = Relay(url, each_way / 1000, 20e6)
            measure(f"20 Mbit/s, {each_way} ms each way", relay.url)
            relay.close()


if __name__ == "__main__":
    main()
