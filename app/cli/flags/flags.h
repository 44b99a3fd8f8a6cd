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

/// The little of CLI11 that the commands use, with one style of refusal. It takes long to compile, so only
/// flags.cpp includes it.
namespace nearglow {

class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag needs(Flag other) const;
  Flag excludes(Flag other) const;
  Flag required() const;
  Flag repeats() const;

 private:
  CLI::Option* option_;
};

/// The flags of one command, under one heading of its help.
class Flags {
 public:
  explicit Flags(CLI::App& command, std::string heading = "Options")
      : command_(&command), heading_(std::move(heading)) {}

  Flags under(std::string heading) const { return Flags(*command_, std::move(heading)); }
  Flags command(const std::string& name, const std::string& help, const std::string& examples,
                std::function<void()> chosen) const;

  /// A flag whose text goes to `read`, which returns false if it is not what is `wanted`.
  Flag value(const std::string& flag, const std::string& value_name, const std::string& help,
             const std::string& wanted, const std::function<bool(const std::string&)>& read) const;
  Flag text(const std::string& flag, const std::string& value_name, const std::string& help,
            const std::function<void(const std::string&)>& take) const;
  Flag number(const std::string& flag, const std::string& value_name, const std::string& help, double least,
              double most, const std::function<void(double)>& take) const;
  /// `take` gets the name's place in the list.
  Flag one_of(const std::string& flag, const std::string& value_name, const std::string& help,
              std::span<const char* const> names, const std::function<void(std::size_t)>& take) const;
  /// "--axes,!--no-axes" has an opposite.
  Flag toggle(const std::string& flag, const std::string& help, const std::function<void(bool)>& take) const;

 private:
  CLI::App* command_;
  std::string heading_;
};

/// Has `describe` add the flags, and then reads the arguments. False if they only asked for help or the
/// version, which is then printed. Throws UsageError.
bool read_flags(int argc, const char* const* argv, const std::string& examples,
                const std::function<void(const Flags&)>& describe);

}  // namespace nearglow
