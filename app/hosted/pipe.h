#pragma once

#include <string_view>

namespace nearglow {

/// The Python package starts the program with this one argument to show a file. So it reads every format that
/// the program does, with no library of theirs in its own process.
inline constexpr std::string_view hosted_flag = "--hosted-by-python";

/// Answers requests until standard input ends, and returns the exit status. A request is two blocks, its JSON
/// and its rows, and a reply is one. A block is its length in eight bytes, and its bytes.
int answer_standard_input();

}  // namespace nearglow
