#include <tbb/parallel_for.h>

#include "cpu/passes.h"

namespace nearglow {

void sieve_on_threads(PrimeIndex& index, Row first, std::span<float> coordinates) {
  // Count, prefix-sum, then write. Sieving twice is cheaper than keeping the bits between the passes.
  std::vector<std::uint32_t> counts(index.sieve().segments);
  tbb::parallel_for(Row{0}, Row{counts.size()}, [&](Row segment) {
    for (const std::uint32_t word : index.words_of(segment)) {
      counts[segment] += Sieve::primes_in(word);
    }
  });
  const std::span<const Row> first_rows = index.prefix_sum_rows(counts);
  const RowRange wanted{first, coordinates.size() / 2};
  tbb::parallel_for(Row{0}, Row{counts.size()}, [&](Row segment) {
    Row next = first_rows[segment];
    if (wanted.part_of({next, counts[segment]}).count == 0) return;
    const std::vector<std::uint32_t> words = index.words_of(segment);
    for (unsigned word = 0; word < words.size(); ++word) {
      Sieve::for_each_prime(segment, word, words[word], [&](std::uint64_t prime) {
        const Row row = next++;
        if (!wanted.contains(row)) return;
        const glm::vec2 point = Primes::position_of(prime);
        coordinates[2 * (row - first)] = point.x;
        coordinates[2 * (row - first) + 1] = point.y;
      });
    }
  });
}

}  // namespace nearglow
