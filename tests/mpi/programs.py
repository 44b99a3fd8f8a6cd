"""Runs nearglow, and nearglow-mpi on some ranks."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

ALONE = Path(os.environ["NEARGLOW_PROGRAM"])
SHARED = ALONE.with_name("nearglow-mpi")


def why_no_mpi():
    return "" if SHARED.exists() and shutil.which("mpirun") else "It needs nearglow-mpi and mpirun"


def save_csv(path, **columns):
    rows = (
        ",".join(row) + "\n" for row in zip(*(map(str, cells) for cells in columns.values()), strict=True)
    )
    path.write_text(",".join(columns) + "\n" + "".join(rows))


class Outcome(NamedTuple):
    status: int
    output: bytes
    messages: str
    written: bytes | None


class Programs:
    def __init__(self, folder):
        self.folder = folder
        self._messages = folder.with_name(folder.name + ".messages")
        self.environment = {
            **{name: value for name, value in os.environ.items() if "DISPLAY" not in name},
            "XDG_CACHE_HOME": str(folder / "cache"),
            "XDG_STATE_HOME": str(folder / "state"),
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            # Probing for a cluster's network would take most of each run.
            "OMPI_MCA_pml": "ob1",
            "OMPI_MCA_btl": "self,vader",
            "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
            # MPI keeps what it allocates at its start.
            "LSAN_OPTIONS": "detect_leaks=0",
        }

    def command(self, ranks, *arguments):
        """`ranks` is 0 for nearglow, a count, or each rank's working folder."""
        folders = ["."] * ranks if isinstance(ranks, int) else list(ranks)
        # A shell keeps the program's messages apart from the launcher's. It also changes the folder, since
        # Open MPI 5.0 crashes on a command line for each rank.
        script = (
            f"folders=({shlex.join(map(str, folders or ['.']))}); "
            f'cd "${{folders[OMPI_COMM_WORLD_RANK]}}" && exec "$@" 2>>{shlex.quote(str(self._messages))}'
        )
        launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(len(folders))]
        program = ["bash", "-c", script, "bash", SHARED if folders else ALONE, *map(str, arguments)]
        return launcher + program if folders else program

    def messages(self):
        """What the last program to be started has written to standard error, on all ranks."""
        return self._messages.read_text()

    def start(self, ranks, *arguments, **settings):
        self._messages.write_text("")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen(
            self.command(ranks, *arguments), cwd=self.folder, env=self.environment, **pipes, **settings
        )

    def run(self, ranks, *arguments, stdin=b""):
        """It takes the file after -o away. It fails only after a time that a hang would take."""
        with self.start(ranks, *arguments) as process:
            try:
                output = process.communicate(stdin, timeout=200)[0]
            finally:
                process.terminate()
        path = self.folder / arguments[arguments.index("-o") + 1] if "-o" in arguments else None
        written = path.read_bytes() if path and path.exists() else None
        if written is not None:
            path.unlink()
        return Outcome(process.returncode, output, self.messages(), written)

    def same(self, *arguments, ranks=(3,), status=0):
        """Every count of ranks gives what nearglow does, which is returned."""
        alone = self.run(0, *arguments)
        assert alone.status == status, alone.messages
        for count in ranks:
            shared = self.run(count, *arguments)
            assert shared.messages == alone.messages
            are_equal = shared == alone  # pytest would take minutes over the difference.
            assert are_equal, f"{count} ranks differ"
        return alone

    def same_picture(self, *arguments, ranks=(3,)):
        return self.same("render", *arguments, "--size", "320x240", "-o", "a.png", ranks=ranks).written

    def has_format(self, name):
        return name in self.run(0, "doctor", "--backend", "cpu").output.decode()


def rank_processes(launcher):
    """The process of each rank, in order."""
    found = {}
    for children in Path(f"/proc/{launcher.pid}/task").glob("*/children"):
        for pid in children.read_text().split():
            variables = Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
            found |= {
                int(v.split(b"=")[1]): int(pid) for v in variables if v.startswith(b"OMPI_COMM_WORLD_RANK=")
            }
    return [found[rank] for rank in sorted(found)]
