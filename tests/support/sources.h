#pragma once

#include <fmt/format.h>

#include "io/file_source.h"
#include "scenes/scene_source.h"

namespace nearglow {

inline Dataset dataset_of(std::string_view csv) {
  Progress progress;
  return load_dataset("points.csv", {}, progress, csv);
}

inline SharedSource source_of(std::string_view csv) {
  return std::make_shared<FileSource>(dataset_of(csv), "points.csv");
}

inline SharedSource source_of(const SceneChoice& choice) {
  return std::make_shared<SceneSource>(choice);
}

}  // namespace nearglow
