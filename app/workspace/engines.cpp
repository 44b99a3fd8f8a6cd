#include "app/workspace/engines.h"

#include "core/error.h"
#include "core/rank_calls.h"
#include "cpu/cpu_engine.h"
#include "cuda/cuda_engine.h"

namespace nearglow {
namespace {

Engines* rank_engines = nullptr;

std::shared_ptr<Engines> start_engines(Rank& rank, std::optional<Backend> wanted, std::uint64_t gpu_bytes) {
  if (rank.number == 0) return nullptr;
  auto engines = std::make_shared<Engines>(wanted, MemoryBudgets{.gpu_bytes = gpu_bytes});
  rank_engines = engines.get();
  return engines;
}

}  // namespace

std::string_view backend_name(Backend backend) {
  return backend == Backend::cuda ? "CUDA" : "CPU";
}

Engines::Engines(std::optional<Backend> wanted, MemoryBudgets budgets, Ranks* ranks)
    : wanted_(wanted), budgets_(std::move(budgets)), cpu_(make_cpu_engine()), ranks_(ranks) {
  if (budgets_.gpu_bytes != UINT64_MAX) set_gpu_budget(budgets_.gpu_bytes);
  if (wanted) get(*wanted);
  if (ranks == nullptr) return;
  of_other_ranks_ =
      make_shards<start_engines>(std::make_shared<const Shares>(*ranks), wanted, budgets_.gpu_bytes);
  rank_engines = this;
}

Engines& Engines::of_rank() {
  return *rank_engines;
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
