#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "core/stopwatch.h"

namespace nearglow {

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch watch; watch.seconds() < 30;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

bool is_installed(const std::string& program) {
  return Process({"sh", "-c", "command -v \"$0\"", program}).finish().status == 0;
}

std::string nearglow_program() {
  const char* named = std::getenv("NEARGLOW_PROGRAM");
  return named != nullptr ? named : NEARGLOW_BUILT_PROGRAM;
}

Process::Process(std::vector<std::string> command, std::string_view input) {
  command.insert(command.begin(), "env");
  std::vector<char*> words(command.size() + 1);
  std::transform(command.begin(), command.end(), words.begin(),
                 [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, folder_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, folder_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, folder_.write("err", "").c_str(), O_WRONLY, 0);
  pid_t id = 0;
  const int failure = posix_spawnp(&id, "env", &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "env");
  id_ = id;
}

Process::~Process() {
  if (!id_) return;
  kill(*id_, SIGTERM);
  waitpid(*id_, nullptr, 0);
}

long Process::cpu_ticks() const {
  const std::string stat = read_file("/proc/" + std::to_string(id_.value()) + "/stat");
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  std::string skipped;
  for (int field = 3; field < 14; ++field) {
    fields >> skipped;
  }
  long user = 0;
  long system = 0;
  fields >> user >> system;
  return user + system;
}

Outcome Process::finish() {
  int status = 0;
  waitpid(id_.value(), &status, 0);
  id_.reset();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

Outcome run_nearglow(const std::vector<std::string>& arguments, std::string_view input) {
  std::vector<std::string> command{"DISPLAY=", "WAYLAND_DISPLAY=", nearglow_program()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Process(command, input).finish();
}

}  // namespace nearglow
