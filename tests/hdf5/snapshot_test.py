import json

import h5py
import numpy as np
import pytest

from conftest import STORAGE, assert_holds, pad


def write_snapshot(path, counts, storage=None, seed=0, files=1):
    """Gas has masses and densities of its own, and other types have their mass in the header."""
    random = np.random.default_rng(seed)
    types = {}
    with h5py.File(path, "w") as file:
        header = file.create_group("Header").attrs
        header["BoxSize"] = 100.0
        header["MassTable"] = [0, 2.5, 0, 0, 0.125, 0]
        header["NumFilesPerSnapshot"] = files
        header["NumPart_ThisFile"] = [counts.get(number, 0) for number in range(6)]
        for number, count in counts.items():
            arrays = types[number] = {
                "Coordinates": random.uniform(0, 100, (count, 3)).astype(np.float32),
                "Velocities": random.normal(size=(count, 3)).astype(np.float32),
                "ParticleIDs": np.arange(count, dtype=np.uint64) + np.uint64(2**63 + 1 + number * 10**6),
            }
            if number == 0:
                arrays |= {"Masses": random.uniform(1, 2, count), "Density": random.uniform(size=count)}
            for name, array in arrays.items():
                file.create_dataset(f"PartType{number}/{name}", data=array, **(storage or {}))
        file["GasParticles"] = h5py.SoftLink("/PartType0")
        pad(file)
    return types


@pytest.mark.parametrize("stored", ["contiguous", "checksums"])
def test_all_types_come_in_order_with_their_columns(either_way, stored, tmp_path):
    path = tmp_path / "snap.hdf5"
    types = write_snapshot(path, {0: 9001, 1: 20_000, 4: 3}, STORAGE[stored])
    table = either_way.table(path)

    def joined(name):
        return np.concatenate([arrays[name] for arrays in types.values()])

    assert list(table)[:6] == ["row", "x", "y", "z", "type", "ParticleIDs"]
    for axis, name in enumerate("xyz"):
        assert_holds(table[name], joined("Coordinates")[:, axis])
        assert_holds(table[f"Velocities[{axis}]"], joined("Velocities")[:, axis])
    assert table["type"] == ["0"] * 9001 + ["1"] * 20_000 + ["4"] * 3
    assert table["ParticleIDs"] == [str(number) for number in joined("ParticleIDs")]
    assert_holds(table["Masses"], np.concatenate([types[0]["Masses"], [2.5] * 20_000, [0.125] * 3]))
    assert_holds(table["Density"][:9001], types[0]["Density"])
    assert set(table["Density"][9001:]) == {""}

    for row in [0, 9000, 9001, 29_003]:
        place = ",".join(map(repr, joined("Coordinates")[row].tolist()))
        hit = json.loads(either_way.output("query", path, "--json", "--at", place))
        assert (hit["row"], hit["distance"]) == (row, 0)


def test_dataset_chooses_a_type(nearglow, tmp_path):
    path = tmp_path / "snap.hdf5"
    write_snapshot(path, {0: 5, 1: 7})
    info = nearglow.info(path)
    assert (info["dataset"], info["datasets"]) == ("all", ["all", "PartType0", "PartType1"])
    assert nearglow.table(path, "--dataset", "/PartType1/Coordinates")["type"] == ["1"] * 7
    assert "Its datasets are: all, PartType0, PartType1" in nearglow.refusal(path, "--dataset", "PartType4")


def test_the_files_of_one_snapshot_open_together_even_if_some_lack_a_type(nearglow, tmp_path):
    paths = [tmp_path / f"snap.{part}.hdf5" for part in range(3)]
    for path, counts in zip(paths, [{0: 2, 1: 1}, {}, {1: 2, 4: 1}], strict=True):
        write_snapshot(path, counts, files=3)
    assert nearglow.table(*paths)["type"] == list("001114")
    assert nearglow.table(*paths, "--dataset", "PartType4")["type"] == ["4"]
    nearglow.info(paths[0])
    assert "split into 3 files" in nearglow.notes


@pytest.mark.parametrize("missing", range(4))
def test_a_snapshot_that_lacks_a_file_is_still_one_frame(nearglow, missing, tmp_path):
    parts = [(step, part) for step in range(2) for part in range(4) if (step, part) != (0, missing)]
    paths = [tmp_path / f"snap_{step}.{part}.hdf5" for step, part in parts]
    for path in paths:
        write_snapshot(path, {1: 5}, files=4)
    info = nearglow.info(*paths, "--frames")
    assert (info["frames"], info["rows"]) == (2, 15)
    assert "split into 4 files, and this is only 3 of them" in nearglow.notes
    nearglow.info(*paths[:3])
    assert "and 2 more: every file: its snapshot is split" in nearglow.notes


def test_a_series_of_snapshots_has_frames(nearglow, tmp_path):
    paths = [tmp_path / f"snap_{step}.hdf5" for step in (2, 10)]
    write_snapshot(paths[0], {0: 4})
    later = write_snapshot(paths[1], {0: 3, 4: 2}, seed=1)
    assert nearglow.info(*paths, "--frames")["frames"] == 2
    stars = nearglow.table(*paths, "--frames", "--dataset", "PartType4")
    assert "took frame 1" in nearglow.notes
    assert_holds(stars["x"], later[4]["Coordinates"][:, 0])


@pytest.mark.parametrize("stored", ["contiguous", "gzip"])
def test_a_selection_follows_all_64_bits_of_an_id_through_the_frames(nearglow, stored, tmp_path):
    paths = [tmp_path / f"snap_{step}.hdf5" for step in range(2)]
    ids = np.arange(2000, dtype=np.uint64) + np.uint64(2**63 + 1)
    for path, order in zip(paths, [ids, ids[::-1]], strict=True):
        with h5py.File(path, "w") as file:
            for number, some in enumerate(np.split(order, 2)):
                group = file.create_group(f"PartType{number}")
                group.create_dataset("Coordinates", data=np.ones((1000, 3), "f4"), **STORAGE[stored])
                group.create_dataset("ParticleIDs", data=some, **STORAGE[stored])
    session = tmp_path / "chosen.nearglow"
    nearglow.output("save", *paths, "--frames", "--select", "row == 2", "-o", session)
    later = nearglow.table(session, "--frame", 1, "--selection-only")
    assert (later["row"], later["ParticleIDs"]) == (["1997"], [str(ids[2])])


def test_a_frame_is_labelled_with_its_redshift_or_else_its_time(nearglow, tmp_path):
    paths = [tmp_path / f"snap_{step}.hdf5" for step in range(2)]
    for path, header in zip(
        paths, [{"Time": 0.25, "Redshift": 3}, {"Time": 1.5, "Redshift": 0}], strict=True
    ):
        write_snapshot(path, {0: 1})
        with h5py.File(path, "a") as file:
            file["Header"].attrs.update(header)
    assert "(snap_0.hdf5, redshift 3)" in nearglow.output("info", *paths, "--frames")
    assert "(snap_1.hdf5, time 1.5)" in nearglow.output("info", *paths, "--frames", "--frame", 1)


def test_the_headers_masses_join_an_array_called_mass(nearglow, tmp_path):
    path = tmp_path / "snap.hdf5"
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs["MassTable"] = [0, 2.5]
        file["PartType0/Coordinates"] = file["PartType1/Coordinates"] = np.zeros((1, 3))
        file["PartType0/Mass"] = [0.5]
    assert nearglow.table(path)["Mass"] == ["0.5", "2.5"]


def test_types_may_differ_in_precision(nearglow, tmp_path):
    path = tmp_path / "snap.hdf5"
    with h5py.File(path, "w") as file:
        file["PartType0/Coordinates"] = np.array([[0.5, 1, 2]], np.float32)
        file["PartType1/Coordinates"] = np.array([[0.1, 3, 4]], ">f8")
    info = nearglow.info(path)
    assert (info["precision"], info["min"], info["max"]) == ("float64", [0.1, 1, 2], [0.5, 3, 4])


def test_lossy_filters_give_what_the_library_does(nearglow, tmp_path):
    path = tmp_path / "snap.hdf5"
    with h5py.File(path, "w") as file:
        positions = np.random.default_rng(0).uniform(0, 100, (5000, 3))
        file.create_dataset("PartType1/Coordinates", data=positions, scaleoffset=3, compression="gzip")
    with h5py.File(path) as file:
        assert_holds(nearglow.table(path)["z"], file["PartType1/Coordinates"][:, 2])


def test_what_fits_no_particles_is_left_out_with_a_note(nearglow, tmp_path):
    path = tmp_path / "snap.hdf5"
    with h5py.File(path, "w") as file:
        file["PartType0/Coordinates"] = np.eye(3)
        file["PartType0/Bins"] = np.arange(5)
        file["PartType0/Abundance/Iron"] = np.arange(3)
        file["PartType1/Masses"] = np.ones(2)
    assert nearglow.info(path)["columns"] == ["x", "y", "z", "type", "Abundance.Iron"]
    assert '"PartType0/Bins" does not have a row for each particle' in nearglow.notes
    assert '"PartType1" has no Coordinates' in nearglow.notes


def test_split_snapshots_play_whole_beside_their_logs(nearglow, tmp_path):
    run = tmp_path / "run"
    run.mkdir()
    (run / "energy.txt").write_text("0 1.5 2.5\n1 1.6 2.4\n")
    for snapshot in range(2):
        for part in range(2):
            write_snapshot(run / f"snap_{snapshot}.{part}.hdf5", {1: 10 + snapshot}, seed=part, files=2)
    info = nearglow.info(run, "--frames", "--frame", 1)
    assert (info["frames"], info["rows"]) == (2, 22)
    assert "is split" not in nearglow.notes
    nearglow.info(run / "snap_0.1.hdf5")
    assert "only 1 of them" in nearglow.notes
