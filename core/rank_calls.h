#pragma once

#include <tuple>

#include "core/serialization.h"
#include "core/shards.h"

/// Typed calls from rank 0 to all ranks. A procedure is a function `Result(Rank&, Parameters...)`.
namespace nearglow {

template <auto Function, class = decltype(Function)>
struct Remote;

template <auto Function, class Result, class... Parameters>
struct Remote<Function, Result (*)(Rank&, Parameters...)> {
  static std::string serve(Rank& rank, std::string bytes) {
    Shard<const RowRange> share;
    std::tuple<std::decay_t<Parameters>...> arguments;
    const auto run = [&](auto&... values) {
      deserialize(std::move(bytes), share, values...);
      if (const auto rows = share.get()) rank.rows = *rows;
      return Function(rank, std::move(values)...);
    };
    if constexpr (std::is_void_v<Result>) {
      std::apply(run, arguments);
      return {};
    } else {
      return serialized(std::apply(run, arguments));
    }
  }

  static inline const std::size_t number = (procedures().push_back(serve), procedures().size() - 1);

  static auto call(const Shares& shares, const ProgressRange& progress,
                   std::decay_t<Parameters>... arguments) {
    [[maybe_unused]] std::vector<std::string> results =
        shares.ranks().call(number, serialized(shares.id(), std::move(arguments)...), progress);
    if constexpr (!std::is_void_v<Result>) return deserialize_each<Result>(std::move(results));
  }
};

/// Gives each rank's result, in the order of their rows.
template <auto Function, class... Arguments>
auto call_ranks(const ProgressRange& progress, const Shares& shares, Arguments&&... arguments) {
  return Remote<Function>::call(shares, progress, std::forward<Arguments>(arguments)...);
}

template <auto Function, class... Arguments>
auto call_ranks(const Shares& shares, Arguments&&... arguments) {
  Progress unwatched;
  return call_ranks<Function>(ProgressRange(unwatched), shares, std::forward<Arguments>(arguments)...);
}

template <auto Function, class = decltype(Function)>
struct ShardMaker;

template <auto Function, class Made, class... Parameters>
struct ShardMaker<Function, std::shared_ptr<Made> (*)(Rank&, Parameters...)> {
  using Object = Made;

  static void make(Rank& rank, Shard<Object> shard, std::decay_t<Parameters>... arguments) {
    shard.keep(Function(rank, std::move(arguments)...));
  }
};

/// For a procedure that returns a shared_ptr: each rank keeps its result.
template <auto Function, class... Arguments>
auto make_shards(const ProgressRange& progress, const SharedShares& shares, Arguments&&... arguments) {
  Sharded<typename ShardMaker<Function>::Object> made(shares);
  call_ranks<&ShardMaker<Function>::make>(progress, *shares, made, std::forward<Arguments>(arguments)...);
  return made;
}

template <auto Function, class... Arguments>
auto make_shards(const SharedShares& shares, Arguments&&... arguments) {
  Progress unwatched;
  return make_shards<Function>(ProgressRange(unwatched), shares, std::forward<Arguments>(arguments)...);
}

/// Within a procedure: every rank's value, or only `own` if `rank` is null.
template <class Value>
std::vector<Value> all_gathered(Rank* rank, Value own) {
  if (rank != nullptr) return deserialize_each<Value>(rank->all_gather(serialized(std::move(own))));
  std::vector<Value> alone;
  alone.push_back(std::move(own));
  return alone;
}

}  // namespace nearglow
