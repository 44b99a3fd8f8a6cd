#include "io/inferred_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "dataset/table_scan.h"

namespace nearglow {
namespace {

/// The two or three coordinates of "POINT (1 2)", "POINT Z (1 2 3)" or "SRID=4326;POINT(1 2)". Otherwise
/// none.
std::vector<std::string> wkt_coordinates(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) return {};
  const std::string_view head = text.substr(0, open);
  std::string tag = folded(head.substr(head.find(';') + 1));
  std::erase(tag, ' ');
  if (tag != "point" && tag != "pointz" && tag != "pointm" && tag != "pointzm") return {};

  std::vector<std::string> coordinates = split(text.substr(open + 1, text.size() - open - 2), " ");
  std::erase(coordinates, "");
  const auto is_coordinate = [](const std::string& part) {
    return parse_number(part, '.').has_value() && part.find(',') == std::string::npos;
  };
  if (coordinates.size() < 2 || coordinates.size() > 4 || !std::ranges::all_of(coordinates, is_coordinate))
    return {};
  coordinates.resize(std::min<std::size_t>(coordinates.size(), tag == "pointm" ? 2 : 3));  // M is a measure.
  return coordinates;
}

/// Counts the kinds of text in a sample of one column.
struct TextSurvey {
  std::size_t values = 0;
  std::size_t booleans = 0;
  std::size_t zoned_times = 0;
  std::map<TimeType::Kind, std::size_t> times;
  std::map<std::size_t, std::size_t> codes_of_length;
  std::size_t point_dimensions = 0;

  void add(const std::string& text) {
    if (is_missing(text)) return;
    ++values;
    if (boolean_in(text)) ++booleans;
    if (is_letter_code(text)) ++codes_of_length[text.size()];
    if (const std::optional<ParsedTime> time = parse_time(text)) {
      ++times[time->kind];
      if (time->has_zone) ++zoned_times;
    }
    point_dimensions = std::max(point_dimensions, wkt_coordinates(text).size());
  }

  /// Whether it found anything.
  bool describe(ColumnInfo& info) {
    using enum TimeType::Kind;
    const auto prevails = [&](std::size_t count) { return is_mostly(count, values - count); };
    info.is_boolean = prevails(booleans);
    if (prevails(times[time_of_day])) info.time = {.kind = time_of_day};
    if (prevails(times[date] + times[timestamp]))
      info.time = {.kind = times[timestamp] > 0 ? timestamp : date, .is_utc = zoned_times > 0};
    info.is_inferred = info.is_boolean || info.time;
    for (const auto& [length, count] : codes_of_length) {
      if (prevails(count)) info.code_bytes = length;
    }
    return info.is_inferred || info.code_bytes > 0 || point_dimensions > 0;
  }
};

class InferredTable final : public Table {
 public:
  struct Column {
    std::size_t source = 0;
    ColumnInfo info;
    std::optional<std::size_t> wkt_axis;

    template <class Archive>
    void serialize(Archive& archive) {
      transfer(archive, source, info, wkt_axis);
    }
  };

  InferredTable(std::shared_ptr<const Table> stored, std::vector<Column> columns,
                std::vector<std::string> names)
      : stored_(std::move(stored)), columns_(std::move(columns)), names_(std::move(names)) {}

  Row rows() const override { return stored_->rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override { return columns_[column].info; }
  const Table& stored() const override { return *stored_; }
  bool is_typed() const override { return stored_->is_typed(); }
  bool is_on_disk() const override { return stored_->is_on_disk(); }
  std::vector<Row> batch_starts() const override { return stored_->batch_starts(); }
  std::vector<Row> quick_rows(std::size_t most) const override { return stored_->quick_rows(most); }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    stored_->read_cells(sources_of(columns), first, out);
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      const Column& column = columns_[columns[slot]];
      for (std::size_t i = slot; column.wkt_axis && i < out.size(); i += columns.size()) {
        const std::string text = coordinate_in(text_of(out[i]), *column.wkt_axis);
        out[i] = !is_typed()    ? Cell(text)
                 : text.empty() ? Cell()
                                : Cell(parse_number(text, '.').value_or(not_a_number));
      }
    }
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    const auto needs_text = [&](std::size_t column) {
      return columns_[column].info.is_inferred || columns_[column].wkt_axis;
    };
    if (!std::ranges::all_of(columns, needs_text)) stored_->read_numbers(sources_of(columns), first, out);

    std::vector<std::size_t> slots;
    std::vector<std::size_t> sources;
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      if (!needs_text(columns[slot])) continue;
      slots.push_back(slot);
      sources.push_back(columns_[columns[slot]].source);
    }
    if (slots.empty()) return;
    std::vector<Cell> cells(out.size() / columns.size() * slots.size());
    stored_->read_cells(sources, first, cells);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t slot = slots[i % slots.size()];
      const auto* text = std::get_if<std::string>(&cells[i]);
      out[i / slots.size() * columns.size() + slot] =
          text != nullptr ? meaning_of(*text, columns_[columns[slot]]) : not_a_number;
    }
  }

 private:
  static std::string coordinate_in(std::string_view text, std::size_t axis) {
    const std::vector<std::string> coordinates = wkt_coordinates(text);
    return axis < coordinates.size() ? coordinates[axis] : "";
  }

  static double meaning_of(std::string_view text, const Column& column) {
    if (column.wkt_axis)
      return parse_number(coordinate_in(text, *column.wkt_axis), '.').value_or(not_a_number);
    if (!column.info.time) {
      const std::optional<bool> truth = boolean_in(text);
      return truth ? static_cast<double>(*truth) : not_a_number;
    }
    constexpr TimeType::Kind clock = TimeType::Kind::time_of_day;
    const std::optional<ParsedTime> time = parse_time(text);
    return time && (time->kind == clock) == (column.info.time->kind == clock) ? time->instant.as_seconds()
                                                                              : not_a_number;
  }

  std::vector<std::size_t> sources_of(std::span<const std::size_t> columns) const {
    std::vector<std::size_t> sources(columns.size());
    std::ranges::transform(columns, sources.begin(),
                           [&](std::size_t column) { return columns_[column].source; });
    return sources;
  }

  std::shared_ptr<const Table> stored_;
  std::vector<Column> columns_;
  std::vector<std::string> names_;
};

std::shared_ptr<const Table> inferred_table(std::shared_ptr<const Table> stored,
                                            const std::vector<InferredTable::Column>& columns,
                                            const std::vector<std::string>& names) {
  return std::make_shared<InferredTable>(std::move(stored), columns, names);
}

/// The columns that have no type but text, and do not start with a number.
std::vector<std::size_t> plain_text_columns(const Table& table) {
  std::vector<std::size_t> columns = table.all_columns();
  std::erase_if(columns, [&](std::size_t column) {
    const ColumnInfo info = table.info(column);
    return info.storage != ColumnInfo::Storage::text || info.is_boolean || info.time || info.duration ||
           info.categories;
  });
  const std::vector<double> first = numbers_in(table, columns, std::array{Row{0}});
  std::vector<std::size_t> plain;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!std::isfinite(first[i])) plain.push_back(columns[i]);
  }
  return plain;
}

}  // namespace

std::shared_ptr<const Table> with_inferred_columns(std::shared_ptr<const Table> table) {
  keep_samples(*table);
  const std::vector<std::size_t> texts = plain_text_columns(*table);
  const std::vector<Cell> cells = cells_in(*table, texts, survey_rows(*table));
  std::vector<TextSurvey> surveys(texts.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    surveys[i % texts.size()].add(text_of(cells[i]));
  }

  std::vector<InferredTable::Column> columns;
  for (const std::size_t column : table->all_columns()) {
    columns.push_back({column, table->info(column)});
  }
  std::vector<std::string> names = table->names();
  std::set<std::string> taken(names.begin(), names.end());
  bool has_found = false;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    has_found = surveys[i].describe(columns[texts[i]].info) || has_found;
    for (std::size_t axis = 0; axis < surveys[i].point_dimensions; ++axis) {
      const std::string name = names[texts[i]] + '.' + "xyz"[axis];
      if (!taken.insert(name).second) continue;  // An export has them already.
      names.push_back(name);
      columns.push_back(
          {texts[i], {table->is_typed() ? ColumnInfo::Storage::float64 : ColumnInfo::Storage::text}, axis});
    }
  }
  if (!has_found) return table;
  return wrap_table<inferred_table>(std::move(table), columns, names);
}

}  // namespace nearglow
