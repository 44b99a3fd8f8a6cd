#pragma once

#include "core/point_array.h"
#include "core/text.h"
#include "cuda/memory.h"

namespace nearglow {

/// Positions in device memory, and their owner unless they are borrowed.
struct DevicePositions {
  Positions positions;
  DeviceArray<std::byte> memory;
};

/// Interleaved, and unwritten. Throws OutOfMemory.
inline DevicePositions allocate_positions(Row count, int dimensions, NumberType type) {
  auto memory = allocate_device_bytes(count, dimensions * size_of(type), counted(count, "point"));
  return {Positions::interleaved(memory.get(), count, dimensions, type, Memory::device), std::move(memory)};
}

/// Copies positions from host memory to `to`, with no gaps.
inline void upload_interleaved(const Device& device, const Positions& positions, std::byte* to) {
  // In parts, so that strided positions never need a full interleaved copy on the host.
  const Row part_rows = positions.is_interleaved() ? positions.count : 1 << 22;
  for (Row first = 0; first < positions.count; first += part_rows) {
    const Positions rows = positions.slice(first, std::min(part_rows, positions.count - first));
    const PointArray copy = rows.is_interleaved() ? PointArray() : PointArray::copy_of(rows);
    const std::byte* source = (rows.is_interleaved() ? rows : copy.positions()).axes[0];
    device.upload(to + first * rows.point_bytes(), source, rows.count * rows.point_bytes());
  }
}

/// An interleaved copy of positions in host memory. Throws OutOfMemory.
inline DevicePositions upload_positions(const Device& device, const Positions& positions) {
  DevicePositions uploaded = allocate_positions(positions.count, positions.dimensions, positions.type);
  upload_interleaved(device, positions, uploaded.memory.get());
  return uploaded;
}

}  // namespace nearglow
