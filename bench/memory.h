#pragma once

#include <malloc.h>

#include <fstream>
#include <functional>
#include <optional>
#include <string>

namespace nearglow::bench {

/// A figure of /proc/self/status, such as "VmHWM:" for the peak resident memory.
inline double status_bytes(std::string_view label) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != label;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return 1024 * kilobytes;
}

/// The peak increase in resident memory (RSS) during some work, from Linux's /proc.
inline std::optional<double> peak_bytes_of(const std::function<void()>& work) {
  // Memory that the allocator has kept from earlier work would hide some of the increase.
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) return std::nullopt;
  const double before = status_bytes("VmRSS:");
  work();
  return status_bytes("VmHWM:") - before;
}

}  // namespace nearglow::bench
