"""Files that are frames, whose particles change their rows and so their ranks."""

import h5py
import numpy as np
import pytest

from programs import save_csv

SPLATS = ("--draw", "splats")


def particles(frame):
    """Some leave and others come, and each frame has them in another order."""
    ids = np.random.default_rng(frame).permutation(np.arange(100 * frame, 3000 + 150 * frame))
    return ids, np.stack([np.cos(ids + frame / 9) * ids, np.sin(ids + frame / 9) * ids, ids % 7], 1)


@pytest.fixture
def frames(tmp_path):
    (tmp_path / "run").mkdir()
    for frame in range(4):
        ids, positions = particles(frame)
        kinds = np.array(["a", "b", "c", "d", "e"])[ids % (2 + frame)]
        save_csv(
            tmp_path / f"run/{frame}.csv",
            id=ids,
            x=positions[:, 0],
            y=positions[:, 1],
            kind=kinds,
            type=ids % 3,
        )
    return ("run", "--frames")


def same_movie(programs, *arguments):
    pictures = []
    for ranks in (0, 3):
        outcome = programs.run(
            ranks, "render", *arguments, "--animate", "--size", "320x240", "-o", f"{ranks}-%d.png"
        )
        assert outcome.status == 0, outcome.messages
        assert "rank 0" not in outcome.messages
        pictures.append([path.read_bytes() for path in sorted(programs.folder.glob(f"{ranks}-*.png"))])
    assert len(set(pictures[0])) > 2
    are_equal = pictures[0] == pictures[1]
    assert are_equal


@pytest.mark.parametrize("color", ["kind", "type", "x"])
def test_marks_follow_their_particles_from_rank_to_rank(programs, frames, color):
    marks = ("--select", "x > 0", "--annotate", "top: y > 900", "--pin", "2500", "--pin", "7", "--trail", "3")
    same_movie(programs, *frames, *SPLATS, "--color", color, "--where", "id > 150", *marks)


def test_one_frame_and_a_session_of_another(programs, frames):
    programs.same("info", *frames, "--frame", "2")
    saved = programs.same("save", *frames, "--select", "x > 0", "--pin", "2500", "-o", "a.nearglow").written
    (programs.folder / "kept.nearglow").write_bytes(saved)
    programs.same("export", "kept.nearglow", "--frame", "3", "--selection-only", "-o", "a.csv")


def test_an_id_that_two_ranks_have_is_a_repeat(programs, frames):
    with open(programs.folder / "run/0.csv", "a") as file:
        file.write(f"{particles(0)[0][0]},0,0,a,0\n")
    assert "followed by row" in programs.same("info", *frames).messages


def test_frames_with_no_ids_and_one_with_no_rows(programs):
    (programs.folder / "run").mkdir()
    for frame, count in enumerate([900, 900, 0, 1000]):
        np.save(programs.folder / f"run/{frame}.npy", particles(frame)[1][:count])
    same_movie(programs, "run", "--frames", *SPLATS, "--select", "row > 500", "--color", "2", "--pin", "800")


def test_snapshots_that_are_split_into_files(programs):
    if not programs.has_format("HDF5, "):
        pytest.skip("This build lacks HDF5")
    (programs.folder / "run").mkdir()
    for frame in range(3):
        ids, positions = particles(frame)
        for part, rows in enumerate(np.array_split(np.arange(len(ids)), 2)):
            with h5py.File(programs.folder / f"run/snap_00{frame}.{part}.hdf5", "w") as file:
                header = file.create_group("Header").attrs
                header.update(
                    NumFilesPerSnapshot=2, Time=frame / 2, NumPart_ThisFile=[0, len(rows), 0, 0, 0, 0]
                )
                file["PartType1/Coordinates"], file["PartType1/ParticleIDs"] = positions[rows], ids[rows]
    assert b"frames   3" in programs.same("info", "run", "--frames", "--frame", "1").output
    same_movie(programs, "run", "--frames", *SPLATS, "--select", "ParticleIDs < 1000")


@pytest.mark.parametrize("suffix", ["xyz", "lammpstrj"])
def test_a_text_dump_for_each_frame(programs, suffix):
    (programs.folder / "run").mkdir()
    for frame in range(3):
        ids, positions = particles(frame)
        lammps = f"ITEM: TIMESTEP\n{frame}\nITEM: NUMBER OF ATOMS\n{len(ids)}\nITEM: BOX BOUNDS pp pp pp\n"
        lammps += "-4000 4000\n" * 3 + "ITEM: ATOMS id x y z\n"
        names = ["C"] * len(ids) if suffix == "xyz" else ids
        lines = [f"{name} {x} {y} {z}\n" for name, (x, y, z) in zip(names, positions, strict=True)]
        header = f"{len(ids)}\n\n" if suffix == "xyz" else lammps
        (programs.folder / f"run/{frame}.{suffix}").write_text(header + "".join(lines))
    programs.same("info", "run", "--frames", "--frame", "1")
    same_movie(programs, "run", "--frames", *SPLATS, "--select", "x > 0", "--title", "{label}")


def test_a_selection_that_is_shown_alone_may_be_absent_from_a_frame(programs):
    (programs.folder / "run").mkdir()
    for frame, ids in enumerate([range(90), range(30, 90), range(90)]):
        (programs.folder / f"run/{frame}.csv").write_text(
            "id,x,y\n" + "".join(f"{i},{i + frame},{i % 7}\n" for i in ids)
        )
    alone = ("--select", "id < 30", "--selection-only", "--annotate", "late: id > 60")
    same_movie(programs, "run", "--frames", *SPLATS, *alone)


def test_a_file_of_several_frames_is_read_by_rank_0_which_says_so(programs):
    (programs.folder / "md.xyz").write_text("2\n\nC 0 0 0\nO 1 0 0\n2\n\nC 0 1 0\nO 1 1 0\n")
    outcome = programs.run(2, "export", "md.xyz", "--frame", "1", "-o", "-")
    assert outcome.output == programs.run(0, "export", "md.xyz", "--frame", "1", "-o", "-").output
    assert "rank 0 reads all of it" in outcome.messages
