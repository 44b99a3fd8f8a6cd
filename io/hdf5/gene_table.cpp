#include "io/hdf5/gene_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "core/tiles.h"
#include "dataset/column_names.h"
#include "io/bytes/file_error.h"
#include "io/hdf5/data_frame.h"
#include "io/limits.h"

namespace nearglow {
namespace {

SparseMatrix sparse_matrix_in(const Hdf5Node& group, Row cells, std::size_t genes, Hdf5Tables& tables) {
  // Before AnnData 0.7, the attributes had other names.
  const bool is_old = !group.text("h5sparse_format").empty();
  const std::string format = group.text(is_old ? "h5sparse_format" : "encoding-type");
  const std::vector shape{static_cast<double>(cells), static_cast<double>(genes)};
  if ((!format.starts_with("csr") && !format.starts_with("csc")) ||
      group.numbers(is_old ? "h5sparse_shape" : "shape") != shape)
    throw Unreadable(excerpt(group.path()) + " is not a CSR or CSC matrix of the cells and the genes");
  const auto list = [&](const char* name) {
    const Hdf5Array array(group.at(name));
    if (array.shape.size() != 1 || !array.type.is_plain())
      throw Unreadable(excerpt(array.node.path()) + " is not a list of numbers");
    return tables.lazy_table_of(array);
  };
  using enum SparseMatrix::Layout;
  return {group.path(), format.starts_with("csr") ? csr : csc, cells, genes,
          SparseMatrix::Arrays{list("data"), list("indices"), list("indptr")}};
}

/// The index, unless that holds Ensembl's identifiers and a column holds the symbols, as in CELLxGENE's
/// files.
std::vector<std::string> gene_names(const DataFrame& var) {
  std::vector<std::string> names = texts_of(var.columns.front());
  const auto identifiers =
      std::ranges::count_if(names, [](const std::string& name) { return name.starts_with("ENS"); });
  if (2 * identifiers <= std::ssize(names)) return names;
  for (const char* symbols : {"feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol"}) {
    const auto column = std::ranges::find(var.columns, symbols, &ColumnSource::name);
    if (column == var.columns.end()) continue;
    std::ranges::transform(
        texts_of(*column), names, names.begin(),
        [](const std::string& symbol, const std::string& id) { return symbol.empty() ? id : symbol; });
    break;
  }
  return names;
}

}  // namespace

GeneTable::GeneTable(const Hdf5Node& matrix, Row cells, std::vector<std::string> names, Hdf5Tables& tables)
    : bytes_(tables.bytes()),
      file_name_(tables.file_name()),
      rows_(cells),
      names_(distinct_names(std::move(names))) {
  if (matrix.is_group()) {
    sparse_ = sparse_matrix_in(matrix, rows_, names_.size(), tables);
  } else {
    const Hdf5Array array(matrix);
    if (array.shape != std::vector<std::uint64_t>{rows_, names_.size()} || !array.type.is_plain())
      throw Unreadable(excerpt(matrix.path()) +
                       " does not have a row for each cell and a column for each gene");
    dense_ = tables.lazy_table_of(array);
  }
  info_ = {.storage = (sparse_ ? sparse_->values() : *dense_).info(0).storage, .is_on_request = true};
  if (info_.storage == ColumnInfo::Storage::text)
    throw Unreadable(excerpt(matrix.path()) + " does not hold numbers");
}

Buffer<char> GeneTable::read_gene(std::size_t gene, RowRange rows) const {
  return naming_errors(file_name_, [&] {
    Buffer<char> bytes(rows.count * sizeof(double), "a gene's values");
    const std::span values(reinterpret_cast<double*>(bytes.data()), rows.count);
    sparse_ ? sparse_->read_column(gene, rows.first, values)
            : dense_->read_numbers({&gene, 1}, rows.first, values);
    return bytes;
  });
}

/// A gene is cached in blocks of rows, so that the threads of a scan share the work, and it can be cancelled.
void GeneTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  bytes_->require_unchanged();
  constexpr Row few_rows = 64;  // As for a tooltip or a sample, which are not worth a block.
  const bool is_by_gene = sparse_ && sparse_->layout() == SparseMatrix::Layout::csc;
  const Row block_rows = is_by_gene ? rows_ : table_batch_rows;
  const Row rows = out.size() / std::max<std::size_t>(columns.size(), 1);
  for (Row done = 0, count = 0; done < rows; done += count) {
    const Row row = first + done;
    const Row block_start = row - row % block_rows;
    const RowRange block_range{block_start, std::min(block_rows, rows_ - block_start)};
    count = std::min(rows - done, block_range.end() - row);
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      const std::size_t gene = columns[slot];
      const std::uint64_t index = gene * divide_up(rows_, block_rows) + row / block_rows;
      const bool is_direct = rows <= few_rows && !is_by_gene && !cache_.has(index);
      const Block block = is_direct ? std::make_shared<const Buffer<char>>(read_gene(gene, {row, count}))
                                    : cache_.get(index, [&] { return read_gene(gene, block_range); });
      const double* const values =
          reinterpret_cast<const double*>(block->data()) + (is_direct ? 0 : row - block_start);
      for (Row i = 0; i < count; ++i) {
        out[(done + i) * columns.size() + slot] = values[i];
      }
    }
  }
}

void GeneTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  std::vector<double> numbers(out.size());
  read_numbers(columns, first, numbers);
  std::ranges::transform(numbers, out.begin(), [&](double number) -> Cell {
    if (info_.storage == ColumnInfo::Storage::float32) return to_float(number);
    if (info_.storage == ColumnInfo::Storage::integer && std::abs(number) < 0x1p63)
      return static_cast<std::int64_t>(number);
    return number;
  });
}

std::vector<ColumnSource> gene_columns(const Hdf5Node& root, Row cells, Hdf5Tables& tables) {
  std::vector<ColumnSource> columns;
  // Before AnnData 0.7, raw was no group.
  for (const std::string folder : {"", "raw/", "raw."}) {
    tables.unless_unreadable([&] {
      const std::optional<Hdf5Node> matrix = root.find(folder + "X");
      if (!matrix || matrix->text("encoding-type") == "null") return;
      const DataFrame var = read_data_frame(root.at(folder + "var"), root.find("uns"), tables);
      if (var.rows == 0) return;
      if (var.rows > max_columns)
        throw Unreadable(fmt::format("{} has {}, and the limit is {}", excerpt(matrix->path()),
                                     counted(var.rows, "column"), format_count(max_columns)));
      const auto genes = std::make_shared<GeneTable>(*matrix, cells, gene_names(var), tables);
      for (ColumnSource& gene : column_sources(genes, genes->names())) {
        if (!folder.empty()) gene.name.insert(0, "raw.");
        columns.push_back(std::move(gene));
      }
    });
  }
  return columns;
}

}  // namespace nearglow
