import json

import h5py
import numpy as np
import pytest
import scipy.sparse

from conftest import STORAGE, assert_holds, pad

CELLS = 9000
GENES = ["CD3E", "HLA-DRA", "r", "g", "b", "MS4A1"]
KINDS = ["T", "B", "NA", "1.1", "1.10"]
COLORS = ["#ff0000", "#00ff00ff", "#0000ff", "#ff00ff", "#00ffff"]

random = np.random.default_rng(0)
COUNTS = (random.poisson(0.4, (CELLS, len(GENES))) * 100).astype(np.float32)
CODES = random.integers(-1, len(KINDS), CELLS, dtype=np.int8)
EMBEDDINGS = {"X_pca": random.normal(size=(CELLS, 10)), "X_umap": random.normal(size=(CELLS, 2))}
BARCODES = [f"cell{row}" for row in range(CELLS)]


def texts(strings):
    return np.array(strings, h5py.string_dtype())


def write_matrix(file, name, matrix, layout, storage, is_old=False):
    if layout == "dense":
        file.create_dataset(name, data=matrix, **storage)
        return
    sparse = scipy.sparse.csr_matrix(matrix).asformat(layout)
    group = file.create_group(name)
    if is_old:
        group.attrs.update({"h5sparse_format": layout, "h5sparse_shape": matrix.shape})
    else:
        group.attrs.update({"encoding-type": f"{layout}_matrix", "shape": matrix.shape})
    for part in ["data", "indices", "indptr"]:
        group.create_dataset(part, data=getattr(sparse, part), **storage)


def write_frame(file, name, index, columns=()):
    """The caller writes the columns."""
    frame = file.create_group(name)
    frame.attrs.update({"encoding-type": "dataframe", "_index": "_index", "column-order": list(columns)})
    frame["_index"] = texts(index)
    return frame


def write_cells(path, layout="csr", storage=None, version="0.8"):
    """As each version of AnnData writes a file."""
    storage = storage or {}
    with h5py.File(path, "w") as file:
        write_matrix(file, "X", COUNTS, layout, storage, is_old=version == "0.6")
        file["uns/kind_colors"] = texts(COLORS)
        if version == "0.6":
            file["obs"] = np.rec.fromarrays([np.char.encode(BARCODES), CODES], names="index,kind")
            file["uns/kind_categories"] = np.char.encode(KINDS)
            file["var"] = np.rec.fromarrays([np.char.encode(GENES)], names="index")
            fields = [(name, "f8", array.shape[1:]) for name, array in EMBEDDINGS.items()]
            file["obsm"] = np.array(list(zip(*EMBEDDINGS.values(), strict=True)), fields)
        else:
            obs = write_frame(file, "obs", BARCODES, ["kind"])
            obs.create_dataset("kind" if version == "0.7" else "kind/codes", data=CODES, **storage)
            obs["__categories/kind" if version == "0.7" else "kind/categories"] = texts(KINDS)
            write_frame(file, "var", GENES)
            for name, array in EMBEDDINGS.items():
                file.create_dataset(f"obsm/{name}", data=array, **storage)
        pad(file)
    return path


@pytest.fixture
def cells(tmp_path):
    return write_cells(tmp_path / "cells.h5ad")


@pytest.mark.parametrize("version", ["0.6", "0.7", "0.8"])
def test_each_encoding_gives_the_same_table(nearglow, version, tmp_path):
    path = write_cells(tmp_path / "cells.h5ad", version=version)
    table = nearglow.table(path, "--label", "CD3E")
    assert list(table) == ["row", "index", "kind", "X_umap[0]", "X_umap[1]", "X_pca[0]", "X_pca[1]", "CD3E"]
    assert table["index"] == BARCODES
    assert table["kind"] == [KINDS[code] if code >= 0 else "" for code in CODES]
    assert_holds(table["X_umap[1]"], EMBEDDINGS["X_umap"][:, 1])
    assert_holds(table["CD3E"], COUNTS[:, 0])


@pytest.mark.parametrize(
    ("layout", "stored"), [("dense", "contiguous"), ("dense", "gzip"), ("csr", "gzip"), ("csc", "lzf")]
)
def test_a_gene_is_a_column_where_it_is_named(either_way, layout, stored, tmp_path):
    path = write_cells(tmp_path / "cells.h5ad", layout, STORAGE[stored])
    table = either_way.table(path, "--label", "MS4A1,b", "--where", "`HLA-DRA` > 0")
    rows = np.flatnonzero(COUNTS[:, 1])
    assert_holds(table["row"], rows)
    assert [name for name in table if name in GENES] == ["HLA-DRA", "b", "MS4A1"]
    assert_holds(table["MS4A1"], COUNTS[rows, 5])

    row = np.flatnonzero(COUNTS[:, 0])[-1]
    place = ",".join(map(repr, EMBEDDINGS["X_umap"][row].tolist()))
    fields = json.loads(either_way.output("query", path, "--json", f"--at={place}", "--label", "cd3e"))[
        "fields"
    ]
    assert (fields["index"], fields["CD3E"]) == (BARCODES[row], COUNTS[row, 0])
    assert "MS4A1" not in fields


def test_a_gene_of_a_wide_dense_matrix(either_way, tmp_path):
    path = tmp_path / "wide.h5ad"
    matrix = np.arange(100 * 30_000, dtype=np.int32).reshape(100, -1)
    with h5py.File(path, "w") as file:
        file["X"] = matrix
        write_frame(file, "obs", BARCODES[:100])
        write_frame(file, "var", [f"G{gene}" for gene in range(30_000)])
        file["obsm/spatial"] = EMBEDDINGS["X_umap"][:100]
    assert_holds(either_way.table(path, "--label", "G29999")["G29999"], matrix[:, -1])
    assert "a similar name are: G0" in either_way.refusal(path, "--label", "G")


def test_info_lists_the_embeddings_and_keeps_the_genes_apart(nearglow, cells):
    info = nearglow.info(cells)
    assert (info["format"], info["dataset"], info["datasets"]) == ("AnnData", "X_umap", ["X_umap", "X_pca"])
    assert 'took the dataset "X_umap"' in nearglow.notes
    assert info["columns_on_request"] == GENES + [f"X_pca[{item}]" for item in range(2, 10)]
    pca = nearglow.info(cells, "--dataset", "pca")
    assert pca["axes"] == ["X_pca[0]", "X_pca[1]"]
    assert pca["columns"] == info["columns"]


def test_embeddings_are_preferred_in_order(nearglow, cells):
    with h5py.File(cells, "a") as file:
        for name in ["other", "spatial", "X_tsne"]:
            file[f"obsm/{name}"] = EMBEDDINGS["X_pca"][:, :3]
    assert nearglow.info(cells)["datasets"] == ["X_umap", "X_tsne", "spatial", "X_pca", "other"]
    assert nearglow.info(cells, "--dataset", "obsm/spatial")["dimensions"] == 3


def test_with_no_embedding_two_genes_can_be_the_axes(nearglow, cells):
    with h5py.File(cells, "a") as file:
        del file["obsm"]
    assert "it has no embedding in obsm" in nearglow.refusal(cells)
    assert_holds(nearglow.table(cells, "--x", "CD3E", "--y", "MS4A1")["MS4A1"], COUNTS[:, 5])


def test_raw_genes_have_a_prefix_and_symbols_replace_identifiers(nearglow, cells):
    with h5py.File(cells, "a") as file:
        write_matrix(file, "raw/X", COUNTS[:, :2] + 1, "csr", {})
        var = write_frame(file, "raw/var", ["ENSG1", "ENSG2"], ["feature_name"])
        var["feature_name"] = texts(["CD3E", "NKG7"])
    table = nearglow.table(cells, "--label", "CD3E,raw.CD3E,raw.NKG7")
    assert_holds(table["CD3E"], COUNTS[:, 0])
    assert_holds(table["raw.CD3E"], COUNTS[:, 0] + 1)
    assert_holds(table["raw.NKG7"], COUNTS[:, 1] + 1)


def test_nullable_columns(nearglow, cells):
    with h5py.File(cells, "a") as file:
        file["obs"].attrs["column-order"] = ["age"]
        file["obs/age/values"] = np.arange(CELLS)
        file["obs/age/mask"] = np.arange(CELLS) == 1
    assert nearglow.table(cells)["age"][:3] == ["0", "", "2"]


def test_entries_of_a_sparse_matrix_may_repeat_and_be_unsorted(nearglow, cells):
    with h5py.File(cells, "a") as file:
        for name, array in {
            "data": [1.0, 2.0, 4.0],
            "indices": [5, 0, 5],
            "indptr": [0] + [3] * CELLS,
        }.items():
            del file["X"][name]
            file["X"][name] = array
    table = nearglow.table(cells, "--label", "CD3E,MS4A1")
    assert (table["CD3E"][:2], table["MS4A1"][:2]) == (["2", "0"], ["5", "0"])


@pytest.mark.parametrize(("part", "value"), [("indices", 6), ("indices", -1), ("indptr", 10**6)])
def test_a_damaged_sparse_matrix_is_refused_when_it_is_read(nearglow, cells, part, value):
    with h5py.File(cells, "a") as file:
        file["X"][part][7] = value
    assert nearglow.info(cells)["rows"] == CELLS
    for flags in [("--label", "CD3E"), ("--where", "CD3E > 0")]:
        assert 'the sparse matrix "X" do not fit its shape' in nearglow.refusal(cells, *flags)


@pytest.mark.parametrize("code", [len(KINDS), -2])
def test_a_code_with_no_category_is_refused(nearglow, cells, code):
    with h5py.File(cells, "a") as file:
        file["obs/kind/codes"][7] = code
    assert f'row 7 of "kind" has the code {code}, which no category has' in nearglow.refusal(cells)


def test_categories_keep_their_order(nearglow, cells, tmp_path):
    session = tmp_path / "kinds.nearglow"
    assert nearglow.run("save", cells, "-o", session, "--color", "kind", "--hide", "none").returncode == 1
    assert "Its categories are: T, B, NA, 1.1, 1.10" in nearglow.notes


def test_genes_called_r_g_and_b_are_no_colours(nearglow, cells, tmp_path):
    nearglow.output("export", cells, "-o", tmp_path / "cells.las")
    assert "red" not in nearglow.info(tmp_path / "cells.las")["columns"]


def test_a_session_keeps_its_embedding_gene_and_selection(either_way, cells, tmp_path):
    session = tmp_path / "view.nearglow"
    either_way.output(
        "save", cells, "-o", session, "--dataset", "X_pca", "--color", "CD3E", "--select", "row < 5"
    )
    assert either_way.info(session)["dataset"] == "X_pca"
    assert_holds(either_way.table(session, "--selection-only")["CD3E"], COUNTS[:5, 0])
    assert either_way.info(session, "--dataset", "X_umap")["axes"] == ["X_umap[0]", "X_umap[1]"]


def test_names_say_which_columns_are_the_axes(nearglow, tmp_path):
    path = tmp_path / "tissue.h5ad"
    with h5py.File(path, "w") as file:
        write_frame(file, "obs", ["a", "b"], ["x", "y"]).update({"x": [1.0, 2.0], "y": [3.0, 4.0]})
        file["obsm/protein_counts"] = np.ones((2, 5))
    assert nearglow.info(path)["axes"] == ["x", "y"]
    with h5py.File(path, "a") as file:
        columns = {"fov": [1, 1], "y": [5.0, 6.0], "x": [7.0, 8.0]}
        write_frame(file, "obsm/spatial", ["a", "b"], columns).update(columns)
    assert nearglow.info(path)["axes"] == ["spatial.x", "spatial.y"]


def test_categories_that_were_never_written_are_not_read(nearglow, cells):
    with h5py.File(cells, "a") as file:
        del file["obs/kind/categories"]
        file.create_dataset("obs/kind/categories", (3_000_000,), "i4", chunks=(100_000,))
    assert "kind" not in nearglow.info(cells)["columns"]
    assert "more categories than" in nearglow.notes
