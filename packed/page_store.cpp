#include "packed/page_store.h"

#include <algorithm>

#include "core/buffer.h"

namespace nearglow {

/// Room for pages, in slabs that are large enough for the system's huge pages. Each page keeps it alive.
class PageStore::Frames {
 public:
  Page* take() {
    const std::scoped_lock lock(mutex_);
    if (free_.empty()) {
      // Few large slabs cost fewer system calls, and what is never touched takes no memory.
      const std::size_t count = std::clamp<std::size_t>(16 * slabs_.size(), 16, 512);
      Buffer<Page>& slab = slabs_.emplace_back(count, "sorted points");
      free_.reserve(frames_ += count);
      for (std::size_t i = count; i-- > 0;) {
        free_.push_back(&slab[i]);
      }
    }
    Page* page = free_.back();
    free_.pop_back();
    return page;
  }

  void give_back(Page* page) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(page);
  }

 private:
  std::mutex mutex_;
  std::vector<Buffer<Page>> slabs_;
  std::size_t frames_ = 0;
  std::vector<Page*> free_;
};

PageStore::PageStore(std::size_t capacity, std::function<std::unique_ptr<CacheFile>()> make_file)
    : frames_(std::make_shared<Frames>()), capacity_(capacity), make_file_(std::move(make_file)) {}

PageStore::PageStore(std::size_t capacity, std::unique_ptr<CacheFile> file)
    : frames_(std::make_shared<Frames>()), capacity_(capacity), file_(std::move(file)) {}

PageStore::~PageStore() = default;

std::shared_ptr<Page> PageStore::allocate() {
  return {frames_->take(), [frames = frames_](Page* page) { frames->give_back(page); }};
}

StoredPage PageStore::add(SharedPage page, int level) {
  std::unique_lock lock(mutex_);
  if (free_numbers_.empty()) free_numbers_.push_back(numbers_++);
  StoredPage stored{free_numbers_.back(), level};
  free_numbers_.pop_back();
  if (order_.size() < capacity_) {
    hold(stored, std::move(page));
    return stored;
  }
  if (!file_) file_ = make_file_();
  lock.unlock();
  write(*page, stored);
  return stored;
}

SharedPage PageStore::take(const StoredPage& page) {
  std::unique_lock lock(mutex_);
  SharedPage bytes = page.number < held_.size() ? std::move(held_[page.number].bytes) : nullptr;
  order_.remove(page.number, page.level);
  if (!bytes) {
    lock.unlock();
    bytes = read(page);
    lock.lock();
  }
  free_numbers_.push_back(page.number);
  return bytes;
}

void PageStore::save(StoredPage& page) {
  if (is_in_memory(page)) write(*get(page), page);
}

void PageStore::seal(std::size_t capacity) {
  capacity_ = capacity;
  make_file_ = nullptr;
}

SharedPage PageStore::get(const StoredPage& page) {
  if (!file_) return held_[page.number].bytes;
  std::unique_lock lock(mutex_);
  SharedPage bytes = page.number < held_.size() ? held_[page.number].bytes : nullptr;
  if (!bytes) {
    lock.unlock();
    bytes = read(page);
    lock.lock();
    while (order_.size() >= capacity_) {
      const std::uint32_t oldest = order_.next_to_go();
      order_.remove(oldest, held_[oldest].level);
      held_[oldest] = {};
    }
  }
  hold(page, bytes);
  return bytes;
}

bool PageStore::is_in_memory(const StoredPage& page) const {
  if (!file_) return true;
  const std::scoped_lock lock(mutex_);
  return page.number < held_.size() && held_[page.number].bytes;
}

void PageStore::prefetch(std::span<const StoredPage> pages, Urgency urgency) {
  if (!file_) return;
  const std::scoped_lock lock(mutex_);
  if (read_failure_) std::rethrow_exception(std::exchange(read_failure_, nullptr));
  wanted_.at(static_cast<std::size_t>(urgency)).assign(pages.begin(), pages.end());
  // A solid-state disk needs several requests at once to reach its speed.
  constexpr std::size_t threads = 4;
  while (readers_.size() < threads) {
    readers_.emplace_back([this](const std::stop_token& stop) { read_ahead(stop); });
  }
  has_work_.notify_all();
}

SharedPage PageStore::read(const StoredPage& page) {
  const std::shared_ptr<Page> bytes = allocate();
  file_->read(std::uint64_t{page.number} * Page::size_bytes,
              {reinterpret_cast<char*>(bytes.get()), Page::size_bytes}, page.checksum);
  return bytes;
}

void PageStore::write(const Page& bytes, StoredPage& page) {
  const std::span chars(reinterpret_cast<const char*>(&bytes), Page::size_bytes);
  page.checksum = checksum_of(chars);
  file_->write(std::uint64_t{page.number} * Page::size_bytes, chars);
}

void PageStore::hold(const StoredPage& page, SharedPage bytes) {
  if (page.number >= held_.size()) held_.resize(page.number + 1);
  held_[page.number] = {std::move(bytes), page.level};
  order_.use(page.number, page.level);
}

void PageStore::read_ahead(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto is_idle = [&] { return wanted_[0].empty() && wanted_[1].empty(); };
  while (has_work_.wait(lock, stop, std::not_fn(is_idle)) && !stop.stop_requested()) {
    std::deque<StoredPage>& queue = wanted_[0].empty() ? wanted_[1] : wanted_[0];
    const StoredPage page = queue.front();
    queue.pop_front();
    if (std::ranges::count(being_read_, page.number) > 0) continue;
    being_read_.push_back(page.number);
    lock.unlock();
    std::exception_ptr failure;
    try {
      get(page);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    std::erase(being_read_, page.number);
    if (failure) read_failure_ = failure;
  }
}

}  // namespace nearglow
