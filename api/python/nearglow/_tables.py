"""Takes a table of any library apart into columns."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _arrow
from ._columns import Column, Description, columns_of, describe_array

# The embeddings that are shown first, as for an .h5ad file.
_EMBEDDINGS = ("umap", "tsne", "spatial", "pca")


@dataclasses.dataclass
class Genes:
    """A matrix whose columns are read only when they are named."""

    description: Description
    owners: object


@dataclasses.dataclass
class Table:
    columns: list[Column]
    index: list[Column] = dataclasses.field(default_factory=list)  # A DataFrame's, which is no axis.
    axes: list[int] = dataclasses.field(default_factory=list)  # Empty to have them found as in a file.
    embeddings: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    matrices: list[Genes] = dataclasses.field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.columns or self.rows == 0:
            raise ValueError("a viewer needs at least one point, and the table is empty")
        for column in self.columns:
            if len(column.values) != self.rows:
                first = self.columns[0].name
                raise ValueError(
                    f"{column.name!r} has {len(column.values)} values, but {first!r} has {self.rows}"
                )

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    def find(self, name: str) -> Column | None:
        return next((column for column in self.columns + self.index if column.name == name), None)

    def numeric_axes(self, color: str | None) -> list[int]:
        """All columns but that of the colour, if they are two or three of numbers."""
        others = [i for i, column in enumerate(self.columns) if column.name != color]
        return others if len(others) in (2, 3) and all(self.columns[i].is_numeric for i in others) else []

    def describe(self) -> Description:
        return {
            "rows": self.rows,
            "columns": [column.describe() for column in self.columns + self.index],
            "matrices": [genes.description for genes in self.matrices],
            "axes": self.axes,
            "choices": list(self.embeddings.items()),
        }


def _is_frame(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "iloc") and hasattr(data, "items")


def _is_anndata(data: Any) -> bool:
    return hasattr(data, "obsm") and hasattr(data, "var_names")


def _is_structured(data: Any) -> bool:
    return isinstance(data, np.ndarray) and data.dtype.names is not None


def is_table(data: Any) -> bool:
    if type(data).__name__ == "LazyFrame":
        raise TypeError("a LazyFrame holds no rows yet: pass frame.collect()")
    is_arrow = _arrow.offers_arrow(data) and not hasattr(data, "iloc")
    return (
        _is_frame(data) or _is_anndata(data) or _is_structured(data) or isinstance(data, Mapping) or is_arrow
    )


def _of_mapping(items: Any) -> list[Column]:
    return [column for name, values in items for column in columns_of(str(name), values)]


def _index_of(frame: Any) -> list[Column]:
    """Nothing if it only numbers the rows."""
    index = frame.index
    if type(index).__name__ == "RangeIndex" and (index.start, index.step, index.name) == (0, 1, None):
        return []
    return _of_mapping(
        ("index" if name is None else name, index.get_level_values(level))
        for level, name in enumerate(index.names)
    )


def _genes_of(matrix: Any, names: list[str]) -> list[Genes]:
    if getattr(matrix, "format", None) in ("csr", "csc") and hasattr(matrix, "has_canonical_format"):
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        arrays = {"values": matrix.data, "indices": matrix.indices, "starts": matrix.indptr}
        description = {part: describe_array(array) for part, array in arrays.items()}
        return [Genes({"layout": matrix.format, "names": names, **description}, arrays)]
    if not isinstance(matrix, np.ndarray) or not names:
        return []
    dense = (
        np.asarray(matrix) if min(matrix.strides) >= 0 and matrix.dtype.isnative else np.array(matrix, float)
    )
    layout = {"layout": "dense", "values": describe_array(dense[:, 0]), "gene_stride": dense.strides[1]}
    return [Genes({"names": names, **layout}, dense)]


def _hex_color(color: Any) -> str:
    return str(color)[:7]  # Matplotlib may add an alpha.


def _embedding_rank(name: str) -> int:
    return next((rank for rank, word in enumerate(_EMBEDDINGS) if word in name.lower()), len(_EMBEDDINGS))


def _of_anndata(cells: Any, dataset: str | None, wanted: list[str]) -> Table:
    columns = _index_of(cells.obs) + _of_mapping(cells.obs.items())
    for column in columns:
        column.colors = [_hex_color(color) for color in cells.uns.get(f"{column.name}_colors", ())]

    embeddings = {}
    for name in sorted(cells.obsm, key=lambda name: (_embedding_rank(name), len(name))):
        array = cells.obsm[name]
        parts = columns_of(name, np.asarray(array)) if hasattr(array, "__array__") and array.ndim == 2 else []
        if len(parts) < 2 or not parts[0].is_numeric:
            continue
        shown = 3 if len(parts) == 3 else 2
        for part in parts[shown:]:
            part.on_request = True
        embeddings[name] = list(range(len(columns), len(columns) + shown))
        columns += parts
    chosen = [axes for name, axes in embeddings.items() if dataset in (None, name, name.removeprefix("X_"))]
    if dataset is not None and not chosen:
        raise ValueError(f"there is no embedding {dataset!r}. obsm has: {', '.join(embeddings) or 'none'}")

    matrices = []
    for prefix, holder in [("", cells)] + ([("raw.", cells.raw)] if cells.raw is not None else []):
        names = [prefix + str(name) for name in holder.var_names]
        matrix = holder.X
        in_memory = _genes_of(matrix, names)
        matrices += in_memory
        # From a matrix on disk or on a GPU, only the genes that a keyword names are fetched.
        for name in set(wanted) & set(names) if not in_memory and matrix is not None else ():
            gene = matrix[:, names.index(name) : names.index(name) + 1]
            gene = gene.compute() if hasattr(gene, "compute") else gene
            columns += columns_of(name, (gene.toarray() if hasattr(gene, "toarray") else gene)[:, 0])
    return Table(columns, axes=chosen[0] if chosen else [], embeddings=embeddings, matrices=matrices)


def table_of(data: Any, dataset: str | None, wanted: list[str]) -> Table:
    """`wanted` are the columns that keywords name."""
    if _is_anndata(data):
        return _of_anndata(data, dataset, wanted)
    if dataset is not None:
        raise TypeError("dataset chooses among the embeddings of AnnData, or the arrays of a file")
    if _is_frame(data):
        return Table(_of_mapping(data.items()), _index_of(data))
    if _is_structured(data):
        return Table(_of_mapping((name, data[name]) for name in data.dtype.names))
    return Table(_of_mapping(data.items()) if isinstance(data, Mapping) else _arrow.columns_of("", data))
