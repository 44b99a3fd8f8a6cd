#include "io/hdf5/categorical.h"

#include <fmt/core.h>

#include "core/text.h"
#include "dataset/added_columns.h"
#include "dataset/number.h"
#include "io/bytes/file_error.h"

namespace nearglow {
namespace {

/// Reads a column of codes, and gives each row the item of its category.
template <class Item>
struct CodeLookup {
  ColumnSource codes;
  std::string file_name;
  std::vector<Item> items;  ///< The missing value, and then one for each category.

  void operator()(Row first, std::span<Item> out) const {
    std::vector<double> numbers(out.size());
    codes.table->read_numbers({&codes.column, 1}, first, numbers);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const double place = numbers[i] + 1;
      if (!(place >= 0 && place < static_cast<double>(items.size()))) {
        throw FileError(file_name,
                        fmt::format("it is damaged: row {} of {} has the code {}, which no category has",
                                    first + i, excerpt(codes.name), numbers[i]));
      }
      out[i] = items[static_cast<std::size_t>(place)];
    }
  }
};

}  // namespace

ColumnSource categorical_column(const ColumnSource& codes, std::vector<DeclaredCategory> categories,
                                const std::string& file_name) {
  if (codes.info.storage != ColumnInfo::Storage::integer)
    throw Error("the codes of " + excerpt(codes.name) + " are not integers");
  CodeLookup<Cell> cells{codes, file_name, {Cell()}};
  CodeLookup<double> numbers{codes, file_name, {not_a_number}};
  for (const DeclaredCategory& category : categories) {
    cells.items.emplace_back(category.value);
    numbers.items.push_back(parse_number(category.value, '.').value_or(not_a_number));
  }
  const ColumnInfo info{
      .has_nulls = true,
      .categories = std::make_shared<const std::vector<DeclaredCategory>>(std::move(categories))};
  return {codes.name, with_columns(codes.table, {{codes.name, info, std::move(cells), std::move(numbers)}}),
          codes.table->names().size(), info};
}

}  // namespace nearglow
