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

/// Fortran, Julia and MATLAB write their N x 3 as 3 x N.
Hdf5Array upright_array(const Hdf5Node& dataset) {
  constexpr std::uint64_t most_usual_columns = 16;
  Hdf5Array array(dataset);
  const std::vector<std::uint64_t>& shape = array.shape;
  array.is_transposed =
      array.type.is_number() && shape.size() == 2 && shape[0] <= 3 && shape[1] > most_usual_columns;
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

/// Applies the attributes with which NetCDF packs numbers and marks missing ones.
void follow_cf_conventions(Hdf5Array& array) {
  if (!array.type.is_number()) return;
  BinaryColumn& column = array.type.fields.front().column;
  const std::vector<double> scale = array.node.numbers("scale_factor");
  const std::vector<double> offset = array.node.numbers("add_offset");
  if (scale.size() == 1 || offset.size() == 1)
    column.scaling = Scaling{scale.empty() ? 1 : scale[0], offset.empty() ? 0 : offset[0]};
  for (const char* attribute : {"missing_value", "_FillValue"}) {
    if (std::optional<Cell> marker = array.node.value_of_type(attribute, column.type))
      column.no_data = std::move(marker);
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
    follow_cf_conventions(array);
    std::ranges::move(column_sources(tables.table_of(array, part.row_rank), std::move(part.column_names)),
                      std::back_inserter(columns));
  }
  Contents contents = std::move(selection.contents);
  contents.format = "HDF5";
  if (!transposed.empty())
    contents.notes.push_back("took the last dimension for the points in: " + listed(transposed));
  contents.table = std::make_shared<GatheredTable>(selection.rows, std::move(columns),
                                                   contents.axes.empty() ? 0 : contents.axes[0]);
  return contents;
}

}  // namespace nearglow
