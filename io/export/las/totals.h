#pragma once

#include <array>
#include <string>
#include <vector>

#include "io/column_ranges.h"
#include "io/las/header.h"

namespace nearglow {

/// All that a LAS file states about its points' values: counts, bounds and the ranges of extra bytes.
class LasTotals {
 public:
  /// Of no points. `header` must outlive it.
  explicit LasTotals(const LasHeader& header);

  /// `points` are uncompressed records.
  void add(std::string_view points);
  void add(const LasTotals& other);

  /// A copy of `file`, from which the header was parsed, that states these totals. Throws an Error if its
  /// version cannot count so many points.
  std::string stated_in(std::string_view file) const;

 private:
  /// Of stored values. Both are missing until there is one.
  struct Range {
    Cell least;
    Cell greatest;

    void add(const Cell& value);
  };

  void put_counts(std::string& file) const;
  void put_bounds(std::string& file) const;

  const LasHeader* header_;
  std::vector<LasRangedField> fields_;
  std::vector<Range> ranges_;        ///< One for each field.
  std::array<Row, 16> of_return_{};  ///< The count of each return number, of which 0 is not valid.
  ColumnRanges<3> steps_;            ///< The coordinates before scaling.
};

}  // namespace nearglow
