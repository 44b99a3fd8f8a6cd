#pragma once

#include <hdf5.h>

#include <exception>
#include <memory>
#include <mutex>

#include "core/system.h"
#include "io/shared_library.h"

namespace nearglow {

/// What nearglow uses of the HDF5 library.
struct Hdf5Library {
  SharedLibrary library{NEARGLOW_HDF5_SONAME, "HDF5"};
  NEARGLOW_IMPORT(H5allocate_memory);
  NEARGLOW_IMPORT(H5dont_atexit);
  NEARGLOW_IMPORT(H5free_memory);
  NEARGLOW_IMPORT(H5get_libversion);
  NEARGLOW_IMPORT(H5open);
  NEARGLOW_IMPORT(H5Aexists);
  NEARGLOW_IMPORT(H5Aget_space);
  NEARGLOW_IMPORT(H5Aget_type);
  NEARGLOW_IMPORT(H5Aopen);
  NEARGLOW_IMPORT(H5Aread);
  NEARGLOW_IMPORT(H5Dget_chunk_storage_size);
  NEARGLOW_IMPORT(H5Dget_create_plist);
  NEARGLOW_IMPORT(H5Dget_offset);
  NEARGLOW_IMPORT(H5Dget_space);
  NEARGLOW_IMPORT(H5Dget_storage_size);
  NEARGLOW_IMPORT(H5Dget_type);
  NEARGLOW_IMPORT(H5Dread);
  NEARGLOW_IMPORT(H5Dread_chunk);
  NEARGLOW_IMPORT(H5Eset_auto2);
  NEARGLOW_IMPORT(H5Ewalk2);
  NEARGLOW_IMPORT(H5FDregister);
  NEARGLOW_IMPORT(H5Fopen);
  NEARGLOW_IMPORT(H5Idec_ref);
  NEARGLOW_IMPORT(H5Iget_type);
  NEARGLOW_IMPORT(H5Lexists);
  NEARGLOW_IMPORT(H5Lget_info);
  NEARGLOW_IMPORT(H5Literate);
  NEARGLOW_IMPORT(H5Lunregister);
  NEARGLOW_IMPORT(H5Lvisit);
  NEARGLOW_IMPORT(H5Oopen);
  NEARGLOW_IMPORT(H5Pcreate);
  NEARGLOW_IMPORT(H5Pget_chunk);
  NEARGLOW_IMPORT(H5Pget_chunk_opts);
  NEARGLOW_IMPORT(H5Pget_external_count);
  NEARGLOW_IMPORT(H5Pget_filter2);
  NEARGLOW_IMPORT(H5Pget_layout);
  NEARGLOW_IMPORT(H5Pget_nfilters);
  NEARGLOW_IMPORT(H5PLset_loading_state);
  NEARGLOW_IMPORT(H5Pset_driver);
  NEARGLOW_IMPORT(H5Pset_vlen_mem_manager);
  NEARGLOW_IMPORT(H5Screate_simple);
  NEARGLOW_IMPORT(H5Sget_simple_extent_dims);
  NEARGLOW_IMPORT(H5Sget_simple_extent_npoints);
  NEARGLOW_IMPORT(H5Sselect_hyperslab);
  NEARGLOW_IMPORT(H5Tcopy);
  NEARGLOW_IMPORT(H5Tget_array_dims2);
  NEARGLOW_IMPORT(H5Tget_class);
  NEARGLOW_IMPORT(H5Tget_ebias);
  NEARGLOW_IMPORT(H5Tget_fields);
  NEARGLOW_IMPORT(H5Tget_member_name);
  NEARGLOW_IMPORT(H5Tget_member_offset);
  NEARGLOW_IMPORT(H5Tget_member_type);
  NEARGLOW_IMPORT(H5Tget_member_value);
  NEARGLOW_IMPORT(H5Tget_nmembers);
  NEARGLOW_IMPORT(H5Tget_order);
  NEARGLOW_IMPORT(H5Tget_precision);
  NEARGLOW_IMPORT(H5Tget_sign);
  NEARGLOW_IMPORT(H5Tget_size);
  NEARGLOW_IMPORT(H5Tget_strpad);
  NEARGLOW_IMPORT(H5Tget_super);
  NEARGLOW_IMPORT(H5Tis_variable_str);
  NEARGLOW_IMPORT(H5Zfilter_avail);
  NEARGLOW_IMPORT(H5Zregister);
  NEARGLOW_IMPORT(H5P_CLS_DATASET_XFER_ID_g);
  NEARGLOW_IMPORT(H5P_CLS_FILE_ACCESS_ID_g);
  NEARGLOW_IMPORT(H5T_NATIVE_DOUBLE_g);
  NEARGLOW_IMPORT(H5T_NATIVE_FLOAT_g);
  NEARGLOW_IMPORT(H5T_NATIVE_INT64_g);
  NEARGLOW_IMPORT(H5T_NATIVE_UINT64_g);
};

/// Loads it on first use, with no plugins and no external links.
const Hdf5Library& hdf5();

/// Holds the library for this thread, since not every build of it is thread-safe, and keeps it from printing.
/// The library trusts some sizes in a file, so a crash meanwhile is put down to the file.
class Hdf5Lock {
 public:
  Hdf5Lock();

  /// Names the file that this thread is about to read.
  static void blame(const std::string& file_name);

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
  CrashMessage crash_message_;
};

/// For a callback, which must not throw through the library: the call that it fails throws this.
void set_hdf5_failure(std::exception_ptr failure);

/// Throws why the last call failed. The caller holds the lock.
[[noreturn]] void throw_hdf5_failure();

/// Calls a function of the library under the lock, and throws an Error if its result is negative.
template <class Function, class... Arguments>
auto checked(Function* function, Arguments... arguments) {
  const Hdf5Lock lock;
  const auto result = function(arguments...);
  if constexpr (!std::is_unsigned_v<decltype(result)> && !std::is_pointer_v<decltype(result)>) {
    if (static_cast<std::int64_t>(result) < 0) throw_hdf5_failure();
  }
  return result;
}

/// A shared owner of one of the library's identifiers.
class Hdf5Id {
 public:
  Hdf5Id() = default;
  explicit Hdf5Id(hid_t id);

  operator hid_t() const { return *id_; }  // NOLINT(google-explicit-constructor)

 private:
  std::shared_ptr<const hid_t> id_;
};

/// As `checked`, for a function that returns a new identifier.
template <class Function, class... Arguments>
Hdf5Id opened(Function* function, Arguments... arguments) {
  return Hdf5Id(checked(function, arguments...));
}

}  // namespace nearglow
