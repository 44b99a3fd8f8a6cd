#include <algorithm>
#include <cmath>

#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "io/frames/text_trajectory.h"

namespace nearglow {
namespace {

/// Unlike with_columns, it parses each line once for all the columns that are read together.
class AffineTable final : public Table {
 public:
  AffineTable(TextTable text, std::vector<AffineColumn> added)
      : text_(std::move(text)), added_(std::move(added)), names_(text_.names()) {
    std::ranges::transform(added_, std::back_inserter(names_), &AffineColumn::name);
  }

  Row rows() const override { return text_.rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  bool is_typed() const override { return false; }
  bool is_on_disk() const override { return text_.is_on_disk(); }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    std::vector<std::size_t> stored(columns.begin(), columns.end());
    std::ranges::replace_if(
        stored, [&](std::size_t column) { return is_added(column); }, 0);
    text_.read_cells(stored, first, out);
    if (std::ranges::equal(stored, columns)) return;
    std::vector<double> numbers(out.size());
    read_numbers(columns, first, numbers);
    for (std::size_t i = 0; i < out.size(); ++i) {
      if (is_added(columns[i % columns.size()])) out[i] = std::isnan(numbers[i]) ? "" : text_of(numbers[i]);
    }
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    if (std::ranges::none_of(columns, [&](std::size_t column) { return is_added(column); }))
      return text_.read_numbers(columns, first, out);

    std::vector<std::size_t> sources;
    std::vector<AffineColumn> sums;  // Their terms name places in `sources`.
    for (const std::size_t column : columns) {
      sums.push_back(is_added(column) ? added_[column - text_.names().size()]
                                      : AffineColumn{.terms = {{column, 1}}});
      for (auto& [source, factor] : sums.back().terms) {
        if (std::ranges::count(sources, source) == 0) sources.push_back(source);
        source = std::ranges::find(sources, source) - sources.begin();
      }
    }
    const Row count = out.size() / columns.size();
    Buffer<double> numbers(count * sources.size(), "a batch of atoms");
    text_.read_numbers(sources, first, numbers.span());
    auto next = out.begin();
    for (Row row = 0; row < count; ++row) {
      for (const AffineColumn& sum : sums) {
        double value = 0;
        for (const auto& [source, factor] : sum.terms) {
          value += factor * numbers[row * sources.size() + source];
        }
        *next++ = sum.offset + value;
      }
    }
  }

 private:
  bool is_added(std::size_t column) const { return column >= text_.names().size(); }

  TextTable text_;
  std::vector<AffineColumn> added_;
  std::vector<std::string> names_;
};

}  // namespace

std::shared_ptr<const Table> with_affine_columns(TextTable table, std::vector<AffineColumn> added) {
  return std::make_shared<AffineTable>(std::move(table), std::move(added));
}

}  // namespace nearglow
