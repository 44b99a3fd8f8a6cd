#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// Makes names unique. An empty name becomes its column's number, and a duplicate gets "_2", "_3" and so on.
/// A name that is already unique never changes.
std::vector<std::string> distinct_names(std::vector<std::string> names);

/// For a column that nearglow adds: `name`, after as many "source_" as it takes to differ from `names`.
std::string unused_name(std::string name, const std::vector<std::string>& names);

/// The name of one item of an array or list: "normal[2]".
std::string item_name(std::string_view name, std::size_t item);

/// Whether `distinct_names` gives this name to a nameless `column`.
bool is_nameless(std::string_view name, std::size_t column);

/// Trimmed of spaces and tabs, with ASCII letters in lower case.
std::string folded(std::string_view name);

/// Finds a column by exact name, else ignoring case and padding, else by zero-based index.
std::size_t column_named(const std::vector<std::string>& names, const std::string& wanted);

std::vector<std::string> names_at(std::span<const std::size_t> columns, const std::vector<std::string>& all);

/// Leaves out the names that are not among `all`.
std::vector<std::size_t> columns_with(const std::vector<std::string>& names,
                                      const std::vector<std::string>& all);

/// For a message: "name, east, north". A long list is shortened.
std::string listed(const std::vector<std::string>& names);

}  // namespace nearglow
