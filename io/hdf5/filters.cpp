#include "io/hdf5/filters.h"

#include <lzf.h>
#include <zlib.h>

#include <algorithm>
#include <climits>

#include "core/error.h"

namespace nearglow {
namespace {

constexpr std::size_t checksum_bytes = 4;

/// Whether `bytes` end with their Fletcher-32 checksum, which HDF5 takes over big-endian pairs.
bool has_right_checksum(std::span<const char> bytes) {
  if (bytes.size() < checksum_bytes) return false;
  constexpr std::uint64_t modulus = 65535;
  constexpr std::size_t run_bytes = 1 << 20;  // Few enough that the sums cannot overflow.
  const std::size_t size = bytes.size() - checksum_bytes;
  const auto byte = [&](std::size_t at) -> std::uint64_t { return static_cast<unsigned char>(bytes[at]); };
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  for (std::size_t begin = 0; begin < size; begin += run_bytes) {
    for (std::size_t at = begin; at < std::min(begin + run_bytes, size); at += 2) {
      low += byte(at) << 8 | (at + 1 < size ? byte(at + 1) : 0);
      high += low;
    }
    low %= modulus;
    high %= modulus;
  }
  return (byte(size) | byte(size + 1) << 8) % modulus == low &&
         (byte(size + 2) | byte(size + 3) << 8) % modulus == high;
}

/// The shuffle filter stores every item's first byte, then every item's second, and so on.
Buffer<char> unshuffled(std::span<const char> bytes, std::size_t item_bytes) {
  Buffer<char> items(bytes.size(), "an unpacked chunk");
  const std::size_t count = bytes.size() / item_bytes;
  const auto gather = [count, from = bytes.data(), to = items.data()](auto width) {
    for (std::size_t item = 0; item < count; ++item) {
      for (std::size_t byte = 0; byte < width; ++byte) {
        to[item * width + byte] = from[byte * count + item];
      }
    }
  };
  // A constant width lets the compiler use vector instructions.
  if (item_bytes == 4) {
    gather(std::integral_constant<std::size_t, 4>());
  } else if (item_bytes == 8) {
    gather(std::integral_constant<std::size_t, 8>());
  } else {
    gather(item_bytes);
  }
  std::ranges::copy(bytes.subspan(count * item_bytes), items.data() + count * item_bytes);
  return items;
}

/// Returns the size of the result, or 0 if `packed` is damaged or does not fit in `out`.
std::size_t decompress(Hdf5Filter filter, std::span<const char> packed, std::span<char> out) {
  if (packed.empty() || packed.size() > UINT_MAX || out.size() > UINT_MAX) return 0;
  if (filter == Hdf5Filter::lzf)
    return lzf_decompress(packed.data(), static_cast<unsigned>(packed.size()), out.data(),
                          static_cast<unsigned>(out.size()));
  uLongf size = out.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(out.data()), &size,
                                reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  return status == Z_OK ? size : 0;
}

}  // namespace

bool is_usual(Hdf5Filter filter) {
  using enum Hdf5Filter;
  return filter == gzip || filter == shuffle || filter == fletcher32 || filter == lzf;
}

Buffer<char> undo_filters(Buffer<char> stored, const ChunkCoding& coding) {
  std::size_t size = stored.size();
  for (std::size_t i = coding.filters.size(); i-- > 0;) {
    if ((coding.skipped >> i & 1) != 0) continue;
    const std::span<const char> bytes = stored.span().first(size);
    if (coding.filters[i] == Hdf5Filter::fletcher32) {
      if (!has_right_checksum(bytes)) throw Error("fails its checksum");
      size -= checksum_bytes;
    } else if (coding.filters[i] == Hdf5Filter::shuffle) {
      stored = unshuffled(bytes, coding.item_bytes);
    } else {
      Buffer<char> unpacked(coding.chunk_bytes + checksum_bytes, "an unpacked chunk");
      size = decompress(coding.filters[i], bytes, unpacked.span());
      if (size == 0) throw Error("cannot be unpacked");
      stored = std::move(unpacked);
    }
  }
  if (size != coding.chunk_bytes) throw Error("has the wrong size");
  return stored;
}

}  // namespace nearglow
