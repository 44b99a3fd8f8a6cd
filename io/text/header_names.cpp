#include "io/text/header_names.h"

#include <algorithm>
#include <set>

#include "dataset/number.h"
#include "io/axes.h"

namespace nearglow {
namespace {

/// The names in `text`, if it has `width` cells and none is a number.
Names split_names(std::string_view text, char separator, std::size_t width) {
  const Dialect dialect{separator};
  SampleLine line;
  bool has_number = false;
  TextCursor(text, 0, dialect).for_each_cell([&](std::size_t column, const RawCell& cell) {
    if (column > 2 * width) return;  // Each name may have a unit after it.
    line.cells.push_back({cell});
    has_number = has_number || is_number(cell.text);
  });
  Names names = names_in(line, separator);
  return names.size() == width && !has_number ? names : Names();
}

/// "# x y", "//X Y Z" or "# Columns: x, y". Their separator may differ from that of the records.
Names names_in_comment(std::string_view line, std::size_t width, char separator) {
  const std::string_view plain = line.substr(std::min(line.find_first_not_of("#/%"), line.size()));
  const std::string_view after_label = plain.substr(plain.find(':') + 1);
  const bool mark_is_a_name = separator != blanks && plain.starts_with(separator);
  for (const std::string_view text : {mark_is_a_name ? line : after_label, plain}) {
    for (const char between : {separator == blanks ? ',' : separator, ',', blanks}) {
      if (Names names = split_names(text, between, width); !names.empty()) return names;
    }
  }
  return {};
}

}  // namespace

Names names_in(const SampleLine& line, char separator) {
  Names names;
  for (const SampleCell& cell : line.cells) {
    if (separator == blanks && !names.empty() && cell.text.find_first_of("([") == 0) {
      names.back() += ' ' + cell.decoded();
    } else {
      names.push_back(cell.decoded());
    }
  }
  return names;
}

Names names_in_preamble(std::string_view preamble, const TextSample& sample, char separator) {
  constexpr int most_lines = 32;
  Names nearest;
  for (int above = 0; above < most_lines; ++above) {
    preamble = preamble.substr(0, preamble.find_last_not_of(" \t\r\n") + 1);
    std::string_view line = preamble.substr(preamble.find_last_of("\r\n") + 1);
    preamble.remove_suffix(line.size());
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));

    Names names = names_in_comment(line, sample.width, separator);
    if (names_coordinates(names, sample)) return names;
    if (above == 0 && comment_mark_bytes(line) > 0) nearest = std::move(names);
  }
  return nearest;
}

bool names_coordinates(const Names& names, const TextSample& sample) {
  Names numeric;
  for (std::size_t column = 0; column < std::min(names.size(), sample.width); ++column) {
    if (sample.is_numeric[column]) numeric.push_back(names[column]);
  }
  const std::vector<NamedAxes> found = named_axes(numeric);
  return !found.empty() && found.front().clue != NamedAxes::Clue::any_series;
}

bool omits_row_names(const Names& names, const TextSample& sample, std::size_t header) {
  if (names.size() + 1 != sample.width || names.front().empty()) return false;
  std::set<std::string_view> row_names;
  bool fills_last_column = false;
  for (std::size_t i = header + 1; i < sample.lines.size(); ++i) {
    const SampleLine& line = sample.lines[i];
    if (!line.is_numeric()) continue;
    const SampleCell& first = line.cells.front();
    const bool is_name = first.is_quoted || first.kind == CellKind::word || is_count(first.text);
    if (line.cells.size() != sample.width || !is_name || !row_names.insert(first.text).second) return false;
    fills_last_column = fills_last_column || line.filled_width() == sample.width;
  }
  Names shifted = names;
  shifted.emplace(shifted.begin());
  return fills_last_column && (names_coordinates(shifted, sample) || !names_coordinates(names, sample));
}

}  // namespace nearglow
