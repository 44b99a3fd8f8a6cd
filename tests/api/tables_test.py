"""Tables of every library, through pictures, selections and exports. None of it needs a display."""

import csv
import datetime
import decimal
import time

import numpy as np
import pytest

import nearglow
from remote_client import Client

XY = {"x": np.array([0.0, 1, 2]), "y": np.array([0.0, 2, 1])}
SIZE = (520, 300)


def served(data, **keywords):
    return nearglow.Viewer(data, serve=True, live=False, **keywords)


def selected(data, condition, **keywords):
    with served(data, select=condition, **keywords) as viewer:
        return viewer.selected.tolist()


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """A function that gives the columns which a user would export."""
    monkeypatch.chdir(tmp_path)

    def export(data, **keywords):
        path = tmp_path / "rows.csv"
        path.unlink(missing_ok=True)
        with served(data, **keywords) as viewer:
            client = Client(viewer.url)
            client.send("drawn", number=client.receive().header["number"], seconds=0)
            client.send("size", width=300, height=200, scale=1)
            client.send("text", text="e", us="")
            client.send("key", name="Enter")
            end, number = time.monotonic() + 60, 0
            while not path.exists():
                assert time.monotonic() < end
                viewer.update()
                number += 1
                for drawn in range(number + 2):
                    client.send("drawn", number=drawn, seconds=0)
            client.close()
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {name: values for name, *values in zip(*csv.reader(file), strict=True)}

    return export


def frame_of(kind, columns):
    if kind == "dict":
        return columns
    if kind == "pyarrow":
        return pytest.importorskip("pyarrow").table(columns)
    return pytest.importorskip(kind).DataFrame(columns)


KINDS = ["dict", "pandas", "polars", "pyarrow"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_column_is_exported_as_it_is(kind, exported):
    moment = datetime.datetime(2024, 3, 5, 12, 30, 0, 250_000)
    columns = {
        "name": ["Zürich, a long name of €", None, "NA"],
        "id": [2**62 + 1, 2**62, -1],
        "ok": [True, None, False],
        "day": [datetime.date(1969, 12, 31), datetime.date(2024, 2, 29), None],
        "at": [moment, None, moment.replace(year=1960)],
        "utc": [moment.replace(tzinfo=datetime.timezone(datetime.timedelta(hours=2)))] * 3,
        "price": [decimal.Decimal("1.25"), None, decimal.Decimal("3.50")],
    }
    found = exported(frame_of(kind, XY | columns), x="x", y="y")
    assert {name: found[name] for name in columns} == {
        "name": ["Zürich, a long name of €", "", "NA"],
        "id": [str(2**62 + 1), str(2**62), "-1"],
        "ok": ["true", "", "false"],
        "day": ["1969-12-31", "2024-02-29", ""],
        "at": ["2024-03-05 12:30:00.25", "", "1960-03-05 12:30:00.25"],
        "utc": ["2024-03-05 10:30:00.25Z"] * 3,
        "price": ["1.25", "", "3.5"],
    }


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_gives_the_picture_of_its_file(kind, tmp_path):
    columns = {
        "UMAP_1": [0.5, 1.5, 2.5],
        "UMAP_2": [0.5, 2.5, 1.5],
        "n": [1.5, 9.5, 4.5],
        "kind": ["b", "a", "b"],
    }
    path = tmp_path / "cells.csv"
    path.write_text(
        "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])
    )
    keywords = {
        "x": "UMAP_1",
        "y": "UMAP_2",
        "color": "kind",
        "size": SIZE,
        "theme": "light",
        "title": "Cells",
    }
    picture = nearglow.render(frame_of(kind, columns), **keywords)
    assert picture.shape == (300, 520, 3)
    assert picture[0, 0].tolist() == [255, 255, 255]
    np.testing.assert_array_equal(picture, nearglow.render(path, **keywords))
    assert (picture != nearglow.render(path, **keywords | {"hide": "a"})).any()


@pytest.mark.parametrize("kind", KINDS)
def test_z_is_used_as_before_unless_x_and_y_are_named(kind):
    frame = frame_of(kind, {"c": [0.0, 1], "b": [5.0, 7], "a": [1.0, 0]})
    for keywords, numbers in [
        ({}, 6),
        ({"color": "b"}, 4),
        ({"x": "a", "y": "b"}, 4),
        ({"x": "a", "y": "b", "z": "c"}, 6),
    ]:
        with served(frame, **keywords) as viewer:
            assert len(viewer.camera) == numbers
    assert selected(frame, "b > 6") == [1]


def test_dates_and_nulls_are_filtered_as_such():
    days = np.array(["2024-01-01", "NaT", "2024-03-01"], "M8[ns]")
    table = XY | {"day": days, "n": np.ma.masked_equal([2, 0, 3], 0), "list": ["a", float("nan"), None]}
    assert selected(table, 'day > "2024-02-01"') == [2]
    assert selected(table, "day is missing and n is missing and list is missing") == [1]
    assert selected(np.eye(3), 'time > "2024-02-01"', color=days) == [2]


def test_the_types_of_pandas(exported):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(XY, index=pandas.Index(["p", "q", "r"], name="cell"))
    frame["n"] = pandas.array([2**62 + 1, None, 3], "Int64")
    frame["text"] = pandas.array(["a", None, "c"], "string")
    frame["grade"] = pandas.Categorical([2, None, 1], [2, 1])
    frame["at"] = pandas.to_datetime(["2024-01-01 00:00:00.000000001"] * 3).tz_localize("Europe/Paris")
    found = exported(frame[::-1], x="x", y="y")
    assert [found[name] for name in ("cell", "n", "text", "grade")] == [
        ["r", "q", "p"],
        ["3", "", str(2**62 + 1)],
        ["c", "", "a"],
        ["1", "", "2"],
    ]
    assert found["at"][0] == "2023-12-31 23:00:00.000000001Z"


def test_sliced_chunked_and_nested_arrow_columns(exported):
    arrow = pytest.importorskip("pyarrow")
    parts = [
        arrow.table(
            {
                "at": arrow.array([[i, i + 0.5] for i in range(3)], arrow.list_(arrow.float32(), 2)),
                "kind": arrow.array(kinds).dictionary_encode(),
                "part": [{"n": i, "ok": i == 2} if i != 1 else None for i in range(3)],
                "tags": [["a"], None, ["b", "c"]],
                "view": arrow.array(["short", None, "longer than twelve bytes"], arrow.string_view()),
            }
        )
        for kinds in (["a", "b", None], ["c", "b", "c"])
    ]
    found = exported(arrow.concat_tables(parts).slice(1, 3), x="at[0]", y="at[1]")
    assert {name: found[name] for name in ("at[1]", "kind", "part.n", "part.ok", "tags", "view")} == {
        "at[1]": ["1.5", "2.5", "0.5"],
        "kind": ["b", "", "c"],
        "part.n": ["", "2", "0"],
        "part.ok": ["", "true", "false"],
        "tags": ["", "['b', 'c']", "['a']"],
        "view": ["", "longer than twelve bytes", "short"],
    }


def picture(color, points=None, **keywords):
    points = np.column_stack(list(XY.values())) if points is None else points
    return nearglow.render(points, color=color, size=SIZE, **keywords)


def test_ordered_categories_keep_their_order():
    pandas = pytest.importorskip("pandas")
    grades = ["low", "high", "mid"]
    ordered = picture(
        pandas.Series(pandas.Categorical(grades, ["low", "mid", "high"], True), name="g"), legend=False
    )
    np.testing.assert_array_equal(ordered, picture(["a", "c", "b"], legend=False))
    assert (ordered != picture(grades, legend=False)).any()
    polars = pytest.importorskip("polars")
    enum = polars.Series("g", grades, polars.Enum(["low", "mid", "high"]))
    np.testing.assert_array_equal(ordered, picture(enum, legend=False))


def test_ordered_categories_are_compared_in_their_order():
    pandas = pytest.importorskip("pandas")
    table = XY | {"g": pandas.Categorical(["mid", "high", "low"], ["low", "mid", "high"], ordered=True)}
    assert selected(table, 'g > "low"') == [0, 1]
    assert selected(table, '"mid" >= g') == [0, 2]
    with pytest.raises(ValueError, match="none of the column's ordered categories"):
        selected(table, 'g < "top"')


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_of_three_numbers_keeps_their_types(kind):
    assert selected(frame_of(kind, XY | {"id": 2**60 + np.arange(3)}), f"id == {2**60 + 1}") == [1]
    assert selected(frame_of(kind, XY | {"v": np.float32([0.1, 0.2, 0.3])}), "v <= 0.3") == [0, 1, 2]


def test_text_that_looks_like_numbers_stays_text():
    np.testing.assert_array_equal(
        picture(["1.1", "1.10", "1.2"], legend=False), picture(list("abc"), legend=False)
    )
    assert selected(XY | {"code": ["007", "7", "7.0"]}, "x >= 0", color="code", hide="7") == [0, 2]


def test_true_is_not_one_and_nan_is_missing(exported):
    found = exported(XY | {"mixed": [1, True, None], "v": np.float32([0.5, np.nan, 2])}, x="x", y="y")
    assert (found["mixed"], found["v"][:2]) == (["1", "True", ""], ["0.5", ""])


def test_hex_colours_are_the_colours_themselves():
    colors = ["#FF0000", "#00ff00", "#0000FF"]
    look = {"point_size": 20, "brightness": 1}
    drawn = picture(colors, **look)
    for channel in range(3):
        assert (drawn[..., channel] > drawn.astype(int).sum(axis=2) - drawn[..., channel] + 100).sum() > 200
    np.testing.assert_array_equal(drawn, picture(np.eye(3), **look))
    np.testing.assert_array_equal(drawn, picture("paint", XY | {"paint": colors}, **look))


def test_string_dtype_and_bfloat16():
    if not hasattr(np.dtypes if hasattr(np, "dtypes") else np, "StringDType"):
        pytest.skip("NumPy is older than 2")
    texts = np.array(["b", None, "é"], np.dtypes.StringDType(na_object=None))
    np.testing.assert_array_equal(picture(texts), picture(["b", None, "é"]))
    halves = np.array([0.5, 2, 1], pytest.importorskip("ml_dtypes").bfloat16)
    points = np.column_stack([halves, halves[::-1]])
    np.testing.assert_array_equal(picture(halves, points), picture(np.float32(halves), np.float32(points)))


class OnlyArrayInterface:
    def __init__(self, array):
        self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__


def test_bfloat16_and_the_array_interface_on_a_gpu(torch, cupy):
    points = np.array([[0, 0, 9], [1, 2, 9], [2, 1, 9]], np.float32)
    wanted = picture(points[:, 1], points[:, :2])
    tensor = torch.tensor(points, device="cuda", dtype=torch.bfloat16)
    np.testing.assert_array_equal(picture(tensor[:, 1], tensor[:, :2]), wanted)
    array = cupy.array(points)
    np.testing.assert_array_equal(
        picture(OnlyArrayInterface(array[:, 1]), OnlyArrayInterface(array[:, :2])), wanted
    )
    assert nearglow.nearest(OnlyArrayInterface(array), (2, 1, 9)) == (2, 0)
    assert nearglow.Index(array).query(OnlyArrayInterface(array))[1].tolist() == [0, 1, 2]


@pytest.mark.parametrize("layout", ["dense", "csr", "csc"])
def test_anndata_is_shown_as_its_file_is(layout, tmp_path, exported):
    anndata, pandas = pytest.importorskip("anndata"), pytest.importorskip("pandas")
    random = np.random.default_rng(0)
    counts = (random.random((50, 6)) * (random.random((50, 6)) < 0.4)).astype(np.float32)
    matrix = (
        counts
        if layout == "dense"
        else getattr(pytest.importorskip("scipy.sparse"), f"{layout}_matrix")(counts)
    )
    kinds = pandas.Categorical(random.choice(["T", "B"], 50), ["T", "B"])
    cells = anndata.AnnData(matrix, obs=pandas.DataFrame({"kind": kinds}, index=[f"c{i}" for i in range(50)]))
    cells.var_names = ["A", "B", "C", "FOXP3", "E", "F"]
    cells.obsm = {"X_pca": random.random((50, 5)), "X_umap": random.random((50, 2))}
    cells.uns["kind_colors"] = ["#ff0000", "#00ff00"]
    cells.write_h5ad(tmp_path / "cells.h5ad")
    for keywords in ({"color": "FOXP3"}, {"color": "kind", "dataset": "X_pca"}):
        wanted = picture(points=tmp_path / "cells.h5ad", **keywords)
        np.testing.assert_array_equal(picture(points=cells, **keywords), wanted)
        np.testing.assert_array_equal(
            picture(points=anndata.read_h5ad(tmp_path / "cells.h5ad", "r"), **keywords), wanted
        )
    assert selected(cells[10:], "FOXP3 > 0.5") == np.flatnonzero(counts[10:, 3] > 0.5).tolist()
    found = exported(cells, label="FOXP3")
    assert np.float32(found["FOXP3"]).tolist() == counts[:, 3].tolist()
    assert "A" not in found


def test_mistakes_name_their_keyword_or_column(tmp_path):
    for kind, words, data, keywords in [
        (ValueError, "colour.*x, y", XY, {"color": "colour"}),
        (ValueError, "^color_map", XY, {"color": "x", "color_map": "rainbow"}),
        (ValueError, "^where", XY, {"where": "x >"}),
        (ValueError, "'y' has 1 values", {"x": [1, 2], "y": [1]}, {}),
        (ValueError, "at least one point", {"x": [], "y": []}, {}),
        (TypeError, "no keyword 'colour'", XY, {"colour": "x"}),
        (TypeError, "both x and y", XY, {"x": "x"}),
        (TypeError, "for tables", np.eye(2), {"x": "x", "y": "y"}),
        (FileNotFoundError, "absent.csv", "absent.csv", {}),
        (nearglow.NearglowError, "tables_test.py", __file__, {"x": "a", "y": "b"}),
    ]:
        with pytest.raises(kind, match=words):
            nearglow.render(data, **keywords)
