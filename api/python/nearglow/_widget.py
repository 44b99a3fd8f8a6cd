"""A viewer in a notebook. A thread steps it, and the kernel's own channel carries its messages."""

import atexit
import itertools
import json
import queue
import threading
from typing import Any

import anywidget
import traitlets

from ._channels import Reply
from ._view import NOTEBOOK, View

_USUAL_SIZE = (1000, 600)


class Widget(View, anywidget.AnyWidget):  # type: ignore[misc, unused-ignore]
    size = traitlets.List[int]().tag(sync=True)  # In CSS pixels. A width of 0 fills the output.

    def __init__(self, points: Any, *, size: tuple[int, int] | None = None, **keywords: Any) -> None:
        width, height = map(int, size or (0, _USUAL_SIZE[1]))
        if not (0 <= width <= 4096 and 1 < height <= 4096):
            raise ValueError(f"size must be a width and a height of at most 4096 pixels, not {size!r}")
        self._esm = self._open(points, NOTEBOOK, False, keywords)["module"]
        anywidget.AnyWidget.__init__(self, size=[width, height])
        self._events: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._served: str | None = None
        self.on_msg(lambda _widget, content, _buffers: self._events.put(content))
        self._pump = threading.Thread(
            target=self._run, args=(self._step(self._unheard_view()),), name="nearglow widget", daemon=True
        )
        self._pump.start()
        atexit.register(self.close)

    def update(self, points: Any = None, *, color: Any = None, color_range: Any = None) -> None:
        """Shows other points or colours, and returns at once. If the link is slow, some are never drawn.

        Arrays in host memory are copied. Those on a GPU are read in place, whenever the view is drawn.
        """
        self._push("redraw", points, color, color_range)

    def _ask(self, what: str, **fields: Any) -> Reply | None:
        reply = super()._ask(what, **fields)
        if what in ("redraw", "select", "annotate", "look", "pause"):
            self._events.put({})
        return reply

    def _unheard_view(self) -> list[str | None]:
        """The messages that an output would send. None can be heard while the cell that displays it runs."""
        self._served = None
        width, height = self.size
        return [
            None,
            json.dumps({"type": "size", "width": width or _USUAL_SIZE[0], "height": height, "scale": 1}),
        ]

    def _messages_in(self, event: dict[str, Any]) -> list[str | None]:
        """None stands for a new view."""
        if event.get("hello"):
            self._served = event["view"]
            return [None]
        if self._served is None or event.get("view") != self._served:
            return []
        return self._unheard_view() if event.get("goodbye") else [str(event.get("message"))]

    def _next_messages(self, seconds: float | None) -> list[str | None]:
        messages = []
        try:
            messages += self._messages_in(self._events.get(timeout=seconds))
            while True:
                messages += self._messages_in(self._events.get_nowait())
        except queue.Empty:
            return messages

    def _step(self, messages: list[str | None]) -> Reply | None:
        reply = self._ask("step in notebook", messages=messages)
        if reply and (ends := list(itertools.accumulate(reply.header["packets"]))):
            packets = [reply.payload[start:end] for start, end in itertools.pairwise([0, *ends])]
            self.send({"view": self._served}, packets)
        return reply

    def _run(self, reply: Reply | None) -> None:
        try:
            while reply:
                reply = self._step(self._next_messages(reply.header["seconds"]))
        finally:
            self.send({"view": None, "closed": True})

    def close(self) -> None:
        """Frees the points. The selection and the annotations can still be read."""
        was_open = self.is_open
        View.close(self)
        if was_open and hasattr(self, "_pump"):
            atexit.unregister(self.close)
            self._events.put({})
            self._pump.join()
            anywidget.AnyWidget.close(self)
