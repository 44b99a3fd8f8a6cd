#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "packed/cache.h"
#include "packed/tile.h"
#include "packed/use_order.h"

namespace nearglow {

/// A page stays in memory for as long as anyone holds it.
using SharedPage = std::shared_ptr<const Page>;

/// Where a store has a page.
struct StoredPage {
  std::uint32_t number = 0;
  int level = 0;
  std::uint64_t checksum = 0;  ///< Once it is on disk.
};

/// A buffer pool: pages in host memory, and past its capacity in a CacheFile. Any thread may use it.
class PageStore {
 public:
  /// An empty store, which calls `make_file` when a page first does not fit.
  PageStore(std::size_t capacity, std::function<std::unique_ptr<CacheFile>()> make_file);
  /// A store of pages that are all in `file`.
  PageStore(std::size_t capacity, std::unique_ptr<CacheFile> file);
  PageStore(const PageStore&) = delete;
  PageStore& operator=(const PageStore&) = delete;
  ~PageStore();

  /// For filling the store. An allocated page is unwritten. Throws OutOfMemory.
  std::shared_ptr<Page> allocate();
  StoredPage add(SharedPage page, int level);
  SharedPage take(const StoredPage& page);

  /// Ends the filling. If there is a file, each page must have been through save().
  void seal(std::size_t capacity);
  /// Null if all pages are in memory.
  CacheFile* file() const { return file_.get(); }
  /// Writes the page to the file, if it is not there.
  void save(StoredPage& page);
  /// The end of the last page in the file.
  std::uint64_t end_offset() const { return std::uint64_t{numbers_} * Page::size_bytes; }

  /// For reading a sealed store. get() waits for the disk if need be, and throws if the file is damaged.
  SharedPage get(const StoredPage& page);
  bool is_in_memory(const StoredPage& page) const;
  std::size_t capacity() const { return capacity_; }

  /// Has other threads read these pages, in this order. They replace those asked for earlier with the same
  /// urgency.
  enum class Urgency { search, picture };
  void prefetch(std::span<const StoredPage> pages, Urgency urgency);

 private:
  class Frames;

  SharedPage read(const StoredPage& page);
  void write(const Page& bytes, StoredPage& page);
  void hold(const StoredPage& page, SharedPage bytes);
  void read_ahead(const std::stop_token& stop);

  struct Held {
    SharedPage bytes;
    int level = 0;
  };

  std::shared_ptr<Frames> frames_;
  std::size_t capacity_;
  std::function<std::unique_ptr<CacheFile>()> make_file_;
  std::unique_ptr<CacheFile> file_;

  mutable std::mutex mutex_;
  std::vector<Held> held_;  ///< By number.
  UseOrder order_;
  std::uint32_t numbers_ = 0;
  std::vector<std::uint32_t> free_numbers_;

  std::array<std::deque<StoredPage>, 2> wanted_;  ///< By urgency.
  std::vector<std::uint32_t> being_read_;
  std::exception_ptr read_failure_;
  std::condition_variable_any has_work_;
  std::vector<std::jthread> readers_;  // Last, so that they stop before anything else goes.
};

}  // namespace nearglow
