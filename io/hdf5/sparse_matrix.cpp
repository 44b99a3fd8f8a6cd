#include "io/hdf5/sparse_matrix.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

void read_list(const Table& list, Row first, Row count, std::vector<double>& numbers) {
  numbers.resize(count);
  list.read_numbers(std::array<std::size_t, 1>{0}, first, numbers);
}

}  // namespace

SparseMatrix::SparseMatrix(std::string name, Layout layout, Row rows, std::size_t columns, Arrays arrays)
    : name_(std::move(name)), layout_(layout), rows_(rows), columns_(columns), arrays_(std::move(arrays)) {
  if (arrays_.indices->rows() != arrays_.values->rows() ||
      arrays_.pointers->rows() != (layout_ == Layout::csr ? rows_ : columns_) + 1)
    fail();
}

void SparseMatrix::fail() const {
  throw Error("it is damaged: the indices of the sparse matrix " + excerpt(name_) + " do not fit its shape");
}

std::vector<Row> SparseMatrix::entry_starts(Row first, Row count) const {
  std::vector<double> pointers;
  read_list(*arrays_.pointers, first, count + 1, pointers);
  std::vector<Row> starts;
  double least = 0;
  for (const double pointer : pointers) {
    if (!(pointer >= least && pointer <= static_cast<double>(arrays_.values->rows()))) fail();
    least = pointer;
    starts.push_back(static_cast<Row>(pointer));
  }
  return starts;
}

void SparseMatrix::read_indices(Row begin, Row end, Row limit, std::vector<double>& indices) const {
  constexpr Row entries_per_read = 32 << 10;
  read_list(*arrays_.indices, begin, std::min(entries_per_read, end - begin), indices);
  const auto is_outside = [most = static_cast<double>(limit)](double index) {
    return !(index >= 0 && index < most);
  };
  if (std::ranges::any_of(indices, is_outside)) fail();
}

void SparseMatrix::add_from_rows(std::size_t column, Row first, std::span<double> out) const {
  const std::vector<Row> starts = entry_starts(first, out.size());
  std::vector<double> indices;
  std::vector<Row> found;
  std::vector<double> values;
  for (Row begin = starts.front(); begin < starts.back(); begin += indices.size()) {
    read_indices(begin, starts.back(), columns_, indices);
    found.clear();
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (indices[i] == static_cast<double>(column)) found.push_back(begin + i);
    }
    if (found.empty()) continue;
    read_list(*arrays_.values, found.front(), found.back() - found.front() + 1, values);
    for (const Row entry : found) {
      out[std::ranges::upper_bound(starts, entry) - starts.begin() - 1] += values[entry - found.front()];
    }
  }
}

void SparseMatrix::add_from_column(std::size_t column, Row first, std::span<double> out) const {
  const std::vector<Row> starts = entry_starts(column, 1);
  std::vector<double> indices;
  std::vector<double> values;
  for (Row begin = starts.front(); begin < starts.back(); begin += indices.size()) {
    read_indices(begin, starts.back(), rows_, indices);
    read_list(*arrays_.values, begin, indices.size(), values);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto row = static_cast<Row>(indices[i]);
      if (row >= first && row - first < out.size()) out[row - first] += values[i];
    }
  }
}

void SparseMatrix::read_column(std::size_t column, Row first, std::span<double> out) const {
  std::ranges::fill(out, 0);
  layout_ == Layout::csr ? add_from_rows(column, first, out) : add_from_column(column, first, out);
}

}  // namespace nearglow
