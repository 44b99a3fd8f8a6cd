#include "io/text/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "io/text/sample.h"

namespace nearglow {
namespace {

struct Candidate {
  char separator;
  std::string_view name;
};

/// In tie-break order: a character that is rarer inside cells is stronger evidence of a separator.
constexpr std::array<Candidate, 5> candidates{
    {{'\t', "tabs"}, {';', "semicolons"}, {'|', "bars"}, {',', "commas"}, {blanks, "blanks"}}};

/// How well one separator makes a table of the sample.
struct Fit {
  Candidate candidate;
  std::size_t width = 0;
  std::size_t numeric_lines = 0;
  std::size_t names = 0;  ///< The cells of what seems to be the header.
  std::ptrdiff_t torn_cells = 0;
  bool is_regular = true;

  /// Titles contain spaces, and people align columns with runs of tabs, so those two must fit every line.
  bool header_fits() const {
    const bool is_space = candidate.separator == blanks || candidate.separator == '\t';
    return width > 1 && names == width && (is_regular || !is_space);
  }

  auto score() const {
    const bool has_names = names > 1 && candidate.separator != blanks;
    return std::tuple(width > 1, header_fits(), -torn_cells, has_names, is_regular);
  }
};

/// Whether a cell is fragments of numbers around another separator, like "5;2" if "1,5;2,5" is split at
/// commas.
bool is_torn(const SampleCell& cell) {
  return cell.kind == CellKind::word && !cell.is_quoted &&
         cell.text.find_first_not_of("0123456789+-.eE\t;|, ") == std::string_view::npos &&
         cell.text.find_first_of("\t;|, ") != std::string_view::npos;
}

Fit fit_of(const Candidate& candidate, std::string_view text, std::size_t offset) {
  const TextSample sample(text, offset, {.separator = candidate.separator, .labels_first = true});
  Fit fit{candidate, sample.width};

  for (const SampleLine& line : sample.lines) {
    fit.torn_cells += std::count_if(line.cells.begin(), line.cells.end(), is_torn);
    if (line.is_numeric()) {
      ++fit.numeric_lines;
      fit.is_regular = fit.is_regular && line.cells.size() == sample.width;
    } else if (fit.numeric_lines == 0 && line.count(CellKind::number) == 0 &&
               line.count(CellKind::word) > 0 && line.cells.size() > 1 && fit.names != sample.width) {
      fit.names = line.cells.size();
    }
  }

  return fit;
}

}  // namespace

Separator find_separator(std::string_view text, std::size_t offset) {
  std::vector<Fit> fits;
  std::size_t most_numeric = 0;
  for (const Candidate& candidate : candidates) {
    most_numeric = std::max(most_numeric, fits.emplace_back(fit_of(candidate, text, offset)).numeric_lines);
  }
  // A separator that fits the header stays a candidate even if it gives few numeric lines.
  std::erase_if(fits, [&](const Fit& fit) {
    return fit.numeric_lines * 2 < most_numeric && (!fit.header_fits() || fit.candidate.separator == blanks);
  });
  const auto best = std::ranges::max_element(fits, {}, &Fit::score);

  // Blanks also split at tabs and padded separators, so they count as ambiguous only if they give fewer
  // cells.
  const auto rival = std::find_if(std::next(best), fits.end(), [&](const Fit& fit) {
    return fit.score() == best->score() &&
           fit.numeric_lines >= std::max<std::size_t>(best->numeric_lines, 1) &&
           (fit.candidate.separator != blanks ||
            (fit.width < best->width && best->candidate.separator == ','));
  });
  if (rival == fits.end()) return {best->candidate.separator};
  return {
      best->candidate.separator,
      fmt::format("the separator is ambiguous: cells were split at {}; --separator '{}' splits them at {}",
                  best->candidate.name, rival->candidate.separator, rival->candidate.name)};
}

}  // namespace nearglow
