"""Folders of LAS tiles and of Parquet parts, as laspy and Arrow write them."""

import os
import subprocess

import geopandas
import laspy
import numpy as np
import pandas as pd
import pyproj
import pytest


def write_tile(path, scale, offset, point_format=3, crs=32633, extra="int16"):
    header = laspy.LasHeader(version="1.4", point_format=point_format)
    header.scales, header.offsets = [scale] * 3, offset
    if crs:
        header.add_crs(pyproj.CRS(crs))
    header.add_extra_dim(laspy.ExtraBytesParams("height", extra))
    tile = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(200, header=header))
    random = np.random.default_rng(int(offset[0]))
    raw = tile.points.array.view(np.uint8)
    raw[:] = random.integers(0, 256, raw.size)
    tile.X, tile.Y, tile.Z = random.integers(0, 100_000, (3, 200))
    if point_format not in (0, 2):
        tile.gps_time = random.random(200)
    path.parent.mkdir(exist_ok=True)
    tile.write(path)
    return laspy.read(path)


def refusal(*words):
    done = subprocess.run(
        [os.environ["NEARGLOW_PROGRAM"], *words], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 1
    return done.stderr


@pytest.mark.parametrize("name", ["out.las", "out.laz"])
@pytest.mark.parametrize("formats", [(1, 2, 0), (6, 7, 8)])
def test_an_export_from_tiles_keeps_each_records_values(export, tmp_path, name, formats):
    grids = [(0.01, [500_000, 5e6, 0]), (0.001, [501_000.5, 5e6, 10]), (0.01, [502_000.0005, 5_001_000, -3])]
    tiles = [
        write_tile(tmp_path / "tiles" / f"{i}.laz", *grids[i], formats[i], [None, 32633, None][i])
        for i in range(3)
    ]
    merged = laspy.read(export(tmp_path / "tiles", name))
    assert merged.header.parse_crs().to_epsg() == 32633
    np.testing.assert_allclose(merged.xyz, np.vstack([tile.xyz for tile in tiles]), rtol=0, atol=1e-8)
    assert [list(merged.header.mins), list(merged.header.maxs)] == [
        pytest.approx(merged.xyz.min(0), abs=1e-8),
        pytest.approx(merged.xyz.max(0), abs=1e-8),
    ]
    for i, tile in enumerate(tiles):
        for field in list(tile.point_format.dimension_names)[3:]:
            np.testing.assert_array_equal(np.asarray(merged[field])[200 * i : 200 * i + 200], tile[field])

    alone = laspy.read(export(tmp_path / "tiles", name, "--where", 'file == "1.laz"'))
    assert alone.points.array.tobytes() == tiles[1].points.array.tobytes()


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"point_format": 7}, "point formats"),
        ({"extra": "uint16"}, "extra bytes"),
        ({"offset": [9e9, 0, 0]}, "every x"),
    ],
)
def test_records_that_one_file_cannot_hold_are_refused(tmp_path, other, cause):
    write_tile(tmp_path / "tiles" / "a.las", 0.01, [0, 0, 0])
    write_tile(tmp_path / "tiles" / "b.las", 0.01, **{"offset": [1, 0, 0], **other})
    message = refusal("export", tmp_path / "tiles", "-o", tmp_path / "out.las")
    assert cause in message
    assert "b.las" in message
    assert not (tmp_path / "out.las").exists()


def test_another_coordinate_system_is_refused(tmp_path):
    write_tile(tmp_path / "tiles" / "a.las", 0.01, [0, 0, 0])
    write_tile(tmp_path / "tiles" / "b.las", 0.01, [0, 0, 0], point_format=7)
    write_tile(tmp_path / "tiles" / "c.las", 0.01, [0, 0, 0], crs=32634)
    assert "c.las: its coordinate system is" in refusal("info", tmp_path / "tiles")


def test_a_partitioned_dataset_is_what_pandas_reads(export, tmp_path):
    table = pd.DataFrame(
        {"x": [1.5, 2.5, 3.5], "y": [4.5, 5.5, 6.5], "year": [2024, 2023, 2024], "city": ["a/b", "é", "c"]}
    )
    table.to_parquet(tmp_path / "parts", partition_cols=["year", "city"])
    ours = pd.read_parquet(export(tmp_path / "parts", "all.parquet"))
    assert ours[list(table)].sort_values("x").to_dict("list") == table.to_dict("list")


def test_two_systems_with_no_code_are_told_apart(tmp_path):
    for name, meridian in [("a", 9), ("b", 9), ("c", 15)]:
        write_tile(tmp_path / "tiles" / f"{name}.las", 0.01, [0, 0, 0], 6, f"+proj=tmerc +lon_0={meridian}")
    assert "c.las: its coordinate system is" in refusal("info", tmp_path / "tiles")


def test_offsets_on_no_common_grid_move_the_points_as_little_as_they_can(export, tmp_path):
    tiles = [write_tile(tmp_path / "tiles" / f"{i}.las", 0.01, [np.pi * 100 * i, 0, 0]) for i in range(3)]
    merged = laspy.read(export(tmp_path / "tiles", "out.las"))
    np.testing.assert_allclose(merged.xyz, np.vstack([tile.xyz for tile in tiles]), rtol=0, atol=5e-7)


def test_parts_keep_their_types_and_geometry_even_where_one_has_only_nulls(export, tmp_path):
    (tmp_path / "parts").mkdir()
    when = pd.to_datetime(["2024-03-05 12:30"])
    for i, values in enumerate([{"when": [None], "mass": [None]}, {"when": when, "mass": [1.5]}]):
        points = geopandas.points_from_xy([i], [2])
        part = geopandas.GeoDataFrame({"ok": [i == 1], **values}, geometry=points, crs=32633)
        part.to_parquet(tmp_path / "parts" / f"{i}.parquet")
    ours = geopandas.read_parquet(export(tmp_path / "parts", "all.parquet"))
    assert (ours.crs.to_epsg(), list(ours.geometry.x), list(ours["ok"])) == (32633, [0, 1], [False, True])
    assert (ours["when"][1], ours["mass"][1]) == (when[0], 1.5)
    assert ours.loc[0, ["when", "mass"]].isna().all()
