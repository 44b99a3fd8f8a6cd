#pragma once

#include <list>
#include <unordered_map>

#include "packed/levels.h"

namespace nearglow {

/// Says which page a full cache should give up: the least recently used of the finest level. Coarse levels
/// are drawn in every frame, so they stay unless they fill three quarters of the cache.
class UseOrder {
 public:
  std::size_t size() const { return places_.size(); }

  /// Adds the page if it is new.
  void use(std::uint32_t page, int level) {
    Pages& pages = levels_.at(level);
    const auto [place, is_new] = places_.try_emplace(page);
    if (is_new) place->second = pages.insert(pages.end(), page);
    pages.splice(pages.end(), pages, place->second);
  }

  void remove(std::uint32_t page, int level) {
    if (const auto place = places_.extract(page)) levels_.at(level).erase(place.mapped());
  }

  /// There must be a page.
  std::uint32_t next_to_go() const {
    int level = lod_levels - 1;
    while (levels_.at(level).size() * 4 <= size() && level > 0)
      --level;
    return levels_.at(level).front();
  }

 private:
  using Pages = std::list<std::uint32_t>;

  std::array<Pages, lod_levels> levels_;
  std::unordered_map<std::uint32_t, Pages::iterator> places_;
};

}  // namespace nearglow
