"""Carries requests to a viewer, in this process or another. app/hosted/requests.cpp answers them."""

import ctypes
import json
import os
import shutil
import struct
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._flags import with_keywords
from ._library import NearglowError, error_of, library

_NO_ROWS: NDArray[np.int64] = np.empty(0, np.int64)


class Reply(NamedTuple):
    header: dict[str, Any]
    payload: memoryview


class Channel:
    """Any thread may use it."""

    def ask(self, what: str, rows: NDArray[np.int64] = _NO_ROWS, **fields: Any) -> Reply | None:
        """None once the viewer is closed."""
        text = json.dumps({"do": what, **fields}, ensure_ascii=False).encode(errors="replace")
        try:
            packet = self._exchange(text, rows)
        except ValueError as error:
            raise ValueError(with_keywords(str(error))) from None
        if not packet:
            return None
        start = 4 + int.from_bytes(packet[:4], "little")
        header = json.loads(packet[4:start])
        if "error" in header:
            raise error_of(header["status"], with_keywords(header["error"]))
        # A notebook's view shows its own messages, which would land under whichever cell is running.
        for line in header["log"] if what != "step in notebook" else ():
            print("nearglow:", with_keywords(line), file=sys.stderr)
        return Reply(header, memoryview(packet)[start:])

    def _exchange(self, text: bytes, rows: NDArray[np.int64]) -> bytes:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError


class InProcess(Channel):
    """For arrays and tables, which are read in place."""

    def __init__(self) -> None:
        self._handle = ctypes.c_void_p()

    def _exchange(self, text: bytes, rows: NDArray[np.int64]) -> bytes:
        reply, size = ctypes.c_void_p(), ctypes.c_uint64()
        library().nearglow_python_request(self._handle, text, rows.ctypes.data, len(rows), reply, size)
        return bytes((ctypes.c_char * size.value).from_address(reply.value or 0))

    def close(self) -> None:
        if self._handle:
            library().nearglow_viewer_close(self._handle)


def _program() -> str:
    beside_library = (
        Path(os.environ["NEARGLOW_LIBRARY"]).parent if os.environ.get("NEARGLOW_LIBRARY") else None
    )
    folders = [beside_library, sysconfig.get_path("scripts"), os.environ.get("PATH")]
    found = os.environ.get("NEARGLOW_PROGRAM") or shutil.which(
        "nearglow", path=os.pathsep.join(str(folder) for folder in folders if folder)
    )
    if not found:
        raise NearglowError("files are read by the nearglow program, which is not on the PATH")
    return found


class InProgram(Channel):
    """For files. The program has the formats' libraries, which could clash with those of this process."""

    def __init__(self) -> None:
        # In a session of its own it survives a notebook's interrupt. It ends when its input does.
        self._process = subprocess.Popen(
            [_program(), "--hosted-by-python"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._turn = threading.Lock()
        self._is_closed = False

    def _exchange(self, text: bytes, rows: NDArray[np.int64]) -> bytes:
        # Ctrl-C interrupts only the main thread, which so never leaves half a message in a pipe.
        reply: Future[bytes] = Future()
        threading.Thread(
            target=lambda: reply.set_result(self._pipe(text, rows.tobytes())), daemon=True
        ).start()
        packet = reply.result()
        if not packet and not self._is_closed:
            self.close()
            raise NearglowError(f"the nearglow program has ended, with status {self._process.returncode}")
        return packet

    def _pipe(self, *blocks: bytes) -> bytes:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        with self._turn:
            try:
                requests.write(b"".join(struct.pack("=Q", len(block)) + block for block in blocks))
                requests.flush()
                (size,) = struct.unpack("=Q", replies.read(8))
                packet: bytes = replies.read(size)
            except (OSError, ValueError, struct.error):
                return b""
        return packet if len(packet) == size else b""

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        # An answer that is still awaited after this long is to a load that was interrupted.
        if not self._turn.acquire(timeout=2):
            self._process.terminate()
            self._turn.acquire()
        try:
            self._process.communicate()
        finally:
            self._turn.release()
