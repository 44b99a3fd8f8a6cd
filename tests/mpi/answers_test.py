"""Any count of ranks gives the bytes that one process does."""

import json

import numpy as np
import pytest

from programs import save_csv

EVERY_COUNT = (1, 2, 3, 4)
SPLATS = ("--draw", "splats")


def rows_in(outcome):
    return [json.loads(line)["row"] for line in outcome.output.splitlines()]


def test_info_query_export_and_render_on_one_to_four_ranks(programs, survey):
    info = programs.same("info", survey, "--json", ranks=EVERY_COUNT)
    assert json.loads(info.output)["precision"] == "float64"
    assert "2 rows have no position; the first is on line 9002" in info.messages
    programs.same("query", survey, "--at", "0.1,0.2", "--at", "9,9", "--k", "40", ranks=EVERY_COUNT)
    programs.same("export", survey, "--where", "row > 4999 and mass > 0.5", "-o", "a.csv", ranks=EVERY_COUNT)
    programs.same_picture(
        survey, *SPLATS, "--color", "kind", "--cursor", "160,120", "--tooltip", ranks=EVERY_COUNT
    )


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--color", "mass"],
        ["--color", "mass", "--color-scale", "log", "--overlap", "max"],
        ["--color", "kind", "--hide", "oak", "--highlight", "elm", "--names"],
        ["--color", "day", "--where", "h > 0", "--dim", "--select", "x > 1", "--find", "late"],
        [
            "--annotate",
            "left: x < -1",
            "--annotate",
            "late: row > 15000",
            "--color",
            "annotation",
            "--pin",
            "20000",
        ],
        ["--x", "x", "--y", "y", "--z", "h", "--select", "mass > 20", "--cursor", "160,120", "--k", "9"],
        ["--x", "x", "--y", "y", "--z", "h", "--section", "-2,-2,2,2,0.5"],
        ["--where", "row < 100", "--select", "x > 0", "--selection-only"],
    ],
    ids=" ".join,
)
def test_looks_are_those_of_the_whole_set(programs, survey, flags):
    programs.same_picture(survey, *SPLATS, *flags)


def test_sprites(programs, survey):
    programs.same_picture(survey, "--draw", "sprites", "--color", "kind", "--select", "x > 1")


def test_ranks_with_no_points(programs):
    save_csv(
        programs.folder / "two.csv",
        x=[1, 2],
        y=[3, 4],
        name=["a", "b"],
        red=[9, 200],
        green=[0, 0],
        blue=[7, 7],
    )
    assert rows_in(programs.same("query", "two.csv", "--at", "9,9", "--k", "3", "--json", ranks=[4])) == [
        1,
        0,
    ]
    programs.same("export", "two.csv", "--where", "name == 'b'", "-o", "a.ply", ranks=[4])
    programs.same_picture("two.csv", *SPLATS, "--color", "name", "--select", "x > 1", ranks=[4])
    programs.same_picture("two.csv", "--cursor", "9,9", "--memory", "32M", ranks=[4])
    programs.same_picture("--scene", "flame", "--count", "1", *SPLATS, "--color", "transform", ranks=[4])
    programs.same("query", "--scene", "primes", "--count", "2", "--at", "0,0", "--radius", "9", ranks=[4])


@pytest.mark.parametrize("memory", ["8G", "32M"])
def test_a_rank_whose_rows_all_lack_a_position(programs, memory):
    points = np.random.default_rng(2).random((1_500_000, 2))
    points[:750_000] = np.nan
    np.save(programs.folder / "half.npy", points)
    programs.same_picture("half.npy", "--memory", memory, "--cursor", "9,9", "--select", "row > 9", ranks=[2])


def test_ties_across_ranks_go_to_the_lowest_row(programs):
    # Every rank has copies of the same few points, and more of them than a search collects at once.
    points = np.tile([[5.0, 5], [1, 0], [0, 1], [-1, 0]], (5_000, 1))
    np.save(programs.folder / "ties.npy", points)
    np.save(programs.folder / "places.npy", np.zeros((200, 2)))
    query = ("query", "ties.npy", "--json")
    assert rows_in(programs.same(*query, "--at", "0,0", ranks=EVERY_COUNT)) == [1]
    assert rows_in(programs.same(*query, "--at", "0,0", "--k", "4", "--where", "row > 9997")) == [
        9998,
        9999,
        10001,
        10002,
    ]
    assert rows_in(programs.same(*query, "--from", "places.npy", "--k", "2", "--where", "row > 6666"))[
        :2
    ] == [6667, 6669]
    assert len(rows_in(programs.same(*query, "--at", "0,0", "--radius", "1"))) == 15_000


def test_more_near_ties_than_are_measured_go_by_their_rows(programs):
    np.save(programs.folder / "near.npy", [(1.2 + (100_000 - i) * 4e-15, 0) for i in range(100_000)])
    outcome = programs.same("query", "near.npy", "--at", "0,0", "--k", "900", "--json", ranks=[3, 4])
    assert max(rows_in(outcome)) == 899


def test_what_a_few_lines_say_of_a_text_holds_for_all_ranks(programs):
    """Only the last rank meets a decimal comma and a record that starts like a comment."""
    lines = ["a\t1.234\t5\n"] * 30_000 + ["# b\t0,5\t6\n"]
    (programs.folder / "late.tsv").write_text("name\tx\ty\n" + "".join(lines))
    outcome = programs.same("info", "late.tsv", "--json")
    assert json.loads(outcome.output)["max"] == [1234, 6]
    assert "line 30002 starts like a comment" in outcome.messages


@pytest.mark.parametrize(
    "flags", [["--k", "5"], ["--radius", "0.05"], ["--where", "kind == 'elm'"]], ids=" ".join
)
def test_many_places_are_answered_through_each_ranks_index(programs, survey, flags):
    places = np.random.default_rng(3).normal(size=(500, 2))
    places[7] = np.nan
    np.save(programs.folder / "places.npy", places)
    assert len(rows_in(programs.same("query", survey, "--from", "places.npy", "--json", *flags))) >= 500


@pytest.mark.parametrize("name", ["-", "a.tsv", "a.ply", "a.las", "a.laz", "a.parquet"])
def test_exports(programs, survey, name):
    if name in ("a.laz", "a.parquet") and not programs.has_format(
        {"a.laz": "LAZ", "a.parquet": "Parquet"}[name]
    ):
        pytest.skip("This build lacks the format")
    flags = ("--annotate", "odd: h > 1", "--polygon", "-9,-9 9,-9 0,2")
    programs.same("export", survey, *flags, "-o", name)
    if name == "-":
        return
    # A set of such files, whose own records and types are copied.
    (programs.folder / "tiles").mkdir()
    for tile, rows in enumerate(["row < 3000", "row >= 3000 and row < 16000", "row >= 16000"]):
        part = programs.run(0, "export", survey, "--where", rows, "-o", name).written
        (programs.folder / "tiles" / f"{tile}{name}").write_bytes(part)
    programs.same("export", "tiles", "--where", "x > 0", "-o", name, ranks=[2, 4])


@pytest.mark.parametrize("scene", ["particles", "flame", "primes", "permutations", "galaxy", "clusters3d"])
def test_scenes(programs, scene):
    source = ("--scene", scene, "--count", "40003")
    programs.same_picture(*source, *SPLATS, "--cursor", "150,100", "--tooltip")
    programs.same("export", *source, "--where", "x > 0 and row > 9000", "-o", "a.csv")


def test_a_scene_that_moves_and_is_styled(programs):
    programs.same("info", "--count", "40003", "--time", "2")
    programs.same_picture("--count", "40003", "--time", "2", *SPLATS, "--color", "x", "--where", "y > 0")
    programs.same_picture("--count", "5003", "--select", "x > 0", "--cursor", "150,100")


def test_a_pixel_whose_sums_pass_32_bits(programs):
    count = 34_000_000  # Half of them, times 255, are more than 2^32.
    point = np.dtype([("x", "u1"), ("y", "u1"), ("red", "u1"), ("green", "u1"), ("blue", "u1")])
    points = np.full(count, np.array((9, 9, 255, 128, 0), point))
    points[0]["x"] = points[0]["y"] = 0
    np.save(programs.folder / "crowd.npy", points)
    programs.same_picture("crowd.npy", "--bounds", "-1,-1,10,10", ranks=[2])


@pytest.mark.parametrize("dimensions", [2, 3])
def test_packed_points(programs, dimensions):
    points = (
        np.random.default_rng(4).normal(size=(1_200_000, dimensions)).astype(np.float32).astype(np.float64)
    )
    points[-1, 0] = 0.1
    np.save(programs.folder / "large.npy", points)
    flags = ("large.npy", "--memory", "32M")
    for _ in ("packs", "finds them in the cache"):
        programs.same_picture(
            *flags, "--color", "0", "--select", "row > 900000", "--cursor", "160,120", "--tooltip"
        )
    programs.same("query", *flags, "--at", ",".join("0" * dimensions), "--k", "20")


def test_colours_are_decoded_as_those_of_the_whole_set(programs):
    """Only the last file shows that there are 16 bits, which would leave the first two black."""
    random = np.random.default_rng(5)
    (programs.folder / "scans").mkdir()
    for scan, (count, most) in enumerate([(5_000, 256), (300, 200), (4_000, 65_536)]):
        channels = {name: random.integers(most, size=count) for name in ("red", "green", "blue")}
        save_csv(
            programs.folder / "scans" / f"{scan}.csv",
            x=random.random(count),
            y=random.random(count),
            **channels,
        )
    programs.same_picture("scans", *SPLATS, ranks=[2, 4])
    programs.same("export", "scans", "-o", "a.las")


def test_a_set_of_unlike_files(programs):
    for folder in ("year=2023", "year=2024"):
        (programs.folder / "set" / folder).mkdir(parents=True)
    save_csv(programs.folder / "set/year=2023/a.csv", x=range(900), y=range(900), when=["2024-01-01"] * 900)
    (programs.folder / "set/year=2023/b.csv").write_text("x,y\n")
    save_csv(programs.folder / "set/year=2024/c.csv", Y=[1, 2, ""], X=[7, 8, 9], extra=["a", "b", "c"])
    np.save(programs.folder / "set/year=2024/d.npy", np.ones(400, [("x", "f4"), ("y", "i2")]))
    assert "of set/year=2024/c.csv" in programs.same("export", "set", "-o", "a.csv", ranks=[2, 4]).messages
    programs.same_picture("set", *SPLATS, "--color", "file", "--where", "year == 2024 or x < 50")


def test_more_categories_than_can_be_counted(programs):
    row = np.arange(100_000)
    save_csv(
        programs.folder / "ids.csv", x=row % 317, y=row // 317, name=[f"n{i if i % 9 else 0}" for i in row]
    )
    programs.same_picture("ids.csv", *SPLATS, "--color", "name", ranks=[2])


def test_a_text_whose_quoted_cells_hold_lines_that_look_like_records(programs):
    """A rank that starts inside such a cell must find out."""
    cell = '"' + "7,7,seven\n" * 9_000 + '"'
    save_csv(programs.folder / "notes.csv", x=range(9), y=range(9), note=["plain", cell, "plain"] * 3)
    assert json.loads(programs.same("info", "notes.csv", "--json", ranks=[2, 3, 4]).output)["rows"] == 9
    programs.same("export", "notes.csv", "-o", "a.csv", ranks=[4])


def test_distances_to_another_file(programs, survey):
    np.save(programs.folder / "wells.npy", np.random.default_rng(6).normal(size=(50, 2)))
    programs.same("export", survey, "--distance-to", "wells.npy", "--where", "distance < 0.2", "-o", "a.csv")


def test_sessions_are_the_same_and_open_on_any_count_of_ranks(programs, survey):
    marks = (
        "--select",
        "h > -1",
        "--annotate",
        "many: x > -1",
        "--annotate",
        "few: row > 20000",
        "--pin",
        "15001",
    )
    saved = programs.same("save", survey, *marks, "--color", "annotation", "-o", "a.nearglow").written
    assert b'"bitmap"' in saved
    (programs.folder / "kept.nearglow").write_bytes(saved)
    programs.same_picture("kept.nearglow", *SPLATS, ranks=[4])
    programs.same("export", "kept.nearglow", "--selection-only", "-o", "a.csv", ranks=[2])


def test_a_pipe_is_read_by_rank_0_which_says_so(programs):
    outcome = programs.run(2, "query", "-", "--at", "0,0", "--json", stdin=b"x,y\n5,5\n1,1\n")
    assert rows_in(outcome) == [1]
    assert "rank 0 reads all of it" in outcome.messages


@pytest.mark.parametrize("arguments", [["--version"], ["query", "--help"], ["cache"]], ids=" ".join)
def test_what_needs_no_points_is_printed_once(programs, arguments):
    assert programs.same(*arguments).output
