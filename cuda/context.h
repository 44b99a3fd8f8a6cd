#pragma once

#include <cstdint>
#include <optional>

/// The CUDA contexts of the library's callers. Streams, events and memory belong to a context and die with
/// it, and a caller may have several on one GPU.
namespace nearglow {

struct GpuContext {
  int device = 0;
  void* handle = nullptr;  ///< A CUcontext. Once it is destroyed, a new context may get the same handle.

  bool operator==(const GpuContext&) const = default;
};

/// The context in which to read `pointer`. It creates none on any other GPU. Throws a UsageError unless the
/// pointer is to device or managed memory.
GpuContext context_holding(const void* pointer);

/// A context that its owner may destroy between any two calls of the library.
class BorrowedContext {
 public:
  explicit BorrowedContext(const GpuContext& context);
  BorrowedContext(const BorrowedContext&) = delete;
  BorrowedContext& operator=(const BorrowedContext&) = delete;
  ~BorrowedContext();  // NOLINT(performance-trivially-destructible): only in a build without CUDA.

  const GpuContext& context() const { return context_; }
  bool is_alive() const;

  /// Makes the context current on this thread, and restores the previous one. If it has been destroyed, the
  /// owners of what it held can still be destructed meanwhile: they then free nothing.
  class Scope {
   public:
    /// Does nothing if `borrowed` is empty.
    explicit Scope(const std::optional<BorrowedContext>& borrowed);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();  // NOLINT(performance-trivially-destructible): only in a build without CUDA.

   private:
    bool has_pushed_ = false;
  };

 private:
  GpuContext context_;
  /// The driver cannot be asked about a destroyed context, but can about an address. So this is a byte of the
  /// context's memory, with the ID of that allocation, which is never reused.
  void* witness_ = nullptr;
  std::uint64_t witness_id_ = 0;
};

}  // namespace nearglow
