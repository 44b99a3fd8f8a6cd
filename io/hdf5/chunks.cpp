#include "io/hdf5/chunks.h"

#include <algorithm>
#include <cstring>
#include <memory_resource>

#include "core/text.h"
#include "io/limits.h"

namespace nearglow {
namespace {

constexpr const char* chunk_noun = "a chunk of an array";

/// Holds what the library allocates for values of varying length.
struct VariableValues {
  std::pmr::monotonic_buffer_resource memory;
  std::size_t size_bytes = 0;

  static void* allocate(std::size_t bytes, void* self) {
    auto& values = *static_cast<VariableValues*>(self);
    try {
      if (bytes > max_line_bytes || (values.size_bytes += bytes) > unpacking_allowance_bytes)
        throw Error("it has a text of more than " + format_bytes(max_line_bytes) + ", or too many long ones");
      return values.memory.allocate(bytes);
    } catch (...) {
      set_hdf5_failure(std::current_exception());
      return nullptr;
    }
  }
};

/// A copy of `items`, followed by the texts that they point to.
Buffer<char> with_texts(std::span<const char> items, const ItemType& type, std::size_t text_bytes) {
  Buffer<char> all(items.size() + text_bytes, chunk_noun);
  char* next = std::ranges::copy(items, all.data()).out;
  for (const Hdf5Field& field : type.fields) {
    if (field.text != Hdf5Field::Text::pointer) continue;
    for (std::size_t at = field.column.offset_bytes; at < items.size(); at += type.size_bytes) {
      const char* text = nullptr;
      std::memcpy(static_cast<void*>(&text), &items[at], sizeof text);
      if (text == nullptr) continue;
      std::memcpy(&all[at], static_cast<const void*>(&next), sizeof next);
      next = std::copy_n(text, std::strlen(text) + 1, next);
    }
  }
  return all;
}

}  // namespace

Buffer<char> read_box(const Hdf5Array& array, std::span<const hsize_t> start, std::span<const hsize_t> size,
                      std::size_t spare_items) {
  const Hdf5Id in_file = opened(hdf5().H5Dget_space, array.node.id());
  checked(hdf5().H5Sselect_hyperslab, in_file, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr);
  std::vector<hsize_t> padded(size.begin(), size.end());
  padded.back() += spare_items;
  const std::vector<hsize_t> origin(size.size());
  const Hdf5Id in_memory =
      opened(hdf5().H5Screate_simple, static_cast<int>(size.size()), padded.data(), nullptr);
  checked(hdf5().H5Sselect_hyperslab, in_memory, H5S_SELECT_SET, origin.data(), nullptr, size.data(),
          nullptr);
  VariableValues values;
  const Hdf5Id transfer = opened(hdf5().H5Pcreate, *hdf5().H5P_CLS_DATASET_XFER_ID_g);
  checked(
      hdf5().H5Pset_vlen_mem_manager, transfer, VariableValues::allocate, &values, [](void*, void*) {},
      nullptr);

  Buffer<char> items(checked(hdf5().H5Sget_simple_extent_npoints, in_memory) * array.type.size_bytes,
                     chunk_noun);
  std::ranges::fill(items.span(), '\0');  // What was never written may have no fill value.
  checked(hdf5().H5Dread, array.node.id(), array.type.id, in_memory, in_file, transfer, items.data());
  if (values.size_bytes == 0) return items;
  return with_texts(items.span(), array.type, values.size_bytes);
}

bool has_usual_filters(const Hdf5Array& array) {
  // undo_filters has no room for what one compressor makes of another's output.
  const auto compressors = std::ranges::count(array.filters, Hdf5Filter::gzip) +
                           std::ranges::count(array.filters, Hdf5Filter::lzf);
  return !array.chunk_shape.empty() && array.type.is_as_stored && array.filters_partial_chunks &&
         compressors <= 1 && std::ranges::all_of(array.filters, is_usual);
}

std::optional<Buffer<char>> unpack_chunk(const Hdf5Array& array, std::span<const hsize_t> start,
                                         std::uint64_t file_bytes) {
  const auto damage = [&](const char* fault) {
    return Error("it is damaged: a chunk of " + excerpt(array.node.path()) + ' ' + fault);
  };
  hsize_t stored_bytes = 0;
  if (const Hdf5Lock lock;
      hdf5().H5Dget_chunk_storage_size(array.node.id(), start.data(), &stored_bytes) < 0 || stored_bytes == 0)
    return std::nullopt;
  if (stored_bytes > file_bytes) throw damage("is larger than the file");
  Buffer<char> stored(stored_bytes, chunk_noun);
  ChunkCoding coding{array.filters, 0, array.type.size_bytes,
                     item_count(array.chunk_shape) * array.type.size_bytes};
  checked(hdf5().H5Dread_chunk, array.node.id(), H5P_DEFAULT, start.data(), &coding.skipped, stored.data());
  try {
    return undo_filters(std::move(stored), coding);
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& fault) {
    throw damage(fault.what());
  }
}

}  // namespace nearglow
