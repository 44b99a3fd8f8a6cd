#include "app/workspace/view_spec.h"

#include <fmt/core.h>

#include "app/workspace/describe.h"
#include "app/workspace/records.h"
#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// By its name, else by its number however it is spelled, else by the last words of its label.
std::uint8_t code_named(const Coloring& coloring, const std::string& name) {
  const std::optional<double> number = parse_number(name, '.');
  const std::array<std::function<bool(const Category&)>, 3> tests{
      [&](const Category& category) { return name_of(category) == name; },
      [&](const Category& category) { return number && parse_number(category.value, '.') == number; },
      [&](const Category& category) {
        return folded(category.label) == folded(name) || category.label == category.value + " " + name;
      }};
  for (const auto& test : tests) {
    const auto found = std::ranges::find_if(coloring.categories, test);
    if (found != coloring.categories.end()) return found->code;
  }
  std::vector<std::string> names(coloring.categories.size());
  std::ranges::transform(coloring.categories, names.begin(), name_of);
  throw Error(fmt::format(R"("{}" has no category "{}" to hide. {})", coloring.request.column, name,
                          coloring.scale == ColorScale::categories
                              ? "Its categories are: " + listed(names)
                              : "Add --color-scale categories, or use --where"));
}

/// A label is a column's name, or else several between commas.
std::vector<std::size_t> label_columns(const std::vector<std::string>& labels, const Source& source) {
  const std::vector<std::string>& names = column_names(source);
  std::vector<std::size_t> columns;
  for (const std::string& label : labels) {
    const bool is_whole = std::ranges::count(names, label) > 0;
    for (std::size_t start = 0, end = 0; start <= label.size(); start = end + 1) {
      end = is_whole ? label.size() : std::min(label.find(',', start), label.size());
      columns.push_back(column_named(names, label.substr(start, end - start)));
    }
  }
  return columns;
}

RowState answer(const Asked& asked, const Cloud& cloud) {
  RowState inquiry{.where = asked.where, .dims = asked.dims, .k = std::min(asked.k, RowState::most_lit)};
  inquiry.color_map = asked.color_map.value_or(inquiry.color_map);
  inquiry.labels = label_columns(asked.labels, cloud.source());
  for (const Row row : asked.pins) {
    if (row >= cloud.rows())
      throw Error(fmt::format("no row {} to pin. The last is {}", row, cloud.rows() - 1));
    if (!is_finite(cloud.points().points_at({&row, 1}).front()))
      throw Error(fmt::format("row {} has no position to pin", row));
    if (std::ranges::count(inquiry.pins, row) == 0) inquiry.toggle_pin(row);
  }
  if (asked.where.empty() && asked.color.column.empty()) return inquiry;

  Progress unwatched;
  const Records records = records_of(cloud);
  inquiry.passed = rows_passing(asked.where, *records.table, ProgressRange(unwatched));
  if (!asked.color.column.empty()) {
    inquiry.coloring =
        std::make_shared<const Coloring>(color_by(*records.table, asked.color, ProgressRange(unwatched)));
    for (const std::string& name : asked.hidden) {
      inquiry.hidden.set(code_named(*inquiry.coloring, name));
    }
  }
  inquiry.derive({});
  return inquiry;
}

}  // namespace

RowState inquire(const Asked& asked, const Cloud& cloud) {
  try {
    return answer(asked, cloud);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error(cloud.name() + ": " + error.what());
  }
}

SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress) {
  if (where.find_first_not_of(" \t\r\n") == std::string_view::npos) return nullptr;
  return std::make_shared<const RowSet>(rows_where(table, parse_condition(where, table), progress));
}

std::string name_of(const Category& category) {
  return category.code == Coloring::missing_code ? "(missing)" : category.value;
}

}  // namespace nearglow
