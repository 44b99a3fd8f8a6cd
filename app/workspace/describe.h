#pragma once

#include <string>
#include <vector>

#include "app/workspace/cloud.h"

/// Sources and their records in words, for the panel and the commands alike.
namespace nearglow {

const std::vector<std::string>& column_names(const Source& source);

/// The columns that are x, y and perhaps z.
std::vector<std::string> axis_names(const Source& source);

/// One cell for each column. `position` is where the row is now.
std::vector<Cell> record_of(const Cloud& cloud, Row row, const Point& position);

/// The same for some columns.
std::vector<Cell> cells_of(const Cloud& cloud, Row row, const Point& position,
                           std::span<const std::size_t> columns);

/// For a distance or a mean, whose last digits say nothing.
std::string format_measure(double value);

/// A coordinate as the cell of its own type.
Cell cell_of(double coordinate, NumberType type);

/// The fewest digits that give the stored number back.
std::string format_coordinate(double value, NumberType type);

/// One line that is safe to show.
std::string format_cell(const Cell& cell);

}  // namespace nearglow
