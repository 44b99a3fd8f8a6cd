#include "app/workspace/engines.h"

#include "core/error.h"
#include "cpu/cpu_engine.h"
#include "cuda/cuda_engine.h"

namespace nearglow {

std::string_view backend_name(Backend backend) {
  return backend == Backend::cuda ? "CUDA" : "CPU";
}

Engines::Engines(std::optional<Backend> wanted, MemoryBudgets budgets)
    : wanted_(wanted), budgets_(std::move(budgets)), cpu_(make_cpu_engine()) {
  if (budgets_.gpu_bytes != UINT64_MAX) set_gpu_budget(budgets_.gpu_bytes);
  if (wanted) get(*wanted);
}

MemoryBudgets Engines::budgets() const {
  MemoryBudgets budgets = budgets_;
  budgets.host_bytes = std::min(budgets.host_bytes, cpu_->free_bytes() / 10 * 8);
  if (wanted_ == Backend::cpu || cuda_has_failed()) budgets.gpu_bytes = UINT64_MAX;
  return budgets;
}

Engine& Engines::get(Backend backend) {
  if (backend == Backend::cpu) return *cpu_;
  if (!why_no_cuda().empty()) throw Error("CUDA cannot be used: " + why_no_cuda_);
  return *cuda_;
}

Engine& Engines::preferred() {
  if (wanted_) return get(*wanted_);
  return why_no_cuda().empty() ? *cuda_ : *cpu_;
}

const std::string& Engines::why_no_cuda() {
  if (!cuda_ && why_no_cuda_.empty()) {
    try {
      cuda_ = make_cuda_engine();
    } catch (const Error& error) {
      why_no_cuda_ = error.what();
    }
  }
  return why_no_cuda_;
}

}  // namespace nearglow
