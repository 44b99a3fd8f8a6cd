// Stubs that replace this folder in a build without CUDA.

#include <string>

#include "core/error.h"
#include "cuda/context.h"
#include "cuda/cuda_engine.h"
#include "why_no_cuda.h"  // Written by cmake/cuda.cmake.

namespace nearglow {

namespace {

[[noreturn]] void refuse() {
  throw Error(std::string("this build has no CUDA engine, because ") + why_no_cuda);
}

}  // namespace

void set_gpu_budget(std::uint64_t /*bytes*/) {}

void choose_gpu(int /*number*/) {}

std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& /*tuning*/) {
  refuse();
}

GpuContext context_holding(const void* /*pointer*/) {
  refuse();
}

BorrowedContext::BorrowedContext(const GpuContext& context) : context_(context) {
  refuse();
}

BorrowedContext::~BorrowedContext() = default;

bool BorrowedContext::is_alive() const {
  return witness_ != nullptr && witness_id_ != 0;
}

BorrowedContext::Scope::Scope(const std::optional<BorrowedContext>& borrowed)
    : has_pushed_(borrowed.has_value()) {}

BorrowedContext::Scope::~Scope() = default;

}  // namespace nearglow
