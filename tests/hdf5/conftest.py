import csv
import io
import json
import os
import subprocess

import numpy as np
import pytest


class Program:
    """The nearglow program, with some flags that every command gets."""

    def __init__(self, folder, *flags):
        self.flags = ["--backend", "cpu", *flags]
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(folder), "XDG_STATE_HOME": str(folder)}
        self.notes = ""

    def run(self, *arguments, stdin=None):
        command = [os.environ["NEARGLOW_PROGRAM"], *map(str, arguments), *self.flags]
        result = subprocess.run(command, input=stdin, capture_output=True, timeout=300, env=self.environment)
        self.notes = result.stderr.decode()
        return result

    def output(self, *arguments, stdin=None):
        result = self.run(*arguments, stdin=stdin)
        assert result.returncode == 0, self.notes
        return result.stdout.decode()

    def info(self, *arguments):
        return json.loads(self.output("info", "--json", *arguments))

    def table(self, *arguments):
        """The exported columns, as lists of text."""
        names, *rows = csv.reader(io.StringIO(self.output("export", "-o", "-", "--verbatim", *arguments)))
        return {name: [row[i] for row in rows] for i, name in enumerate(names)}

    def refusal(self, path, *flags):
        """The error of an export, which must be its last line and name the file once."""
        assert self.run("export", path, "-o", "-", *flags).returncode == 1, self.notes
        error = self.notes.splitlines()[-1]
        assert error.count(path.name) == 1, error
        return error


def assert_holds(texts, expected):
    """An exported column has exactly the values of an array."""
    np.testing.assert_array_equal(np.array(texts).astype(expected.dtype), expected)


@pytest.fixture
def nearglow(tmp_path):
    return Program(tmp_path)


@pytest.fixture(params=["in memory", "on disk"])
def either_way(request, tmp_path):
    """The program, and then the same with so little memory that a padded file stays on disk."""
    return Program(tmp_path, *(["--memory", "32M"] if request.param == "on disk" else []))


def pad(file):
    """Makes a file too large for the least memory, with an array that is not read."""
    file.create_dataset("padding/bytes", data=np.zeros(9_000_000, np.uint8))


# Arguments of h5py's create_dataset.
STORAGE = {
    "contiguous": {},
    "chunked": {"chunks": True},
    "gzip": {"compression": "gzip"},
    "checksums": {"compression": "gzip", "shuffle": True, "fletcher32": True},
    "lzf": {"compression": "lzf", "shuffle": True},
}
