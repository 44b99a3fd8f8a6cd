#pragma once

#include <memory>
#include <string>

#include "app/render/image.h"

namespace nearglow {

struct MovieSpec {
  glm::ivec2 size_px;
  double fps;
  std::size_t pictures;
};

/// Pictures on their way to numbered PNGs, or through ffmpeg to a video. Every function throws an Error that
/// names the file. A video that is not finished leaves any earlier one as it was.
class Movie {
 public:
  virtual ~Movie() = default;

  virtual void add(Image image) = 0;
  virtual void finish() = 0;

  /// Of its file, or of its first and last.
  virtual std::string name() const = 0;
};

bool is_video_path(const std::string& path);

/// Throws if it is plain already that no movie can be written there.
void check_movie(const std::string& path);

/// In a PNG's name the number takes the place of "%d" or "%05d", or else comes before the extension.
std::unique_ptr<Movie> start_movie(const std::string& path, const MovieSpec& spec);

}  // namespace nearglow
