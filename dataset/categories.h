#pragma once

#include <span>
#include <vector>

#include "dataset/coloring.h"

namespace nearglow {

/// Writes each row's code, and returns what the codes stand for. Numbers are listed in their order, and equal
/// ones are one category however they are spelled. Text is listed from the commonest down.
std::vector<Category> code_categories(const Table& table, std::size_t column, bool as_numbers,
                                      std::span<std::uint8_t> codes, const ProgressRange& progress);

}  // namespace nearglow
