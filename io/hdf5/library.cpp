#include "io/hdf5/library.h"

#include <lzf.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "io/hdf5/filters.h"

namespace nearglow {
namespace {

std::recursive_mutex library_mutex;
thread_local std::string crash_line;
thread_local std::exception_ptr callback_failure;

/// h5py's LZF filter, whose third parameter is the size of a chunk in memory. Texts take twice that in the
/// file. It returns 0 for a failure.
std::size_t undo_lzf(unsigned /*flags*/, std::size_t parameter_count, const unsigned* parameters,
                     std::size_t packed_bytes, std::size_t* buffer_bytes, void** buffer) {
  constexpr std::size_t most_ratio = 128;
  const std::size_t most_bytes = packed_bytes * most_ratio;
  const std::size_t room_bytes = parameter_count >= 3 && parameters[2] > 0
                                     ? std::min<std::size_t>(2 * std::size_t{parameters[2]}, most_bytes)
                                     : most_bytes;
  void* unpacked = hdf5().H5allocate_memory(room_bytes, /*clear=*/true);
  if (unpacked == nullptr) return 0;
  const std::size_t size_bytes = lzf_decompress(*buffer, static_cast<unsigned>(packed_bytes), unpacked,
                                                static_cast<unsigned>(room_bytes));
  if (size_bytes > 0) {
    std::swap(*buffer, unpacked);
    *buffer_bytes = room_bytes;
  }
  hdf5().H5free_memory(unpacked);
  return size_bytes;
}

Hdf5Library load_hdf5() {
  Hdf5Library loaded;
  loaded.H5dont_atexit();  // Other threads may still be reading then.
  const H5Z_class2_t lzf{
      H5Z_CLASS_T_VERS, static_cast<H5Z_filter_t>(Hdf5Filter::lzf), 0, 1, "lzf", nullptr, nullptr, undo_lzf};
  if (loaded.H5open() < 0 || loaded.H5PLset_loading_state(0) < 0 ||
      loaded.H5Lunregister(H5L_TYPE_EXTERNAL) < 0 || loaded.H5Zregister(&lzf) < 0)
    throw Error("the HDF5 library could not start");
  return loaded;
}

}  // namespace

const Hdf5Library& hdf5() {
  static const Hdf5Library library = load_hdf5();
  return library;
}

Hdf5Lock::Hdf5Lock() : lock_(library_mutex), crash_message_(crash_line) {
  thread_local bool is_silent = false;  // A thread-safe build has this setting for each thread.
  if (!is_silent) hdf5().H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  is_silent = true;
}

void Hdf5Lock::blame(const std::string& file_name) {
  crash_line = "nearglow: " + file_name + ": it is damaged in a way that crashes the HDF5 library\n";
}

void set_hdf5_failure(std::exception_ptr failure) {
  callback_failure = std::move(failure);
}

void throw_hdf5_failure() {
  if (callback_failure) std::rethrow_exception(std::exchange(callback_failure, nullptr));
  std::string cause;
  const auto take_innermost = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) -> herr_t {
    *static_cast<std::string*>(text) = error->desc != nullptr ? error->desc : "";
    return 1;
  };
  hdf5().H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  if (cause.starts_with("truncated file"))
    throw Error("it is cut short: its header promises more bytes than it has");
  if (cause.starts_with("file is already open"))
    throw Error(
        "it is being written, or its writer did not close it. If none is running, h5clear -s mends that");
  throw Error("it is damaged, or from a newer HDF5 than this one: " + printable(first_bytes(cause, 200)));
}

Hdf5Id::Hdf5Id(hid_t id)
    : id_(new hid_t(id), [](const hid_t* owned) {
        const Hdf5Lock lock;
        hdf5().H5Idec_ref(*owned);
        delete owned;
      }) {}

}  // namespace nearglow
