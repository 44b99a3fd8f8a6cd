#include "io/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <stdexcept>

#include "core/text.h"
#include "io/axes.h"
#include "io/byte_stream.h"
#include "io/color_reader.h"
#include "io/crs/coordinate_system.h"
#include "io/formats.h"
#include "io/inferred_table.h"
#include "io/sets/file_set.h"
#include "io/take_positions.h"
#include "io/text/table.h"

namespace nearglow {
namespace {

/// Where a row without a position is, and why: `on line 7, where "x" is "n/a"`.
/// It gives the line if the table is text and `by_line` is set, and otherwise the row.
std::string describe_missing(const Table& table, bool by_line, std::span<const std::size_t> axes, Row row) {
  std::vector<double> numbers(axes.size());
  table.read_numbers(axes, row, numbers);
  const auto invalid =
      std::find_if(numbers.begin(), numbers.end(), [](double n) { return !std::isfinite(n); });
  const std::size_t column = axes[invalid - numbers.begin()];

  const std::vector<Cell> record = table.record(row);
  const auto* text = std::get_if<std::string>(&record[column]);
  const bool is_empty =
      text != nullptr ? text->empty() : std::holds_alternative<std::monostate>(record[column]);
  const std::string value = is_empty          ? "empty"
                            : text != nullptr ? excerpt(*text)
                                              : fmt::format("{}", *invalid);
  const Table* file = &table.stored();
  std::string of_file;
  if (const auto* set = dynamic_cast<const JoinedTable*>(file); set != nullptr && by_line) {
    const std::size_t part = set->part_of(row);
    row -= set->start_of(part);
    file = set->parts()[part].table.get();
    of_file = " of " + set->parts()[part].name;
  }
  const auto* lines = by_line ? dynamic_cast<const TextTable*>(file) : nullptr;
  const std::string place = (lines != nullptr ? fmt::format("on line {}", lines->index().line_of(row))
                                              : fmt::format("row {}", row)) +
                            of_file;
  return fmt::format("{}, where {} is {}", place, excerpt(table.names()[column]), value);
}

/// Throws if no row has a position. `by_line` is set while a file is opened, when flags can choose other
/// axes.
std::string note_on_missing(const Table& table, bool by_line, std::span<const std::size_t> axes,
                            const TablePositions& taken) {
  const std::string invalid = describe_missing(table, by_line, axes, *taken.first_without_position);
  if (taken.bounds.points == 0) {
    const std::string cause = describe_empty(table, axes);
    throw Error(fmt::format("no points: {} is {}{}",
                            cause.empty() ? "no row has a number on every axis. The first"
                                          : cause + ". The first row without a position",
                            invalid, by_line ? ". Choose other columns with --x and --y" : ""));
  }
  const Row missing = table.rows() - taken.bounds.points;
  return missing == 1 ? "1 row has no position; it is " + invalid
                      : counted(missing, "row") + " have no position; the first is " + invalid;
}

Axes choose_axes(const Contents& contents, const LoadOptions& options) {
  const Table& table = *contents.table;
  if (!options.axes.empty()) return {columns_named(table, options.axes)};
  const auto exists = [&](const std::string& name) {
    return std::ranges::count(table.names(), folded(name), folded) > 0;
  };
  if (options.likely_axes.empty() || !std::ranges::all_of(options.likely_axes, exists))
    return contents.axes.empty() ? find_axes(table) : Axes{contents.axes};
  return {columns_named(table, options.likely_axes)};
}

void note_idle_options(const LoadOptions& options, Contents& contents) {
  const auto note_if = [&](bool is_given, const char* flag) {
    if (is_given)
      contents.notes.push_back(
          fmt::format("{} has no effect, because the file is {}", flag, contents.format));
  };
  note_if(options.separator.has_value(), "--separator");
  note_if(options.decimal.has_value(), "--decimal");
  note_if(options.header.has_value(), options.header == true ? "--header" : "--no-header");
}

/// Starts the message of any error that `work` throws with `name`.
template <class Work>
auto naming_errors(const std::string& name, const Work& work) {
  const std::string prefix = name + ": ";
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(prefix + error.what());
  } catch (const Error& error) {
    throw Error(prefix + error.what());
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(prefix + "there is not enough memory to read it");
  } catch (const std::length_error&) {  // From a library that trusted a size in the file.
    throw Error(prefix + "it is damaged: it declares a size that no memory could hold");
  }
}

Contents read_contents(std::unique_ptr<ByteStream> source, const LoadOptions& options,
                       const ProgressRange& progress) {
  const std::unique_ptr<ByteStream> stream = unpacked(std::move(source));
  Reader& read = reader_for(stream->head());
  Contents contents = read(stream->read_all(progress.part(0, 0.3)), options, progress.part(0.3, 1));
  if (&read != &read_delimited) note_idle_options(options, contents);
  return contents;
}

/// `set` is null for one file.
Dataset dataset_of(Contents contents, const FileSet* set, const LoadOptions& options,
                   const ProgressRange& progress) {
  if (contents.table->rows() == 0) throw Error("it has no rows, so no points");
  contents.table = with_inferred_columns(std::move(contents.table));
  const Table& table = *contents.table;

  const Axes axes = choose_axes(contents, options);
  if (set != nullptr) set->require_axes(axes.columns);
  if (!axes.guess.empty()) contents.notes.push_back(axes.guess);
  for (const std::size_t column : axes.columns) {
    if (auto note = contents.column_notes.extract(column)) contents.notes.push_back(note.mapped());
  }

  ColorReader colors(table, axes.columns);
  TablePositions taken =
      take_positions(table, axes.columns, progress, [&](Row begin, Row end) { colors.read(begin, end); });
  if (taken.first_without_position)
    contents.notes.push_back(note_on_missing(table, /*by_line=*/true, axes.columns, taken));
  return {.format = contents.format,
          .table = set != nullptr ? set->with_origins(contents.table) : contents.table,
          .axes = axes.columns,
          .points = std::move(taken.points),
          .bounds = taken.bounds,
          .colors = colors.finish(progress.part(1, 1)),
          .color_columns = colors.columns(),
          .notes = std::move(contents.notes),
          .crs = crs_of(table, axes.columns),
          .length_unit = length_unit_of(table, axes.columns)};
}

void check(const LoadOptions& options) {
  if (options.axes.size() == 1 || options.axes.size() > 3)
    throw UsageError("give both --x and --y, and perhaps --z");
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    throw UsageError("--decimal must be a point or a comma");
  }
  if (options.separator &&
      std::string_view("\"\r\n0123456789.+-").find(*options.separator) != std::string::npos) {
    throw UsageError("--separator cannot be a quote, a line break or part of a number");
  }
}

}  // namespace

Dataset load_dataset(const Paths& paths, const LoadOptions& options, Progress& progress,
                     std::optional<std::string_view> bytes) {
  check(options);
  const Paths source = bytes ? paths : paths.with_files();
  const ProgressRange reading = ProgressRange(progress).part(0, 0.7);
  const auto read_file = [&](const std::string& path, const ProgressRange& part) {
    return naming_errors(Paths(path).name(), [&] {
      return read_contents(bytes ? stream_memory(*bytes) : stream_file(path), options, part);
    });
  };
  const std::unique_ptr<FileSet> set =
      source.is_set() ? std::make_unique<FileSet>(source, read_file, reading) : nullptr;
  Contents contents = set ? set->contents() : read_file(source.path(), reading);
  Dataset dataset = naming_errors(source.name(), [&] {
    return dataset_of(std::move(contents), set.get(), options, ProgressRange(progress).part(0.7, 1));
  });
  if (set) set->brighten(dataset, ProgressRange(progress).part(1, 1));
  dataset.name = source.name();
  return dataset;
}

Dataset with_axes(const Dataset& dataset, const std::vector<std::size_t>& axes, Progress& progress) {
  TablePositions taken = take_positions(*dataset.table, axes, ProgressRange(progress));
  Dataset changed{dataset.name,
                  dataset.format,
                  dataset.table,
                  axes,
                  std::move(taken.points),
                  taken.bounds,
                  Buffer<PackedColor>(dataset.colors.size(), "the points' colours"),
                  dataset.color_columns};
  changed.crs = crs_of(*dataset.table, axes);
  changed.length_unit = length_unit_of(*dataset.table, axes);
  std::ranges::copy(dataset.colors.span(), changed.colors.data());
  if (taken.first_without_position)
    changed.notes.push_back(note_on_missing(*dataset.table, /*by_line=*/false, axes, taken));
  return changed;
}

}  // namespace nearglow
