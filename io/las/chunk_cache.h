#pragma once

#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <list>
#include <mutex>

#include "core/buffer.h"

namespace nearglow {

/// The decoded chunks of all files, with least-recently-used eviction. It takes a few megabytes a thread.
class ChunkCache {
 public:
  using Decoded = std::shared_ptr<const Buffer<char>>;
  using Pending = std::shared_future<Decoded>;

  static std::size_t threads() { return tbb::this_task_arena::max_concurrency(); }
  static bool is_ready(const Pending& chunk) {
    return chunk.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Calls `decode` unless the chunk is there or another thread is decoding it. A failure
  /// reaches all who wait, and is not kept.
  template <class Decode>
  Pending start(const void* file, std::size_t index, std::size_t size_bytes, const Decode& decode) {
    const auto is_it = [&](const Entry& entry) { return entry.file == file && entry.index == index; };
    std::unique_lock lock(mutex_);
    if (const auto found = std::ranges::find_if(entries_, is_it); found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
      return found->chunk;
    }
    std::promise<Decoded> promise;
    Pending chunk = promise.get_future().share();
    entries_.push_front({file, index, size_bytes, chunk});
    evict();
    lock.unlock();
    try {
      promise.set_value(decode());
    } catch (...) {
      promise.set_exception(std::current_exception());
      lock.lock();
      entries_.remove_if(is_it);
    }
    return chunk;
  }

  void forget(const void* file) {
    const std::scoped_lock lock(mutex_);
    entries_.remove_if([&](const Entry& entry) { return entry.file == file; });
  }

 private:
  struct Entry {
    const void* file;
    std::size_t index;
    std::size_t size_bytes;
    Pending chunk;
  };

  /// However large they are, it keeps two for each thread, since a batch of rows may span two.
  void evict() {
    constexpr std::size_t thread_bytes = 4 << 20;
    constexpr std::size_t most_for_each_thread = 16;
    std::size_t count = 0;
    std::size_t bytes = 0;
    entries_.remove_if([&](const Entry& entry) {
      bytes += std::max(entry.size_bytes, thread_bytes / most_for_each_thread);
      return ++count > 2 * threads() && bytes > (threads() + 2) * thread_bytes;
    });
  }

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The latest first.
};

}  // namespace nearglow
