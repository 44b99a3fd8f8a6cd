#pragma once

#include <vector>

#include "scenes/primes.h"

namespace nearglow {

/// Owns a Sieve's sieving primes. Once an engine has run the sieve, it maps any row to its prime.
class PrimeIndex {
 public:
  /// For the primes up to `limit`, and on to the end of its segment.
  explicit PrimeIndex(std::uint64_t limit);

  Sieve sieve() const { return {sieving_primes_, segments_}; }

  /// Prefix-sums the per-segment prime counts: returns each segment's first row, then the total.
  std::span<const Row> prefix_sum_rows(std::span<const std::uint32_t> counts);

  /// Writes the primes of the rows from `first` on, by sieving their segments again.
  void read(Row first, std::span<std::uint64_t> primes) const;

  /// Sieves one segment on the calling thread, and returns its bits.
  std::vector<std::uint32_t> words_of(Row segment) const;

 private:
  Row segments_;
  std::vector<std::uint32_t> sieving_primes_;
  std::vector<Row> first_rows_;
};

}  // namespace nearglow
