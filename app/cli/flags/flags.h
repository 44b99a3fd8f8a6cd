#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

/// The part of CLI11 that the commands use, with one style of error message. CLI11 is slow to compile, so
/// only flags.cpp includes it.
namespace nearglow {

using Flag = CLI::Option*;

/// Adds flags to one command.
class Flags {
 public:
  /// What holds for each flag that is added.
  struct Rules {
    Flag needs = nullptr;
    Flag excludes = nullptr;
    bool repeats = false;
    bool is_required = false;
  };

  explicit Flags(CLI::App& command) : command_(&command) {}

  /// `heading` is the flags' section of the help.
  Flags under(const char* heading) const { return {command_, heading, rules_}; }
  Flags with(const Rules& rules) const { return {command_, heading_, rules}; }
  Flags command(const std::string& name, const std::string& help, const std::string& examples,
                std::function<void()> chosen) const;

  /// A flag whose text goes to `read`, which returns false if it is not what is `wanted`.
  Flag value(const std::string& flag, const std::string& value_name, const std::string& help,
             const std::string& wanted, const std::function<bool(const std::string&)>& read) const;
  Flag text(const std::string& flag, const std::string& value_name, const std::string& help,
            const std::function<void(const std::string&)>& take) const;
  /// All the arguments that are no flags.
  Flag arguments(const std::string& name, const std::string& help,
                 const std::function<void(const std::vector<std::string>&)>& take) const;
  Flag number(const std::string& flag, const std::string& value_name, const std::string& help, double least,
              double most, const std::function<void(double)>& take) const;
  /// `take` gets the name's index in the list.
  Flag one_of(const std::string& flag, const std::string& value_name, const std::string& help,
              std::span<const char* const> names, const std::function<void(std::size_t)>& take) const;
  /// "--axes,!--no-axes" has an opposite.
  Flag toggle(const std::string& flag, const std::string& help, const std::function<void(bool)>& take) const;

 private:
  Flags(CLI::App* command, const char* heading, const Rules& rules)
      : command_(command), heading_(heading), rules_(rules) {}
  Flag with_rules(Flag flag) const;

  CLI::App* command_;
  const char* heading_ = "Options";
  Rules rules_;
};

void add_need(Flag flag, Flag needed);

/// Has `describe` add the flags, and then reads the arguments. False if they only asked for help or the
/// version, which is then printed. Throws UsageError.
bool read_flags(int argc, const char* const* argv, const std::string& examples,
                const std::function<void(const Flags&)>& describe);

}  // namespace nearglow
