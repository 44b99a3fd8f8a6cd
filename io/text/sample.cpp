#include "io/text/sample.h"

#include <algorithm>
#include <functional>
#include <map>

#include "dataset/number.h"
#include "io/limits.h"

namespace nearglow {
namespace {

CellKind kind_of(std::string_view cell) {
  if (is_number(cell)) return CellKind::number;
  return is_missing(cell) ? CellKind::missing : CellKind::word;
}

std::vector<SampleLine> first_lines(std::string_view text, std::size_t offset, const Dialect& dialect) {
  constexpr std::size_t most_lines = 1000;
  constexpr std::size_t most_cells = 3 * max_columns;
  std::vector<SampleLine> lines;
  std::size_t cells = 0;
  TextCursor cursor(text.substr(0, offset + max_line_bytes + 1), offset, dialect);
  while (lines.size() < most_lines && cells < most_cells && cursor.find_record()) {
    SampleLine& line = lines.emplace_back(SampleLine{cursor.offset()});
    bool has_more = true;
    while (has_more && line.cells.size() <= max_columns) {
      const RawCell cell = cursor.take_cell();
      line.cells.push_back({cell, kind_of(cell.text)});
      has_more = cursor.next_cell();
    }
    if (has_more) cursor.skip_line();
    line.end = cursor.offset();
    cells += line.cells.size();
  }
  return lines;
}

/// The most common cell count. A tie goes to the later line, since titles come first.
std::size_t usual_width(const std::vector<SampleLine>& lines) {
  const bool any_numeric = std::any_of(lines.begin(), lines.end(), std::mem_fn(&SampleLine::is_numeric));
  std::map<std::size_t, std::size_t> lines_of_width;
  std::size_t width = 0;
  for (const SampleLine& line : lines) {
    if (any_numeric && !line.is_numeric()) continue;
    const std::size_t count = ++lines_of_width[line.cells.size()];
    if (count >= lines_of_width[width]) width = line.cells.size();
  }
  return width;
}

}  // namespace

std::size_t SampleLine::count(CellKind kind) const {
  return std::ranges::count(cells, kind, &SampleCell::kind);
}

std::size_t SampleLine::filled_width() const {
  return cells.rend() - std::find_if(cells.rbegin(), cells.rend(),
                                     [](const SampleCell& cell) { return !cell.text.empty(); });
}

TextSample::TextSample(std::string_view text, std::size_t offset, const Dialect& dialect)
    : lines(first_lines(text, offset, dialect)), width(usual_width(lines)) {
  // The first line may be a header with some numbers for names, so its words are not held against a column.
  std::vector<int> lead(width);
  for (const SampleLine& line : lines) {
    if (line.cells.size() != width || !line.is_numeric()) continue;
    for (std::size_t column = 0; column < width; ++column) {
      if (line.cells[column].kind == CellKind::number) ++lead[column];
      if (line.cells[column].kind == CellKind::word && &line != &lines.front()) --lead[column];
    }
  }
  for (const int numbers_ahead : lead) {
    is_numeric.push_back(numbers_ahead > 0);
  }
}

}  // namespace nearglow
