import gzip
import json

import h5py
import numpy as np
import pytest

from conftest import STORAGE, assert_holds, pad


@pytest.mark.parametrize(
    ("stored", "version"),
    [("contiguous", "latest"), ("chunked", "earliest"), ("checksums", "latest"), ("lzf", "earliest")],
)
def test_positions_come_with_their_siblings(either_way, stored, version, tmp_path):
    storage = STORAGE[stored]
    path = tmp_path / "scan.h5"
    random = np.random.default_rng(0)
    count = 10_007
    points = random.normal(size=(count, 3))
    numbers = {"half": random.normal(size=count).astype("f2"), "big": np.arange(count).astype(">i4")}
    names = [f"Zoë {row}" for row in range(count)]
    with h5py.File(path, "w", libver=version) as file:
        for name, array in {"points": points, "kept": points[:, 0] > 0, **numbers}.items():
            file.create_dataset(f"scan/{name}", data=array, **storage)
        file.create_dataset("scan/fixed", data=np.char.encode(names), **storage)
        texts = {key: value for key, value in storage.items() if key != "fletcher32"}
        file.create_dataset("scan/name", data=names, dtype=h5py.string_dtype(), **texts)
        file["scan/other"] = np.arange(4)
        pad(file)
    table = either_way.table(path)
    for axis in range(3):
        assert_holds(table[f"points[{axis}]"], points[:, axis])
    for name, array in numbers.items():
        assert_holds(table[name], array)
    assert table["name"] == table["fixed"] == names
    assert "scan/other (4)" in either_way.notes
    assert_holds(either_way.table(path, "--where", "kept")["row"], np.flatnonzero(points[:, 0] > 0))


@pytest.mark.parametrize("chunks", [None, (1, 1), (7, 2), (1000, 1), (1000, 2), (2501, 3)])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_chunks_of_any_shape_in_either_orientation(nearglow, chunks, is_transposed, tmp_path):
    path = tmp_path / "points.h5"
    points = np.random.default_rng(0).normal(size=(2501, 3))
    with h5py.File(path, "w") as file:
        if is_transposed:
            file.create_dataset("xyz", data=points.T, chunks=chunks and chunks[::-1])
        else:
            file.create_dataset("xyz", data=points, chunks=chunks)
    table = nearglow.table(path)
    for axis in range(3):
        assert_holds(table[f"xyz[{axis}]"], points[:, axis])
    assert ("took the last dimension" in nearglow.notes) == is_transposed


def test_chunks_that_were_never_written_hold_the_fill_value(nearglow, tmp_path):
    path = tmp_path / "points.h5"
    with h5py.File(path, "w") as file:
        points = file.create_dataset("points", (3000, 2), "f8", chunks=(1000, 2), fillvalue=np.nan)
        points[2000:] = 1
    assert nearglow.info(path)["points"] == 1000


def test_it_says_which_of_several_it_took_and_dataset_chooses(nearglow, tmp_path):
    path = tmp_path / "two.h5"
    with h5py.File(path, "w") as file:
        file["before/normals"] = np.zeros((5, 3))
        file["before/points"] = np.ones((5, 3))
        file["after/x"] = file["after/y"] = np.arange(4.0)
    info = nearglow.info(path)
    assert info["dataset"] == "before/points"
    assert info["datasets"] == ["before/points", "after/x+y", "before/normals"]
    assert 'took the dataset "before/points"' in nearglow.notes
    assert "datasets before/points, after/x+y, before/normals" in nearglow.output("info", path)
    assert nearglow.info(path, "--dataset", "after")["axes"] == ["x", "y"]
    assert nearglow.notes == ""


@pytest.mark.parametrize("text", ["S4", h5py.string_dtype()])
def test_a_table_of_records(nearglow, text, tmp_path):
    path = tmp_path / "stars.h5"
    kind = h5py.enum_dtype({"dwarf": 0, "giant": 5}, "u1")
    fields = [("name", text), ("x", "f4"), ("y", ">f8"), ("kind", kind), ("flux", "i2", (2,))]
    with h5py.File(path, "w") as file:
        file["stars"] = np.array([("Vega", 1, 2, 0, (7, 8)), ("Mira", 3, 4, 5, (9, -1))], fields)
    hit = json.loads(nearglow.output("query", path, "--json", "--at", "3,3"))
    assert hit["fields"] == {"name": "Mira", "x": 3, "y": 4, "kind": "giant", "flux[0]": 9, "flux[1]": -1}


def test_netcdf_scales_and_fill_values(nearglow, tmp_path):
    path = tmp_path / "stations.nc"
    with h5py.File(path, "w") as file:
        file["lon"] = file["lat"] = [1.0, 2.0]
        file["depth"] = np.array([4, -999], "i2")
        file["depth"].attrs.update({"scale_factor": 0.5, "add_offset": 10.0, "_FillValue": np.int16(-999)})
    assert nearglow.table(path)["depth"] == ["12", ""]


def test_a_gzipped_file_from_a_pipe(nearglow, tmp_path):
    path = tmp_path / "points.h5"
    with h5py.File(path, "w") as file:
        file["points"] = [[1.0, 2.0], [3.0, 4.0]]
    info = json.loads(nearglow.output("info", "-", "--json", stdin=gzip.compress(path.read_bytes())))
    assert info["max"] == [3, 4]


def test_netcdf_has_more_ways_to_mark_values(either_way, tmp_path):
    path = tmp_path / "stations.nc"
    with h5py.File(path, "w") as file:
        file.attrs["_NCProperties"] = "version=2"
        file["lon"] = file["lat"] = [1.0, 2.0, 3.0]
        file["rain"] = np.array([-999, 9.96921e36, 0.5], "f4")
        file["rain"].attrs["missing_value"] = np.float32(-999)
        file.create_dataset("count", data=np.array([40000, 65535, 7], "u2").view("i2"), compression="gzip")
        file["count"].attrs.update({"_Unsigned": "true", "_FillValue": np.int16(-1)})
        pad(file)
    table = either_way.table(path)
    assert (table["rain"], table["count"]) == (["", "", "0.5"], ["40000", "", "7"])


@pytest.mark.parametrize(
    ("positions", "other"),
    [
        ("surface_points", "point_normals"),
        ("points_normalized", "a_scales"),
        ("atoms/position/value", "atoms/force/value"),
    ],
)
def test_names_tell_positions_from_their_like(nearglow, positions, other, tmp_path):
    path = tmp_path / "both.h5"
    with h5py.File(path, "w") as file:
        file[positions] = file[other] = np.ones((4, 3))
    assert nearglow.info(path)["dataset"] == positions


def test_a_stack_of_arrays_plays_as_frames(nearglow, tmp_path):
    path = tmp_path / "run.h5"
    with h5py.File(path, "w") as file:
        file.create_dataset("coordinates", data=np.arange(24.0).reshape(4, 2, 3), compression="gzip")
    assert nearglow.info(path)["rows"] == 8
    assert "--frames" in nearglow.notes
    assert nearglow.info(path, "--frames")["frames"] == 4
    assert nearglow.table(path, "--frames", "--frame", 2)["coordinates[0]"] == ["12", "15"]


def test_a_user_block_is_refused_by_name(nearglow, tmp_path):
    path = tmp_path / "block.h5"
    with h5py.File(path, "w", userblock_size=512) as file:
        file["points"] = np.ones((4, 3))
    assert "user block" in nearglow.refusal(path)
