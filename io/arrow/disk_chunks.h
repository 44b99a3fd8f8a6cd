#pragma once

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "io/arrow/chunks.h"
#include "io/arrow/source.h"

namespace nearglow {

/// One thread's place in one column of a file on disk.
class ColumnCursor {
 public:
  virtual ~ColumnCursor() = default;

  /// Decodes the chunk that holds `row`, which lies in `group`. After it has thrown, it is not used again.
  virtual ArrowChunk read(std::size_t group, Row row) = 0;
};

/// Arrays that are decoded when asked for. Each thread keeps a cursor and two chunks for each column that it
/// has read, until it ends or turns to another file. So memory depends on neither the rows nor the files.
class DiskChunks final : public ArrowChunks {
 public:
  using MakeCursor = std::function<std::unique_ptr<ColumnCursor>(int column)>;

  DiskChunks(SharedBytes file, std::shared_ptr<ArrowMemory> memory, std::shared_ptr<arrow::Schema> schema,
             std::vector<Row> group_starts, MakeCursor make_cursor);

  Row rows() const override { return starts_.back(); }
  const arrow::Schema& schema() const override { return *schema_; }
  ArrowChunk chunk_at(int column, Row row) const override;
  std::vector<Row> group_starts() const override { return starts_; }

 private:
  struct Place {
    std::unique_ptr<ColumnCursor> cursor;
    /// The latest first. A batch of rows may span two, and is often read twice.
    std::array<ArrowChunk, 2> chunks;
  };
  using Places = std::map<int, Place>;

  /// A thread that leaves may be the last to hold this, so it holds all that the cursors use.
  struct Threads {
    std::shared_ptr<ArrowMemory> memory;
    MakeCursor make_cursor;
    std::mutex mutex;
    std::map<std::thread::id, Places> places;
  };

  Places& own_places() const;

  SharedBytes file_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<Row> starts_;
  std::shared_ptr<Threads> threads_ = std::make_shared<Threads>();
};

}  // namespace nearglow
