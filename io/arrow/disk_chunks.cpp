#include "io/arrow/disk_chunks.h"

#include <arrow/array.h>

#include <algorithm>

#include "io/bytes/file_error.h"

namespace nearglow {

DiskChunks::DiskChunks(SharedBytes file, std::shared_ptr<ArrowMemory> memory,
                       std::shared_ptr<arrow::Schema> schema, std::vector<Row> group_starts,
                       MakeCursor make_cursor)
    : file_(std::move(file)), schema_(std::move(schema)), starts_(std::move(group_starts)) {
  threads_->memory = std::move(memory);
  threads_->make_cursor = std::move(make_cursor);
}

DiskChunks::Places& DiskChunks::own_places() const {
  struct Visit {
    std::weak_ptr<Threads> file;

    Visit() = default;
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { leave(); }

    void leave() const {
      const std::shared_ptr<Threads> threads = file.lock();
      if (!threads) return;
      const std::scoped_lock lock(threads->mutex);
      threads->places.erase(std::this_thread::get_id());
    }
  };
  thread_local Visit visit;
  if (visit.file.lock() != threads_) {
    visit.leave();
    visit.file = threads_;
  }
  const std::scoped_lock lock(threads_->mutex);
  return threads_->places[std::this_thread::get_id()];
}

ArrowChunk DiskChunks::chunk_at(int column, Row row) const {
  file_->require_unchanged();
  Place& place = own_places()[column];
  for (const ArrowChunk& chunk : place.chunks) {
    if (chunk.array && row >= chunk.first && row - chunk.first < static_cast<Row>(chunk.array->length()))
      return chunk;
  }
  place.chunks[1] = std::exchange(place.chunks[0], {});
  try {
    naming_errors(file_->disk().value().name, [&] {
      if (!place.cursor) place.cursor = threads_->make_cursor(column);
      place.chunks[0] = place.cursor->read(std::ranges::upper_bound(starts_, row) - starts_.begin() - 1, row);
    });
  } catch (...) {
    place.cursor.reset();
    file_->require_unchanged();  // Arrow hides that cause behind its own words.
    throw;
  }
  return place.chunks[0];
}

}  // namespace nearglow
