"""Bad input and killed ranks end the whole job."""

import os
import resource
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from programs import rank_processes


def assert_one_message(outcome, words):
    assert outcome.messages.count("\n") == 1
    assert words in outcome.messages
    assert (outcome.output, outcome.written) == (b"", None)


@pytest.mark.parametrize("bad", [0, 2, 3])
def test_one_bad_file_of_a_set(programs, bad):
    (programs.folder / "set").mkdir()
    for part in range(4):
        np.save(programs.folder / "set" / f"{part}.npy", np.ones((1000, 2)))
    path = programs.folder / "set" / f"{bad}.npy"
    path.write_bytes(path.read_bytes()[:-9])
    assert_one_message(
        programs.same("export", "set", "-o", "a.csv", ranks=[2, 4], status=1), f"set/{bad}.npy: "
    )


def test_a_fault_that_only_the_last_rank_meets_in_one_file(programs):
    (programs.folder / "wide.csv").write_text("x,y\n" + "1,2\n" * 900_000 + "1," * 200_000 + "\n")
    assert_one_message(programs.same("info", "wide.csv", status=1), "wide.csv: line 900002 has more than")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["info", "absent.csv"], 1, "absent.csv"),
        (["info", "survey.csv", "--x", "kind", "--y", "y"], 1, "no points"),
        (["render", "survey.csv", "--color", "nothing", "-o", "a.png"], 1, "no column"),
        (["render", "survey.csv", "--color", "kind", "--color-scale", "log", "-o", "a.png"], 1, "no numbers"),
        (["export", "survey.csv", "-o", "absent/a.csv"], 1, "cannot be written"),
        (["--no-such-flag"], 2, "--no-such-flag"),
    ],
)
def test_faults_read_as_they_do_in_one_process(programs, survey, arguments, status, words):
    assert programs.same(*arguments, status=status).messages.count(words) == 1


def test_ranks_with_no_room_say_so_once(programs):
    outcome = programs.run(3, "info", "--count", "9000000000000")
    assert outcome.status == 1
    assert_one_message(outcome, "3,000,000,000,000 points would take")


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="A sanitized program cannot be limited so")
def test_rank_0_with_no_room_for_the_answers_ends_the_job(programs):
    """The records of the points that are found take 80 MB, and all come from rank 1."""
    lines = ["100,100,far\n"] * 4_000 + [f"0,0,{'near' * 5_000}\n"] * 4_000
    (programs.folder / "halves.csv").write_text("x,y,text\n" + "".join(lines))
    os.mkfifo(programs.folder / "places")
    query = ("query", "halves.csv", "--backend", "cpu", "--from", "places", "--radius", "5")
    with programs.start(2, *query) as launcher:
        with open(programs.folder / "places", "w") as places:  # It opens once the points are loaded.
            first = rank_processes(launcher)[0]
            size_bytes = int(Path(f"/proc/{first}/statm").read_text().split()[0]) * resource.getpagesize()
            resource.prlimit(first, resource.RLIMIT_AS, (size_bytes + 50_000_000,) * 2)
            places.write("x,y\n0,0\n")
        try:
            launcher.wait(200)
        finally:
            launcher.terminate()
    assert launcher.returncode == 1
    assert programs.messages().startswith("nearglow: there is no room for the ranks' answers")
    assert programs.messages().count("\n") == 1


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def bytes_written(pid):
    return int(Path(f"/proc/{pid}/io").read_text().split("wchar:")[1].split()[0])


def wait_until(holds):
    """Gives what `holds` does. It fails only after a time that a hang would take."""
    for _ in range(10_000):
        if result := holds():
            return result
        time.sleep(0.01)
    pytest.fail("It did not happen")


@pytest.mark.parametrize("killed", [0, 1, 2])
def test_a_killed_rank_ends_the_job_and_leaves_the_old_export(programs, killed):
    folder = programs.folder / "out"
    folder.mkdir()
    (folder / "a.csv").write_text("old")
    with programs.start(
        3, "export", "--count", "20000000", "--backend", "cpu", "-o", "out/a.csv"
    ) as launcher:
        # A process has no environment, and so no rank, for a moment while it starts another program.
        ranks = wait_until(lambda: found if len(found := rank_processes(launcher)) == 3 else None)
        wait_until(lambda: bytes_written(ranks[0]) > 1_000_000)
        os.kill(ranks[killed], signal.SIGKILL)
        assert launcher.wait(100) != 0
    wait_until(lambda: not any(map(is_running, ranks)))
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"a.csv": "old"}
