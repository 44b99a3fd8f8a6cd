#pragma once

#include "core/bounds.h"
#include "packed/page_store.h"
#include "packed/tile_codec.h"

namespace nearglow {

/// What is known of a page without reading it.
struct PageInfo {
  StoredPage stored;
  Bounds bounds;
  Row least_row = UINT64_MAX;
  Row most_row = 0;  ///< No row is larger, and this one may be absent.
  unsigned tiles = 0;
};

/// Fills pages with tiles, and adds each to a store when it is full.
class PageWriter {
 public:
  PageWriter(PageStore& store, int level, unsigned most_tiles)
      : store_(&store), level_(level), most_tiles_(most_tiles) {}

  void add(const LooseTile& tile);

  /// Adds the last page too, and lists them all.
  std::vector<PageInfo> finish();

 private:
  void close_page();

  PageStore* store_;
  int level_;
  unsigned most_tiles_;
  std::vector<PageInfo> closed_;

  std::shared_ptr<Page> page_;
  PageInfo info_;
  unsigned first_word_ = 0;  ///< Of the fields so far.
};

}  // namespace nearglow
