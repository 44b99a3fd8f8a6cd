#include "io/sets/file_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "core/text.h"
#include "dataset/added_columns.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "dataset/table_scan.h"
#include "dataset/table_slice.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

/// Notes that many files share are given once, and only the first few are given at all.
class SharedNotes {
 public:
  void add(const std::string& file, const std::string& text) {
    const auto same = std::ranges::find(notes_, text, &Note::text);
    same != notes_.end() ? void(++same->files) : notes_.push_back({text, file});
  }

  std::vector<std::string> lines(Row files) const {
    constexpr std::size_t most_lines = 5;
    std::vector<std::string> all;
    for (const Note& note : std::span(notes_).first(std::min(notes_.size(), most_lines))) {
      const std::string others =
          note.files > 1 ? fmt::format(" and {} more", format_count(note.files - 1)) : "";
      const bool is_of_all = files > 1 && note.files == files;
      all.push_back(fmt::format("{}: {}", is_of_all ? "every file" : note.first_file + others, note.text));
    }
    if (notes_.size() > most_lines)
      all.push_back(counted(notes_.size() - most_lines, "more note") + " on single files");
    return all;
  }

 private:
  struct Note {
    std::string text;
    std::string first_file;
    Row files = 1;
  };

  std::vector<Note> notes_;
};

/// A column for `base`, which must outlive it, with one value for each part of its set. Its cells are
/// integers if all of those are.
AddedColumn part_column(std::string name, const Table& base,
                        const std::vector<std::optional<std::string>>& texts, bool may_be_integers) {
  const auto is_integer = [](const std::optional<std::string>& text) {
    return !text || std::holds_alternative<std::int64_t>(integer_in(*text).value_or(Cell()));
  };
  const bool has_integers = may_be_integers && std::ranges::all_of(texts, is_integer);
  std::vector<Cell> cells;
  std::vector<double> numbers;
  for (const std::optional<std::string>& text : texts) {
    cells.push_back(!text ? Cell() : has_integers ? integer_in(*text).value_or(Cell()) : Cell(*text));
    numbers.push_back(text && may_be_integers ? parse_number(*text, '.').value_or(not_a_number)
                                              : not_a_number);
  }
  const StoredRange stored = stored_range(base);
  const auto filler = [&]<class Item>(std::vector<Item> values) {
    return [table = &dynamic_cast<const JoinedTable&>(stored.whole), start = stored.rows.first,
            values = std::move(values)](Row first, std::span<Item> out) {
      first += start;
      for (std::size_t part = table->part_of(first); !out.empty(); ++part) {
        const Row count = std::min<Row>(out.size(), table->start_of(part + 1) - first);
        std::fill_n(out.begin(), count, values[part]);
        out = out.subspan(count);
        first += count;
      }
    };
  };
  return {std::move(name),
          {.storage = has_integers ? ColumnInfo::Storage::integer : ColumnInfo::Storage::text,
           .has_nulls = !has_integers},
          filler(std::move(cells)),
          filler(std::move(numbers))};
}

/// Each key of the files' key=value folders, in order, with its value for each file.
std::vector<std::pair<std::string, std::vector<std::optional<std::string>>>> partition_keys(
    const std::vector<std::string>& files) {
  std::vector<std::pair<std::string, std::vector<std::optional<std::string>>>> keys;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const std::filesystem::path& folder : std::filesystem::path(files[file]).parent_path()) {
      const std::string name = folder.string();
      const std::size_t sign = name.find('=');
      if (sign == 0 || sign == std::string::npos) continue;
      const std::string key = percent_decoded(name.substr(0, sign));
      const std::string value = percent_decoded(name.substr(sign + 1));
      auto found = std::ranges::find_if(keys, [&](const auto& known) { return known.first == key; });
      if (found == keys.end()) found = keys.emplace(found, key, files.size());
      if (value != "__HIVE_DEFAULT_PARTITION__") found->second[file] = value;
    }
  }
  return keys;
}

std::shared_ptr<const Table> add_origins(std::shared_ptr<const Table> table,
                                         const std::vector<std::string>& paths) {
  std::vector<std::string> names = table->names();
  std::vector<AddedColumn> added;
  const auto add = [&](const std::string& name, const std::vector<std::optional<std::string>>& texts,
                       bool may_be_integers) {
    names.push_back(unused_name(name, names));
    added.push_back(part_column(names.back(), *table, texts, may_be_integers));
  };
  std::vector<std::optional<std::string>> files(paths.size());
  std::ranges::transform(paths, files.begin(), [](const std::string& file) { return to_utf8(file); });
  add("file", files, false);
  for (const auto& [key, values] : partition_keys(paths)) {
    add(key, values, true);
  }
  return with_columns(std::move(table), std::move(added));
}

}  // namespace

void note_missing_parts(std::size_t opened, Contents& contents) {
  if (opened >= contents.split_files) return;
  contents.notes.push_back(
      fmt::format("its snapshot is split into {} files, and this is only {} of them. Open them together",
                  contents.split_files, opened));
}

void note_passed_over(const Paths& paths, Contents& contents) {
  if (paths.passed_over.empty()) return;
  contents.notes.push_back(
      printable("passed over " + listed(paths.passed_over) + ". To read a file, name it"));
}

FileSet::FileSet(const Paths& paths, const ReadFile& read_file, const ProgressRange& progress) {
  const std::vector<std::string> all = paths.all();
  std::vector<Contents> read(all.size());
  std::atomic<std::size_t> done = 0;
  in_parallel(all.size(), 1, progress, [&](std::size_t file, std::size_t) {
    const double share = static_cast<double>(done) / static_cast<double>(all.size());
    read[file] = read_file(file, progress.part(share, share));
    ++done;
  });

  std::vector<JoinedTable::Part> parts;
  std::vector<Contents> kept;
  for (std::size_t file = 0; file < all.size(); ++file) {
    if (read[file].table->rows() == 0) continue;
    parts.push_back({printable(all[file]), read[file].table});
    files_.push_back(paths.files[file]);
    kept.push_back(std::move(read[file]));
  }
  if (parts.empty()) throw Error(paths.name() + ": no file has a row, so there are no points");
  contents_.table = table_ = std::make_shared<JoinedTable>(std::move(parts));

  std::vector<std::string> formats;
  SharedNotes notes;
  for (std::size_t part = 0; part < kept.size(); ++part) {
    const Contents& file = kept[part];
    const std::string name = printable(files_[part]);
    if (std::ranges::count(formats, file.format) == 0) formats.push_back(file.format);
    for (const std::string& note : file.notes) {
      notes.add(name, note);
    }
    const std::vector<std::string>& columns = file.table->names();
    const std::size_t usual_width = kept.front().table->names().size();
    if (is_nameless(columns.front(), 0) && is_nameless(columns.back(), columns.size() - 1) &&
        columns.size() != usual_width) {
      notes.add(name, fmt::format(
                          "it has {} with no names, and the first file has {}. They are matched by position",
                          counted(columns.size(), "column"), usual_width));
    }
    for (const auto& [column, note] : file.column_notes) {
      contents_.column_notes.try_emplace(table_->column_from(part, column),
                                         fmt::format("{}: {}", name, note));
    }
    if (!contents_.axes.empty()) continue;
    for (const std::size_t column : file.axes) {
      contents_.axes.push_back(table_->column_from(part, column));
    }
  }
  for (const std::string& name : table_->unreferenced()) {
    notes.add(name, "no coordinate system is stated, so that of the other files is assumed");
  }
  contents_.format = fmt::to_string(fmt::join(formats, " and "));
  contents_.notes = notes.lines(kept.size());
  note_passed_over(paths, contents_);
}

void FileSet::require_axes(std::span<const std::size_t> axes) const {
  for (std::size_t part = 0; part < files_.size(); ++part) {
    // A column that was derived from text is none of the files' own.
    const auto is_there = [&](std::size_t column) {
      return column >= table_->names().size() || table_->column_in(part, column);
    };
    if (std::ranges::any_of(axes, is_there)) continue;
    const JoinedTable::Part& file = table_->parts()[part];
    throw Error(fmt::format(
        "{} has none of the axes, such as {}. Its columns are: {}. To leave it out, name the other files",
        file.name, excerpt(table_->names()[axes.front()]), printable(listed(file.table->names()))));
  }
}

std::shared_ptr<const Table> FileSet::with_origins(std::shared_ptr<const Table> table) const {
  return wrap_table<add_origins>(std::move(table), files_);
}

}  // namespace nearglow
