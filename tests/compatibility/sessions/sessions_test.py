"""Sessions that earlier releases stored still open whole. NEVER EDIT THE FOLDERS v1, v2 and so on."""

import csv
import json
import os
import shutil
import struct
import subprocess
import zlib
from collections import Counter
from pathlib import Path

import pytest

V1 = Path(__file__).parent / "v1"
V2 = Path(__file__).parent / "v2"


def nearglow(*words, status=0):
    command = [os.environ["NEARGLOW_PROGRAM"], *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def exported(*words):
    return list(csv.DictReader(nearglow("export", *words, "-o", "-").splitlines()))


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(V1, tmp_path / "moved")


def test_export_has_the_filter_the_section_and_the_annotations():
    rows = exported(V1 / "cells.nearglow")
    assert [(row["row"], row["annotation"]) for row in rows] == [
        ("0", "Zürich"),
        ("1", "Zürich"),
        ("4", ""),
        ("5", "b, c"),
    ]
    assert [row["row"] for row in exported(V1 / "cells.nearglow", "--selection-only")] == ["4", "5"]


def test_a_flag_replaces_what_the_session_says():
    assert [row["row"] for row in exported(V1 / "cells.nearglow", "--where", "size > 5")] == ["5", "6"]


def test_info_and_query_take_a_session():
    assert json.loads(nearglow("info", V1 / "cells.nearglow", "--json"))["columns"][-1] == "annotation"
    hit = json.loads(nearglow("query", V1 / "cells.nearglow", "--at", "2,0,0", "--json"))
    assert (hit["row"], hit["fields"]["annotation"]) == (1, "Zürich")


def test_a_scene_and_a_bitmap_of_rows():
    rows = exported(V1 / "flame.nearglow")
    assert Counter(row["annotation"] for row in rows) == {"early": 12_000, "": 1000}
    assert [row["annotation"] for row in rows[11_999:12_001]] == ["early", ""]
    # A scene has no checksum, so its points must stay where they were.
    assert (float(rows[12_345]["x"]), float(rows[12_345]["y"])) == pytest.approx((0.3167, 0.1799), abs=1e-3)


@pytest.mark.parametrize("name", ["cells.nearglow", "flame.nearglow"])
def test_saving_again_loses_no_value(copy, name):
    def holds(new, old):
        if isinstance(old, dict):
            return all(
                holds(new[key], value) for key, value in old.items() if key not in ("version", "bitmap")
            )
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == (pytest.approx(old) if isinstance(old, float) else old)

    nearglow("save", copy / name, "-o", copy / "again.nearglow")
    assert holds(*(json.loads((copy / file).read_bytes()) for file in ("again.nearglow", name)))


def test_render_takes_a_session(copy):
    nearglow("render", copy / "cells.nearglow", "-o", copy / "cells.png")
    assert (copy / "cells.png").read_bytes().startswith(b"\x89PNG")


def test_swapped_rows_are_refused_unless_the_user_insists(copy):
    lines = (copy / "cells.csv").read_bytes().splitlines(keepends=True)
    lines[1], lines[5] = lines[5], lines[1]
    (copy / "cells.csv").write_bytes(b"".join(lines))
    assert "have changed" in nearglow("export", copy / "cells.nearglow", "-o", "-", status=1)
    assert exported(copy / "cells.nearglow", "--same-rows")[0]["annotation"] == "Zürich"


@pytest.mark.parametrize(
    ("source", "old", "new", "last_name"),
    [("cells.csv", b"\n", b"\r\n", ""), ("typed.ply", b"end_header", b"comment new\nend_header", "nine")],
)
def test_the_columns_checksums_outlast_other_bytes(copy, source, old, new, last_name):
    (copy / source).write_bytes((copy / source).read_bytes().replace(old, new))
    assert exported((copy / source).with_suffix(".nearglow"), "--all-rows")[-1]["annotation"] == last_name


def test_a_columns_checksum_is_as_documented():
    columns = json.loads((V1 / "typed.nearglow").read_bytes())["file"]["columns"]
    assert columns[2] == {
        "name": "z",
        "crc32": zlib.crc32(b"".join(struct.pack("<dx", z) for z in (-3, 4, 5))),
    }


def test_all_rows_brings_back_what_the_session_leaves_out():
    rows = exported(V1 / "cells.nearglow", "--all-rows", "--where", "annotation is not missing")
    assert [row["row"] for row in rows] == ["0", "1", "3", "5"]


def test_settings_that_no_longer_apply_do_not_lock_the_annotations_in(copy):
    (copy / "cells.csv").write_bytes((copy / "cells.csv").read_bytes().replace(b"kind,size", b"sort,bulk"))
    assert "size" in nearglow("export", copy / "cells.nearglow", "--same-rows", "-o", "-", status=2)
    assert (
        exported(copy / "cells.nearglow", "--same-rows", "--where", "bulk < 2")[0]["annotation"] == "Zürich"
    )


def test_a_new_column_called_annotation_does_not_take_over_the_filter(copy):
    session = copy / "named.nearglow"
    nearglow("save", copy / "cells.nearglow", "--where", "annotation is missing", "-o", session)
    text = (copy / "cells.csv").read_bytes().replace(b"\n", b",x\n").replace(b"size,x", b"size,annotation")
    (copy / "cells.csv").write_bytes(text)
    assert "annotation_2" in nearglow("export", session, "-o", "-", status=1)
    assert exported(session, "--all-rows")[0]["annotation_2"] == "Zürich"


def test_a_selection_is_not_lost_by_saving_over_it_after_the_rows_have_changed(copy):
    session = copy / "selected.nearglow"
    nearglow("save", copy / "cells.csv", "--select", "size > 5", "-o", session)
    before = session.read_bytes()
    (copy / "cells.csv").write_bytes((copy / "cells.csv").read_bytes() + b"7,0,7,a,8\n")
    nearglow("save", session, "-o", session, status=2)
    assert session.read_bytes() == before
    assert "selection" in nearglow("export", session, "--selection-only", "-o", "-", status=1)


def test_save_does_not_replace_another_sessions_annotations(copy):
    assert "Zürich" in nearglow("save", copy / "cells.csv", "-o", copy / "cells.nearglow", status=1)
    assert (copy / "cells.nearglow").read_bytes() == (V1 / "cells.nearglow").read_bytes()


def test_a_set_keeps_to_its_own_files_and_does_not_replace_them(copy):
    (copy / "parts" / "0.csv").write_text("x,y\n9,9\n")
    rows = exported(copy / "parts.nearglow")
    assert [(row["file"], row["day"], row["annotation"]) for row in rows] == [
        ("day=1/a.csv", "1", ""),
        ("day=2/a.csv", "2", "late"),
    ]
    part = copy / "parts" / "day=2" / "a.csv"
    for source in ([copy / "parts.nearglow"], [copy / "parts"], [copy / "cells.csv", part]):
        assert "overwrite the source" in nearglow("export", *source, "-o", part, status=2)


def test_a_frames_session_keeps_the_marks_of_particles_that_it_lacks(tmp_path):
    session = V2 / "steps.nearglow"
    assert [(row["id"], row["annotation"]) for row in exported(session)] == [("9", ""), ("8", "marked")]
    assert [row["annotation"] for row in exported(session, "--frame", 0)] == ["marked"] * 3
    assert [row["id"] for row in exported(session, "--frame", 0, "--selection-only")] == ["7"]
    nearglow("save", session, "--frame", 0, "-o", tmp_path / "first.nearglow")
    saved = json.loads((tmp_path / "first.nearglow").read_bytes())
    assert saved["pins"] == [0, 1]
    assert saved["playback"] == {"fps": 12, "loop": True, "trail": 7, "follow": False}
