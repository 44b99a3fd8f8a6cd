"""Parquet exports, as GeoPandas and pandas read them."""

import datetime

import geopandas
import pandas as pd
import pyarrow.parquet
import pytest


@pytest.mark.parametrize("encoding", ["WKB", "geoarrow"])
def test_geopandas_gets_the_geometry_and_its_coordinate_system(export, tmp_path, encoding):
    points = geopandas.points_from_xy([500_000.25, 500_010, 500_020], [5e6, 5.1e6, 5.2e6])
    wells = geopandas.GeoDataFrame({"depth": [1, 2, 3]}, geometry=points, crs="EPSG:32633")
    wells.to_parquet(tmp_path / "wells.parquet", geometry_encoding=encoding)
    kept = geopandas.read_parquet(export(tmp_path / "wells.parquet", "kept.parquet", "--where", "depth != 2"))
    assert kept.crs == wells.crs
    assert list(kept.geometry) == [points[0], points[2]]
    assert list(kept["row"]) == [0, 2]


def test_info_names_the_coordinate_system(crs_in_info, tmp_path):
    for crs, label in [
        ("EPSG:32633", "WGS 84 / UTM zone 33N (EPSG:32633)"),
        ("EPSG:2992+5703", "NAD83 / Oregon GIC Lambert (ft) + NAVD88 height (EPSG:2992 + EPSG:5703)"),
        (None, None),
    ]:
        geopandas.GeoDataFrame(geometry=geopandas.points_from_xy([1], [2]), crs=crs).to_parquet(
            tmp_path / "a"
        )
        assert crs_in_info(tmp_path / "a") == label


def test_typed_columns_keep_their_types(export, tmp_path):
    source = pd.DataFrame(
        {
            "x": [0.5, 1.5],
            "y": [2.5, 3.5],
            "when": pd.to_datetime(["2024-03-05 12:30:00.000000001", None]).tz_localize("Europe/Oslo"),
            "day": [datetime.date(1969, 7, 20), datetime.date(2024, 2, 29)],
            "took": pd.to_timedelta([90, 1], unit="ms"),
            "flag": [True, False],
            "country": ["NA", None],
            "id": [2**63 + 1, 2**63 + 2],
        }
    )
    source.to_parquet(tmp_path / "events.parquet")
    exported = pd.read_parquet(export(tmp_path / "events.parquet", "all.parquet"))
    pd.testing.assert_frame_equal(exported.drop(columns="row"), source)


def test_na_stays_text_through_ply(export, tmp_path):
    pd.DataFrame({"x": [1, 2, 3], "y": [4, 5, 6], "note": ["NA", "null", None]}).to_parquet(
        tmp_path / "a.parquet"
    )
    ply = export(tmp_path / "a.parquet", "a.ply")
    assert list(pd.read_csv(export(ply, "a.csv", "--where", "note is missing"))["row"]) == [2]


def test_iso_text_becomes_times(export):
    path = export("x,y,when\n1,2,2024-03-05T12:30:00+01:00\n3,4,\n", "times.parquet")
    first, second = pd.read_parquet(path)["when"]
    assert first == pd.Timestamp("2024-03-05 11:30", tz="UTC")
    assert pd.isna(second)


def test_annotations_are_text_with_nulls(export):
    source = "x,y\n0,0\n1,1\n2,2\n"
    named = pd.read_parquet(export(source, "a.parquet", "--annotate", "1.10:x == 1"))["annotation"]
    assert (list(named.isna()), named[1]) == ([True, False, True], "1.10")
    rest = export(source, "b.parquet", "--annotate", "a:x == 1", "--where", "x != 1")
    assert pyarrow.parquet.read_schema(rest).field("annotation").type == pyarrow.string()
