#include "dataset/filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/polygon.h"
#include "dataset/cells.h"
#include "dataset/table_scan.h"
#include "dataset/text_matcher.h"

namespace nearglow {

template <class Archive>
void serialize(Archive& archive, Condition::Column& column) {
  transfer(archive, column.index);
}

template <class Archive>
void serialize(Archive& /*archive*/, Condition::RowNumber& /*number*/) {}

template <class Archive>
void serialize(Archive& archive, Condition& root) {
  for (std::vector<Condition*> pending{&root}; !pending.empty();) {
    auto& [kind, parts, left, right, accepted, by_wall_clock, quoted, numbers, texts] = *pending.back();
    pending.pop_back();
    std::size_t count = parts.size();
    transfer(archive, kind, count, left, right, accepted, by_wall_clock, quoted, numbers, texts);
    parts.resize(count);
    for (Condition& part : parts) {
      pending.push_back(&part);
    }
  }
}

namespace {

/// 1 for each row of a batch that matches, and 0 for the others.
using Mask = std::vector<std::uint8_t>;

/// Tests consecutive rows of a table.
class Batch {
 public:
  Batch(const TablePart& part, Row first, Row last)
      : table_(part.table), first_(first), first_number_(part.first_row + first), size_(last - first) {}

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
    for (Row row = first_number_; row < first_number_ + size_; ++row) {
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
        std::iota(rounded.begin(), rounded.end(), static_cast<double>(batch.first_number_));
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
  Row first_number_;  ///< In the whole table.
  std::size_t size_;
};

/// Batches of `most_rows` are rounded to a multiple of 64 rows, so that threads share no word of the bit set.
RowSet choose(const TablePart& part, Row most_rows, const std::function<Mask(const Batch&)>& test) {
  RowSet chosen(part.table.rows());
  in_parallel(chosen.rows(), std::max<Row>(most_rows / 64, 1) * 64, part.progress, [&](Row first, Row last) {
    const Mask mask = test(Batch(part, first, last));
    const std::span<std::uint64_t> words = chosen.words().subspan(first / 64);
    for (std::size_t i = 0; i < mask.size(); ++i) {
      words[i / 64] |= std::uint64_t{mask[i]} << i % 64;
    }
  });
  return chosen;
}

RowSet choose_meeting(const TablePart& part, const std::shared_ptr<Condition>& condition) {
  return choose(part, table_batch_rows, [&](const Batch& batch) { return batch.meets(*condition); });
}

RowSet choose_containing(const TablePart& part, const std::vector<std::size_t>& columns,
                         const std::string& text) {
  if (columns.empty()) return RowSet(part.table.rows());
  const TextMatcher matcher(text);
  return choose(part, 4 * table_batch_rows / columns.size(), [&](const Batch& batch) {
    const std::vector<Cell> cells = batch.cells(columns);
    return batch.each([&](std::size_t i) {
      return std::ranges::any_of(std::span(cells).subspan(i * columns.size(), columns.size()),
                                 [&](const Cell& cell) { return matcher.is_in(cell); });
    });
  });
}

RowSet choose_within(const TablePart& part, const std::vector<std::size_t>& axes,
                     const std::vector<glm::dvec2>& corners) {
  const Polygon polygon(corners);
  const Outline outline = polygon.outline();
  return choose(part, table_batch_rows, [&](const Batch& batch) {
    const std::vector<double> places = batch.numbers(std::span(axes).first(2));
    return batch.each([&](std::size_t i) { return outline.contains({places[2 * i], places[2 * i + 1]}); });
  });
}

}  // namespace

RowSet rows_where(const Table& table, Condition condition, const ProgressRange& progress) {
  return select_rows<choose_meeting>(table, progress, std::make_shared<Condition>(std::move(condition)));
}

RowSet rows_containing(const Table& table, std::string_view text, const ProgressRange& progress) {
  if (table.rows() == 0) return RowSet(0);
  std::vector<std::size_t> columns = table.listed_columns();
  if (!TextMatcher(text).may_be_in_a_number()) {
    const std::vector<Cell> first = table.record(0);
    std::erase_if(columns, [&](std::size_t column) {
      return !std::holds_alternative<std::string>(first[column]) &&
             !std::holds_alternative<std::monostate>(first[column]);
    });
  }
  return select_rows<choose_containing>(table, progress, columns, std::string(text));
}

RowSet rows_within(const Records& records, std::span<const glm::dvec2> corners,
                   const ProgressRange& progress) {
  return select_rows<choose_within>(*records.table, progress, records.axes,
                                    std::vector(corners.begin(), corners.end()));
}

}  // namespace nearglow
