#pragma once

#include <cstdint>
#include <span>

#include "io/bytes/file_bytes.h"

namespace nearglow {

/// Bytes that are copied from a file by positioned reads. A mapping would count as resident memory, and crash
/// the program when the file shrinks.
///
/// Each thread keeps its last read, since a scan asks for the same records once for each group of columns.
class DiskBytes : public FileBytes {
 protected:
  DiskBytes(std::size_t size, DiskContext context);

  /// Throws a FileError that gives errno as the cause.
  [[noreturn]] void fail_to_read() const;

 private:
  HeldBytes fetch(std::size_t offset, std::size_t count) const final;
  void copy(std::size_t offset, std::span<char> out) const override = 0;

  std::uint64_t id_;  ///< Unlike an address, it is never used again.
};

}  // namespace nearglow
