#include "io/arrow/source.h"

#include <arrow/buffer.h>
#include <arrow/chunk_resolver.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <arrow/util/future.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/system.h"
#include "core/text.h"
#include "io/limits.h"

namespace nearglow {
namespace {

class OwningBuffer final : public arrow::Buffer {
 public:
  explicit OwningBuffer(SharedBytes bytes) : arrow::Buffer(bytes->read(0).view), bytes_(std::move(bytes)) {}

 private:
  SharedBytes bytes_;
};

/// Only its positioned reads may be used by several threads at once.
class ArrowDiskFile final : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowDiskFile(SharedBytes bytes) : bytes_(std::move(bytes)) {}

  using RandomAccessFile::ReadAt;
  arrow::Result<std::int64_t> ReadAt(std::int64_t offset, std::int64_t count, void* out) override {
    const std::int64_t available = available_at(offset, count);
    try {
      for (std::int64_t done = 0; done < available;) {
        const HeldBytes some =
            bytes_->read(offset + done, std::min<std::size_t>(available - done, read_step_bytes));
        done += static_cast<std::int64_t>(some.view.copy(static_cast<char*>(out) + done, some.view.size()));
      }
    } catch (const Error& error) {  // It must not unwind through Arrow.
      return arrow::Status::IOError(error.what());
    }
    return available;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t offset, std::int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(available_at(offset, count), arrow::system_memory_pool()));
    ARROW_RETURN_NOT_OK(ReadAt(offset, buffer->size(), buffer->mutable_data()));
    return buffer;
  }

  // Only later versions of Arrow have the functions with `may_be_short`, so none here is marked as an
  // override. NOLINTBEGIN(*-override,readability-identifier-naming)
  arrow::Result<std::int64_t> ReadAt(std::int64_t offset, std::int64_t count, bool may_be_short, void* out) {
    ARROW_RETURN_NOT_OK(check_length(offset, count, may_be_short));
    return ReadAt(offset, count, out);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t offset, std::int64_t count,
                                                       bool may_be_short) {
    ARROW_RETURN_NOT_OK(check_length(offset, count, may_be_short));
    return ReadAt(offset, count);
  }

  /// These read at once, since a thread of Arrow's could keep a reader alive after its memory pool has gone.
  using Future = arrow::Future<std::shared_ptr<arrow::Buffer>>;
  using RandomAccessFile::ReadAsync;
  Future ReadAsync(const arrow::io::IOContext& /*context*/, std::int64_t offset, std::int64_t count) {
    return Future::MakeFinished(ReadAt(offset, count));
  }
  Future ReadAsync(const arrow::io::IOContext& /*context*/, std::int64_t offset, std::int64_t count,
                   bool may_be_short) {
    return Future::MakeFinished(ReadAt(offset, count, may_be_short));
  }
  // NOLINTEND(*-override,readability-identifier-naming)

  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    return ReadAt(advance(count), count, out);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    return ReadAt(advance(count), count);
  }
  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Result<std::int64_t> GetSize() override { return std::ssize(*bytes_); }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  std::int64_t available_at(std::int64_t offset, std::int64_t count) const {
    const std::int64_t size = std::ssize(*bytes_);
    return offset < 0 || offset > size ? 0 : std::clamp<std::int64_t>(count, 0, size - offset);
  }
  arrow::Status check_length(std::int64_t offset, std::int64_t count, bool may_be_short) const {
    return may_be_short || available_at(offset, count) == count
               ? arrow::Status::OK()
               : arrow::Status::IOError("the file is cut short");
  }
  std::int64_t advance(std::int64_t count) {
    return std::exchange(position_, position_ + available_at(position_, count));
  }

  SharedBytes bytes_;
  std::int64_t position_ = 0;
};

class MemoryChunks final : public ArrowChunks {
 public:
  MemoryChunks(std::shared_ptr<ArrowMemory> memory, std::shared_ptr<arrow::Table> arrays)
      : memory_(std::move(memory)), arrays_(std::move(arrays)) {
    for (const std::shared_ptr<arrow::ChunkedArray>& column : arrays_->columns()) {
      resolvers_.emplace_back(column->chunks());
    }
  }

  Row rows() const override { return arrays_->num_rows(); }
  const arrow::Schema& schema() const override { return *arrays_->schema(); }

  ArrowChunk chunk_at(int column, Row row) const override {
    const arrow::ChunkLocation at = resolvers_[column].Resolve(static_cast<std::int64_t>(row));
    return {arrays_->column(column)->chunks()[at.chunk_index], row - at.index_in_chunk};
  }

 private:
  std::shared_ptr<ArrowMemory> memory_;  ///< First, so that it is destroyed last.
  std::shared_ptr<arrow::Table> arrays_;
  std::vector<arrow::ChunkResolver> resolvers_;  ///< One for each column.
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> arrow_reader(SharedBytes bytes) {
  if (bytes->disk()) return std::make_shared<ArrowDiskFile>(std::move(bytes));
  return std::make_shared<arrow::io::BufferReader>(std::make_shared<OwningBuffer>(std::move(bytes)));
}

std::unique_ptr<ArrowChunks> chunks_in_memory(std::shared_ptr<ArrowMemory> memory,
                                              std::shared_ptr<arrow::Table> arrays) {
  return std::make_unique<MemoryChunks>(std::move(memory), std::move(arrays));
}

// Arrow's default allocator reserves a gigabyte of address space, which would count against `ulimit -v`.
ArrowMemory::ArrowMemory(std::uint64_t file_bytes)
    : counted_(arrow::system_memory_pool()),
      capped_(&counted_,
              static_cast<std::int64_t>(std::min(unpacking_limit_bytes(file_bytes), free_host_bytes()))) {}

void require_ok(const arrow::Status& status, std::string_view place) {
  if (status.ok()) return;
  if (status.IsOutOfMemory()) {
    throw OutOfMemory(
        fmt::format("{} would unpack to more than the free memory, or than {} times the file's size", place,
                    format_count(max_field_packing_ratio)));
  }
  constexpr std::size_t longest_bytes = 200;
  const std::string_view cause = status.message();
  throw Error(fmt::format("{} cannot be read: {}", place,
                          printable(cause.substr(0, std::min(cause.find('\n'), longest_bytes)))));
}

}  // namespace nearglow
