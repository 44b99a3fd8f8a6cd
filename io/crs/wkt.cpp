// Well-known text nests as KEYWORD["name", 1.5, KEYWORD[...]].

#include <algorithm>
#include <cmath>

#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/crs/coordinate_system.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

/// One item of well-known text. It splits its contents only when asked, so deep nesting costs nothing.
class WktItem {
 public:
  explicit WktItem(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text_ = text.substr(0, text.find_last_not_of(blanks) + 1);
  }

  /// In lower case. Empty for a number or a text.
  std::string keyword() const { return is_node() ? folded(text_.substr(0, opening())) : ""; }

  /// A number's digits, or a text without its quotes.
  std::string value() const {
    if (is_node()) return {};
    const bool is_quoted = text_.size() >= 2 && text_.starts_with('"');
    return to_utf8(is_quoted ? text_.substr(1, text_.size() - 2) : text_);
  }

  /// What is between its brackets, as far as it is complete.
  std::vector<WktItem> items() const {
    std::vector<WktItem> found;
    if (!is_node()) return found;
    std::size_t start = opening() + 1;
    std::size_t depth = 1;
    bool is_quoted = false;
    for (std::size_t at = start; at < text_.size() && depth > 0; ++at) {
      const char next = text_[at];
      if (next == '"') is_quoted = !is_quoted;
      if (is_quoted) continue;
      if (next == '[' || next == '(') ++depth;
      if (next == ']' || next == ')') --depth;
      if (depth == 0 || (depth == 1 && next == ',')) {
        found.emplace_back(text_.substr(start, at - start));
        start = at + 1;
      }
    }
    return found;
  }

  /// These two give an empty item if there is none.
  WktItem item(std::size_t index) const {
    const std::vector<WktItem> all = items();
    return index < all.size() ? all[index] : WktItem("");
  }
  WktItem find(std::initializer_list<std::string_view> keywords) const {
    for (const WktItem& inner : items()) {
      if (inner.is_any(keywords)) return inner;
    }
    return WktItem("");
  }

  bool is_any(std::initializer_list<std::string_view> keywords) const {
    return std::ranges::count(keywords, keyword()) > 0;
  }
  bool empty() const { return text_.empty(); }

 private:
  std::size_t opening() const { return text_.find_first_of("[("); }
  bool is_node() const { return !text_.starts_with('"') && opening() != std::string_view::npos; }

  std::string_view text_;
};

/// Version 2 may wrap a system together with its transformation to another.
WktItem unbound(const WktItem& system) {
  return system.is_any({"boundcrs"}) ? system.find({"sourcecrs"}).item(0) : system;
}

std::optional<double> unit_metres_in(const WktItem& system) {
  if (system.keyword().starts_with("geog") || folded(system.find({"cs"}).item(0).value()) == "ellipsoidal")
    return std::nullopt;
  WktItem unit = system.find({"unit", "lengthunit"});
  if (unit.empty()) unit = system.find({"axis"}).find({"unit", "lengthunit"});
  const double metres = plain_number(unit.item(1).value());
  return std::isfinite(metres) ? std::optional(metres) : std::nullopt;
}

CoordinateSystem single_system(const WktItem& system) {
  const WktItem id = system.find({"authority", "id"});
  return {system.item(0).value(), id.empty() ? "" : id.item(0).value() + ':' + id.item(1).value(),
          unit_metres_in(system)};
}

}  // namespace

CoordinateSystem system_in_wkt(std::string_view text) {
  const WktItem root = unbound(WktItem(text));
  CoordinateSystem system = single_system(root);
  if (root.is_any({"compd_cs", "compoundcrs"}))
    return compound_system(system, single_system(unbound(root.item(1))),
                           single_system(unbound(root.item(2))));
  // Esri's dialect has the vertical system inside the horizontal one, or after it.
  const std::size_t vertical = std::min(text.find("VERTCS["), text.size());
  system.height_unit_metres = unit_metres_in(WktItem(text.substr(vertical)));
  return system;
}

}  // namespace nearglow
