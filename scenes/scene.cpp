#include "scenes/scene.h"

#include <fmt/format.h>

#include <optional>
#include <type_traits>

#include "core/error.h"

namespace nearglow {
namespace {

template <class... Kinds, class Function>
void for_each_kind(std::type_identity<std::variant<Kinds...>> /*scenes*/, const Function& function) {
  (function(std::type_identity<Kinds>{}), ...);
}

}  // namespace

Scene SceneChoice::at(double seconds) const {
  std::optional<Scene> scene;
  for_each_kind(std::type_identity<Scene>{}, [&]<class Kind>(std::type_identity<Kind>) {
    if (Kind::name == name) scene = Kind(count, seed, seconds);
  });
  if (!scene) {
    throw UsageError(
        fmt::format("no scene \"{}\". The scenes are: {}", name, fmt::join(scene_names(), ", ")));
  }
  if (auto* chosen = std::get_if<Flame>(&*scene)) {
    chosen->transforms = flame->transforms();
    chosen->thresholds = flame->thresholds();
  }
  return *scene;
}

bool SceneChoice::is_random() const {
  return std::visit([]<class Kind>(const Kind&) { return Kind::is_random; }, at(0));
}

bool SceneChoice::moves() const {
  return std::visit([]<class Kind>(const Kind&) { return Kind::moves; }, at(0));
}

Row SceneChoice::default_count() const {
  return std::visit([]<class Kind>(const Kind&) { return Kind::default_count; }, at(0));
}

int SceneChoice::dimensions() const {
  return std::visit([]<class Kind>(const Kind&) { return Kind::dimensions; }, at(0));
}

Bounds SceneChoice::bounds() const {
  return std::visit([](const auto& kind) { return kind.bounds(); }, at(0));
}

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for_each_kind(std::type_identity<Scene>{},
                [&]<class Kind>(std::type_identity<Kind>) { names.emplace_back(Kind::name); });
  return names;
}

}  // namespace nearglow
