#include <algorithm>
#include <set>

#include "dataset/column_names.h"
#include "io/arrays/candidates.h"
#include "io/arrays/selection.h"
#include "io/axes.h"
#include "io/hdf5/layouts.h"

namespace nearglow {
namespace {

/// The arrays of a file that may be points or their values.
struct Inventory {
  std::vector<NamedArray> arrays;
  std::vector<std::string> paths;  ///< As the file spells them.
  bool has_grid = false;           ///< Two of its dimension scales are named like axes.
};

/// Their arrays could pass for positions.
void refuse_other_layouts(const Hdf5Node& root) {
  if (root.has("meta.data") && root.has("assays"))
    throw Error("it is an h5Seurat file. Convert it, as with SeuratDisk::Convert(FILE, dest = \"h5ad\")");
  if (const std::optional<Hdf5Node> matrix = root.find("matrix"); matrix && matrix->has("barcodes"))
    throw Error(
        "it is a 10x Genomics matrix of counts, with no positions. Compute an embedding, as scanpy does");
}

void refuse_pandas(const Hdf5Node& group, const NamedArray& array) {
  const auto is_block = [](const std::string& field) { return field.starts_with("values_block_"); };
  if (!group.text("pandas_type").empty() &&
      (array.fields.empty() || std::ranges::any_of(array.fields, is_block)))
    throw Error(
        "it is a pandas store. Convert it, as with pandas.read_hdf(FILE).to_parquet(\"points.parquet\")");
}

Hdf5Array upright_array(const Hdf5Node& dataset) {
  Hdf5Array array(dataset);
  array.is_transposed = array.type.is_number() && has_points_last(array.shape);
  return array;
}

Inventory inventory_of(const Hdf5Node& root, Hdf5Tables& tables) {
  Inventory found;
  std::vector<std::string> scale_names;
  std::vector<std::size_t> scales;
  const std::vector<std::string> paths = root.paths_below();
  const std::set<std::string> all(paths.begin(), paths.end());
  for (const std::string& path : paths) {
    const bool is_of_sparse_matrix = all.contains(path.substr(0, path.rfind('/') + 1) + "indptr");
    if (is_of_sparse_matrix || path.ends_with("_bnds")) continue;
    tables.unless_unreadable([&] {
      const Hdf5Node node = root.at(path);
      if (!node.is_dataset() || node.text("NAME").starts_with("This is a netCDF dimension but not")) return;
      found.arrays.push_back(upright_array(node).described());
      found.paths.push_back(path);
      if (node.text("CLASS") != "DIMENSION_SCALE") return;
      scales.push_back(found.arrays.size() - 1);
      scale_names.emplace_back(found.arrays.back().name());
    });
  }
  // A grid's x and y are not those of points, even if they are of one length.
  for (const NamedAxes& axes : named_axes(scale_names)) {
    found.has_grid = true;
    for (const std::size_t scale : axes.columns) {
      found.arrays[scales[scale]].items = NamedArray::Items::other;
    }
  }
  return found;
}

/// What NetCDF leaves where nothing was written, unless a variable has its own _FillValue.
std::optional<Cell> default_fill_of(const BinaryType& type) {
  constexpr double float_fill = 0x1.ep122;
  if (type.kind == BinaryType::Kind::floating)
    return type.size_bytes == 4 ? Cell(to_float(float_fill)) : Cell(float_fill);
  if (type.kind != BinaryType::Kind::signed_integer || type.size_bytes == 1) return std::nullopt;
  return std::int64_t{type.size_bytes == 2 ? -INT16_MAX : type.size_bytes == 4 ? -INT32_MAX : 1 - INT64_MAX};
}

/// Applies the attributes with which NetCDF packs numbers and marks missing ones.
void follow_cf_conventions(Hdf5Array& array, bool is_netcdf) {
  if (!array.type.is_number()) return;
  BinaryColumn& column = array.type.fields.front().column;
  const std::vector<double> scale = array.node.numbers("scale_factor");
  const std::vector<double> offset = array.node.numbers("add_offset");
  if (scale.size() == 1 || offset.size() == 1)
    column.scaling = Scaling{scale.empty() ? 1 : scale[0], offset.empty() ? 0 : offset[0]};
  column.no_data = array.node.value_of_type("_FillValue", column.type);
  if (!column.no_data && is_netcdf) column.no_data = default_fill_of(column.type);
  (column.no_data ? column.other_no_data : column.no_data) =
      array.node.value_of_type("missing_value", column.type);

  if (array.node.text("_Unsigned") != "true" || column.type.kind != BinaryType::Kind::signed_integer) return;
  column.type.kind = BinaryType::Kind::unsigned_integer;
  for (std::optional<Cell>* marker : {&column.no_data, &column.other_no_data}) {
    if (const auto* number = *marker ? std::get_if<std::int64_t>(&**marker) : nullptr)
      *marker = static_cast<std::uint64_t>(*number) & UINT64_MAX >> (64 - 8 * column.type.size_bytes);
  }
}

}  // namespace

Contents read_plain_arrays(const Hdf5Node& root, const LoadOptions& options, Hdf5Tables& tables) {
  refuse_other_layouts(root);
  const Inventory found = inventory_of(root, tables);
  const std::vector<ArrayCandidate> candidates = position_candidates(found.arrays);
  if (candidates.empty() && !tables.left_out().empty())
    throw Error("it has no positions that can be read: " + tables.left_out().front());
  if (found.has_grid && !options.dataset && (candidates.empty() || !candidates.front().is_axes)) {
    throw Error(
        "it is a raster, such as a NetCDF grid, and not a list of points. Convert it, as with "
        "xarray.open_dataset(FILE).to_dataframe().to_parquet(\"points.parquet\")");
  }

  ArraySelection selection = select_arrays(found.arrays, options.dataset);
  std::vector<ColumnSource> columns;
  std::vector<std::string> transposed;
  for (ArraySelection::Part& part : selection.parts) {
    const std::string& path = found.paths[part.array];
    const std::size_t slash = path.rfind('/');
    refuse_pandas(slash == std::string::npos ? root : root.at(path.substr(0, slash)),
                  found.arrays[part.array]);
    Hdf5Array array = upright_array(root.at(path));
    if (array.is_transposed) transposed.push_back(found.arrays[part.array].path);
    follow_cf_conventions(array, !root.text("_NCProperties").empty());
    std::ranges::move(column_sources(tables.table_of(array, part.row_rank), std::move(part.column_names)),
                      std::back_inserter(columns));
  }
  Contents contents = std::move(selection.contents);
  contents.format = "HDF5";
  note_transposed(transposed, contents);
  contents.table = std::make_shared<GatheredTable>(selection.rows, std::move(columns),
                                                   contents.axes.empty() ? 0 : contents.axes[0]);
  return contents;
}

}  // namespace nearglow
