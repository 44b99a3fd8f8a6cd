#include "dataset/filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/polygon.h"
#include "dataset/cells.h"
#include "dataset/text_matcher.h"

namespace nearglow {
namespace {

/// 1 for each row of a batch that matches, and 0 for the others.
using Mask = std::vector<std::uint8_t>;

/// Tests consecutive rows of a table.
class Batch {
 public:
  Batch(const Table& table, Row first, Row last) : table_(table), first_(first), size_(last - first) {}

  template <class Test>
  Mask each(const Test& test) const {
    Mask mask(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      mask[i] = test(i) ? 1 : 0;
    }
    return mask;
  }

  std::vector<Cell> cells(std::span<const std::size_t> columns) const {
    std::vector<Cell> cells(size_ * columns.size());
    table_.read_cells(columns, first_, cells);
    return cells;
  }

  std::vector<double> numbers(std::span<const std::size_t> columns) const {
    std::vector<double> numbers(size_ * columns.size());
    table_.read_numbers(columns, first_, numbers);
    return numbers;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth.
  Mask meets(const Condition& condition) const {
    if (condition.kind == Condition::compares_numbers) return compare_numbers(condition);
    if (condition.kind == Condition::among_numbers) return find_numbers(condition);
    if (condition.parts.empty()) return test_text(condition);
    Mask mask(size_, condition.kind == Condition::any ? 0 : 1);
    for (const Condition& part : condition.parts) {
      const Mask met = meets(part);
      for (std::size_t i = 0; i < size_; ++i) {
        mask[i] = condition.kind == Condition::any
                      ? mask[i] | met[i]
                      : mask[i] & (met[i] ^ (condition.kind == Condition::none ? 1 : 0));
      }
    }
    return mask;
  }

 private:
  template <class Value>
  static bool accepts(const Condition& condition, const Value& left, const Value& right) {
    const int order = int{left < right} * Condition::less | int{left == right} * Condition::equal |
                      int{left > right} * Condition::greater;
    return (condition.accepted & order) != 0;
  }

  std::vector<Cell> cells_of(const Condition::Operand& operand) const {
    if (const auto* column = std::get_if<Condition::Column>(&operand)) return cells({&column->index, 1});
    std::vector<Cell> rows;
    for (Row row = first_; row < first_ + size_; ++row) {
      rows.emplace_back(row);
    }
    return rows;
  }

  ColumnInfo info_of(const Condition::Operand& operand) const {
    const auto* column = std::get_if<Condition::Column>(&operand);
    return column != nullptr ? table_.info(column->index) : ColumnInfo{};
  }

  /// An operand's numbers. Its cells are read only to break ties from 2^53 up, where different integers round
  /// to the same double.
  class Numbers {
   public:
    Numbers(const Batch& batch, const Condition::Operand& operand)
        : info(batch.info_of(operand)), batch_(batch), operand_(operand) {
      if (const auto* column = std::get_if<Condition::Column>(&operand)) {
        rounded = batch.numbers({&column->index, 1});
      } else if (const auto* literal = std::get_if<ExactNumber>(&operand)) {
        rounded.assign(batch.size_, literal->rounded);
      } else {
        rounded.resize(batch.size_);
        std::iota(rounded.begin(), rounded.end(), static_cast<double>(batch.first_));
      }
    }

    ExactNumber exact(std::size_t i) {
      if (const auto* literal = std::get_if<ExactNumber>(&operand_)) return *literal;
      if (!may_be_rounded_in(info, rounded[i])) return {rounded[i]};
      return exact_number(rounded[i], cell(i), info);
    }

    const Cell& cell(std::size_t i) {
      if (cells_.empty()) cells_ = batch_.cells_of(operand_);
      return cells_[i];
    }

    void convert_to_seconds(const TimeUnit& unit) {
      std::ranges::transform(rounded, rounded.begin(), [&](double ticks) { return unit.seconds_at(ticks); });
    }

    ColumnInfo info;
    std::vector<double> rounded;

   private:
    const Batch& batch_;
    const Condition::Operand& operand_;
    std::vector<Cell> cells_;
  };

  Mask compare_numbers(const Condition& condition) const {
    Numbers left(*this, condition.left);
    Numbers right(*this, condition.right);
    const bool converts = left.info.time && right.info.time && left.info.time->unit != right.info.time->unit;
    if (converts) {
      left.convert_to_seconds(left.info.time->unit);
      right.convert_to_seconds(right.info.time->unit);
    }
    return each([&](std::size_t i) {
      const double one = left.rounded[i];
      if (condition.quoted && std::isnan(one))
        return !is_missing_cell(left.cell(i), left.info) &&
               accepts(condition, text_of(left.cell(i)), *condition.quoted);
      if (one != right.rounded[i] || !may_be_rounded_in(left.info, one) || converts)
        return accepts(condition, one, right.rounded[i]);
      return accepts(condition, left.exact(i).remainder, right.exact(i).remainder);
    });
  }

  Mask find_numbers(const Condition& condition) const {
    Numbers left(*this, condition.left);
    const std::vector<ExactNumber>& items = condition.numbers;
    return each([&](std::size_t i) {
      const auto found = std::ranges::lower_bound(items, left.rounded[i], {}, &ExactNumber::rounded);
      return found != items.end() && found->rounded == left.rounded[i] &&
             std::binary_search(found, items.end(), left.exact(i));
    });
  }

  Mask test_text(const Condition& condition) const {
    const std::vector<Cell> left = cells_of(condition.left);
    if (condition.kind == Condition::missing)
      return each(
          [&, info = info_of(condition.left)](std::size_t i) { return is_missing_cell(left[i], info); });
    const auto text_at = [&](std::size_t i) {
      return condition.by_wall_clock ? wall_clock_text(text_of(left[i])) : text_of(left[i]);
    };
    if (condition.kind == Condition::among_texts)
      return each([&](std::size_t i) { return std::ranges::binary_search(condition.texts, text_at(i)); });
    if (condition.kind == Condition::contains) {
      const TextMatcher matcher(std::get<std::string>(condition.right));
      return each([&](std::size_t i) { return matcher.is_in(left[i]); });
    }
    if (const auto* text = std::get_if<std::string>(&condition.right)) {
      return each([&](std::size_t i) {
        const std::string value = text_at(i);
        return (!value.empty() || text->empty()) && accepts(condition, value, *text);
      });
    }
    const std::vector<Cell> right = cells_of(condition.right);
    return each([&](std::size_t i) {
      const std::string one = text_of(left[i]);
      const std::string other = text_of(right[i]);
      return !one.empty() && !other.empty() && accepts(condition, one, other);
    });
  }

  const Table& table_;
  Row first_;
  std::size_t size_;
};

/// Batches of `most_rows` are rounded to a multiple of 64 rows, so that threads share no word of the bit set.
RowSet choose(const Table& table, Row most_rows, const ProgressRange& progress,
              const std::function<Mask(const Batch&)>& test) {
  RowSet chosen(table.rows());
  in_parallel(table.rows(), std::max<Row>(most_rows / 64, 1) * 64, progress, [&](Row first, Row last) {
    const Mask mask = test(Batch(table, first, last));
    const std::span<std::uint64_t> words = chosen.words().subspan(first / 64);
    for (std::size_t i = 0; i < mask.size(); ++i) {
      words[i / 64] |= std::uint64_t{mask[i]} << i % 64;
    }
  });
  return chosen;
}

}  // namespace

RowSet rows_where(const Table& table, const Condition& condition, const ProgressRange& progress) {
  return choose(table, table_batch_rows, progress,
                [&](const Batch& batch) { return batch.meets(condition); });
}

RowSet rows_containing(const Table& table, std::string_view text, const ProgressRange& progress) {
  if (table.rows() == 0) return RowSet(0);
  const TextMatcher matcher(text);
  std::vector<std::size_t> columns = table.listed_columns();
  if (!matcher.may_be_in_a_number()) {
    const std::vector<Cell> first = table.record(0);
    std::erase_if(columns, [&](std::size_t column) {
      return !std::holds_alternative<std::string>(first[column]) &&
             !std::holds_alternative<std::monostate>(first[column]);
    });
  }
  if (columns.empty()) return RowSet(table.rows());
  return choose(table, 4 * table_batch_rows / columns.size(), progress, [&](const Batch& batch) {
    const std::vector<Cell> cells = batch.cells(columns);
    return batch.each([&](std::size_t i) {
      return std::ranges::any_of(std::span(cells).subspan(i * columns.size(), columns.size()),
                                 [&](const Cell& cell) { return matcher.is_in(cell); });
    });
  });
}

RowSet rows_within(const Records& records, std::span<const glm::dvec2> corners,
                   const ProgressRange& progress) {
  const Polygon polygon(corners);
  const Outline outline = polygon.outline();
  return choose(*records.table, table_batch_rows, progress, [&](const Batch& batch) {
    const std::vector<double> places = batch.numbers(std::span(records.axes).first(2));
    return batch.each([&](std::size_t i) { return outline.contains({places[2 * i], places[2 * i + 1]}); });
  });
}

}  // namespace nearglow
