#include "api/boundary.h"

#include <array>
#include <cstring>

#include "core/progress.h"

namespace nearglow {
namespace {

/// A fixed-size buffer, so that reporting an out-of-memory error needs no allocation.
thread_local std::array<char, 1024> last_message{};

nearglow_status fail(nearglow_status status, const char* why) {
  std::strncpy(last_message.data(), why, last_message.size() - 1);
  return status;
}

}  // namespace

nearglow_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const UsageError& error) {
    return fail(NEARGLOW_BAD_ARGUMENT, error.what());
  } catch (const Cancelled&) {
    return fail(NEARGLOW_STOPPED, "the call was stopped");
  } catch (const OutOfMemory& error) {
    return fail(NEARGLOW_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return fail(NEARGLOW_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(NEARGLOW_FAILED, error.what());
  } catch (...) {
    return fail(NEARGLOW_FAILED, "unknown error");
  }
}

BorrowedPoints::BorrowedPoints(const nearglow_points* points) {
  require(points != nullptr, "points must not be NULL");
  require(points->type == NEARGLOW_FLOAT32 || points->type == NEARGLOW_FLOAT64,
          "the points' type must be NEARGLOW_FLOAT32 or NEARGLOW_FLOAT64");
  require(points->memory == NEARGLOW_HOST || points->memory == NEARGLOW_DEVICE,
          "the points' memory must be NEARGLOW_HOST or NEARGLOW_DEVICE");
  const auto bytes = [](const void* axis) { return static_cast<const std::byte*>(axis); };
  positions = {{bytes(points->x), bytes(points->y), bytes(points->z)},
               points->stride,
               points->count,
               points->z != nullptr ? 3 : 2,
               points->type == NEARGLOW_FLOAT32 ? NumberType::float32 : NumberType::float64,
               points->memory == NEARGLOW_HOST ? Memory::host : Memory::device};
  stream = points->stream;
  if (points->count == 0) return;

  const std::size_t number_bytes = size_of(positions.type);
  require(points->x != nullptr && points->y != nullptr, "the points' x and y must not be NULL");
  require(points->stride > 0 && points->stride % number_bytes == 0,
          "the points' stride must be in bytes: a multiple of their type's size, above 0");
  require(points->count <= PTRDIFF_MAX / points->stride, "the points' count and stride must fit in memory");
  for (int axis = 0; axis < positions.dimensions; ++axis) {
    require(reinterpret_cast<std::uintptr_t>(positions.axes.at(axis)) % number_bytes == 0,
            "the points' x, y and z must be aligned for their type");
    if (positions.memory == Memory::host) continue;
    const GpuContext holder = context_holding(positions.axes.at(axis));
    if (!gpu) gpu = holder;
    require(gpu->device == holder.device, "the points' x, y and z must be on one GPU");
  }
}

}  // namespace nearglow

const char* nearglow_message() {
  return nearglow::last_message.data();
}

const char* nearglow_version() {
  return NEARGLOW_VERSION;
}
