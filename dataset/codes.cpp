// What is read from a colouring's codes, in this process or on the ranks.
#include <bit>
#include <mutex>

#include "core/hash.h"
#include "core/rank_calls.h"
#include "core/sharded_rows.h"
#include "dataset/coloring.h"

namespace nearglow {
namespace {

using CodesShard = Shard<const Coloring>;
using RowsOfCodes = std::array<std::vector<Row>, 256>;

/// For each code, the hashes below which its rows are sampled.
using HashLimits = std::array<double, 256>;

RowsOfCodes sample_codes(std::span<const std::uint8_t> codes, Row first_row, const RowSet* among,
                         const HashLimits& limits) {
  RowsOfCodes samples;
  std::mutex merging;
  Progress unwatched;
  in_parallel(codes.size(), 256 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    for (Row row = first; row < last; ++row) {
      const std::uint8_t code = codes[row];
      if (hash_of_row(first_row + row) >= limits[code] || (among != nullptr && !among->contains(row)))
        continue;
      const std::scoped_lock lock(merging);
      samples[code].push_back(first_row + row);
    }
  });
  std::ranges::for_each(samples, std::ranges::sort);
  return samples;
}

RowsOfCodes sample_shard(Rank& rank, CodesShard coloring, Shard<const RowSet> among,
                         const HashLimits& limits) {
  return sample_codes(coloring->codes.span(), rank.rows.first, among.get().get(), limits);
}

std::vector<std::uint8_t> codes_in_shard(Rank& rank, CodesShard coloring, const std::vector<Row>& rows) {
  return coloring->codes_of(rows_in_share(rows, rank.rows));
}

CodeCounts counts_in_shard(Rank& /*rank*/, CodesShard coloring, Shard<const RowSet> rows) {
  return coloring->counts(&*rows);
}

SharedRows rows_with_codes(Rank& /*rank*/, CodesShard coloring, const std::bitset<256>& wanted) {
  return std::make_shared<const RowSet>(coloring->rows_with(wanted));
}

}  // namespace

std::vector<std::uint8_t> Coloring::codes_of(std::span<const Row> rows) const {
  if (const SharedShares& shares = shards.shares())
    return in_order_of(rows, *shares,
                       call_ranks<codes_in_shard>(*shares, shards, std::vector(rows.begin(), rows.end())));
  std::vector<std::uint8_t> found(rows.size());
  std::ranges::transform(rows, found.begin(), [&](Row row) { return codes[row]; });
  return found;
}

RowsOfCodes Coloring::sample(std::size_t most, const RowSet* among, const CodeCounts& code_counts) const {
  HashLimits limits{};
  std::ranges::transform(code_counts, limits.begin(), [&](Row count) {
    return 0x1p32 * static_cast<double>(most) / static_cast<double>(count + 1);
  });
  const SharedShares& shares = shards.shares();
  if (!shares) return sample_codes(codes.span(), 0, among, limits);
  RowsOfCodes all;
  for (const RowsOfCodes& some :
       call_ranks<sample_shard>(*shares, shards, shards_of(among, shares), limits)) {
    for (std::size_t code = 0; code < all.size(); ++code) {
      all[code].insert(all[code].end(), some[code].begin(), some[code].end());
    }
  }
  return all;
}

CodeCounts Coloring::counts(const RowSet* rows) const {
  if (rows == nullptr || !has_codes()) return totals;
  CodeCounts all{};
  if (const SharedShares& shares = shards.shares()) {
    for (const CodeCounts& some : call_ranks<counts_in_shard>(*shares, shards, shards_of(rows, shares))) {
      add_counts(all, some);
    }
    return all;
  }
  std::mutex merging;
  Progress unwatched;
  in_parallel(rows->words().size(), 4 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    CodeCounts some{};
    for (Row word = first; word < last; ++word) {
      for (std::uint64_t bits = rows->words()[word]; bits != 0; bits &= bits - 1) {
        ++some[codes[64 * word + std::countr_zero(bits)]];
      }
    }
    const std::scoped_lock lock(merging);
    add_counts(all, some);
  });
  return all;
}

RowSet Coloring::rows_with(const std::bitset<256>& wanted) const {
  if (shards) return joined_rows(make_shards<rows_with_codes>(shards.shares(), shards, wanted));
  std::array<std::uint64_t, 256> bit_of{};
  for (std::size_t code = 0; code < bit_of.size(); ++code) {
    bit_of.at(code) = wanted[code] ? 1 : 0;
  }
  RowSet rows(codes.size());
  Progress unwatched;
  in_parallel(rows.words().size(), 4 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    for (Row word = first; word < last; ++word) {
      std::uint64_t bits = 0;
      for (Row row = std::min(64 * word + 64, rows.rows()); row-- > 64 * word;) {
        bits = bits << 1 | bit_of[codes[row]];
      }
      rows.words()[word] = bits;
    }
  });
  return rows;
}

void count_codes(std::span<const std::uint8_t> codes, CodeCounts& counts) {
  // With one table, a run of equal codes would wait for each of its increments.
  constexpr std::size_t lanes = 4;
  std::array<CodeCounts, lanes> some{};
  std::size_t done = 0;
  for (; done + lanes <= codes.size(); done += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      ++some[lane][codes[done + lane]];
    }
  }
  for (const std::uint8_t code : codes.subspan(done)) {
    ++counts[code];
  }
  for (const CodeCounts& lane : some) {
    add_counts(counts, lane);
  }
}

}  // namespace nearglow
