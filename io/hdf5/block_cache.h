#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "core/buffer.h"

namespace nearglow {

using Block = std::shared_ptr<const Buffer<char>>;

/// One table's part of a least-recently-used cache of decoded blocks, which all open files share.
class BlockCache {
 public:
  /// Scanning for one gene must not evict the genes that were read before.
  enum class Pool { chunks, genes };

  /// The pool keeps up to `most_bytes` from now on, and a few blocks for each thread in any case.
  static void set_limit(Pool pool, std::uint64_t most_bytes);

  explicit BlockCache(Pool pool) : pool_(shared(pool)) {}
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;
  ~BlockCache();

  /// Calls `decode` unless the block is there, or another thread is decoding it.
  Block get(std::uint64_t index, const std::function<Buffer<char>()>& decode) const;

  bool has(std::uint64_t index) const;

 private:
  struct Shared;

  static std::shared_ptr<Shared> shared(Pool pool);

  std::shared_ptr<Shared> pool_;
};

}  // namespace nearglow
