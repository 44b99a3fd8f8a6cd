#include "scenes/prime_index.h"

#include <algorithm>
#include <numeric>

namespace nearglow {

PrimeIndex::PrimeIndex(std::uint64_t limit) : segments_(limit / Sieve::segment_numbers + 1) {
  for (std::uint64_t odd = 3; odd * odd < segments_ * Sieve::segment_numbers; odd += 2) {
    const auto divisor = std::ranges::find_if(
        sieving_primes_, [odd](std::uint64_t prime) { return prime * prime > odd || odd % prime == 0; });
    if (divisor == sieving_primes_.end() || odd % *divisor != 0)
      sieving_primes_.push_back(static_cast<std::uint32_t>(odd));
  }
}

std::span<const Row> PrimeIndex::prefix_sum_rows(std::span<const std::uint32_t> counts) {
  first_rows_.assign(counts.size() + 1, 0);
  std::inclusive_scan(counts.begin(), counts.end(), first_rows_.begin() + 1, std::plus<>(), Row{0});
  return first_rows_;
}

std::vector<std::uint32_t> PrimeIndex::words_of(Row segment) const {
  std::vector<std::uint32_t> words(Sieve::segment_words);
  sieve().cross_off(segment, 0, 1, [bits = words.data()](unsigned bit) { bits[bit / 32] |= 1U << bit % 32; });
  return words;
}

void PrimeIndex::read(Row first, std::span<std::uint64_t> primes) const {
  const Row last = first + primes.size();
  for (Row segment = std::ranges::upper_bound(first_rows_, first) - first_rows_.begin() - 1;
       first_rows_.at(segment) < last; ++segment) {
    const std::vector<std::uint32_t> words = words_of(segment);
    Row row = first_rows_[segment];
    for (unsigned index = 0; index < words.size() && row < last; ++index) {
      Sieve::for_each_prime(segment, index, words[index], [&](std::uint64_t prime) {
        if (row >= first && row < last) primes[row - first] = prime;
        ++row;
      });
    }
  }
}

}  // namespace nearglow
