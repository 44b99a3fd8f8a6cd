#pragma once

#include <vector>

#include "scenes/primes.h"

namespace nearglow {

/// Owns a Sieve's primes, and once an engine has run it, finds the prime of any row.
class PrimeIndex {
 public:
  /// For the primes up to `limit`, and on to the end of its segment.
  explicit PrimeIndex(std::uint64_t limit);

  Sieve sieve() const { return {sieving_primes_, segments_}; }

  /// Takes the number of primes in each segment, and returns the row of each one's first, and then their
  /// total.
  std::span<const Row> number_rows(std::span<const std::uint32_t> counts);

  /// The primes of consecutive rows, for which it sieves their segments again.
  void read(Row first, std::span<std::uint64_t> primes) const;

  /// One segment, crossed off by the calling thread.
  std::vector<std::uint32_t> words_of(Row segment) const;

 private:
  Row segments_;
  std::vector<std::uint32_t> sieving_primes_;
  std::vector<Row> first_rows_;
};

}  // namespace nearglow
