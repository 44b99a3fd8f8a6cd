#include "app/workspace/place_search.h"

#include <numeric>

#include "app/workspace/sharded/cloud_shard.h"
#include "app/workspace/sharded/sharded_points.h"
#include "core/rank_calls.h"
#include "core/sharded_rows.h"
#include "packed/packed_set.h"

namespace nearglow {
namespace {

/// Places as they pass between ranks.
struct SentPlaces {
  std::vector<Point> points;
  int dimensions = 2;

  static SentPlaces of(const Positions& places) {
    SentPlaces sent{std::vector<Point>(places.count), places.dimensions};
    for (Row row = 0; row < places.count; ++row) {
      sent.points[row] = point_at(places, row);
    }
    return sent;
  }

  Positions positions() const {
    Positions places = Positions::interleaved(points.data(), points.size(), dimensions, NumberType::float64);
    places.stride_bytes = sizeof(Point);
    return places;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, points, dimensions);
  }
};

/// The answers for all places, one after another.
struct SentAnswers {
  std::vector<Neighbour> hits;
  std::vector<Row> counts;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, hits, counts);
  }
};

std::shared_ptr<PlaceSearch> index_places(Rank& /*rank*/, Shard<CloudShard> shard, Shard<const RowSet> kept) {
  return std::make_shared<PlaceSearch>(shard->cloud, kept.get());
}

std::vector<Row> count_in_shard(Rank& /*rank*/, Shard<PlaceSearch> search, const SentPlaces& places,
                                double radius) {
  return search->count(places.positions(), radius);
}

SentAnswers answer_in_shard(Rank& rank, Shard<PlaceSearch> search, const SentPlaces& sent,
                            std::optional<double> radius, Row k) {
  const Positions places = sent.positions();
  SentAnswers answers;
  for (const std::vector<Neighbour>& hits :
       radius ? search->within(places, *radius, search->count(places, *radius))
              : search->nearest(places, k)) {
    answers.counts.push_back(hits.size());
    answers.hits.insert(answers.hits.end(), hits.begin(), hits.end());
  }
  std::ranges::for_each(answers.hits, [&](Neighbour& hit) { hit.row += rank.rows.first; });
  return answers;
}

/// Keeps each place's nearest `k`. The merge is stable, so equal distances stay in the order of their rows.
PlaceSearch::Answers merged_answers(const std::vector<SentAnswers>& of_ranks, Row k) {
  PlaceSearch::Answers all(of_ranks.front().counts.size());
  for (const SentAnswers& some : of_ranks) {
    std::span<const Neighbour> rest = some.hits;
    for (std::size_t place = 0; place < all.size(); rest = rest.subspan(some.counts[place++])) {
      std::vector<Neighbour> hits;
      std::ranges::merge(all[place], rest.first(some.counts[place]), std::back_inserter(hits), {},
                         &Neighbour::distance, &Neighbour::distance);
      hits.resize(std::min<Row>(hits.size(), k));
      all[place] = std::move(hits);
    }
  }
  return all;
}

}  // namespace

PlaceSearch::PlaceSearch(const Cloud& cloud, const SharedRows& kept) {
  if (const ShardedPoints* points = cloud.sharded()) {
    const SharedShares& shares = points->shards().shares();
    shards_ = make_shards<index_places>(shares, points->shards(), shards_of(kept.get(), shares));
    return;
  }
  const SourceInfo& source = cloud.info();
  if (source.is_generated()) copy_ = cloud.points().gather(RowRange{0, source.rows});
  if (source.packed) copy_ = source.packed->unpacked();
  points_ = source.positions.value_or(copy_.positions());
  Progress unwatched;
  index_ = cloud.engine().index(points_, kept.get(), ProgressRange(unwatched));
}

std::vector<Row> PlaceSearch::count(const Positions& places, double radius) {
  std::vector<Row> counts(places.count);
  if (shards_) {
    for (const std::vector<Row>& some :
         call_ranks<count_in_shard>(*shards_.shares(), shards_, SentPlaces::of(places), radius)) {
      std::ranges::transform(counts, some, counts.begin(), std::plus());
    }
  } else {
    Progress unwatched;
    index_->search(places, NeighbourQuery::count(radius, counts.data()), ProgressRange(unwatched));
  }
  return counts;
}

PlaceSearch::Answers PlaceSearch::within(const Positions& places, double radius,
                                         std::span<const Row> counts) {
  if (!shards_) return search(places, counts, radius);
  return merged_answers(
      call_ranks<answer_in_shard>(*shards_.shares(), shards_, SentPlaces::of(places), radius, Row{0}),
      UINT64_MAX);
}

PlaceSearch::Answers PlaceSearch::nearest(const Positions& places, Row k) {
  if (!shards_) return search(places, std::vector(places.count, std::min(k, points_.count)), std::nullopt);
  return merged_answers(
      call_ranks<answer_in_shard>(*shards_.shares(), shards_, SentPlaces::of(places), std::nullopt, k), k);
}

PlaceSearch::Answers PlaceSearch::search(const Positions& places, std::span<const Row> counts,
                                         std::optional<double> radius) {
  std::vector<Row> offsets{0};
  std::partial_sum(counts.begin(), counts.end(), std::back_inserter(offsets));
  Answers answers(places.count);
  if (offsets.back() == 0) return answers;
  Buffer<double> distances(offsets.back(), "the answers");
  Buffer<Row> rows(offsets.back(), "the answers");
  const HitArrays arrays{distances.data(), rows.data()};
  Progress unwatched;
  index_->search(places,
                 radius ? NeighbourQuery::within(*radius, offsets.data(), arrays)
                        : NeighbourQuery::nearest(counts.front(), arrays),
                 ProgressRange(unwatched));
  for (Row place = 0; place < places.count; ++place) {
    for (Row i = offsets[place]; i < offsets[place + 1] && rows[i] < points_.count; ++i) {
      answers[place].push_back({rows[i], point_at(points_, rows[i]), distances[i]});
    }
  }
  return answers;
}

}  // namespace nearglow
