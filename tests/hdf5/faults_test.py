"""Files that reach for other files, are damaged, or hold no points."""

import re
import struct

import h5py
import numpy as np
import pytest

from conftest import pad


def link_to(group, name, other):
    group[name] = h5py.ExternalLink(other, "points")


def link_through_a_soft_link(group, name, other):
    group.file["elsewhere/root"] = h5py.ExternalLink(other, "/")
    group[name] = h5py.SoftLink("/elsewhere/root/points")


def store_in(group, name, other):
    group.create_dataset(name, (4, 3), "f8", external=[(other, 0, 96)])


def map_from(group, name, other):
    layout = h5py.VirtualLayout((4, 3), "f8")
    layout[:] = h5py.VirtualSource(other, "points", (4, 3))
    group.create_virtual_dataset(name, layout)


def need_a_plugin(group, name, _other):
    array = group.create_dataset(name, (4, 3), "f8", compression=32015, allow_unknown_filter=True)
    array.id.write_direct_chunk((0, 0), b"packed")


REACHES = [
    (link_to, "is a link to another file"),
    (link_through_a_soft_link, "is a link that leads to nothing in this file"),
    (store_in, "has its data in other files"),
    (map_from, "has its data in other files"),
    (need_a_plugin, "needs filter 32015"),
]


@pytest.fixture
def other(tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["points"] = np.ones((4, 3))
    return str(tmp_path / "other.h5")


@pytest.mark.parametrize(("reach", "cause"), REACHES)
@pytest.mark.parametrize("name", ["scan/points", "PartType0/Coordinates"])
def test_positions_in_another_file_are_refused(nearglow, reach, cause, name, other, tmp_path):
    path = tmp_path / "reaching.h5"
    with h5py.File(path, "w") as file:
        folder, array = name.split("/")
        reach(file.create_group(folder), array, other)
    error = nearglow.refusal(path)
    assert cause in error or "is a link to another file" in error


@pytest.mark.parametrize(("reach", "cause"), REACHES)
def test_a_column_in_another_file_is_left_out_with_a_note(nearglow, reach, cause, other, tmp_path):
    path = tmp_path / "reaching.h5"
    with h5py.File(path, "w") as file:
        file["PartType0/Coordinates"] = np.zeros((4, 3))
        reach(file["PartType0"], "Velocities", other)
    assert nearglow.info(path)["columns"] == ["x", "y", "z", "type"]
    assert f'left out: "PartType0/Velocities" {cause}' in nearglow.notes


def test_links_that_form_loops_end(nearglow, tmp_path):
    path = tmp_path / "loops.h5"
    with h5py.File(path, "w") as file:
        file["scan/points"] = np.zeros((4, 3))
        file["scan/root"] = file["/"]
        file["itself"] = h5py.SoftLink("/itself")
    assert nearglow.info(path)["datasets"] == ["scan/points"]


def test_a_file_that_is_cut_short(nearglow, tmp_path):
    path = tmp_path / "cut.h5"
    with h5py.File(path, "w") as file:
        file["points"] = np.zeros((1000, 3))
    whole = path.read_bytes()
    for size in [len(whole) - 1, 3000, 100]:
        path.write_bytes(whole[:size])
        assert "it is cut short" in nearglow.refusal(path)
    path.write_bytes(whole[:20])
    assert "it is damaged" in nearglow.refusal(path)


@pytest.mark.parametrize(
    ("storage", "cause"),
    [({"compression": "gzip"}, "cannot be unpacked"), ({"fletcher32": True}, "fails its checksum")],
)
def test_a_damaged_chunk(either_way, storage, cause, tmp_path):
    path = tmp_path / "damaged.h5"
    with h5py.File(path, "w") as file:
        values = np.random.default_rng(0).normal(size=(2000, 2))
        chunk = file.create_dataset("points", data=values, chunks=(1000, 2), **storage).id.get_chunk_info(1)
        pad(file)
    content = bytearray(path.read_bytes())
    content[chunk.byte_offset + chunk.size // 2] ^= 1
    path.write_bytes(content)
    assert f'a chunk of "points" {cause}' in either_way.refusal(path)


def test_damage_that_may_crash_the_library_still_gives_an_error(nearglow, tmp_path):
    path = tmp_path / "damaged.h5"
    with h5py.File(path, "w") as file:
        file.create_dataset("points", data=np.zeros((2000, 2)), chunks=(1234, 2))
    # The chunks' rank comes before an address and their shape. HDF5 1.10 divides by zero if it is 0.
    content = bytearray(path.read_bytes())
    content[content.index(struct.pack("<3I", 1234, 2, 8)) - 9] = 0
    path.write_bytes(content)
    nearglow.environment["ASAN_OPTIONS"] = "handle_sigfpe=0:detect_leaks=0"  # If it refuses, it leaks.
    assert "it is damaged" in nearglow.refusal(path)


def test_a_shape_that_is_far_larger_than_the_file(nearglow, tmp_path):
    path = tmp_path / "huge.h5"
    with h5py.File(path, "w") as file:
        file.create_dataset("points", (2**40, 3), "f8", chunks=(1000, 3))
    assert "it would unpack to" in nearglow.refusal(path)


def test_a_file_with_no_positions_lists_what_it_has(nearglow, tmp_path):
    path = tmp_path / "volume.h5"
    with h5py.File(path, "w") as file:
        file["density"] = np.zeros((32, 32, 32))
    assert "Its arrays are: density (32 x 32 x 32)" in nearglow.refusal(path)


def test_known_layouts_without_points_are_refused_by_name(nearglow, tmp_path):
    path = tmp_path / "known.h5"
    with h5py.File(path, "w") as file:
        file["matrix/barcodes"] = [b"A", b"C"]
    assert "10x Genomics" in nearglow.refusal(path)
    with h5py.File(path, "w") as file:
        file["df/block0_values"] = np.zeros((5, 2))
        file["df"].attrs["pandas_type"] = "frame"
    assert "pandas store" in nearglow.refusal(path)
    with h5py.File(path, "w") as file:
        for name in ["lat", "lon"]:
            file.create_dataset(name, data=np.arange(20.0)).make_scale()
        file["rain"] = np.zeros((20, 20))
    assert "raster" in nearglow.refusal(path)


def test_doctor_gives_the_librarys_version(nearglow):
    assert re.search(r"^HDF5 +\d+\.\d+\.\d+$", nearglow.output("doctor"), re.MULTILINE)
