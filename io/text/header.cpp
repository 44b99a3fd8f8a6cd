#include "io/text/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/text/header_names.h"

namespace nearglow {
namespace {

bool is_unit(std::string_view cell) {
  static const std::vector<std::string> units = split(
      "m km cm mm um µm nm ft feet px s ms % ° rad deg dd degree degrees degrees_east degrees_north "
      "metre metres meter meters",
      " ");
  return cell.find_first_of("([") == 0 || std::ranges::count(units, folded(cell)) > 0;
}

/// Finds the header by what each sampled line holds in the columns that are numeric further down.
class HeaderFinder {
 public:
  HeaderFinder(std::string_view text, const TextSample& sample, char separator)
      : text_(text), sample_(sample), lines_(sample.lines), separator_(separator) {
    while (first_clean_ < lines_.size() && !is_clean_record(first_clean_)) {
      ++first_clean_;
    }
  }

  TextHeader find(std::optional<bool> wanted) const {
    const std::optional<std::size_t> header = find_line_of_names();
    const std::size_t first = header ? *header : find_first_record();
    if (wanted == false) return {.body_offset = lines_[first].begin};
    if (header) return header_at(*header);

    const Names above = names_in_preamble(text_.substr(0, lines_[first].begin), sample_, separator_);
    if (names_coordinates(above, sample_)) return {.names = above, .body_offset = lines_[first].begin};
    if (wanted == true) return header_at(first);
    if (!numbers_the_columns(first)) return {.names = above, .body_offset = lines_[first].begin};

    const bool names_no_index = sample_.is_numeric.front() && lines_[first].cells.front().text.empty();
    const bool is_header = names_no_index || has_only_fractions_below(first);
    TextHeader result = is_header ? header_at(first) : TextHeader{.body_offset = lines_[first].begin};
    result.doubt = fmt::format("line {} is ambiguous, and was read as {}; {} reads it as {}", line_of(first),
                               is_header ? "the header" : "a point", is_header ? "--no-header" : "--header",
                               is_header ? "a point" : "the header");
    return result;
  }

 private:
  std::uint64_t line_of(std::size_t line) const { return line_number(text_, lines_[line].begin); }

  /// The cells of one kind that a line has in the numeric columns.
  std::vector<std::string_view> in_numeric_columns(std::size_t line, CellKind kind) const {
    const std::vector<SampleCell>& cells = lines_[line].cells;
    std::vector<std::string_view> found;
    for (std::size_t column = 0; column < std::min(cells.size(), sample_.width); ++column) {
      if (sample_.is_numeric[column] && cells[column].kind == kind) found.push_back(cells[column].text);
    }
    return found;
  }

  bool is_clean_record(std::size_t line) const {
    return in_numeric_columns(line, CellKind::number).size() >= 2 &&
           in_numeric_columns(line, CellKind::word).empty();
  }

  bool is_units(std::size_t line) const {
    const std::vector<std::string_view> words = in_numeric_columns(line, CellKind::word);
    return !words.empty() && std::all_of(words.begin(), words.end(), is_unit) &&
           in_numeric_columns(line, CellKind::number).empty();
  }

  /// A line's names, each at its column's place.
  Names aligned_names(std::size_t line) const {
    Names names = names_in(lines_[line], separator_);
    if (omits_row_names(names, sample_, line)) names.emplace(names.begin());
    return names;
  }

  /// Whether a line could be the header even though it names no coordinates.
  bool has_shape_of_header(std::size_t line, const Names& names) const {
    const std::vector<std::string_view> numbers = in_numeric_columns(line, CellKind::number);
    const auto filled =
        std::count_if(names.begin(), names.end(), [](const std::string& name) { return !name.empty(); });
    const bool is_wide_enough = separator_ == blanks
                                    ? names.size() == sample_.width
                                    : names.size() + 1 >= lines_[first_clean_].filled_width();
    return is_wide_enough && filled >= 2 && std::all_of(numbers.begin(), numbers.end(), is_count);
  }

  /// With no record of numbers to compare with, the first line of several words is the header.
  std::optional<std::size_t> find_line_of_words() const {
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (lines_[line].count(CellKind::word) >= std::min<std::size_t>(sample_.width, 2) &&
          lines_[line].cells.size() >= sample_.width && lines_[line].count(CellKind::number) == 0) {
        return line;
      }
    }
    return std::nullopt;
  }

  /// The first line that names coordinates, even below a preamble with numbers in it. Failing that, the line
  /// above the records with the most distinct words in the numeric columns.
  std::optional<std::size_t> find_line_of_names() const {
    if (first_clean_ == lines_.size()) return find_line_of_words();
    constexpr std::size_t longest_preamble = 50;
    std::optional<std::size_t> best;
    std::tuple<bool, bool, std::size_t> best_score;
    for (std::size_t line = 0; line < std::min(std::max(first_clean_, longest_preamble), lines_.size());
         ++line) {
      if (line == first_clean_ && best) break;
      const std::vector<std::string_view> words = in_numeric_columns(line, CellKind::word);
      if (words.empty()) continue;
      const Names names = aligned_names(line);
      const bool has_shape = has_shape_of_header(line, names);
      const bool has_coordinates = names_coordinates(names, sample_);
      if (!has_coordinates && (line >= first_clean_ || !has_shape || (best && is_units(line)))) continue;
      if (has_coordinates && has_shape) return line;
      const std::tuple score(has_coordinates, has_shape, std::set(words.begin(), words.end()).size());
      if (!best || score >= best_score) std::tie(best, best_score) = std::tuple(line, score);
    }
    return best;
  }

  /// With no header, the records start just below the last title that precedes the first numeric record.
  std::size_t find_first_record() const {
    if (first_clean_ == lines_.size()) return 0;
    const auto is_title = [&](std::size_t line) {
      const std::size_t cells = lines_[line].cells.size();
      const bool has_numbers = !in_numeric_columns(line, CellKind::number).empty();
      const bool has_words = !in_numeric_columns(line, CellKind::word).empty();
      if (cells == sample_.width) return has_words && !has_numbers;
      return cells < 2 || has_words || !has_numbers;
    };
    std::size_t first = first_clean_;
    while (first > 0 && !is_title(first - 1)) {
      --first;
    }
    while (first > 0 && lines_[first].filled_width() == 0) {
      ++first;  // An empty row sets a title apart.
    }
    return first;
  }

  /// Whether a line's numbers count up from 0, like the default column names of pandas, or are consecutive
  /// years.
  bool numbers_the_columns(std::size_t line) const {
    const std::vector<std::string_view> numbers = in_numeric_columns(line, CellKind::number);
    if (numbers.size() < 2 || line + 1 == lines_.size()) return false;
    const double start = parse_number(numbers.front(), '.').value_or(-1);
    if (start != 0 && !(start >= 1900 && start < 2100)) return false;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] != std::to_string(static_cast<std::size_t>(start) + i)) return false;
    }
    return true;
  }

  bool has_only_fractions_below(std::size_t header) const {
    for (std::size_t line = header + 1; line < lines_.size(); ++line) {
      const std::vector<std::string_view> numbers = in_numeric_columns(line, CellKind::number);
      for (std::size_t axis = 0; axis < std::min<std::size_t>(numbers.size(), 2); ++axis) {
        if (numbers[axis].find_first_of(".,eE") == std::string_view::npos) return false;
      }
    }
    return true;
  }

  /// Units may follow the names, and so may other names for the same columns, as TrackMate writes them.
  std::size_t last_line_of_header(std::size_t header) const {
    constexpr std::size_t most_lines = 5;
    std::size_t last = header + 1 < lines_.size() && is_units(header + 1) ? header + 1 : header;
    for (std::size_t line = header + 1; line < std::min(header + most_lines, lines_.size()); ++line) {
      if (lines_[line].count(CellKind::number) > 0 || in_numeric_columns(line, CellKind::word).empty()) break;
      if (is_units(line) || names_coordinates(names_in(lines_[line], separator_), sample_)) last = line;
    }
    return last;
  }

  TextHeader header_at(std::size_t line) const {
    const std::string_view typed = text_.substr(lines_[line].begin, lines_[line].end - lines_[line].begin);
    TextHeader header{aligned_names(line), {}, lines_[line].end};
    if (lines_[line].count(CellKind::word) > 0)
      header.line = typed.substr(0, typed.find_last_not_of("\r\n") + 1);
    header.body_offset = lines_[last_line_of_header(line)].end;
    if (header.names.size() > lines_[line].cells.size() && sample_.is_numeric.front() &&
        !lines_.back().cells.front().is_quoted) {
      header.doubt = fmt::format(
          "the header on line {} is one name short, so each row's first cell was taken for "
          "its name; otherwise choose columns by number, as in --x 0 --y 1",
          line_of(line));
    }
    while (!header.names.empty() && header.names.back().empty()) {
      header.names.pop_back();
    }
    return header;
  }

  std::string_view text_;
  const TextSample& sample_;
  const std::vector<SampleLine>& lines_;
  char separator_;
  std::size_t first_clean_ = 0;  ///< The first line that is surely a record, or the number of lines.
};

}  // namespace

TextHeader find_header(std::string_view text, const TextSample& sample, char separator,
                       std::optional<bool> wanted) {
  if (sample.lines.empty()) return {.body_offset = text.size()};
  return HeaderFinder(text, sample, separator).find(wanted);
}

}  // namespace nearglow
