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

std::string lines_of(std::span<const Cell> cells, std::size_t width, char separator, bool verbatim) {
  std::string lines;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (const auto* text = std::get_if<std::string>(&cells[i])) {
      append_text(lines, *text, verbatim);
    } else if (const auto* number = std::get_if<float>(&cells[i])) {
      // Readers parse digits as float64, where a float32's shortest form would give a different value.
      lines += text_of(double{*number});
    } else {
      lines += text_of(cells[i]);
    }
    lines += (i + 1) % width == 0 ? '\n' : separator;
  }
  return lines;
}

}  // namespace

void write_delimited(const ExportBatches& batches, char separator, bool verbatim, OutputFile& file,
                     const ProgressRange& progress) {
  const std::vector<Cell> header(batches.names().begin(), batches.names().end());
  file.write(lines_of(header, header.size(), separator, verbatim));
  batches.for_each_batch(progress, [&](const ExportBatches::Batch& batch) {
    return [&file, lines = lines_of(batch.cells, header.size(), separator, verbatim)] { file.write(lines); };
  });
}

}  // namespace nearglow
