"""A user's work through `serve`, which is the window's."""

import contextlib
import os
import queue
import threading
import time

import numpy as np
import pytest

from programs import rank_processes
from remote_client import Closed
from served import Served, View, processor_ticks


class LiveView(View):
    """It draws frames on a thread, as a browser does, since the program waits for that."""

    def __init__(self, url):
        super().__init__(url)
        self._packets = queue.SimpleQueue()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self):
        with contextlib.suppress(Closed, OSError):
            while True:
                self._packets.put(self.take())

    def take(self):
        if threading.current_thread() is threading.main_thread():
            return self._packets.get(timeout=60)
        return super().take()

    def settle(self, seconds=2):
        with contextlib.suppress(queue.Empty):
            while True:
                self._packets.get(timeout=seconds)


@contextlib.contextmanager
def viewing(programs, ranks, *arguments):
    with programs.start(ranks, "serve", *arguments, "--events", text=True) as process:
        try:
            served = Served(process, process.stdout.readline().strip())
            view = LiveView(served.url)
            served.event("ready")
            yield served, view
        finally:
            process.terminate()


def type_line(view, key, text):
    """Opens a text box by its key, and fills it."""
    view.send("text", text=key, us="") if len(key) == 1 else view.send("key", name=key)
    view.send("key", name="a", control=True)
    view.send("text", text=text, us="")
    view.send("key", name="Enter")


def work(programs, ranks, source):
    """Gives all that the user sees and keeps."""
    seen = []
    with viewing(programs, ranks, *source, "--draw", "splats") as (served, view):
        view.send("move", x=250, y=250)
        served.event("hover")
        view.send("text", text="m", us="")
        seen.append(served.event("pin"))
        view.send("text", text="]", us="")
        seen.append(served.event("color"))
        type_line(view, "w", "y > -0.5 and row > 100")
        seen.append(served.event("filter"))
        view.send("text", text="l", us="")
        view.send("press", button=0, x=150, y=120)
        for x, y in [(380, 140), (340, 380), (180, 300)]:
            view.send("move", x=x, y=y)
        view.send("release", button=0)
        seen.append(served.event("select"))
        assert seen[-1]["count"] > 100
        type_line(view, "Enter", "mine")
        seen.append(served.event("annotate"))
        view.send("text", text="z", us="")
        seen.append(served.event("select"))
        view.send("text", text="i", us="")
        seen.append(served.event("select"))
        type_line(view, "e", "rows.csv")
        seen.append(view.download())
        os.remove(programs.folder / "rows.csv")
        view.send("text", text="s", us="")
        seen.append(view.download())
        os.remove(programs.folder / "nearglow.png")
    return seen


def test_pins_filters_lassos_names_and_exports_are_those_of_one_process(programs, survey):
    alone, shared = (work(programs, ranks, [survey]) for ranks in (0, 3))
    assert alone[:-2] == shared[:-2]
    assert [one == other for one, other in zip(alone[-2:], shared[-2:], strict=True)] == [True, True]


@pytest.mark.parametrize("memory", ["8G", "32M"])
def test_a_picture_that_is_drawn_in_slices_ends_as_that_of_one_process(programs, memory):
    np.save(
        programs.folder / "large.npy", np.random.default_rng(1).normal(size=(6_000_000, 2)).astype(np.float32)
    )
    pictures = []
    for ranks in (0, 3):
        with viewing(programs, ranks, "large.npy", "--memory", memory) as (_, view):
            view.send("text", text="h++", us="")
            view.next("image/png")
            view.settle()
            pictures.append(np.array(view.picture))
    np.testing.assert_array_equal(*pictures)


def test_a_file_that_changes_while_it_is_open_does_not_end_the_job(programs, survey):
    with viewing(programs, 3, survey) as (served, view):
        os.utime(programs.folder / survey, (1, 1))
        for x in (250, 200, 280):
            view.send("move", x=x, y=250)
            served.event("hover")
            view.send("text", text="m", us="")
            time.sleep(0.5)
        view.send("text", text="q", us="")
        assert served.process.wait(60) == 0


def test_idle_ranks_sleep_and_quitting_ends_them_all(programs, survey):
    with viewing(programs, 3, survey) as (served, view):
        view.next("image/png")
        time.sleep(1)
        ranks = rank_processes(served.process)
        before = [processor_ticks(pid) for pid in ranks]
        time.sleep(2)
        # One that spun would take 200, or its share of that on a busy machine.
        assert max(processor_ticks(pid) - ticks for pid, ticks in zip(ranks, before, strict=True)) < 20
        view.send("text", text="q", us="")
        assert served.process.wait(60) == 0


def test_jobs_that_replace_each_other_are_cancelled_on_all_ranks(programs):
    with viewing(programs, 3, "--scene", "permutations", "--count", "600000") as (served, view):
        for _ in range(12):
            view.send("text", text="]", us="")
            view.send("move", x=250, y=200)
            time.sleep(0.02)
        view.send("text", text="q", us="")
        assert served.process.wait(60) == 0
