#include "io/las/laz_records.h"

#include <algorithm>
#include <mutex>

#include "core/text.h"
#include "io/bytes/file_error.h"
#include "io/bytes/spool.h"
#include "io/las/chunk_cache.h"
#include "io/las/laz_chunks.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// Larger chunks would take too much of the cache, and too long for one row.
constexpr std::size_t most_cached_chunk_bytes = 16 << 20;

std::vector<Row> starts_of(const LazChunks& chunks) {
  std::vector<Row> starts{0};
  for (const LazChunk& chunk : chunks.all()) {
    starts.push_back(chunk.first + chunk.points);
  }
  return starts;
}

class DecodedOnDemand final : public ChunkedRecords {
 public:
  DecodedOnDemand(LazChunks chunks, Row points)
      : ChunkedRecords(points * chunks.point_bytes(), chunks.file().disk()), chunks_(std::move(chunks)) {}
  DecodedOnDemand(const DecodedOnDemand&) = delete;
  DecodedOnDemand& operator=(const DecodedOnDemand&) = delete;
  ~DecodedOnDemand() override { cache_->forget(this); }

  void require_unchanged() const override { chunks_.file().require_unchanged(); }

  std::vector<Row> chunk_starts() const override { return starts_of(chunks_); }

  void keep(std::span<const Row> rows) const override {
    const std::scoped_lock lock(keeping_);
    kept_.clear();
    for (const Row row : rows) {
      const std::size_t offset = row * chunks_.point_bytes();
      if (kept_.empty() || kept_.back().end != offset || start_of(chunk_at(offset)) == offset)
        kept_.push_back({offset, offset});
      kept_.back().end += chunks_.point_bytes();
    }
  }

 private:
  /// Consecutive records of one chunk.
  struct Kept {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::shared_ptr<const std::string> bytes;  ///< Null until the chunk is first decoded.
  };

  static std::shared_ptr<ChunkCache> shared_cache() {
    static const auto cache = std::make_shared<ChunkCache>();
    return cache;
  }

  std::size_t start_of(std::size_t chunk) const { return chunks_.all()[chunk].first * chunks_.point_bytes(); }
  std::size_t size_of(std::size_t chunk) const { return chunks_.all()[chunk].points * chunks_.point_bytes(); }
  std::size_t chunk_at(std::size_t offset) const {
    const std::vector<LazChunk>& all = chunks_.all();
    return std::ranges::upper_bound(all, offset / chunks_.point_bytes(), {}, &LazChunk::first) - all.begin() -
           1;
  }

  HeldBytes fetch(std::size_t offset, std::size_t count) const override {
    require_unchanged();
    HeldBytes start = fetch_in_chunk(offset, count);
    if (start.view.size() == count) return start;
    const auto joined = std::make_shared<std::string>();
    joined->reserve(count);
    for (*joined += std::exchange(start, {}).view; joined->size() < count;) {
      *joined += fetch_in_chunk(offset + joined->size(), count - joined->size()).view;
    }
    return {*joined, joined};
  }

  /// As many of the bytes as lie in the chunk of the first.
  HeldBytes fetch_in_chunk(std::size_t offset, std::size_t count) const {
    const std::size_t index = chunk_at(offset);
    const LazChunk& chunk = chunks_.all()[index];
    const std::size_t skipped = offset - start_of(index);
    count = std::min(count, size_of(index) - skipped);
    if (skipped + count <= chunks_.point_bytes() && chunk.size_bytes >= chunks_.point_bytes())
      return chunks_.file().read(chunk.offset + skipped, count);
    if (HeldBytes kept = find_kept(offset, count); kept.owner) return kept;
    const ChunkCache::Decoded records = decoded(index);
    return {{records->data() + skipped, count}, records};
  }

  HeldBytes find_kept(std::size_t offset, std::size_t count) const {
    const std::scoped_lock lock(keeping_);
    const auto run = std::ranges::upper_bound(kept_, offset, {}, &Kept::end);
    if (run == kept_.end() || !run->bytes || offset < run->begin || offset + count > run->end) return {};
    return {std::string_view(*run->bytes).substr(offset - run->begin, count), run->bytes};
  }

  /// The threads of an export all want the same chunk. Those that would wait for it decode the next ones.
  ChunkCache::Decoded decoded(std::size_t index) const {
    const auto start = [&](std::size_t chunk) {
      return cache_->start(this, chunk, size_of(chunk), [&] { return decode(chunk); });
    };
    const ChunkCache::Pending wanted = start(index);
    const std::size_t end = std::min(index + ChunkCache::threads(), chunks_.all().size());
    for (std::size_t next = index + 1; next < end && !ChunkCache::is_ready(wanted); ++next) {
      start(next);
    }
    return wanted.get();
  }

  ChunkCache::Decoded decode(std::size_t index) const {
    const auto records = std::make_shared<Buffer<char>>(size_of(index), "a chunk of points");
    Progress unwatched;
    naming_errors(disk().value().name,
                  [&] { chunks_.decode(index, records->span(), ProgressRange(unwatched)); });

    const std::size_t start = start_of(index);
    const std::scoped_lock lock(keeping_);
    for (auto run = std::ranges::lower_bound(kept_, start, {}, &Kept::begin);
         run != kept_.end() && run->begin < start + records->size(); ++run) {
      run->bytes =
          std::make_shared<std::string>(records->data() + (run->begin - start), run->end - run->begin);
    }
    return records;
  }

  LazChunks chunks_;
  std::shared_ptr<ChunkCache> cache_ = shared_cache();
  mutable std::mutex keeping_;
  mutable std::vector<Kept> kept_;
};

/// Keeps each chunk once it is decoded. So the pass that takes the points does the decoding, and can show
/// them as it goes.
class DecodedOnce final : public ChunkedRecords {
 public:
  DecodedOnce(LazChunks chunks, Row points, std::string name, const ProgressRange& progress)
      : ChunkedRecords(points * chunks.point_bytes(), std::nullopt),
        name_(std::move(name)),
        point_bytes_(chunks.point_bytes()),
        starts_(starts_of(chunks)),
        records_(size(), counted(points, "point")),
        states_(chunks.all().size()) {
    const auto shared = std::make_shared<const LazChunks>(std::move(chunks));
    for (std::size_t index = 0; index < states_.size(); ++index) {
      states_[index].chunks = shared;
      // A file with no chunk table is one long chunk, and decoding that must be able to stop.
      if (starts_[index + 1] - starts_[index] > most_cached_chunk_bytes / point_bytes_)
        decode(index, progress);
    }
  }

  std::vector<Row> chunk_starts() const override { return starts_; }
  void keep(std::span<const Row> /*rows*/) const override {}

 private:
  struct State {
    std::mutex decoding;
    std::shared_ptr<const LazChunks> chunks;  ///< Null once it is decoded. The last lets the file's bytes go.
  };

  void decode(std::size_t index, const ProgressRange& progress) const {
    State& state = states_[index];
    const std::scoped_lock lock(state.decoding);
    if (!state.chunks) return;
    const std::size_t size = (starts_[index + 1] - starts_[index]) * point_bytes_;
    const std::span<char> records = records_.span().subspan(starts_[index] * point_bytes_, size);
    naming_errors(name_, [&] { state.chunks->decode(index, records, progress); });
    state.chunks.reset();
  }

  HeldBytes fetch(std::size_t offset, std::size_t count) const override {
    std::size_t index = std::ranges::upper_bound(starts_, offset / point_bytes_) - starts_.begin() - 1;
    if (const std::size_t skipped = offset - starts_[index] * point_bytes_; skipped + count <= point_bytes_) {
      const std::scoped_lock lock(states_[index].decoding);
      const std::shared_ptr<const LazChunks> chunks = states_[index].chunks;
      if (chunks && chunks->all()[index].size_bytes >= point_bytes_)
        return {chunks->file().read(chunks->all()[index].offset + skipped, count).view, chunks};
    }
    Progress unwatched;
    for (; starts_[index] * point_bytes_ < offset + count; ++index) {
      decode(index, ProgressRange(unwatched));
    }
    return {{&records_[offset], count}};
  }

  std::string name_;
  std::size_t point_bytes_;
  std::vector<Row> starts_;
  mutable Buffer<char> records_;
  mutable std::vector<State> states_;
};

SharedBytes decode_into_memory(LazChunks chunks, Row points, const std::string& name,
                               const ProgressRange& progress) {
  // Decompression is slow, so check first that the positions will fit in memory too.
  require_host_memory(points, chunks.point_bytes() + 3 * sizeof(double), counted(points, "point"));
  return std::make_shared<DecodedOnce>(std::move(chunks), points, name, progress);
}

SharedBytes decode_into_scratch(const LazChunks& chunks, const ProgressRange& progress) {
  Spool spool(chunks.file().disk());
  for (std::size_t index = 0; index < chunks.all().size(); ++index) {
    const Row points = chunks.all()[index].points;
    Buffer<char> records(points * chunks.point_bytes(), "a chunk of " + counted(points, "point"));
    chunks.decode(index, records.span(), progress);
    spool.append({records.data(), records.size()});
    progress.report(static_cast<double>(index + 1) / static_cast<double>(chunks.all().size()));
  }
  return spool.finish();
}

}  // namespace

SharedBytes laz_records(const SharedBytes& file, const LasHeader& header, const std::string& name,
                        const ProgressRange& progress) {
  if (header.points == 0) return bytes_in_memory({});
  LazChunks chunks(file, header);
  require_packing_ratio(static_cast<double>(header.points) * static_cast<double>(header.point_bytes),
                        file->size());
  if (!file->disk()) return decode_into_memory(std::move(chunks), header.points, name, progress);
  if (std::ranges::max(chunks.all(), {}, &LazChunk::points).points * header.point_bytes >
      most_cached_chunk_bytes)
    return decode_into_scratch(chunks, progress);
  return std::make_shared<DecodedOnDemand>(std::move(chunks), header.points);
}

}  // namespace nearglow
