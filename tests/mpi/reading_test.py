"""A rank reads only its share. Each rank here has a folder of its own, in which the rest is nonsense."""

import gzip
import json

import h5py
import numpy as np
import pytest

from programs import save_csv

POINTS = np.random.default_rng(1).random((600_000, 2)).round(4)
QUERY = ("query", "--at", "0.5,0.5", "--k", "30", "--json", "--where", "row > 5")


def assert_same_from_folders(programs, source, folders):
    alone = programs.run(0, *QUERY, source)
    assert {json.loads(line)["row"] * 3 // len(POINTS) for line in alone.output.splitlines()} == {0, 1, 2}
    assert programs.run(folders, *QUERY, source) == alone
    export = ("export", source, "--where", "row > 199000 and row < 401000", "-o", "-")
    are_equal = programs.run(folders, *export) == programs.run(0, *export)
    assert are_equal


def rank_folders(programs):
    folders = [programs.folder / f"rank-{rank}" for rank in range(3)]
    for folder in folders:
        folder.mkdir()
    return folders


def save(path, points):
    if path.suffix == ".npy":
        np.save(path, points)
    elif path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            file["points"] = points
    else:
        save_csv(path, x=np.char.mod("%.4f", points[:, 0]), y=np.char.mod("%.4f", points[:, 1]))
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(path.read_bytes(), 1))


@pytest.mark.parametrize("suffix", [".npy", ".csv", ".csv.gz"])
def test_whole_files_of_a_set(programs, suffix):
    folders = rank_folders(programs)
    (programs.folder / "set").mkdir()
    for part, points in enumerate(np.split(POINTS, [95_000, 195_000, 300_000, 405_000, 500_000])):
        path = programs.folder / "set" / f"{part}{suffix}"
        save(path, points)
        for rank, folder in enumerate(folders):
            (folder / "set").mkdir(exist_ok=True)
            stored = path.read_bytes()
            (folder / "set" / path.name).write_bytes(stored if part // 2 == rank else b"\x01" * len(stored))
    assert_same_from_folders(programs, "set", folders)


@pytest.mark.parametrize("suffix", [".npy", ".h5"])
def test_rows_of_one_binary_file(programs, suffix):
    if suffix == ".h5" and not programs.has_format("HDF5, "):
        pytest.skip("This build lacks HDF5")
    folders = rank_folders(programs)
    save(programs.folder / f"all{suffix}", POINTS)
    for rank, folder in enumerate(folders):
        is_own = np.arange(len(POINTS)) * 3 // len(POINTS) == rank
        save(folder / f"all{suffix}", np.where(is_own[:, None], POINTS, 0.5))
    assert_same_from_folders(programs, f"all{suffix}", folders)


@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_lines_of_one_text_file(programs, separator):
    """Every rank reads the start, where the dialect shows, and a little past either end of its part."""
    folders = rank_folders(programs)
    save(programs.folder / "all.csv", POINTS)
    text = (programs.folder / "all.csv").read_text().replace(",", separator)
    (programs.folder / "all.csv").write_text(text)
    header, *lines = text.splitlines(keepends=True)
    for rank, folder in enumerate(folders):
        own = range(rank * 200_000 - 5_000, rank * 200_000 + 205_000)
        # Twice as many records fit in the same bytes, and these would make the comma a decimal mark.
        nonsense = f"0,5{separator}55\n" * 2
        kept = [line if row < 20_000 or row in own else nonsense for row, line in enumerate(lines)]
        (folder / "all.csv").write_text(header + "".join(kept))
    assert_same_from_folders(programs, "all.csv", folders)


def test_a_rank_that_finds_another_file_says_so(programs):
    folders = rank_folders(programs)
    for folder, count in zip(folders, [90, 90, 91], strict=True):
        np.save(folder / "all.npy", POINTS[:count])
    outcome = programs.run(folders, "info", "all.npy")
    assert (outcome.status, outcome.output) == (1, b"")
    assert outcome.messages.startswith("nearglow: all.npy: rank 2 does not find the file that rank 0 has")
    assert outcome.messages.count("\n") == 1
