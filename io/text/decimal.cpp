#include "io/text/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "core/rank_calls.h"
#include "core/text.h"
#include "dataset/number.h"
#include "io/bytes/window.h"

namespace nearglow {
namespace {

/// What cells show about their decimal mark.
struct Evidence {
  bool needs_point = false;  ///< Some cell is a number only with a decimal point, as "1.5" is.
  bool needs_comma = false;
  std::string ambiguous_cell;  ///< The first that is a number with either mark.
  Row ambiguous_row = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, needs_point, needs_comma, ambiguous_cell, ambiguous_row);
  }

  bool is_decisive() const { return needs_point != needs_comma; }

  void add(std::string_view cell, Row row) {
    const auto is_mark = [](char c) { return c == '.' || c == ','; };
    const auto last_mark = std::find_if(cell.rbegin(), cell.rend(), is_mark);
    if (last_mark == cell.rend()) return;
    // Fast path for most cells: a mark that the column is already known to need adds no evidence.
    if ((*last_mark == '.' ? needs_point : needs_comma) && !(needs_point && needs_comma)) return;

    const bool fits_point = parse_number(cell, '.').has_value();
    const bool fits_comma = parse_number(cell, ',').has_value();
    add({fits_point && !fits_comma, fits_comma && !fits_point,
         std::string(fits_point && fits_comma ? cell : ""), row});
  }

  void add(const Evidence& other) {
    needs_point = needs_point || other.needs_point;
    needs_comma = needs_comma || other.needs_comma;
    if (!other.ambiguous_cell.empty() && (ambiguous_cell.empty() || other.ambiguous_row < ambiguous_row)) {
      ambiguous_cell = other.ambiguous_cell;
      ambiguous_row = other.ambiguous_row;
    }
  }
};

void add_columns(std::vector<Evidence>& all, const std::vector<Evidence>& more) {
  for (std::size_t column = 0; column < all.size(); ++column) {
    all[column].add(more[column]);
  }
}

/// Ranks that open the file together each read a part.
std::vector<Evidence> gather(const TextIndex& index, const ProgressRange& progress) {
  const std::shared_ptr<Rank> rank = index.text().rank();
  const RowRange own = even_share(rank.get(), index.rows());
  constexpr Row batch_rows = 32 << 10;
  std::vector<Evidence> of_own(index.columns());
  std::mutex merging;
  in_parallel(own.count, batch_rows, progress, [&](Row begin, Row end) {
    std::vector<Evidence> batch(of_own.size());
    Row row = own.first + begin;
    index.for_each_record(row, end - begin, [&](TextCursor& cursor) {
      cursor.for_each_cell([&](std::size_t column, const RawCell& cell) {
        if (!cell.text.empty() && column < batch.size()) batch[column].add(cell.text, row);
      });
      ++row;
    });
    const std::scoped_lock lock(merging);
    add_columns(of_own, batch);
  });
  std::vector<Evidence> all(index.columns());
  for (const std::vector<Evidence>& some : all_gathered(rank.get(), std::move(of_own))) {
    add_columns(all, some);
  }
  return all;
}

struct Verdict {
  char mark;
  bool is_sure;
};

Verdict judge(const Evidence& column, const Evidence& file, char separator) {
  if (column.is_decisive()) return {column.needs_comma ? ',' : '.', true};
  if (column.ambiguous_cell.empty()) return {'.', true};
  // In a column that mixes both decimal marks, a cell's own mark is probably its decimal mark.
  const char own = column.ambiguous_cell.find(',') == std::string_view::npos ? '.' : ',';
  if (column.needs_comma) return {own, false};

  const bool others_agree = file.is_decisive() && file.needs_comma == (own == ',');
  if (others_agree) return {own, true};
  if (own == ',') return {file.is_decisive() || separator == ',' ? '.' : ',', false};
  // Locales that separate cells with semicolons use the point as a thousands separator.
  if (separator == ';') return {file.is_decisive() ? ',' : '.', false};
  return {'.', !file.needs_comma || separator == ','};
}

}  // namespace

std::vector<DecimalMark> find_decimal_marks(const TextIndex& index, std::size_t body_offset,
                                            const ProgressRange& progress) {
  std::vector<DecimalMark> marks(index.columns());
  const char separator = index.dialect().separator;
  const bool may_have_comma = separator == ','
                                  ? index.quotes_a_number_comma()
                                  : find_in_file(index.text(), ",", body_offset) != std::string_view::npos;
  if (!may_have_comma && separator != ';') return marks;

  const std::vector<Evidence> columns = gather(index, progress);
  Evidence file;
  for (const Evidence& column : columns) {
    file.add(column);
  }
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const auto [mark, is_sure] = judge(columns[i], file, separator);
    marks[i].mark = mark;
    if (is_sure) continue;
    const std::string_view cell = columns[i].ambiguous_cell;
    marks[i].doubt =
        fmt::format("{} in row {} is ambiguous, and was read as {}; --decimal '{}' reads it as {}",
                    excerpt(cell), columns[i].ambiguous_row, parse_number(cell, mark).value(),
                    other_mark(mark), parse_number(cell, other_mark(mark)).value());
  }
  return marks;
}

}  // namespace nearglow
