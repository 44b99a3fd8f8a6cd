#include "app/ui/key_map.h"

#include <algorithm>
#include <cctype>

namespace nearglow {
namespace {

constexpr auto bindings = std::to_array<Binding>({
    {"", "Move"},
    {"Drag", "pan; in 3D, orbit"},
    {"Right drag", "pan"},
    {"Wheel, + and -", "zoom", {"+", "="}, Command::zoom_in},
    {"", "", {"-"}, Command::zoom_out},
    {"F", "fit; again for the outliers", {"f", "Home"}, Command::fit},
    {"Double click", "set the 3D pivot"},
    {"1, 2, 3", "top, front, side", {"1"}, Command::view_top},
    {"", "", {"2"}, Command::view_front},
    {"", "", {"3"}, Command::view_side},
    {"P", "perspective", {"p"}, Command::toggle_perspective},
    {"", "Time"},
    {"Space", "play, pause", {" "}, Command::pause},
    {"Right, Left", "next frame, previous", {"Right"}, Command::next_frame},
    {"", "", {"Left"}, Command::previous_frame},
    {"K", "the pins' trails", {"k"}, Command::toggle_trail},
    {"G", "follow a pin", {"g"}, Command::toggle_follow},
    {"", "Show"},
    {"[ and ]", "colour by another column", {"]"}, Command::next_color},
    {"", "", {"["}, Command::previous_color},
    {"Click in legend", "hide; right click isolates"},
    {"Ctrl+click there", "select the category"},
    {"A", "axes", {"a"}, Command::toggle_axes},
    {"T", "tooltip", {"t"}, Command::toggle_tooltip},
    {"H", "panel", {"h"}, Command::toggle_panel},
    {"?", "these keys", {"?", "F1"}, Command::help},
    {"O", "open a file", {"o", "Ctrl+o"}, Command::open},
    {"Q", "quit", {"q", "Ctrl+q"}, Command::quit},
    {"", "Inspect"},
    {"Click or M", "pin; two pins measure", {"m"}, Command::pin},
    {"/", "find text", {"/", "Ctrl+f"}, Command::find},
    {"N", "next match", {"n"}, Command::next_match},
    {"W", "filter", {"w"}, Command::filter},
    {"X", "cut a section", {"x"}, Command::section},
    {". and ,", "step it forward, back", {".", "PageUp"}, Command::section_forward},
    {"", "", {",", "PageDown"}, Command::section_back},

    {"", "Select"},
    {"L, B", "lasso, box", {"l"}, Command::lasso},
    {"", "", {"b"}, Command::box},
    {"Shift, Ctrl", "add, subtract"},
    {"Ctrl+A", "all", {"Ctrl+a"}, Command::select_all},
    {"I", "invert", {"i"}, Command::invert_selection},
    {"V", "show the selection alone", {"v"}, Command::selection_only},
    {"Enter", "name the selection", {"Enter"}, Command::annotate},
    {"Z", "undo", {"z", "Ctrl+z"}, Command::undo},
    {"Ctrl+Y", "redo", {"Ctrl+y", "Ctrl+Shift+z"}, Command::redo},
    {"Esc", "cancel; deselect; unpin", {"Escape"}, Command::cancel},
    {"", "Copy and save"},
    {"C", "copy the record", {"c", "Ctrl+c"}, Command::copy_record},
    {"Ctrl+S", "save the session; Shift: as", {"Ctrl+s"}, Command::save},
    {"", "", {"Ctrl+Shift+s"}, Command::save_as},
    {"E", "export rows", {"e"}, Command::export_rows},
    {"S", "save a screenshot", {"s"}, Command::screenshot},
    {"Y", "copy the window's command", {"y"}, Command::copy_window_command},
    {"R", "copy a render command", {"r"}, Command::copy_render_command},
});

std::optional<Command> command_named(const std::string& name) {
  for (const Binding& binding : bindings) {
    if (std::ranges::count(binding.keys, name) > 0) return binding.command;
  }
  return std::nullopt;
}

std::optional<Command> command_typed(char32_t character) {
  if (character == 0 || character >= 128) return std::nullopt;
  return command_named({static_cast<char>(std::tolower(static_cast<int>(character)))});
}

}  // namespace

std::span<const Binding> key_map() {
  return bindings;
}

std::optional<Command> command_for(const Input& input) {
  if (const auto* typed = std::get_if<Typed>(&input)) {
    const std::optional<Command> command = command_typed(typed->character);
    return command ? command : command_typed(static_cast<char32_t>(typed->us_character));
  }
  const auto* key = std::get_if<KeyPressed>(&input);
  if (key == nullptr || key->name.empty()) return std::nullopt;
  if (key->is_repeat && key->name != "Left" && key->name != "Right") return std::nullopt;
  if (key->name.size() > 1) return command_named(key->name);
  const std::optional<Command> shifted =
      key->with_shift ? command_named("Ctrl+Shift+" + key->name) : std::nullopt;
  return shifted ? shifted : command_named("Ctrl+" + key->name);
}

}  // namespace nearglow
