#include <tbb/parallel_for.h>

#include "cpu/passes.h"

namespace nearglow {

void sieve_on_threads(PrimeIndex& index, std::span<float> coordinates) {
  // Count, prefix-sum, then write. Sieving twice is cheaper than keeping the bits between the passes.
  std::vector<std::uint32_t> counts(index.sieve().segments);
  tbb::parallel_for(Row{0}, Row{counts.size()}, [&](Row segment) {
    for (const std::uint32_t word : index.words_of(segment)) {
      counts[segment] += Sieve::primes_in(word);
    }
  });
  const std::span<const Row> first_rows = index.prefix_sum_rows(counts);
  tbb::parallel_for(Row{0}, Row{counts.size()}, [&](Row segment) {
    Row next = 2 * first_rows[segment];
    if (next >= coordinates.size()) return;
    const std::vector<std::uint32_t> words = index.words_of(segment);
    for (unsigned word = 0; word < words.size(); ++word) {
      Sieve::for_each_prime(segment, word, words[word], [&](std::uint64_t prime) {
        if (next == coordinates.size()) return;
        const glm::vec2 point = Primes::position_of(prime);
        coordinates[next++] = point.x;
        coordinates[next++] = point.y;
      });
    }
  });
}

}  // namespace nearglow
