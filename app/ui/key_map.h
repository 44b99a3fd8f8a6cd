#pragma once

#include <array>
#include <optional>
#include <span>

#include "app/workspace/input.h"

namespace nearglow {

/// A command's keys, and its line in the help.
struct Binding {
  std::string_view shown;  ///< The keys as the help has them. With none, `help` is a heading.
  std::string_view help;   ///< Empty if the line before covers this command too.
  /// Characters as typed, so that they work on any layout, or KeyPressed's names. None for the mouse.
  std::array<std::string_view, 2> keys;
  Command command;
};

/// In the order of the help.
std::span<const Binding> key_map();

/// The command of a Typed or a KeyPressed, if it has one.
std::optional<Command> command_for(const Input& input);

}  // namespace nearglow
