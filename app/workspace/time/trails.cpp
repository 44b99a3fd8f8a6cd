#include "app/workspace/time/trails.h"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace nearglow {

void Trails::set_particles(const std::vector<ParticleId>& ids) {
  std::erase_if(paths_, [&](const auto& path) { return std::ranges::count(ids, path.first) == 0; });
  for (const ParticleId id : ids) {
    paths_.try_emplace(id);
  }
}

bool Trails::lacks(std::size_t frame) const {
  return std::ranges::any_of(paths_, [&](const auto& path) { return !path.second.contains(frame); });
}

void Trails::record(const Frame& frame, std::span<const Row> likely_rows) {
  const FrameInfo& info = frame.info();
  if (!lacks(info.number)) return;
  std::vector<ParticleId> ids;
  for (const auto& [id, path] : paths_) {
    ids.push_back(id);
  }
  const std::vector<std::optional<Row>> rows = info.particles->rows_of(ids, likely_rows);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::optional<Row> row = rows[i];
    paths_[ids[i]][info.number] = row ? Visit{frame.position_of(*row), info.period} : Visit();
  }
}

void Trails::skip(std::size_t frame) {
  for (auto& [id, path] : paths_) {
    path.try_emplace(frame);
  }
}

std::vector<Trails::Step> Trails::steps(std::size_t last, std::size_t frames) const {
  std::vector<Step> all;
  for (const auto& [id, path] : paths_) {
    Point from(NAN);
    for (auto visit = path.lower_bound(last - std::min(last, frames)); visit != path.upper_bound(last);
         ++visit) {
      const auto& [to, period] = visit->second;
      const bool wraps = period > 0 && glm::any(glm::greaterThan(glm::abs(to - from), Point(period / 2)));
      if (is_finite(to - from) && !wraps)
        all.push_back({from, to, static_cast<double>(last - visit->first) / static_cast<double>(frames)});
      from = to;
    }
  }
  return all;
}

}  // namespace nearglow
