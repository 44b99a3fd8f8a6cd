#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/engine.h"
#include "core/shards.h"
#include "io/load.h"

namespace nearglow {

/// "CUDA" or "CPU".
std::string_view backend_name(Backend backend);

/// Starts each engine when it is first wanted, and knows which one the user asked for.
class Engines {
 public:
  /// With no `wanted` backend, the best one is used. Throws if the wanted one is unavailable. With `ranks`,
  /// each of them gets engines of its own, and sources are divided among them.
  explicit Engines(std::optional<Backend> wanted, MemoryBudgets budgets = {}, Ranks* ranks = nullptr);

  /// Null in a program that runs alone.
  Ranks* ranks() const { return ranks_; }

  /// Within a procedure: those of this rank.
  static Engines& of_rank();

  /// The host's is no more than most of the memory that is free now.
  MemoryBudgets budgets() const;

  /// Throws an Error that says why, if it is unavailable.
  Engine& get(Backend backend);

  Engine& preferred();

  /// Whether the CPU may take over points that the preferred engine has no room for.
  bool may_fall_back() const { return !wanted_; }

  bool wants(Backend backend) const { return wanted_ == backend; }

  /// Whether CUDA has been tried, and is unavailable.
  bool cuda_has_failed() const { return !why_no_cuda_.empty(); }

  /// Tries CUDA if need be. Empty if it works.
  const std::string& why_no_cuda();

 private:
  std::optional<Backend> wanted_;
  MemoryBudgets budgets_;
  std::unique_ptr<Engine> cpu_;
  std::unique_ptr<Engine> cuda_;
  std::string why_no_cuda_;
  Ranks* ranks_;
  Sharded<Engines> of_other_ranks_;
};

}  // namespace nearglow
