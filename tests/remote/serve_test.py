"""The server, with no browser."""

import contextlib
import http.client
import io
import os
import re
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

from remote_client import UPGRADE, Closed, connect
from served import View, processor_ticks


def request(url, target, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", urlsplit(url).port, timeout=60)) as link:
        link.request(method, target, headers=headers)
        response = link.getresponse()
        return response.status, response.read().decode(), response.headers


def test_the_first_line_is_the_address_and_the_advice_has_the_tunnel(serve, grid):
    served = serve(grid)
    port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=[0-9a-f]{32}", served.url)[1]
    assert f"ssh -L {port}:127.0.0.1:{port} " in served.process.stderr.readline()
    assert serve(grid).url[-32:] != served.url[-32:]


def test_a_bad_file_or_a_taken_port_is_an_error_with_no_address(serve, program, grid):
    port = urlsplit(serve(grid).url).port
    for arguments, words in ((["absent.csv"], "absent.csv"), ([grid, "--port", str(port)], f"port {port}")):
        result = subprocess.run([program, "serve", *arguments], capture_output=True, text=True, timeout=60)
        assert (result.returncode, result.stdout) == (1, "")
        assert words in result.stderr


def test_every_request_needs_the_token_our_host_and_our_origin(serve, grid):
    url = serve(grid).url
    target = "/?" + urlsplit(url).query
    for upgrade in ({}, UPGRADE):
        for wrong in ("/", "/?token=", target[:-1], target + "0", "/favicon.ico"):
            assert request(url, wrong, **upgrade)[0] == 403
        assert request(url, target, Host="rebound.test", **upgrade)[0] == 403
        assert request(url, target, Origin="http://other.test", **upgrade)[0] == 403
        assert request(url, "/../etc/passwd" + target[1:], **upgrade)[0] == 404
    assert request(url, target, "DELETE")[0] == 405
    assert request(url, "/", "POST", **{"Content-Length": "9"})[0] == 403
    status, page, headers = request(url, target, Host="localhost:1234")
    assert status == 200
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert len(page) < 30_000
    assert "://" not in page


def test_a_bad_or_long_message_ends_its_link_and_no_more(serve, grid):
    served = serve(grid)
    for message in (b"{", b'{"type":"size","width":99999,"height":9,"scale":1}', b" " * 70_000):
        view = View(served.url)
        view.send_bytes(message)
        with pytest.raises((Closed, ConnectionError)):
            view.next("nothing")
    View(served.url).next("frame")


def test_idle_connections_are_limited_and_lock_nobody_out(serve, grid):
    served = serve(grid)
    view = View(served.url)
    with contextlib.ExitStack() as stack:
        idle = [stack.enter_context(connect(urlsplit(served.url).port)) for _ in range(60)]
        assert request(served.url, "/?" + urlsplit(served.url).query)[0] == 200
        assert idle[0].recv(1, socket.MSG_DONTWAIT) == b""
    view.send("ping")
    view.next("pong")


def test_no_third_frame_is_sent_until_one_is_drawn(serve):
    view = View(serve("--count", "1000").url)
    frames = []
    while len(frames) < 2:
        header = view.receive().header
        frames += [header["number"]] if header["type"] == "frame" else []
    for x in range(50):
        view.send("move", x=x, y=100)
    time.sleep(1)
    view.send("ping")
    while (header := view.receive().header)["type"] != "pong":
        assert header["type"] != "frame"
    view.send("drawn", number=frames[0], seconds=0)
    assert view.next("frame").header["heard"] == 50


def test_at_rest_the_picture_is_exact_and_the_program_sleeps(serve, grid):
    served = serve(grid, "--color", "name")
    view = View(served.url)
    assert view.next("frame").header["format"] == "image/jpeg"
    view.send("text", text="h", us="")
    view.send("text", text="s", us="")
    name, file = view.download()
    view.send("wheel", x=0, y=0, notches=0, sideways=0)  # It clears the notice.
    view.next("image/png")
    view.settle()
    assert name == "nearglow.png"
    np.testing.assert_array_equal(view.picture, Image.open(io.BytesIO(file)).convert("RGB"))
    before = processor_ticks(served.process.pid)
    time.sleep(1)
    assert processor_ticks(served.process.pid) - before <= 1


def test_only_saved_files_can_be_fetched_and_only_as_they_were_saved(serve, grid, tmp_path):
    view = View(serve(grid).url)
    view.send("fetch", file=0, offset=0)
    assert view.next("chunk").header["error"] == "there is no such file"
    view.send("text", text="s", us="")
    view.download()
    os.remove(tmp_path / "nearglow.png")
    os.symlink(grid, tmp_path / "nearglow.png")
    view.send("fetch", file=0, offset=0)
    assert view.next("chunk") == (
        {"type": "chunk", "file": 0, "error": "it has changed since it was saved"},
        b"",
    )


def test_a_link_that_drops_in_a_lasso_keeps_the_selection(serve, grid):
    served = serve(grid, "--select", "x < 2")
    view = View(served.url)
    view.send("text", text="b", us="")
    view.send("press", button=0, x=100, y=100)
    view.send("move", x=300, y=300)
    served.event("hover")
    view.close()
    view = View(served.url)
    view.send("text", text="i", us="")
    served.event("select", count=80)
    view.send("text", text="q", us="")
    with pytest.raises(Closed, match="4000"):
        view.next("nothing")
    assert served.process.wait(60) == 0


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="Python cannot load a sanitized library")
@pytest.mark.parametrize("source", ["{'x': [0, 1], 'y': [0, 1], 'name': ['a', 'b']}", "sys.argv[1]"])
def test_a_script_serves_as_the_command_does(grid, source):
    code = f"import nearglow, sys; print(len(nearglow.serve({source}, color='name', where='x < 1')))"
    with subprocess.Popen([sys.executable, "-c", code, grid], stdout=subprocess.PIPE, text=True) as script:
        view = View(script.stdout.readline().strip())
        view.next("frame")
        view.send("key", name="a", control=True)
        view.send("text", text="q", us="")
        assert script.communicate(timeout=60)[0] == ("10\n" if source == "sys.argv[1]" else "1\n")
