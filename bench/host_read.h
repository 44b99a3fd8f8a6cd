#pragma once

#include <cstdint>
#include <span>

namespace nearglow::bench {

/// The ceiling for any pass over host memory: all threads add the words up, with the widest vectors there
/// are.
std::uint32_t threaded_sum(std::span<const std::uint32_t> words);

}  // namespace nearglow::bench
