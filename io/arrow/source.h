#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include <memory>

#include "io/arrow/chunks.h"
#include "io/formats.h"

/// What the Parquet and Feather readers need to hand a file to Arrow safely, and to take its columns back.
namespace nearglow {

/// For bytes in memory, Arrow's arrays may point into them, and then keep them alive.
std::shared_ptr<arrow::io::RandomAccessFile> arrow_reader(SharedBytes bytes);

/// The memory pool for one file's arrays, which must not outlive it. It is capped at the decompression limit
/// and the free memory, so a false size in the file cannot exhaust memory.
class ArrowMemory {
 public:
  explicit ArrowMemory(std::uint64_t file_bytes);

  arrow::MemoryPool* pool() { return &capped_; }

 private:
  arrow::ProxyMemoryPool counted_;
  arrow::CappedMemoryPool capped_;
};

/// Throws an Error, or OutOfMemory, if `status` is a failure. `place` is such as "its footer".
void require_ok(const arrow::Status& status, std::string_view place);

template <class Value>
Value value_of(arrow::Result<Value> result, std::string_view place) {
  require_ok(result.status(), place);
  return std::move(result).ValueUnsafe();
}

/// `arrays` must be valid, and may use `memory`.
std::unique_ptr<ArrowChunks> chunks_in_memory(std::shared_ptr<ArrowMemory> memory,
                                              std::shared_ptr<arrow::Table> arrays);

/// The flattened columns.
Contents flat_contents(std::string format, std::unique_ptr<ArrowChunks> chunks);

}  // namespace nearglow
