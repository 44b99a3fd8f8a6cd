#include "app/remote/protocol.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// The fields of one message, each checked as it is read.
class MessageFields {
 public:
  explicit MessageFields(std::string_view text) {
    if (text.size() > most_message_bytes) throw Error("the message is too long");
    object_ = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!object_.is_object()) throw Error("the message is no JSON object");
  }

  double number(const char* name, double least, double most) const {
    const auto found = object_.find(name);
    const double value = found != object_.end() && found->is_number() ? found->get<double>() : NAN;
    if (value >= least && value <= most) return value;
    throw Error(fmt::format("{} must be a number from {:g} to {:g}", name, least, most));
  }

  std::string text(const char* name, std::size_t most_bytes) const {
    const auto found = object_.find(name);
    if (found != object_.end() && found->is_string() &&
        found->get_ref<const std::string&>().size() <= most_bytes)
      return found->get<std::string>();
    throw Error(fmt::format("{} must be a text of at most {} bytes", name, most_bytes));
  }

  bool flag(const char* name) const {
    const auto found = object_.find(name);
    return found != object_.end() && found->is_boolean() && found->get<bool>();
  }

  std::uint64_t count(const char* name) const { return static_cast<std::uint64_t>(number(name, 0, 0x1p53)); }
  Button button() const { return static_cast<Button>(static_cast<int>(number("button", 0, 2))); }

  /// The centre of a pixel. A drag may go far outside the view.
  glm::dvec2 px() const {
    constexpr double reach = 1e6;
    return {std::floor(number("x", -reach, reach)) + 0.5, std::floor(number("y", -reach, reach)) + 0.5};
  }

 private:
  nlohmann::json object_;
};

ViewResized resizing_in(const MessageFields& fields) {
  const glm::ivec2 size_px(fields.number("width", 1, most_remote_side_px),
                           fields.number("height", 1, most_remote_side_px));
  if (size_px.x * size_px.y > most_remote_pixels) throw Error("the picture is too large");
  return {size_px, static_cast<float>(fields.number("scale", 0.25, 8)), fields.flag("hidden")};
}

std::vector<Input> typing_in(const MessageFields& fields) {
  const std::string text = fields.text("text", 1024);
  const std::string us_key = fields.text("us", 1);
  std::vector<Input> typed;
  for (std::string_view rest = text; !rest.empty();) {
    if (const char32_t character = take_character(rest).value_or(0); character >= ' ')
      typed.emplace_back(Typed{character, us_key.empty() ? '\0' : us_key[0]});
  }
  return typed;
}

Input input_in(const MessageFields& fields, const std::string& type) {
  if (type == "move") return CursorMoved{fields.px()};
  if (type == "leave") return CursorLeft{};
  if (type == "press")
    return Pressed{fields.button(), fields.px(), fields.flag("shift"), fields.flag("again"),
                   fields.flag("control")};
  if (type == "release") return Released{fields.button(), fields.flag("cancelled")};
  if (type == "wheel")
    return Scrolled{fields.number("notches", -50, 50), fields.px(), fields.number("sideways", -50, 50)};
  if (type == "key")
    return KeyPressed{fields.text("name", 16), fields.flag("control"), fields.flag("shift"),
                      fields.flag("repeat")};
  throw Error("there is no message of the type " + excerpt(type));
}

}  // namespace

ViewMessage parse_view_message(std::string_view text) {
  const MessageFields fields(text);
  const std::string type = fields.text("type", 16);
  if (type == "size") return resizing_in(fields);
  if (type == "text") return typing_in(fields);
  if (type == "paste") return Pasted{fields.text("text", most_message_bytes)};
  if (type == "drawn") return FrameDrawn{fields.count("number"), fields.number("seconds", 0, 1e9)};
  if (type == "fetch") return ChunkWanted{fields.count("file"), fields.count("offset")};
  if (type == "ping") return Ping{};
  return std::vector{input_in(fields, type)};
}

std::string packet_of(const nlohmann::json& header, std::string_view payload) {
  const std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string packet;
  packet.reserve(4 + text.size() + payload.size());
  for (int shift = 0; shift < 32; shift += 8) {
    packet += static_cast<char>(text.size() >> shift & 0xFF);
  }
  packet.append(text).append(payload);
  return packet;
}

}  // namespace nearglow
