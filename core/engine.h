#pragma once

#include <memory>
#include <string>

#include "core/neighbour_index.h"
#include "core/point_set.h"

namespace nearglow {

class PackedSet;
class SceneArray;

/// An OpenGL buffer that an engine can write without a copy. OpenGL must leave it alone while it is mapped,
/// and must not resize or delete it while this object lives.
class SharedBuffer {
 public:
  virtual ~SharedBuffer() = default;
  virtual Canvas map() = 0;
  virtual void unmap() = 0;
};

enum class Backend { cpu, cuda };

/// Runs the per-point functions of core/ and scenes/ on one kind of hardware.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual Backend backend() const = 0;

  /// The hardware, as in "NVIDIA H200" or "16 threads, AVX2".
  virtual std::string device_name() const = 0;

  virtual std::uint64_t free_bytes() const = 0;

  /// Borrows positions already in the engine's memory space, and copies others from the host. `colors` is
  /// empty, or a host array with one RGB colour (`rgb_flag`) per row. Throws OutOfMemory.
  virtual std::unique_ptr<ArrayPoints> load(const Positions& positions,
                                            std::span<const PackedColor> colors = {}) = 0;

  /// Pages them in as far as there is room. Throws OutOfMemory.
  virtual std::unique_ptr<PointSet> load(std::shared_ptr<const PackedSet> packed) = 0;

  /// Sorts a copy of positions that are in the engine's memory space or the host's. `kept` is null, or the
  /// rows that may be found. Throws OutOfMemory or Cancelled.
  virtual std::unique_ptr<NeighbourIndex> index(const Positions& positions, const RowSet* kept,
                                                const ProgressRange& progress) = 0;

  /// Allocates the array behind a ScenePoints. Throws OutOfMemory.
  virtual std::unique_ptr<SceneArray> allocate(Row count, int dimensions) = 0;

  /// Makes the engine's later work wait for everything now queued on the caller's CUDA stream.
  virtual void wait_for_stream(void* /*stream*/) {}

  /// Shares a buffer of the current OpenGL context. Null if the engine works in host memory anyway; throws
  /// an Error that gives the reason if the driver refuses.
  virtual std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) = 0;
};

}  // namespace nearglow
