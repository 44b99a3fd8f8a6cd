#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace nearglow {

/// Asks until `condition` holds. False if it never does within a time that only a hang would take.
bool eventually(const std::function<bool()>& condition);

std::string read_file(const std::string& path);

/// Whether a program is on the PATH.
bool is_installed(const std::string& program);

/// The nearglow program of this build, or the one that NEARGLOW_PROGRAM names.
std::string nearglow_program();

struct Outcome {
  int status;  ///< 128 plus the signal's number, if one ended it.
  std::string out;
  std::string err;
};

/// Another program, which is ended with this object. Its output goes to files, so it never blocks.
class Process {
 public:
  /// The command goes through env(1), so it may start with settings such as "DISPLAY=:5".
  explicit Process(std::vector<std::string> command, std::string_view input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// What it has printed so far.
  std::string out() const { return read_file(folder_.path("out")); }
  std::string err() const { return read_file(folder_.path("err")); }

  /// The processor time that it has used, in the system's ticks.
  long cpu_ticks() const;

  Outcome finish();

 private:
  ScratchFolder folder_;
  std::optional<pid_t> id_;
};

/// Runs nearglow with no display, to its end.
Outcome run_nearglow(const std::vector<std::string>& arguments, std::string_view input = "");

}  // namespace nearglow
