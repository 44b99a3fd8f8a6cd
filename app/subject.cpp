#include "app/subject.h"

#include "core/error.h"
#include "core/text.h"

namespace nearglow {

Subject::Subject(Engine& engine, Source source, double seconds)
    : engine_(&engine), source_(std::move(source)) {
  if (const SceneChoice* choice = scene()) {
    points_ = engine.allocate(choice->count, choice->dimensions());
    points_->move(choice->at(seconds), std::nullopt, std::nullopt);
    return;
  }
  try {
    points_ = engine.load(dataset()->points.positions(), dataset()->colors.span());
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(name() + ": " + error.what());
  }
}

Subject Subject::on_best(Engines& engines, const Source& source, double seconds) {
  Engine& preferred = engines.preferred();
  try {
    return {preferred, source, seconds};
  } catch (const OutOfMemory& error) {
    // A file is in host memory already. A scene that large would only crawl there.
    const bool is_file = std::holds_alternative<SharedDataset>(source);
    if (!is_file || !engines.may_fall_back()) throw;
    Subject subject(engines.get(Backend::cpu), source, seconds);
    subject.why_slower_ = error.what();
    return subject;
  }
}

Overview Subject::overview() const {
  if (dataset() != nullptr) return survey(points(), dataset()->bounds);
  Bounds extent = scene()->extent();
  extent.points = rows();
  Overview overview = survey(points(), extent);
  // A scene's points move, and the view should not depend on where they happen to be.
  overview.bulk = extent;
  overview.outline.clear();
  return overview;
}

std::string Subject::name() const {
  if (scene() != nullptr) return scene()->name;
  return dataset()->name == "-" ? "standard input" : printable(dataset()->name);
}

}  // namespace nearglow
