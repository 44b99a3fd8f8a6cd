#pragma once

#include <numbers>
#include <span>

#include "scenes/traits.h"

namespace nearglow {

/// The first primes, each p at polar coordinates (p, p radians). A row cannot be computed independently, so
/// the engines run a Sieve.
class Primes : public SceneTraits {
 public:
  static constexpr std::string_view name = "primes";
  static constexpr std::string_view column = "prime";
  static constexpr int dimensions = 2;
  static constexpr bool moves = false;
  static constexpr bool is_random = false;
  static constexpr Row default_count = 30'000;

  Primes(Row count, std::uint32_t /*seed*/, double /*seconds*/) : count_(count) {}

  /// An upper bound on the scene's primes: for n >= 6, the nth prime is below n (ln n + ln ln n).
  std::uint64_t limit() const {
    const double n = std::max(static_cast<double>(count_), 6.0);
    return static_cast<std::uint64_t>(n * (std::log(n) + std::log(std::log(n))));
  }

  Bounds bounds() const {
    const double radius = (count_ < 100 ? 1 : 0.96) * static_cast<double>(limit());
    return {{-radius, -radius, 0}, {radius, radius, 0}, 1};
  }

  NEARGLOW_PORTABLE static glm::vec2 position_of(std::uint64_t prime) {
    // Range reduction in 64-bit fixed point: whole turns overflow away.
    constexpr std::uint64_t turns_per_radian = 0x28BE60DB9391054A;
    const double angle = static_cast<double>(static_cast<std::int64_t>(prime * turns_per_radian)) *
                         (std::numbers::pi * 0x1p-63);
    return static_cast<double>(prime) * glm::dvec2(std::cos(angle), std::sin(angle));
  }

  NEARGLOW_PORTABLE PackedColor color(Row row) const {
    return color_from_map(1 - static_cast<float>(row) / static_cast<float>(count_));
  }

 private:
  Row count_;
};

/// A segmented sieve of Eratosthenes. A segment has one bit per odd number, set when it is crossed off.
/// Segments are independent, and several threads may share one.
struct Sieve {
  static constexpr unsigned segment_words = 8 << 10;
  static constexpr unsigned segment_bits = 32 * segment_words;
  static constexpr std::uint64_t segment_numbers = 2 * segment_bits;

  /// The odd primes up to the square root of the last segment's end.
  std::span<const std::uint32_t> sieving_primes;
  Row segments;

  /// One thread's share of crossing off a segment that starts clear. `cross(bit)` sets a bit.
  template <class Cross>
  NEARGLOW_PORTABLE void cross_off(Row segment, unsigned thread, unsigned threads, const Cross& cross) const {
    const std::uint64_t start = segment * segment_numbers;
    // All threads share the many multiples of each small prime. Each larger prime goes to one thread.
    const std::size_t small = std::min<std::size_t>(sieving_primes.size(), 128);
    for (std::size_t i = 0; i < sieving_primes.size(); i += i < small ? 1 : threads) {
      const bool is_shared = i < small;
      if (!is_shared && i + thread >= sieving_primes.size()) return;
      // In 64 bits, since the square of 46,349 is past 2^31 and that of 65,537 past 2^32.
      const std::uint64_t prime = sieving_primes[is_shared ? i : i + thread];
      if (prime * prime >= start + segment_numbers) return;
      const std::uint64_t factor = std::max(prime, (start + prime - 1) / prime | 1);
      const auto step = static_cast<unsigned>(prime);
      const auto first = static_cast<unsigned>((prime * factor - start) / 2);
      for (unsigned bit = first + (is_shared ? thread * step : 0); bit < segment_bits;
           bit += is_shared ? threads * step : step) {
        cross(bit);
      }
    }
  }

  NEARGLOW_PORTABLE static unsigned primes_in(std::uint32_t word) { return bits_set_in(~word); }

  /// Calls `visit(prime)` for each prime in one word, in ascending order. The bit for 1 is reused for 2.
  template <class Visit>
  NEARGLOW_PORTABLE static void for_each_prime(Row segment, unsigned word_index, std::uint32_t word,
                                               const Visit& visit) {
    for (std::uint32_t left = ~word; left != 0; left &= left - 1) {
      const unsigned bit = 32 * word_index + bits_set_in(~left & (left - 1));
      visit(std::max<std::uint64_t>(segment * segment_numbers + 2 * bit + 1, 2));
    }
  }
};

}  // namespace nearglow
