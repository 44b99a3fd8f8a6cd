#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "app/workspace/input.h"

/// The messages between a remote view and the program. docs/architecture.md lists them.
namespace nearglow {

inline constexpr std::size_t most_message_bytes = 64 << 10;
inline constexpr int most_remote_side_px = 8192;
inline constexpr int most_remote_pixels = 1 << 25;

struct ViewResized {
  glm::ivec2 size_px{1360, 820};
  float scale = 1;
  bool is_hidden = false;
};

struct Pasted {
  std::string text;
};

/// The view has drawn a frame, and all before it.
struct FrameDrawn {
  std::uint64_t number;
  double held_seconds;  ///< Since the frame reached it.
};

struct ChunkWanted {
  std::uint64_t file;
  std::uint64_t offset;
};

struct Ping {};

using ViewMessage = std::variant<std::vector<Input>, ViewResized, Pasted, FrameDrawn, ChunkWanted, Ping>;

/// Throws an Error unless the text is a whole message with every value within its limits.
ViewMessage parse_view_message(std::string_view text);

/// A message to the view: the length of a JSON header in four little-endian bytes, the header, and a payload.
std::string packet_of(const nlohmann::json& header, std::string_view payload = {});

}  // namespace nearglow
