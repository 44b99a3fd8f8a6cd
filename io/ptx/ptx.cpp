// Leica's PTX: scans, each with ten lines of header and then a line for every beam of its grid.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "dataset/number.h"
#include "io/text/counted_lines.h"

namespace nearglow {
namespace {

/// The values on each line of a header: the grid's size, the scanner's position and axes, and its pose.
constexpr std::array<std::size_t, 10> header_widths{1, 1, 3, 3, 3, 3, 4, 4, 4, 4};
constexpr std::size_t pose_line = 6;

using Words = std::vector<std::string>;

struct PtxScan {
  Row first_row = 0;
  Row first_record = 0;  ///< Among all lines of the text, headers included.
  /// The images of the scanner's x, y and z axes, and then of its origin.
  std::array<Point, 4> pose{};

  /// A beam with no return is written at the scanner's origin.
  Point place(const double* xyz) const {
    if (xyz[0] == 0 && xyz[1] == 0 && xyz[2] == 0) return Point(not_a_number);
    return pose[0] * xyz[0] + pose[1] * xyz[1] + pose[2] * xyz[2] + pose[3];
  }
};

/// Its columns are those of the lines, and then the scan's number.
class PtxTable final : public Table {
 public:
  /// The last of `scans` only marks the end.
  PtxTable(TextIndex index, std::vector<TextColumn> columns, std::vector<PtxScan> scans)
      : lines_(std::move(index), std::move(columns)), scans_(std::move(scans)), names_(lines_.names()) {
    names_.emplace_back("scan");
  }

  Row rows() const override { return scans_.back().first_row; }
  const std::vector<std::string>& names() const override { return names_; }
  bool is_on_disk() const override { return lines_.is_on_disk(); }

  ColumnInfo info(std::size_t column) const override {
    return {column == scan_column() ? ColumnInfo::Storage::integer : ColumnInfo::Storage::float64};
  }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    std::vector<double> numbers(out.size());
    read_numbers(columns, first, numbers);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const bool is_scan = columns[i % columns.size()] == scan_column();
      out[i] = is_scan                  ? Cell(static_cast<std::int64_t>(numbers[i]))
               : std::isnan(numbers[i]) ? Cell()
                                        : Cell(numbers[i]);
    }
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    if (out.empty()) return;
    std::vector<std::size_t> stored = lines_.all_columns();
    stored.resize(std::clamp<std::size_t>(std::ranges::max(columns) + 1, 3, stored.size()));
    std::vector<double> values;
    auto next = out.begin();
    for (const Row last = first + out.size() / columns.size(); first < last;) {
      const auto scan = std::prev(std::ranges::upper_bound(scans_, first, {}, &PtxScan::first_row));
      const Row count = std::min({last - first, std::next(scan)->first_row - first, table_batch_rows});
      values.resize(count * stored.size());
      lines_.read_numbers(stored, scan->first_record + (first - scan->first_row), values);
      for (Row row = 0; row < count; ++row) {
        const double* line = &values[row * stored.size()];
        const Point point = scan->place(line);
        for (const std::size_t column : columns) {
          *next++ = column < 3                ? point[static_cast<int>(column)]
                    : column == scan_column() ? static_cast<double>(scan - scans_.begin())
                                              : line[column];
        }
      }
      first += count;
    }
  }

 private:
  std::size_t scan_column() const { return names_.size() - 1; }

  TextTable lines_;
  std::vector<PtxScan> scans_;
  std::vector<std::string> names_;
};

Words take_words(TextCursor& cursor) {
  Words words;
  cursor.for_each_cell([&](std::size_t, const RawCell& cell) { words.emplace_back(cell.text); });
  return words;
}

std::vector<Words> lines_at(const TextIndex& index, Row first, Row count) {
  std::vector<Words> lines;
  index.for_each_record(first, std::min(count, index.rows() - first),
                        [&](TextCursor& cursor) { lines.push_back(take_words(cursor)); });
  return lines;
}

bool fits_header(const Words& words, std::size_t line) {
  return words.size() == header_widths[line] && std::ranges::all_of(words, line < 2 ? is_count : is_number);
}

/// Up to the first line of the pose, so that a file that is cut within that is still known.
bool starts_like_ptx(std::string_view head) {
  const Dialect dialect{.separator = blanks};
  TextCursor cursor(head, 0, dialect);
  for (std::size_t line = 0; line <= pose_line; ++line) {
    if (!cursor.find_record() || !fits_header(take_words(cursor), line)) return false;
  }
  return true;
}

std::vector<Words> header_at(const TextIndex& index, Row record, std::size_t scan) {
  std::vector<Words> header = lines_at(index, record, header_widths.size());
  for (std::size_t line = 0; line < header.size(); ++line) {
    if (fits_header(header[line], line)) continue;
    throw Error(fmt::format("line {} should have {}, as line {} of the header of scan {}",
                            index.line_of(record + line), counted(header_widths[line], "number"), line + 1,
                            scan));
  }
  if (header.size() < header_widths.size())
    throw Error(fmt::format("it is cut short within the header of scan {}", scan));
  return header;
}

std::array<Point, 4> pose_in(const std::vector<Words>& header, char decimal) {
  std::array<Point, 4> pose{};
  for (std::size_t i = 0; i < pose.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      pose[i][axis] = parse_number(header[pose_line + i][axis], decimal).value_or(not_a_number);
    }
  }
  return pose;
}

/// A matrix for column vectors has its translation in the last column, where PTX has 0, 0, 0 and 1.
bool is_transposed(const std::vector<Words>& header, char decimal) {
  const auto is_zero = [&](std::size_t line, std::size_t word) {
    return parse_number(header[pose_line + line][word], decimal) == 0.0;
  };
  return is_zero(3, 0) && is_zero(3, 1) && is_zero(3, 2) &&
         !(is_zero(0, 3) && is_zero(1, 3) && is_zero(2, 3));
}

/// Ends with a mark for the end.
std::vector<PtxScan> find_scans(const TextIndex& index, char decimal, const ProgressRange& progress) {
  std::vector<PtxScan> scans;
  Row row = 0;
  for (Row record = 0; record < index.rows(); progress.check()) {
    const std::vector<Words> header = header_at(index, record, scans.size());
    if (is_transposed(header, decimal)) {
      throw Error(fmt::format(
          "the pose of scan {}, from line {} on, has its translation in the last column. Transpose it",
          scans.size(), index.line_of(record + pose_line)));
    }
    record += header.size();
    const double beams = plain_number(header[0][0]) * plain_number(header[1][0]);
    if (!(beams <= static_cast<double>(index.rows() - record))) {
      throw Error(fmt::format("it is cut short: the header of scan {} promises {} points, and {} follow",
                              scans.size(), beams, format_count(index.rows() - record)));
    }
    scans.push_back({row, record, pose_in(header, decimal)});
    row += static_cast<Row>(beams);
    record += static_cast<Row>(beams);
  }
  scans.push_back({row});
  return scans;
}

std::vector<std::string> names_of_values(const TextIndex& index, const std::vector<PtxScan>& scans) {
  const auto has_intensity = [&](const PtxScan& scan) {
    const std::vector<Words> first = lines_at(index, scan.first_record, 1);
    return !first.empty() && first.front().size() > 3;
  };
  // The headers alone make it four columns wide.
  if (index.columns() == 4 && std::none_of(scans.begin(), scans.end() - 1, has_intensity))
    return {"x", "y", "z"};
  if (index.columns() == 6) return {"x", "y", "z", "red", "green", "blue"};
  std::vector<std::string> names{"x", "y", "z", "intensity"};
  if (index.columns() >= 7) names.insert(names.end(), {"red", "green", "blue"});
  names.resize(index.columns());
  return names;
}

}  // namespace

std::optional<Contents> read_ptx(const SharedBytes& text, const LoadOptions& options,
                                 const ProgressRange& progress) {
  if (!starts_like_ptx(text->read(0, 8 << 10).view)) return std::nullopt;
  TextIndex index(text, 0, {.separator = blanks}, SIZE_MAX, progress);
  const char decimal = options.decimal.value_or(decimal_mark_in(index));
  std::vector<PtxScan> scans = find_scans(index, decimal, progress);
  std::vector<TextColumn> columns;
  for (std::string& name : names_of_values(index, scans)) {
    columns.push_back({std::move(name), decimal});
  }
  return Contents{.format = "PTX",
                  .table = std::make_shared<PtxTable>(std::move(index), std::move(columns), std::move(scans)),
                  .axes = {0, 1, 2}};
}

}  // namespace nearglow
