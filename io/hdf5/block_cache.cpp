#include "io/hdf5/block_cache.h"

#include <tbb/task_arena.h>

#include <array>
#include <list>
#include <map>
#include <mutex>

namespace nearglow {

struct BlockCache::Shared {
  using Key = std::pair<const BlockCache*, std::uint64_t>;
  struct Slot {
    std::mutex decoding;
    Block block;
  };
  struct Entry {
    std::shared_ptr<Slot> slot;
    std::list<Key>::iterator use;
    std::size_t size_bytes = 0;
  };
  using Entries = std::map<Key, Entry>;

  std::mutex mutex;
  Entries entries;
  std::list<Key> uses;  ///< The latest first.
  std::uint64_t bytes = 0;
  std::uint64_t most_bytes = 0;

  std::shared_ptr<Slot> use(const Key& key) {
    const std::scoped_lock lock(mutex);
    if (const auto found = entries.find(key); found != entries.end()) {
      uses.splice(uses.begin(), uses, found->second.use);
      return found->second.slot;
    }
    uses.push_front(key);
    return entries.emplace(key, Entry{std::make_shared<Slot>(), uses.begin()}).first->second.slot;
  }

  void count(const Key& key, std::size_t size_bytes) {
    constexpr std::size_t entry_bytes = 256;
    const std::scoped_lock lock(mutex);
    const auto found = entries.find(key);
    if (found == entries.end() || found->second.size_bytes > 0) return;
    bytes += found->second.size_bytes = size_bytes + entry_bytes;
    // A thread that reads positions may be in a block for each axis.
    const std::size_t least_entries = 3 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    while (bytes > most_bytes && entries.size() > least_entries) {
      erase(entries.find(uses.back()));
    }
  }

  Entries::iterator erase(Entries::iterator entry) {
    bytes -= entry->second.size_bytes;
    uses.erase(entry->second.use);
    return entries.erase(entry);
  }
};

std::shared_ptr<BlockCache::Shared> BlockCache::shared(Pool pool) {
  static const std::array pools{std::make_shared<Shared>(), std::make_shared<Shared>()};
  return pools.at(static_cast<std::size_t>(pool));
}

void BlockCache::set_limit(Pool pool, std::uint64_t most_bytes) {
  const std::shared_ptr<Shared> limited = shared(pool);
  const std::scoped_lock lock(limited->mutex);
  limited->most_bytes = most_bytes;
}

BlockCache::~BlockCache() {
  const std::scoped_lock lock(pool_->mutex);
  auto entry = pool_->entries.lower_bound({this, 0});
  while (entry != pool_->entries.end() && entry->first.first == this) {
    entry = pool_->erase(entry);
  }
}

Block BlockCache::get(std::uint64_t index, const std::function<Buffer<char>()>& decode) const {
  const std::shared_ptr<Shared::Slot> slot = pool_->use({this, index});
  const std::scoped_lock lock(slot->decoding);
  if (!slot->block) {
    slot->block = std::make_shared<const Buffer<char>>(decode());
    pool_->count({this, index}, slot->block->size());
  }
  return slot->block;
}

bool BlockCache::has(std::uint64_t index) const {
  const std::scoped_lock lock(pool_->mutex);
  return pool_->entries.contains({this, index});
}

}  // namespace nearglow
