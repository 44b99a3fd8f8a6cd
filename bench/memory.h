#pragma once

#include <malloc.h>

#include <fstream>
#include <functional>
#include <optional>
#include <string>

namespace nearglow::bench {

/// The peak increase in resident memory (RSS) during some work, from Linux's /proc.
inline std::optional<double> peak_bytes_of(const std::function<void()>& work) {
  const auto kilobytes = [](std::string_view label) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != label;) {
    }
    double figure = 0;
    status >> figure;
    return figure;
  };
  // Memory that the allocator has kept from earlier work would hide some of the increase.
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) return std::nullopt;
  const double before = kilobytes("VmRSS:");
  work();
  return 1024 * (kilobytes("VmHWM:") - before);
}

}  // namespace nearglow::bench
