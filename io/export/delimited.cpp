#include "dataset/cells.h"
#include "dataset/number.h"
#include "io/export/batches.h"

namespace nearglow {
namespace {

bool is_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || std::string_view("=+-@").find(text[start]) == std::string_view::npos)
    return false;
  return !parse_number(text, '.') && text != "-";
}

void append_text(std::string& out, std::string_view text, bool verbatim) {
  const bool guards = !verbatim && is_formula(text);
  // Also quotes other separators that a spreadsheet might split at, and padding that it would drop.
  const bool quotes = text.find_first_of(",;\t\"\r\n") != std::string_view::npos || text.starts_with(' ') ||
                      text.ends_with(' ');
  if (quotes) out += '"';
  if (guards) out += '\'';
  for (const char sign : text) {
    out.append(sign == '"' ? 2 : 1, sign);
  }
  if (quotes) out += '"';
}

void append_cell(std::string& out, const Cell& cell, bool verbatim) {
  if (const auto* text = std::get_if<std::string>(&cell)) return append_text(out, *text, verbatim);
  // Readers parse digits as float64, where a float32's shortest form would give a different value.
  const auto* narrow = std::get_if<float>(&cell);
  out += narrow != nullptr ? text_of(double{*narrow}) : text_of(cell);
}

std::string lines_of(const ExportBatch& batch, char separator, bool verbatim) {
  std::string lines;
  for (std::size_t row = 0; row < batch.rows.size(); ++row) {
    for (const BatchColumn& column : batch.columns) {
      // A whole number below 2^53 is spelled the same as a double.
      column.cells.empty() ? append_cell(lines, column.numbers[row], verbatim)
                           : append_cell(lines, column.cells[row], verbatim);
      lines += separator;
    }
    lines.back() = '\n';
  }
  return lines;
}

}  // namespace

void write_delimited(const ExportBatches& batches, char separator, bool verbatim, OutputFile& file,
                     const ProgressRange& progress) {
  std::string header;
  for (const std::string& name : batches.names()) {
    append_text(header, name, verbatim);
    header += separator;
  }
  header.back() = '\n';
  file.write(header);
  batches.for_each_batch(progress, [&](const ExportBatch& batch) {
    return [&file, lines = lines_of(batch, separator, verbatim)] { file.write(lines); };
  });
}

}  // namespace nearglow
