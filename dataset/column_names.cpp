#include "dataset/column_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {

std::vector<std::string> distinct_names(std::vector<std::string> names) {
  std::unordered_map<std::string, std::size_t> last_suffix;
  std::vector<std::size_t> to_rename;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column].empty() || !last_suffix.emplace(names[column], 1).second) to_rename.push_back(column);
  }
  for (const std::size_t column : to_rename) {
    std::string& name = names[column];
    if (name.empty()) name = std::to_string(column);
    const std::string stem = name;
    while (!last_suffix.emplace(name, 1).second) {
      name = stem + '_' + std::to_string(++last_suffix[stem]);
    }
  }
  return names;
}

std::string unused_name(std::string name, const std::vector<std::string>& names) {
  while (std::ranges::count(names, name, folded) > 0) {
    name.insert(0, "source_");
  }
  return name;
}

std::string item_name(std::string_view name, std::size_t item) {
  // Every item repeats the name, so a long one is cut.
  constexpr std::size_t longest_bytes = 256;
  const std::string stem =
      name.size() > longest_bytes ? printable(name.substr(0, longest_bytes)) : std::string(name);
  return stem + '[' + std::to_string(item) + ']';
}

bool is_nameless(std::string_view name, std::size_t column) {
  const std::string number = std::to_string(column);
  return name == number || name == number + "_2";
}

std::string folded(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
  std::string lower(name.substr(0, name.find_last_not_of(" \t") + 1));
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::size_t column_named(const std::vector<std::string>& names, const std::string& wanted) {
  auto found = std::ranges::find(names, wanted);
  const std::string plain = folded(wanted);
  if (found == names.end()) found = std::ranges::find(names, plain, folded);
  if (found != names.end()) return found - names.begin();

  std::size_t number = 0;
  const auto [end, failure] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (failure == std::errc{} && end == plain.data() + plain.size() && number < names.size()) return number;

  // Among thousands of columns, the first few say little.
  constexpr std::size_t many_columns = 200;
  std::vector<std::string> alike;
  if (names.size() > many_columns && !plain.empty()) {
    std::ranges::copy_if(names, std::back_inserter(alike), [&](const std::string& name) {
      return folded(name).find(plain) != std::string::npos;
    });
  }
  std::ranges::stable_sort(alike, {}, &std::string::size);
  if (!alike.empty())
    throw Error(
        fmt::format("no column {}. Those with a similar name are: {}", excerpt(wanted), listed(alike)));
  throw Error(fmt::format("no column {}. Its columns are: {}", excerpt(wanted), listed(names)));
}

std::vector<std::string> names_at(std::span<const std::size_t> columns, const std::vector<std::string>& all) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), [&](std::size_t column) { return all[column]; });
  return names;
}

std::vector<std::size_t> columns_with(const std::vector<std::string>& names,
                                      const std::vector<std::string>& all) {
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    if (const auto found = std::ranges::find(all, name); found != all.end())
      columns.push_back(found - all.begin());
  }
  return columns;
}

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t longest_bytes = 400;
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (list.size() > longest_bytes) return list + " and " + format_count(names.size() - i) + " more";
    const std::string in_quotes = excerpt(names[i]);
    if (i > 0) list += ", ";
    list += names[i].find(',') == std::string::npos ? in_quotes.substr(1, in_quotes.size() - 2) : in_quotes;
  }
  return list;
}

}  // namespace nearglow
