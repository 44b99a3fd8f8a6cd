"""The commands and flags of release 0.1. Never edit this file: see conftest.py."""

import os
import re
import shlex
import struct
from pathlib import Path

import pytest

from conftest import HERE, TOWNS, expect, parse, run


def nearglow(line, **options):
    return run(os.environ["NEARGLOW_PROGRAM"], *shlex.split(line), **options)


def objects(line, **options):
    return [parse(text) for text in nearglow(line + " --json", **options).splitlines()]


def rows(line):
    return [hit["row"] for hit in objects(line)]


def read_png(path):
    """The size and the compressed pixels, without any metadata."""
    data, at, pixels = Path(path).read_bytes(), 8, b""
    assert data.startswith(b"\x89PNG")
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        pixels += data[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    return struct.unpack_from(">II", data, 16), pixels


def picture(flags):
    nearglow(f"render {flags} --size 400x300 -o out.png")
    size, pixels = read_png("out.png")
    assert size == (400, 300)
    return pixels


def test_help_version_and_doctor():
    assert re.match(r"nearglow \d+\.\d+\.\d+", nearglow("--version"))
    for line in ("-h", "--help", *(f"{name} --help" for name in ("info", "query", "render", "export"))):
        assert nearglow(line)
    assert nearglow("doctor --help")
    labels = {line.partition(" ")[0] for line in nearglow("doctor --backend cpu").splitlines()}
    assert labels >= {"nearglow", "CPU", "OpenGL", "display", "formats", "scenes", "reduction"}


def test_failures_exit_with_1_and_bad_usage_with_2(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for status, line in [
        (1, "info absent.csv"),
        (1, "info towns.csv --x absent --y y"),
        (1, "query towns.csv --at 0,0 --backend cuda"),
        (1, "towns.csv --events"),
        (2, "info towns.csv --no-such-flag"),
        (2, "query towns.csv --at 0,0 --k many"),
        (2, "query towns.csv --at 0,0 --where 'x >'"),
    ]:
        assert nearglow(line, status=status) == ""


def test_info():
    counts = {"source": "towns.csv", "format": "CSV", "rows": 5, "points": 4, "dimensions": 2}
    bounds = {"min": [0.0, 0.0], "max": [6.0, 8.0]}
    names = {"axes": ["x", "y"], "columns": ["x", "y", "name", "kind", "size"]}
    (info,) = objects("info towns.csv")
    expect(info, counts | bounds | names)
    assert info["precision"] in ("float32", "float64")
    assert {" ".join(line.split()) for line in nearglow("info towns.csv").splitlines()} >= {
        *("source towns.csv (CSV)", "rows 5", f"points 4 (2D, {info['precision']})"),
        *("x x, from 0 to 6", "y y, from 0 to 8", "columns x, y, name, kind, size"),
    }


def test_flags_that_say_how_to_read_a_file():
    for text, flags, wanted in [
        (TOWNS, "--x y --y 0", {"axes": ["y", "x"], "max": [8.0, 6.0]}),
        (TOWNS, "--x x --y y --z size", {"dimensions": 3, "points": 4, "max": [6.0, 8.0, 177.0]}),
        ("1,500 200,25\n", "--separator space --decimal ,", {"max": [1.5, 200.25]}),
        ("a;b|x|y\n0;0|1|2\n", "--separator '|'", {"columns": ["a;b", "x", "y"]}),
        ("x\ty\n1,234\t2\n", "--separator tab --decimal .", {"max": [1234.0, 2.0]}),
        ("x\ty\n1.234\t2\n", r"--separator '\t' --decimal ,", {"max": [1234.0, 2.0]}),
        ("5,6\n1,2\n3,4\n", "--header", {"rows": 2, "columns": ["5", "6"]}),
        ("x,y\n1,2\n3,0.1\n", "--no-header", {"rows": 3, "columns": ["0", "1"]}),
    ]:
        expect(objects(f"info - {flags}", stdin=text), [wanted])


def test_query():
    fields = {"x": "0", "y": "0", "name": "Áth", "kind": "port", "size": "1.50"}
    first = {"query": 0, "row": 0, "distance": 5.0, "position": [0.0, 0.0], "fields": fields}
    expect(objects("query towns.csv --at=-3,-4 --at 6,7.5"), [first, {"query": 1, "row": 4, "distance": 0.5}])
    miss = {"query": 0, "row": None, "distance": None, "position": None, "fields": None}
    expect(objects("query towns.csv --at 1,1 --radius 1"), [miss])
    lines = set(nearglow("query towns.csv --at 3,6 --at 1,1.9 --radius 2").splitlines())
    assert lines >= {"query 0: row 1 at distance 2", "  name: Bré", "query 1: none"}
    assert rows("query towns.csv --at 3,0 --backend auto") == [0]  # A tie with row 2.
    assert rows("--backend cpu query towns.csv --at 6,1 --k 3") == [2, 1, 0]
    assert rows("query towns.csv --at 6,1 --radius 5") == [2, 1]
    assert rows("query towns.csv --x x --y y --z size --at 0,0,170") == [4]
    assert rows("query towns.csv --from towns.csv") == [0, 1, 2, None, 4]


def test_filters():
    for where, wanted in [
        ('kind == "port" and not (size >= 77 or x != 0)', [0]),
        ("0 < x <= 6 and `y` > x", [1, 4]),
        ('name contains "COB" or name ~ "bre"', [1, 2]),
        ("row in (0, 1, 4) and kind not in ('farm')", [0, 4]),
        ("size is missing and name is not missing", [3]),
    ]:
        lines = nearglow(f"export towns.csv -o - --where {shlex.quote(where)}").splitlines()
        assert [int(line.split(",")[0]) for line in lines[1:]] == wanted
    assert rows("query towns.csv --at 0,0 --where 'size > 20'") == [2]


def test_export():
    header = "row,x,y,name,kind,size\n"
    corner = "export towns.csv --polygon '5,5 6,5 6,9 5,9'"
    assert nearglow(f"{corner} -o -") == header + "4,6,8,'=Eó,mill,177\n"
    for name, separator in (("out.csv", ","), ("out.tsv", "\t")):
        assert nearglow(f"{corner} --verbatim --output {name}") == ""
        assert Path(name).read_text("utf-8") == (header + "4,6,8,=Eó,mill,177\n").replace(",", separator)


@pytest.mark.parametrize("kind", ["PLY", "Parquet"])
def test_a_binary_export_opens_again(kind):
    if kind != "PLY" and not re.search(f"^formats .*{kind}", nearglow("doctor --backend cpu"), re.MULTILINE):
        pytest.skip(f"this build has no {kind}")
    nearglow(f"export towns.csv --where 'x > 0' -o out.{kind.lower()}")
    wanted = {"row": 0, "position": [3.0, 4.0], "fields": {"row": 1, "name": "Bré", "size": 20.0}}
    expect(objects(f"query out.{kind.lower()} --at 0,0"), [wanted])


def test_a_ply_that_the_release_exported_opens_whole():
    """It was exported from a CSV file of these columns, with --x across --y along --z height."""
    columns = {
        "name": ["Zürich", "東京 5 €", "é" * 130],
        "across": [0.1, 2.5, -7.0],
        "along": [1, 2, 3],
        "height": [300, 40, 65535],
        "signed": [-(2**63), 2**53 + 1, 2**63 - 1],
        "unsigned": [2**64 - 1, 0, 2**63],
        "small": [-1, 0, 70000],
        "depth": [1.5, None, -2.25],
        "note": ["a, b", "", "00501"],
        "red": [255, 0, 0],
        "green": [0, 255, 0],
        "blue": [0, 0, 255],
    }
    ply = (HERE / "export.ply").read_bytes()
    Path("old.ply").write_bytes(ply)
    names = ["x", "y", "z", "row", *columns]
    expect(objects("info old.ply"), [{"rows": 3, "points": 3, "axes": names[:3], "columns": names}])
    hits = objects("query old.ply --from old.ply")
    assert len(hits) == 3
    for row, hit in enumerate(hits):
        fields = {name: values[row] for name, values in columns.items()} | {"row": row}
        position = [float(fields[axis]) for axis in ("across", "along", "height")]
        expect(hit, {"row": row, "position": position, "fields": fields})
    Path("swapped.ply").write_bytes(ply.replace(b"red\nproperty uchar green", b"green\nproperty uchar red"))
    assert picture("old.ply") != picture("swapped.ply"), "the points must have the file's colours"


def test_every_scene():
    own_columns = {"flame": "transform", "primes": "prime", "permutations": "order", "galaxy": "part"}
    for name in ["particles", "uniform", "clusters", "uniform3d", "clusters3d", *own_columns]:
        (info,) = objects(f"info --scene {name} --count 1.5K")
        expect(info, {"format": "scene", "rows": 1500, "dimensions": 3 if name.endswith(("3d", "xy")) else 2})
        assert own_columns.get(name, "x") in info["columns"]


def test_each_scene_flag_changes_the_points():
    halves = "--scene flame --transform .5,0,0,0,.5,0 --transform .5,0,1,0,.5,1"
    variations = "linear=1,sinusoidal=.1,spherical=.1,swirl=.1,horseshoe=.1,bubble=.1,julia=.1"
    sources = [f"--scene particles --seed {seed} --time {time}" for seed, time in ((1, 0), (2, 0), (1, 2.5))]
    sources += [f"--scene flame --preset {name}" for name in ("nautilus", "rose", "peony", "wreath", "smoke")]
    sources += [halves, f"{halves} --weights 0,1/1,0", f"{halves},{variations}"]
    tables = [nearglow(f"export {source} --count 50 -o -") for source in [*sources, sources[0]]]
    assert tables[-1] == tables[0]
    assert len(set(tables)) == len(sources)


FLAT = "towns.csv --cursor 200,150"
SOLID = "--scene galaxy --count 2000 --point-size 6"
NUMBERS = "--color size --color-scale linear --color-range 1,200 --color-map meadow"


def variants(flags, *changes):
    """The flags as they are, and then with each "old|new" replaced in turn."""
    return [flags, *(flags.replace(*change.split("|")) for change in changes)]


@pytest.mark.parametrize(
    ("source", "choices"),
    [
        (
            FLAT,
            variants(
                "--point-size 9 --brightness 0.5 --bounds=-2,-2,8,9 --aspect equal --axes --k 1 --no-tooltip",
                *("9 --b|20 --b", "0.5|0.2", "8,9|18,19", "equal|free", "--axes|--no-axes", "k 1|k 3"),
                *("no-tooltip|tooltip", "no-tooltip|label name,kind --label size", "k 1|k 1 --pin 0 --pin 4"),
            ),
        ),
        (
            "towns.csv --bounds=-2,-2,8,9 --draw auto",
            variants(
                NUMBERS,
                *("linear|log", "200|900", "meadow|ember", "meadow|tide", "meadow|glacier", "size|y"),
            ),
        ),
        (
            "towns.csv --bounds=-2,-2,8,9 --draw sprites --color kind --color-scale categories",
            [
                *("", "--cursor 10,290", "--cursor 390,10", "--hide port", "--hide port --hide mill"),
                *("--where x>0", "--where x>0 --dim"),
            ],
        ),
        (
            f"{SOLID} --draw splats --no-interop",
            variants(
                "--up z --view oblique --vertical-scale 1 --lighting 1",
                *(f"up z|up={axis}" for axis in ("x", "y", "-x", "-y", "-z")),
                *("oblique|top", "oblique|front", "oblique|side", "oblique|oblique --orthographic"),
                *("view oblique|camera 0,0,0,3,30,20", "scale 1|scale 4", "lighting 1|lighting 0"),
            ),
        ),
    ],
    ids=["2D", "numbers", "rows", "3D"],
)
def test_each_picture_flag_changes_the_picture(source, choices):
    seen = {}
    for flags in choices:
        assert seen.setdefault(picture(f"{source} {flags}"), flags) == flags
    assert seen.get(picture(f"{source} {choices[0]}")) == choices[0], "the same flags give the same picture"


SOURCES = [
    "towns.csv --x x --y y --separator , --decimal . --header --backend cpu",
    "towns.csv --x 0 --y 1 --z 4 --no-header",
    "--scene flame --count 50 --seed 2 --time 1 --preset rose",
    "--scene flame --count 50 --transform .5,0,0,0,.5,0 --transform .5,0,1,0,.5,1 --weights 1,1/1,1",
]


@pytest.mark.parametrize(
    "command", ["info", "query --at 0,0", "export -o -", "render --size 64x64 --output out.png"]
)
def test_each_command_takes_each_source_flag(command):
    for source in SOURCES:
        nearglow(f"{command.replace('0,0', '0,0,0') if '--z' in source else command} {source}")


def test_the_window_takes_each_flag_and_with_no_display_saves_a_picture():
    flags = [
        f"{NUMBERS} --where x>0 --dim --bounds 0,0,9,9 --aspect free --axes --label name --tooltip --pin 1",
        "--up y --view top --orthographic --vertical-scale 2 --lighting 2 --no-tooltip",
        "--point-size 3 --brightness 1 --draw splats --no-interop --no-axes --k 2 --paused",
        "--color transform --color-scale categories --hide 1",
    ]
    lines = [f"{source} {more}" for source, more in zip(SOURCES, flags, strict=True)]
    for line in [*lines, f"{SOLID} --camera 0,0,0,3,30,20"]:
        nearglow(f"{line} --size 400x300")
        assert read_png("nearglow.png")[0] == (400, 300)
        Path("nearglow.png").unlink()
