#include "io/npz/zip_archive.h"

#include <fmt/core.h>
#include <zip.h>
#include <zlib.h>

#include <cstring>
#include <exception>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/spool.h"
#include "io/npz/lzma.h"
#include "io/shared_library.h"

namespace nearglow {
namespace {

struct Libzip {
  SharedLibrary library{NEARGLOW_ZIP_SONAME, "libzip"};
  NEARGLOW_IMPORT(zip_discard);
  NEARGLOW_IMPORT(zip_error_fini);
  NEARGLOW_IMPORT(zip_error_strerror);
  NEARGLOW_IMPORT(zip_error_to_data);
  NEARGLOW_IMPORT(zip_fclose);
  NEARGLOW_IMPORT(zip_file_get_error);
  NEARGLOW_IMPORT(zip_fopen_index);
  NEARGLOW_IMPORT(zip_fread);
  NEARGLOW_IMPORT(zip_get_error);
  NEARGLOW_IMPORT(zip_get_num_entries);
  NEARGLOW_IMPORT(zip_open_from_source);
  NEARGLOW_IMPORT(zip_source_free);
  NEARGLOW_IMPORT(zip_source_function_create);
  NEARGLOW_IMPORT(zip_source_seek_compute_offset);
  NEARGLOW_IMPORT(zip_stat_index);
};

const Libzip& libzip() {
  static const Libzip loaded;
  return loaded;
}

}  // namespace

/// The open archive, and the source through which libzip reads the file.
struct ZipArchive::Handle {
  using Member = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

  SharedBytes file;
  std::uint64_t position = 0;
  zip_error_t source_error{};
  std::exception_ptr read_failure;  ///< It cannot be thrown through C.
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive{nullptr, libzip().zip_discard};

  static zip_int64_t serve(void* handle, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    auto& self = *static_cast<Handle*>(handle);
    try {
      return self.answer(command, data, length);
    } catch (...) {
      self.read_failure = std::current_exception();
      self.source_error.zip_err = ZIP_ER_READ;
      return -1;
    }
  }

  zip_int64_t answer(zip_source_cmd_t command, void* data, std::uint64_t length) {
    switch (command) {
      case ZIP_SOURCE_READ: {
        const std::size_t count = file->read(position, length).view.copy(static_cast<char*>(data), length);
        position += count;
        return static_cast<zip_int64_t>(count);
      }
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t place =
            libzip().zip_source_seek_compute_offset(position, file->size(), data, length, &source_error);
        if (place >= 0) position = place;
        return std::min<zip_int64_t>(place, 0);
      }
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = file->size();
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_TELL:
        return static_cast<zip_int64_t>(position);
      case ZIP_SOURCE_ERROR:
        return libzip().zip_error_to_data(&source_error, data, length);
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      default:
        return 0;
    }
  }

  [[noreturn]] void fail(std::string_view fault, std::string_view cause) const {
    if (read_failure) std::rethrow_exception(read_failure);
    throw Error(fmt::format("{}: {}", fault, printable(cause)));
  }

  /// LZMA is left packed, since libzip has it only from version 1.8 on.
  Member open(const ZipMember& member) const {
    const zip_flags_t flags = member.method == ZIP_CM_LZMA ? ZIP_FL_COMPRESSED : 0;
    Member opened(libzip().zip_fopen_index(archive.get(), member.index, flags), libzip().zip_fclose);
    if (!opened)
      fail("it cannot be unpacked", libzip().zip_error_strerror(libzip().zip_get_error(archive.get())));
    return opened;
  }

  std::size_t read(const Member& member, std::span<char> out) const {
    const zip_int64_t count = libzip().zip_fread(member.get(), out.data(), out.size());
    if (count < 0)
      fail("it is damaged", libzip().zip_error_strerror(libzip().zip_file_get_error(member.get())));
    return count;
  }
};

ZipArchive::ZipArchive(SharedBytes file) : handle_(std::make_unique<Handle>()) {
  handle_->file = std::move(file);
  zip_error_t error{};
  zip_source_t* source = libzip().zip_source_function_create(Handle::serve, handle_.get(), &error);
  if (source == nullptr) throw std::bad_alloc();
  handle_->archive.reset(libzip().zip_open_from_source(source, ZIP_RDONLY, &error));
  const std::string cause = libzip().zip_error_strerror(&error);
  libzip().zip_error_fini(&error);
  if (handle_->archive) return;
  libzip().zip_source_free(source);
  handle_->fail("it is cut short or damaged, so that its ZIP directory cannot be read", cause);
}

ZipArchive::~ZipArchive() = default;

std::vector<ZipMember> ZipArchive::members() const {
  std::vector<ZipMember> all;
  zip_t* archive = handle_->archive.get();
  for (zip_int64_t index = 0; index < libzip().zip_get_num_entries(archive, 0); ++index) {
    zip_stat_t stat{};
    if (libzip().zip_stat_index(archive, index, 0, &stat) == 0)
      all.push_back({stat.name, stat.index, stat.size, stat.crc, stat.comp_method});
  }
  return all;
}

void ZipArchive::unpack(const ZipMember& member, std::uint64_t count,
                        const std::function<void(std::string_view)>& use) const {
  const Handle::Member opened = handle_->open(member);
  ReadBytes read = [&](std::span<char> out) { return handle_->read(opened, out); };
  if (member.method == ZIP_CM_LZMA) read = lzma_decoder(std::move(read), member.size_bytes);
  std::vector<char> piece(std::min<std::uint64_t>(count, read_step_bytes));
  while (count > 0) {
    const std::size_t bytes = read(std::span(piece).first(std::min<std::uint64_t>(count, piece.size())));
    if (bytes == 0) throw Error("it is shorter than the ZIP directory says");
    use({piece.data(), bytes});
    count -= bytes;
  }
}

std::string ZipArchive::start_of(const ZipMember& member, std::size_t count) const {
  std::string start;
  unpack(member, std::min<std::uint64_t>(count, member.size_bytes),
         [&](std::string_view some) { start += some; });
  return start;
}

SharedBytes ZipArchive::contents_of(const ZipMember& member, const ProgressRange& progress) const {
  const SharedBytes& file = handle_->file;
  if (member.is_stored()) {
    // libzip does not say where a member lies, but reading its first byte shows it.
    const std::size_t start_bytes = start_of(member, 1).size();
    const std::uint64_t begin = handle_->position - start_bytes;
    if (member.size_bytes > file->size() - begin) throw Error("it is shorter than the ZIP directory says");
    return slice_of(file, begin, begin + member.size_bytes);
  }
  Spool spool(file->disk());
  uLong checksum = 0;
  double done_bytes = 0;
  unpack(member, member.size_bytes, [&](std::string_view some) {
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(some.data()), some.size());
    spool.append(some);
    progress.report((done_bytes += static_cast<double>(some.size())) /
                    static_cast<double>(member.size_bytes));
  });
  if (checksum != member.checksum) throw Error("it is damaged: its checksum is wrong");
  return spool.finish();
}

}  // namespace nearglow
