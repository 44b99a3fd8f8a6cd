#include "io/bytes/spool.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/disk_bytes.h"

namespace nearglow {
namespace {

std::string scratch_folder() {
  const std::string cache = user_cache_folder();
  return cache.empty() ? "/var/tmp" : cache + "/nearglow";
}

[[noreturn]] void fail_to_spill() {
  const std::string cause = std::generic_category().message(errno);
  throw Error(
      fmt::format("cannot unpack it into {}: {}. Make room there, or set XDG_CACHE_HOME to another folder",
                  printable(scratch_folder()), cause));
}

class SpilledBytes final : public DiskBytes {
 public:
  SpilledBytes(std::vector<Spool::Run> runs, DiskContext context)
      : DiskBytes(runs.back().end, std::move(context)), runs_(std::move(runs)) {}

 private:
  void copy(std::size_t offset, std::span<char> out) const override {
    for (auto run = std::ranges::upper_bound(runs_, offset, {}, &Spool::Run::end); !out.empty(); ++run) {
      const std::size_t left = run->end - offset;
      const std::span<char> some = out.first(std::min(left, out.size()));
      if (!disk().value().scratch->file().read_at(run->scratch_end - left, some)) fail_to_read();
      offset += some.size();
      out = out.subspan(some.size());
    }
  }

  std::vector<Spool::Run> runs_;
};

}  // namespace

std::uint64_t ScratchFile::append(std::string_view bytes) {
  const std::scoped_lock lock(growing_);
  if (!file_) {
    std::error_code ignored;  // Making the file reports it.
    std::filesystem::create_directories(scratch_folder(), ignored);
    std::optional<PositionedFile> made = PositionedFile::make_unnamed(scratch_folder());
    if (!made) fail_to_spill();
    file_.emplace(std::move(*made));
  }
  if (!file_->write_at(size_, bytes)) fail_to_spill();
  return std::exchange(size_, size_ + bytes.size());
}

void Spool::append(std::string_view bytes) {
  // Blocks of the larger size go back to the system when they are freed.
  constexpr std::size_t first_block_bytes = 64 << 10;
  constexpr std::size_t later_block_bytes = 4 << 20;
  if (room_bytes_ != nullptr) *room_bytes_ -= std::ssize(bytes);
  while (!bytes.empty()) {
    if (free_bytes_ == 0) {
      if (is_spilling()) {
        spill();
      } else {
        require_host_memory(size_, 1, "its contents so far");  // Stops an endless stream in time.
      }
      free_bytes_ = size_ == 0 ? first_block_bytes : later_block_bytes;
      blocks_.emplace_back(free_bytes_, "its contents");
    }
    const std::size_t count = bytes.copy(blocks_.back().span().last(free_bytes_).data(), free_bytes_);
    bytes.remove_prefix(count);
    free_bytes_ -= count;
    size_ += count;
  }
}

void Spool::spill() {
  for (const Buffer<char>& block : blocks_) {
    const std::size_t begin = runs_.empty() ? 0 : runs_.back().end;
    const std::size_t count = std::min(block.size(), size_ - begin);
    runs_.push_back({begin + count, disk_.value().scratch->append({block.data(), count}) + count});
  }
  blocks_.clear();
}

SharedBytes Spool::finish() {
  if (size_ == 0 || !is_spilling()) return bytes_in_memory(finish_in_memory());
  spill();
  return std::make_shared<SpilledBytes>(std::move(runs_), disk_.value());
}

Buffer<char> Spool::finish_in_memory() {
  // Each block is freed once it is copied, so the data is never resident twice.
  Buffer<char> all(size_, "its contents");
  std::size_t offset = 0;
  for (Buffer<char>& block : blocks_) {
    const std::size_t count = std::min(block.size(), size_ - offset);
    std::copy_n(block.data(), count, all.data() + offset);
    offset += count;
    block = {};
  }
  return all;
}

}  // namespace nearglow
