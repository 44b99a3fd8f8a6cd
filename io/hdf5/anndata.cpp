// AnnData has a row for each cell in obs, in each embedding of obsm, and in the matrix X, whose columns var
// names.

#include <algorithm>
#include <array>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/arrays/selection.h"
#include "io/axes.h"
#include "io/encoding.h"
#include "io/hdf5/data_frame.h"
#include "io/hdf5/gene_table.h"
#include "io/hdf5/layouts.h"
#include "io/limits.h"

namespace nearglow {
namespace {

struct Embedding {
  std::string name;
  std::vector<ColumnSource> columns;

  /// A data frame's names may say which they are. A wide array, such as PCA, is shown by its first two.
  std::vector<std::size_t> axes() const;
};

/// Empty unless the names, less their first `skipped` characters, say which they are.
std::vector<std::size_t> axes_by_name(const std::vector<ColumnSource>& columns, std::size_t skipped = 0) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), [&](const ColumnSource& column) {
    return column.name.substr(std::min(skipped, column.name.size()));
  });
  const std::vector<NamedAxes> named = named_axes(names);
  if (named.empty() || named.front().clue == NamedAxes::Clue::any_series) return {};
  return named.front().columns;
}

std::vector<std::size_t> Embedding::axes() const {
  if (columns.front().name.starts_with(name + '.')) {
    if (std::vector<std::size_t> named = axes_by_name(columns, name.size() + 1); !named.empty()) return named;
  }
  if (columns.size() == 3) return {0, 1, 2};
  return {0, 1};
}

constexpr std::array<std::string_view, 4> usual_embeddings{"umap", "tsne", "spatial", "pca"};

/// The preference of what is more likely counts of something, such as proteins.
constexpr std::size_t least_preferred = 2 * usual_embeddings.size() + 1;

std::string without_prefix(const std::string& name) {
  const std::string plain = folded(name);
  return plain.starts_with("x_") ? plain.substr(2) : plain;
}

/// The usual names, then those that hold one, as "X_umap_harmony" does, then the narrow before the wide.
std::size_t preference_of(const Embedding& embedding) {
  const std::string name = without_prefix(embedding.name);
  for (std::size_t i = 0; i < usual_embeddings.size(); ++i) {
    if (name.find(usual_embeddings.at(i)) != std::string::npos)
      return 2 * i + (name == usual_embeddings.at(i) ? 0 : 1);
  }
  return least_preferred - (embedding.columns.size() <= 3 ? 1 : 0);
}

std::vector<ColumnSource> embedding_columns(const Hdf5Node& node, const std::string& name,
                                            Hdf5Tables& tables) {
  if (node.is_group()) {
    if (node.text("_index").empty()) return {};
    std::vector<ColumnSource> columns = read_data_frame(node, std::nullopt, tables).columns;
    columns.erase(columns.begin());
    for (ColumnSource& column : columns) {
      column.name.insert(0, name + '.');
    }
    return columns;
  }
  const Hdf5Array array(node);
  if (array.shape.size() != 2 || array.shape[1] > max_list_columns || !array.type.is_number()) return {};
  if (array.shape[1] <= 3) return tables.columns_of(array, name);
  return column_sources(tables.lazy_table_of(array), array_column_names(name, array.shape[1], {}));
}

/// The likeliest first.
std::vector<Embedding> embeddings_of(const Hdf5Node& obsm, Row cells, Hdf5Tables& tables) {
  std::vector<Embedding> all;
  for (const std::string& key : obsm.names()) {
    const std::string name = to_utf8(key);
    tables.unless_unreadable([&] { all.push_back({name, embedding_columns(obsm.at(key), name, tables)}); });
  }
  // Before AnnData 0.7, obsm was one array of records.
  for (ColumnSource& column :
       obsm.is_dataset() ? tables.columns_of(Hdf5Array(obsm), "") : std::vector<ColumnSource>()) {
    const std::string name = column.name.substr(0, column.name.rfind('['));
    if (all.empty() || all.back().name != name) all.push_back({name});
    all.back().columns.push_back(std::move(column));
  }
  std::erase_if(all, [&](const Embedding& embedding) {
    const auto is_text = [](const ColumnSource& column) {
      return column.info.storage == ColumnInfo::Storage::text;
    };
    if (embedding.columns.size() < 2 || std::ranges::any_of(embedding.columns, is_text)) return true;
    if (embedding.columns.front().table->rows() == cells) return false;
    throw Error("the embedding " + excerpt(embedding.name) + " does not have a row for each cell");
  });
  std::ranges::stable_sort(all, {}, preference_of);
  return all;
}

std::size_t wanted_embedding(const std::vector<DatasetChoice>& choices, std::string wanted) {
  for (const std::string_view folder : {"/", "obsm/"}) {
    if (wanted.starts_with(folder)) wanted.erase(0, folder.size());
  }
  const auto alike = std::ranges::find(choices, without_prefix(wanted), [](const DatasetChoice& choice) {
    return without_prefix(choice.name);
  });
  const bool is_exact = std::ranges::count(choices, wanted, &DatasetChoice::name) > 0;
  return is_exact || alike == choices.end() ? choice_named(choices, wanted) : alike - choices.begin();
}

/// With no embedding, obs may still have positions, as in some spatial data.
std::vector<std::size_t> axes_in_obs(const Hdf5Node& root, const std::vector<ColumnSource>& obs,
                                     const Hdf5Tables& tables) {
  if (std::vector<std::size_t> named = axes_by_name(obs); !named.empty()) return named;
  std::vector<std::string> names(obs.size());
  std::ranges::transform(obs, names.begin(), &ColumnSource::name);
  if (root.has("mod"))
    throw Error(
        R"(it is a MuData file with no joint embedding. Save one modality, as with mdata["rna"].write_h5ad(FILE))");
  if (!tables.left_out().empty())
    throw Error("it has no embedding that can be read: " + tables.left_out().back());
  throw Error(
      "it has no embedding in obsm. Compute one, as with scanpy.tl.umap, or give two genes or columns "
      "of obs as --x and --y. Those columns are: " +
      listed(names));
}

}  // namespace

bool is_anndata(const Hdf5Node& root) {
  if (!root.has("obs") || (!root.has("var") && !root.has("obsm"))) return false;
  const Hdf5Node obs = root.at("obs");
  return obs.is_dataset() ? !Hdf5Array(obs).type.is_plain() : !obs.text("_index").empty();
}

Contents read_anndata(const Hdf5Node& root, const LoadOptions& options, Hdf5Tables& tables) {
  DataFrame obs = read_data_frame(root.at("obs"), root.find("uns"), tables);
  std::vector<ColumnSource>& columns = obs.columns;
  const std::optional<Hdf5Node> obsm = root.find("obsm");
  std::vector<Embedding> embeddings =
      obsm ? embeddings_of(*obsm, obs.rows, tables) : std::vector<Embedding>();
  Contents contents{"AnnData"};
  if (embeddings.empty() && options.dataset)
    throw Error("no dataset " + excerpt(*options.dataset) + ": it has no embedding in obsm");
  if (embeddings.empty() && options.axes.empty()) contents.axes = axes_in_obs(root, columns, tables);

  // The columns are the same whichever embedding is chosen, so that choosing another only changes the axes.
  if (!embeddings.empty() && preference_of(embeddings.front()) == least_preferred) {
    if (std::vector<std::size_t> axes = axes_by_name(columns); !axes.empty())
      contents.choices.push_back({"obs", std::move(axes)});
  }
  std::vector<ColumnSource> further;
  for (Embedding& embedding : embeddings) {
    DatasetChoice& choice = contents.choices.emplace_back(DatasetChoice{embedding.name});
    const std::vector<std::size_t> axes = embedding.axes();
    for (const std::size_t axis : axes) {
      choice.axes.push_back(columns.size());
      columns.push_back(embedding.columns[axis]);
    }
    for (std::size_t i = 0; i < embedding.columns.size(); ++i) {
      if (std::ranges::count(axes, i) == 0)
        further.emplace_back(std::move(embedding.columns[i])).info.is_on_request = true;
    }
  }
  std::ranges::move(gene_columns(root, obs.rows, tables), std::back_inserter(columns));
  std::ranges::move(further, std::back_inserter(columns));

  if (!embeddings.empty()) {
    const DatasetChoice& taken =
        contents.choices[options.dataset ? wanted_embedding(contents.choices, *options.dataset) : 0];
    contents.chosen = taken.name;
    contents.axes = taken.axes;
    if (!options.dataset && options.axes.empty()) note_choice(contents);
  }
  contents.table = std::make_shared<GatheredTable>(obs.rows, std::move(columns),
                                                   contents.axes.empty() ? 0 : contents.axes[0]);
  return contents;
}

}  // namespace nearglow
