"""LAS and LAZ exports, as laspy and PDAL read them."""

import json
import subprocess

import laspy
import numpy as np
import pyproj
import pytest

both_formats = pytest.mark.parametrize("name", ["out.las", "out.laz"])


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, timeout=120).stdout


def write_survey(path, version, point_format, count):
    """Random bytes in every field, a coordinate system, and extra bytes."""
    header = laspy.LasHeader(version=version, point_format=point_format)
    header.scales, header.offsets = [0.01, 0.001, 0.25], [600_000, 800_000, -5]
    header.add_crs(pyproj.CRS(2992))
    header.add_extra_dim(laspy.ExtraBytesParams("height", "int16"))
    survey = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(count, header=header))
    random = np.random.default_rng(point_format)
    raw = survey.points.array.view(np.uint8)
    raw[:] = random.integers(0, 256, raw.size)
    survey.X, survey.Y, survey.Z = random.integers(-100_000, 100_000, (3, count))
    survey.return_number = random.integers(1, 6, count)
    if point_format >= 6:
        survey.scanner_channel[:] = 1
    if "gps_time" in header.point_format.dimension_names:
        survey.gps_time = random.random(count)
    survey.write(path)
    return laspy.read(path)


def expect_true_header(las):
    header = las.header
    assert header.point_count == len(las.points)
    by_return = np.bincount(las.return_number, minlength=6)[1:6]
    assert list(header.number_of_points_by_return[:5]) == list(by_return)
    assert [list(header.mins), list(header.maxs)] == [list(las.xyz.min(0)), list(las.xyz.max(0))]


def expect_pdal_to_agree(path):
    report = json.loads(output_of("pdal", "info", path, "--metadata", "--stats", "--dimensions", "X,Y,Z"))
    las = laspy.read(path)
    for axis, values in zip(report["stats"]["statistic"], las.xyz.T, strict=True):
        assert axis["count"] == len(values)
        assert [axis["minimum"], axis["average"], axis["maximum"]] == pytest.approx(
            [values.min(), values.mean(), values.max()], rel=1e-8
        )
    return report["metadata"]


@both_formats
@pytest.mark.parametrize(("version", "point_format"), [("1.1", 1), ("1.2", 2), ("1.3", 5), ("1.4", 10)])
def test_laspy_finds_the_sources_own_records(export, tmp_path, name, version, point_format):
    source = write_survey(tmp_path / "survey.laz", version, point_format, 500)
    kept = laspy.read(export(tmp_path / "survey.laz", name, "--where", "height > 1000"))
    assert kept.points.array.tobytes() == source.points.array[source.height > 1000].tobytes()
    assert kept.header.version == source.header.version
    assert [*kept.header.scales, *kept.header.offsets] == [*source.header.scales, *source.header.offsets]
    assert kept.header.parse_crs().to_epsg() == 2992
    expect_true_header(kept)
    (described,) = kept.vlrs.get("ExtraBytesVlr")[0].extra_bytes_structs
    assert [described.min, described.max] == [kept.height.min(), kept.height.max()]


@pytest.mark.parametrize(("version", "point_format"), [("1.2", 3), ("1.4", 7)])
def test_both_read_many_chunks_and_seek_among_them(export, crs_in_info, tmp_path, version, point_format):
    source = write_survey(tmp_path / "survey.las", version, point_format, 110_000)
    path = export(tmp_path / "survey.las", "out.laz")
    assert "Oregon GIC Lambert (ft)" in expect_pdal_to_agree(path)["srs"]["wkt"]
    assert crs_in_info(path) == "NAD83 / Oregon GIC Lambert (ft) (EPSG:2992)"
    with laspy.open(path) as reader:
        reader.seek(105_000)
        assert reader.read_points(5000).array.tobytes() == source.points.array[105_000:].tobytes()


def test_added_columns_are_named_and_left_out(export, capfd, tmp_path):
    source = write_survey(tmp_path / "survey.las", "1.2", 0, 5)
    path = export(tmp_path / "survey.las", "out.las", "--distance-to", tmp_path / "survey.las")
    assert laspy.read(path).points == source.points
    assert "lacks the columns row, distance, nearest_row" in capfd.readouterr().err


def test_copc_becomes_plain_laz(export, tmp_path):
    write_survey(tmp_path / "survey.las", "1.4", 6, 500)
    output_of("pdal", "translate", tmp_path / "survey.las", tmp_path / "survey.copc.laz")
    path = export(tmp_path / "survey.copc.laz", "out.laz")
    assert laspy.read(path).points == laspy.read(tmp_path / "survey.copc.laz").points
    assert not expect_pdal_to_agree(path)["copc"]


@both_formats
def test_no_rows_give_a_valid_file(export, tmp_path, name):
    write_survey(tmp_path / "survey.las", "1.4", 6, 5)
    path = export(tmp_path / "survey.las", name, "--where", "x < 0")
    assert len(laspy.read(path).points) == 0
    assert json.loads(output_of("pdal", "info", path, "--summary"))["summary"]["num_points"] == 0


@both_formats
def test_a_table_gives_position_and_colour(export, crs_in_info, name):
    path = export("lon,lat,red,green,blue\n-122.4194155,37.7749295,255,0,1\n151.2,-33.87,9,9,9\n", name)
    las = laspy.read(path)
    assert las.xyz[0] == pytest.approx([-122.4194155, 37.7749295, 0], abs=1e-12)
    assert [las.red[0], las.green[0], las.blue[0]] == [65535, 0, 257]
    expect_true_header(las)
    expect_pdal_to_agree(path)
    assert crs_in_info(path) is None
