#pragma once

#include <string>
#include <string_view>

#include "dataset/table.h"

namespace nearglow {

/// Substring search that ignores case and accents: "zurich" matches "Zürich HB".
class TextMatcher {
 public:
  explicit TextMatcher(std::string_view text);

  /// A number is matched by its displayed text.
  bool is_in(const Cell& cell) const;

  bool may_be_in_a_number() const { return may_be_in_a_number_; }

 private:
  bool is_in_text(std::string_view text) const;

  std::string plain_;
  bool may_be_in_a_number_;
};

}  // namespace nearglow
