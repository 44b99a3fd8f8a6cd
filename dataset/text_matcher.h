#pragma once

#include <string>
#include <string_view>

#include "dataset/table.h"

namespace nearglow {

/// Text to look for, without regard to case or accents: "zurich" is in "Zürich HB".
class TextMatcher {
 public:
  explicit TextMatcher(std::string_view text);

  /// A number is searched as it is shown.
  bool is_in(const Cell& cell) const;

  bool may_be_in_a_number() const { return may_be_in_a_number_; }

 private:
  bool is_in_text(std::string_view text) const;

  std::string plain_;
  bool may_be_in_a_number_;
};

}  // namespace nearglow
