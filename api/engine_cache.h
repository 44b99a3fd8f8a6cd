#pragma once

#include <mutex>
#include <vector>

#include "cpu/cpu_engine.h"
#include "cuda/context.h"
#include "cuda/cuda_engine.h"

namespace nearglow {

/// The CPU engine, or a CUDA engine in one of the caller's contexts.
struct CachedEngine {
  explicit CachedEngine(const std::optional<GpuContext>& gpu) {
    if (gpu) context.emplace(*gpu);
    const BorrowedContext::Scope scope(context);
    engine = gpu ? make_cuda_engine() : make_cpu_engine();
  }
  CachedEngine(const CachedEngine&) = delete;
  CachedEngine& operator=(const CachedEngine&) = delete;
  ~CachedEngine() {
    const BorrowedContext::Scope scope(context);
    engine.reset();
  }

  std::optional<BorrowedContext> context;
  std::unique_ptr<Engine> engine;
  std::mutex in_use;  ///< For a CUDA engine that threads share.
};

/// One engine for each context, made on first use and forgotten with its context.
class EngineCache {
 public:
  const std::shared_ptr<CachedEngine>& engine_for(const std::optional<GpuContext>& gpu) {
    if (gpu)
      std::erase_if(engines_, [](const auto& one) { return one->context && !one->context->is_alive(); });
    const auto found = std::ranges::find_if(
        engines_, [&](const auto& one) { return one->context ? one->context->context() == gpu : !gpu; });
    return found != engines_.end() ? *found : engines_.emplace_back(std::make_shared<CachedEngine>(gpu));
  }

 private:
  std::vector<std::shared_ptr<CachedEngine>> engines_;
};

}  // namespace nearglow
