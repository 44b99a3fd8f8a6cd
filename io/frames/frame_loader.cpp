#include "io/frames/frame_loader.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/bytes/file_error.h"
#include "io/frames/trajectory.h"
#include "io/inferred_table.h"
#include "io/take_points.h"

namespace nearglow {
namespace {

/// Room for the arrays of a few frames, since several may be dropped before the next is loaded.
std::size_t most_spare_bytes(const FileSource& frame) {
  constexpr std::uint64_t bytes_per_row = 64;
  return std::min(frame.dataset.table->rows() * bytes_per_row,
                  frame.options.budgets.value_or(MemoryBudgets()).most_bytes_kept());
}

}  // namespace

FrameLoader::FrameLoader(const FileSource& like)
    : trajectory_(like.dataset.frame.value().trajectory),
      name_(like.dataset.name),
      paths_(like.shared_paths()),
      options_(like.options),
      axes_(like.info().axis_names()),
      id_column_(like.dataset.frame->id_column),
      recycling_(std::make_shared<const PageRecycling>(most_spare_bytes(like))) {}

Dataset FrameLoader::dataset_of(std::size_t frame, const ProgressRange& progress) const {
  Contents contents = trajectory_->read(frame, progress.part(0, 0.5));
  const bool is_empty = contents.table->rows() == 0;
  const std::shared_ptr<const Table> table =
      is_empty ? contents.table : with_inferred_columns(contents.table);
  const std::vector<std::string>& names = table->names();
  const auto column_called = [&](const std::string& name) -> std::size_t {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, folded(name), folded);
    if (found != names.end()) return found - names.begin();
    throw Error(fmt::format("frame {} ({}) has no column {}. Its columns are: {}", frame, contents.label,
                            excerpt(name), printable(listed(names))));
  };

  Dataset dataset{.name = name_,
                  .format = contents.format,
                  .table = table,
                  .choices = contents.choices,
                  .chosen = contents.chosen};
  std::ranges::transform(axes_, std::back_inserter(dataset.axes), column_called);
  dataset.notes = std::move(contents.notes);
  dataset.frame = FrameInfo{trajectory_, frame, contents.label, contents.period, id_column_};
  if (is_empty) {
    dataset.frame->particles = std::make_shared<const ParticleIds>(0);
    dataset.points = PointArray(0, static_cast<int>(axes_.size()), NumberType::float32);
    return dataset;
  }
  PointsWanted wanted{options_.budgets};
  if (!id_column_.empty()) wanted.id_column = column_called(id_column_);
  take_points(dataset, *table, wanted, nullptr, progress.part(0.5, 1));
  return dataset;
}

std::shared_ptr<const FileSource> FrameLoader::load(std::size_t frame, const ProgressRange& progress) const {
  return naming_errors(name_, [&] {
    return std::make_shared<const FileSource>(dataset_of(frame, progress), paths_, options_);
  });
}

}  // namespace nearglow
