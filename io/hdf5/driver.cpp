#include "io/hdf5/driver.h"

#include <algorithm>
#include <new>

namespace nearglow {
namespace {

struct DriverFile : H5FD_t {
  SharedBytes bytes;
  haddr_t end_address = 0;
};

/// The bytes that open_hdf5_file is opening. The library can open nothing else.
thread_local const SharedBytes* bytes_to_open = nullptr;

H5FD_t* open_bytes(const char* /*name*/, unsigned /*flags*/, hid_t /*access*/, haddr_t /*most*/) {
  return bytes_to_open != nullptr ? new (std::nothrow) DriverFile{{}, *bytes_to_open} : nullptr;
}

herr_t read_bytes(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t address, std::size_t size,
                  void* buffer) {
  const std::span out(static_cast<char*>(buffer), size);
  try {
    const HeldBytes held = static_cast<DriverFile*>(file)->bytes->read(address, size);
    std::fill(std::ranges::copy(held.view, out.begin()).out, out.end(), '\0');
    return 0;
  } catch (...) {
    set_hdf5_failure(std::current_exception());
    return -1;
  }
}

hid_t register_driver() {
  H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
  driver.version = H5FD_CLASS_VERSION;
  driver.value = H5_VFD_RESERVED;  // The first that is not one of the library's own.
#endif
  driver.name = "nearglow";
  driver.maxaddr = INT64_MAX;
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.open = open_bytes;
  driver.close = [](H5FD_t* file) {
    delete static_cast<DriverFile*>(file);
    return 0;
  };
  driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) {
    return static_cast<const DriverFile*>(file)->end_address;
  };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t address) {
    static_cast<DriverFile*>(file)->end_address = address;
    return 0;
  };
  driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) -> haddr_t {
    return static_cast<const DriverFile*>(file)->bytes->size();
  };
  driver.read = read_bytes;
  driver.write = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t, std::size_t, const void*) { return -1; };
  return checked(hdf5().H5FDregister, &driver);
}

}  // namespace

Hdf5Id open_hdf5_file(const SharedBytes& bytes) {
  static const hid_t driver = register_driver();
  const Hdf5Id access = opened(hdf5().H5Pcreate, *hdf5().H5P_CLS_FILE_ACCESS_ID_g);
  checked(hdf5().H5Pset_driver, access, driver, nullptr);

  const Hdf5Lock lock;
  constexpr unsigned read_only = 0;  // Its macro calls the library.
  bytes_to_open = &bytes;
  const hid_t file = hdf5().H5Fopen("/", read_only, access);
  bytes_to_open = nullptr;
  if (file < 0) throw_hdf5_failure();
  return Hdf5Id(file);
}

}  // namespace nearglow
