#include "io/hdf5/array.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

ItemType item_type_of(const Hdf5Node& dataset) {
  if (!dataset.is_dataset()) throw Unreadable(excerpt(dataset.path()) + " is not an array");
  try {
    ItemType type(opened(hdf5().H5Dget_type, dataset.id()));
    if (type.fields.empty()) throw Unreadable("holds neither numbers nor text");
    return type;
  } catch (const Unreadable& fault) {
    throw Unreadable(excerpt(dataset.path()) + ' ' + fault.what());
  }
}

std::vector<Hdf5Filter> filters_of(hid_t creation, const std::string& path) {
  std::vector<Hdf5Filter> filters;
  for (unsigned i = 0, count = checked(hdf5().H5Pget_nfilters, creation); i < count; ++i) {
    std::array<char, 32> name{};
    const H5Z_filter_t filter = checked(hdf5().H5Pget_filter2, creation, i, nullptr, nullptr, nullptr,
                                        name.size() - 1, name.data(), nullptr);
    filters.push_back(Hdf5Filter{filter});
    const Hdf5Lock lock;
    if (hdf5().H5Zfilter_avail(filter) > 0) continue;
    throw Unreadable(fmt::format("{} needs filter {} {}, and plugins are never loaded. Save it with gzip",
                                 excerpt(path), filter, excerpt(name.data())));
  }
  return filters;
}

}  // namespace

Hdf5Array::Hdf5Array(const Hdf5Node& dataset) : node(dataset), type(item_type_of(dataset)) {
  const Hdf5Id creation = opened(hdf5().H5Dget_create_plist, node.id());
  const H5D_layout_t layout = checked(hdf5().H5Pget_layout, creation);
  // Even asking for a virtual dataset's shape may open its sources.
  if (layout == H5D_VIRTUAL || checked(hdf5().H5Pget_external_count, creation) > 0) {
    throw Unreadable(excerpt(node.path()) +
                     " has its data in other files, which are never opened for it. Open those themselves");
  }
  std::array<hsize_t, H5S_MAX_RANK> dimensions{};
  const int rank = checked(hdf5().H5Sget_simple_extent_dims, opened(hdf5().H5Dget_space, node.id()),
                           dimensions.data(), nullptr);
  shape.assign(dimensions.begin(), dimensions.begin() + rank);

  if (layout != H5D_CHUNKED) {
    // An array that was never written has no storage, and reads as its fill value.
    const hsize_t stored_bytes = checked(hdf5().H5Dget_storage_size, node.id());
    if (stored_bytes == 0 && layout == H5D_CONTIGUOUS) return;
    if (type.is_as_stored && rank > 0 && static_cast<double>(stored_bytes) != unpacked_bytes())
      throw Error("it is damaged: the size of " + excerpt(node.path()) + " does not fit its shape");
    if (layout == H5D_CONTIGUOUS) offset_bytes = checked(hdf5().H5Dget_offset, node.id());
    return;
  }
  const int chunk_rank = checked(hdf5().H5Pget_chunk, creation, H5S_MAX_RANK, dimensions.data());
  chunk_shape.assign(dimensions.begin(), dimensions.begin() + rank);
  if (chunk_rank != rank || item_count(chunk_shape) == 0)
    throw Error("it is damaged: the chunks of " + excerpt(node.path()) + " do not fit its shape");
  filters = filters_of(creation, node.path());
  unsigned options = 0;
  checked(hdf5().H5Pget_chunk_opts, creation, &options);
  filters_partial_chunks = (options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS) == 0;
}

bool Hdf5Array::lies_in_one_run() const {
  const auto is_text = [](const Hdf5Field& field) { return field.text != Hdf5Field::Text::no; };
  return offset_bytes && type.is_as_stored && std::ranges::none_of(type.fields, is_text);
}

double Hdf5Array::unpacked_bytes() const {
  return static_cast<double>(item_count(shape)) * static_cast<double>(type.size_bytes);
}

std::vector<std::uint64_t> Hdf5Array::table_shape() const {
  return is_transposed ? std::vector(shape.rbegin(), shape.rend()) : shape;
}

NamedArray Hdf5Array::described() const {
  NamedArray array{to_utf8(node.path()), table_shape()};
  if (type.is_number()) {
    const bool has_floats = type.fields.front().column.type.kind == BinaryType::Kind::floating;
    array.items = has_floats ? NamedArray::Items::floats : NamedArray::Items::integers;
  } else if (!type.is_plain()) {
    array.items = NamedArray::Items::records;
    for (const Hdf5Field& field : type.fields) {
      array.fields.push_back(field.column.name);
    }
  }
  return array;
}

}  // namespace nearglow
