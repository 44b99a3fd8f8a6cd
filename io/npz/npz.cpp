// NumPy's .npz: a ZIP archive of NPY files.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/arrays/selection.h"
#include "io/bytes/file_error.h"
#include "io/bytes/spool.h"
#include "io/limits.h"
#include "io/npy/npy.h"
#include "io/npz/other_archives.h"
#include "io/npz/zip_archive.h"

namespace nearglow {
namespace {

/// Several arrays end to end, so that one BinaryTable reads them all.
class JoinedBytes final : public FileBytes {
 public:
  /// `starts` has the offset of each part, and then the size.
  JoinedBytes(std::vector<SharedBytes> parts, std::vector<std::size_t> starts, const FileBytes& archive)
      : FileBytes(starts.back(), archive.disk()), parts_(std::move(parts)), starts_(std::move(starts)) {}

  void copy(std::size_t offset, std::span<char> out) const override {
    for (std::size_t part = part_at(offset); !out.empty(); offset = starts_[++part]) {
      const std::size_t count = std::min(out.size(), starts_[part + 1] - offset);
      parts_[part]->copy(offset - starts_[part], out.first(count));
      out = out.subspan(count);
    }
  }

 private:
  std::size_t part_at(std::size_t offset) const {
    return std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1;
  }

  HeldBytes fetch(std::size_t offset, std::size_t count) const override {
    const std::size_t part = part_at(offset);
    HeldBytes first = parts_[part]->read(offset - starts_[part], count);
    if (first.view.size() == count) return first;
    const auto all = std::make_shared<std::string>(count, '\0');
    copy(offset, *all);
    return {*all, all};
  }

  std::vector<SharedBytes> parts_;
  std::vector<std::size_t> starts_;
};

struct ArrayMember {
  ZipMember member;
  NpyArray array;
  bool is_transposed = false;  ///< `array` then describes the result.
};

std::string member_title(const ZipMember& member) {
  return "its member " + excerpt(member.name);
}

std::string array_path(const ZipMember& member) {
  return member.name.substr(0, member.name.size() - (member.name.ends_with(".npy") ? 4 : 0));
}

NamedArray described(const ArrayMember& found) {
  using enum NamedArray::Items;
  const NpyArray& array = found.array;
  NamedArray named{array_path(found.member), array.shape};
  const BinaryColumn& first = array.fields.front();
  const BinaryType::Kind kind = first.type.kind;
  if (array.is_structured || array.fields.size() > 1) {
    named.items = records;
    for (const BinaryColumn& field : array.fields) {
      named.fields.push_back(field.name);
    }
  } else if (kind == BinaryType::Kind::floating) {
    named.items = floats;
  } else if (kind == BinaryType::Kind::signed_integer || kind == BinaryType::Kind::unsigned_integer) {
    named.items = first.info.is_boolean || first.no_data ? other : integers;
  }
  return named;
}

/// Reads only the headers. The names of arrays of Python objects go to `pickled`.
std::vector<ArrayMember> find_arrays(const ZipArchive& archive, const std::vector<ZipMember>& members,
                                     std::vector<std::string>& pickled, const ProgressRange& progress) {
  std::vector<ArrayMember> arrays;
  std::uint64_t fields = 0;
  for (const ZipMember& member : members) {
    progress.check();
    // NumPy also loads a member with no extension.
    const bool is_named = member.name.ends_with(".npy");
    if ((!is_named && member.name.find('.') != std::string::npos) || member.name.starts_with("__MACOSX/"))
      continue;
    naming_part(member_title(member), [&] {
      const std::string start = archive.start_of(member, 12);
      if (!start.starts_with("\x93NUMPY")) {
        if (is_named) throw Error("it is not an NPY file");
        return;
      }
      const std::size_t header_bytes = npy_data_offset(start);
      const std::string header = archive.start_of(member, std::min(header_bytes, max_line_bytes));
      try {
        NpyArray array = read_npy_header(*borrowed_bytes(header));
        require_column_count(fields += array.fields.size());
        const bool is_transposed = !array.is_structured && has_points_last(array.shape);
        if (is_transposed) std::ranges::reverse(array.shape);
        array.is_by_column = array.is_by_column != is_transposed;
        if (array.item_bytes > 0 && !array.fields.empty())
          arrays.push_back({member, std::move(array), is_transposed});
      } catch (const PickledArray&) {
        pickled.push_back(array_path(member));
      }
    });
  }
  return arrays;
}

/// Rows run in row-major order, so that they match those of arrays that are stored that way.
SharedBytes in_row_major_order(const FileBytes& stored, const NpyArray& array,
                               const ProgressRange& progress) {
  require_host_memory(stored.size(), 1, "reordering it");
  const HeldBytes all = stored.read(0);
  Spool spool(stored.disk());
  spool.append(all.view.substr(0, array.data_offset));
  for (std::uint64_t item = 0, count = item_count(array.shape); item < count; ++item) {
    const std::size_t offset = array.data_offset + fortran_index(item, array.shape) * array.item_bytes;
    spool.append(all.view.substr(offset, array.item_bytes));
    if (item % table_batch_rows == 0) progress.check();
  }
  return spool.finish();
}

double unpacked_size_of(std::span<const ZipMember> members) {
  double bytes = 0;
  for (const ZipMember& member : members) {
    bytes += static_cast<double>(member.size_bytes);
  }
  return bytes;
}

/// The bytes of each part, unpacked on all threads.
std::vector<SharedBytes> unpack_parts(const SharedBytes& file, std::vector<ArrayMember>& arrays,
                                      std::span<const ArraySelection::Part> parts,
                                      const ProgressRange& progress) {
  constexpr std::size_t most_tasks = 32;  // Each reads the directory again.
  std::vector<SharedBytes> unpacked(parts.size());
  in_parallel(parts.size(), parts.size() / most_tasks + 1, progress, [&](std::size_t begin, std::size_t end) {
    const ZipArchive archive(file);
    for (std::size_t part = begin; part < end; ++part) {
      ArrayMember& found = arrays[parts[part].array];
      const ProgressRange share = progress.part(0, parts.size() == 1 ? 1 : 0);
      naming_part(member_title(found.member), [&] {
        found.array.checked_end(parts[part].row_rank, found.member.size_bytes);
        if (!file->disk() && !found.member.is_stored())
          require_host_memory(found.member.size_bytes, 1, "its unpacked contents");
        unpacked[part] = archive.contents_of(found.member, share);
        if (!found.array.is_by_column || parts[part].row_rank == 1) return;
        unpacked[part] = in_row_major_order(*unpacked[part], found.array, share);
        found.array.is_by_column = false;
      });
    }
  });
  return unpacked;
}

ArraySelection select_among(const std::vector<ArrayMember>& arrays, const std::vector<std::string>& pickled,
                            const LoadOptions& options) {
  std::vector<NamedArray> named(arrays.size());
  std::ranges::transform(arrays, named.begin(), described);
  if (pickled.empty()) return select_arrays(named, options.dataset);
  const std::string note =
      printable("pickled Python objects are never loaded, so these were left out: " + listed(pickled));
  try {
    ArraySelection selection = select_arrays(named, options.dataset);
    selection.contents.notes.push_back(note);
    return selection;
  } catch (const Error& error) {
    throw Error(fmt::format("{}; {}", error.what(), note));
  }
}

}  // namespace

double unpacked_npz_bytes(const SharedBytes& bytes) {
  return unpacked_size_of(ZipArchive(bytes).members());
}

Contents read_npz(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  const ZipArchive archive(bytes);
  const std::vector<ZipMember> members = archive.members();
  const auto is_npy = [](const ZipMember& member) { return member.name.ends_with(".npy"); };
  const auto has_extension = [](const ZipMember& member) {
    return member.name.find('.') != std::string::npos;
  };
  refuse_other_archives(members,
                        std::ranges::any_of(members, is_npy) || std::ranges::none_of(members, has_extension));
  require_packing_ratio(unpacked_size_of(members), bytes->size());

  std::vector<std::string> pickled;
  std::vector<ArrayMember> arrays = find_arrays(archive, members, pickled, progress);
  if (arrays.empty() && pickled.empty()) refuse_other_archives(members, false);
  ArraySelection selection = select_among(arrays, pickled, options);
  std::vector<SharedBytes> parts = unpack_parts(bytes, arrays, selection.parts, progress);

  std::vector<BinaryColumn> columns;
  std::vector<std::size_t> starts{0};
  std::vector<std::string> transposed;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const ArraySelection::Part& part = selection.parts[index];
    if (arrays[part.array].is_transposed) transposed.push_back(array_path(arrays[part.array].member));
    auto name = part.column_names.begin();
    for (BinaryColumn& column : arrays[part.array].array.columns(part.row_rank)) {
      column.name = *name++;
      column.offset_bytes += starts.back();
      columns.push_back(std::move(column));
    }
    starts.push_back(starts.back() + parts[index]->size());
  }
  Contents contents = std::move(selection.contents);
  contents.format = "NPZ";
  note_transposed(transposed, contents);
  contents.table = std::make_shared<BinaryTable>(
      std::make_shared<JoinedBytes>(std::move(parts), std::move(starts), *bytes), std::move(columns),
      selection.rows);
  return contents;
}

}  // namespace nearglow
