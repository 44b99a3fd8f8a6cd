#include "app/cli/flags/flags.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// Leaves out which flags need or exclude which: an error says so where it matters.
class ShortHelp : public CLI::Formatter {
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    std::string name = CLI::Formatter::make_option_name(option, is_positional);
    return name.substr(0, name.find('{'));
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_expected_max() > 0 ? " " + option->get_type_name() : "";
  }
};

}  // namespace

Flag Flags::with_rules(Flag flag) const {
  if (rules_.needs != nullptr) flag->needs(rules_.needs);
  if (rules_.excludes != nullptr) flag->excludes(rules_.excludes);
  if (rules_.repeats) flag->take_all();
  return flag->required(rules_.is_required)->group(heading_);
}

void add_need(Flag flag, Flag needed) {
  flag->needs(needed);
}

Flags Flags::command(const std::string& name, const std::string& help, const std::string& examples,
                     std::function<void()> chosen) const {
  return Flags(*command_->add_subcommand(name, help)->footer(examples)->callback(std::move(chosen)));
}

Flag Flags::value(const std::string& flag, const std::string& value_name, const std::string& help,
                  const std::string& wanted, const std::function<bool(const std::string&)>& read) const {
  const CLI::callback_t take = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      if (!read(text)) throw UsageError(fmt::format("{}: \"{}\" is not {}", flag, text, wanted));
    }
    return true;
  };
  return with_rules(command_->add_option(flag, take, help)->type_name(value_name));
}

Flag Flags::text(const std::string& flag, const std::string& value_name, const std::string& help,
                 const std::function<void(const std::string&)>& take) const {
  return value(flag, value_name, help, "", [=](const std::string& text) {
    take(text);
    return true;
  });
}

Flag Flags::arguments(const std::string& name, const std::string& help,
                      const std::function<void(const std::vector<std::string>&)>& take) const {
  const CLI::callback_t take_all = [=](const CLI::results_t& texts) {
    take(texts);
    return true;
  };
  return with_rules(
      command_->add_option(name, take_all, help)->type_name("")->expected(1, -1)->allow_extra_args());
}

Flag Flags::number(const std::string& flag, const std::string& value_name, const std::string& help,
                   double least, double most, const std::function<void(double)>& take) const {
  const std::string wanted = std::isinf(most) ? fmt::format("a number of {:g} or more", least)
                                              : fmt::format("a number from {:g} to {:g}", least, most);
  return value(flag, value_name, help, wanted, [=](const std::string& text) {
    const std::vector<double> numbers = parse_numbers(text, "");
    const bool suits = !numbers.empty() && numbers[0] >= least && numbers[0] <= most;
    if (suits) take(numbers[0]);
    return suits;
  });
}

Flag Flags::one_of(const std::string& flag, const std::string& value_name, const std::string& help,
                   std::span<const char* const> names, const std::function<void(std::size_t)>& take) const {
  const std::string list =
      fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
  const std::vector<std::string> kept(names.begin(), names.end());
  return value(flag, value_name, help + ": " + list, list, [=](const std::string& text) {
    const auto found = std::ranges::find(kept, text);
    if (found != kept.end()) take(found - kept.begin());
    return found != kept.end();
  });
}

Flag Flags::toggle(const std::string& flag, const std::string& help,
                   const std::function<void(bool)>& take) const {
  const auto count = [=](std::int64_t votes) { take(votes > 0); };
  return with_rules(command_->add_flag_function(flag, count, help));
}

bool read_flags(int argc, const char* const* argv, const std::string& examples,
                const std::function<void(const Flags&)>& describe) {
  CLI::App app("Shows points, and lights the one nearest the cursor.", "nearglow");
  app.footer(examples);
  app.set_version_flag("--version", "nearglow " NEARGLOW_VERSION);
  app.require_subcommand(0, 1);
  app.formatter(std::make_shared<ShortHelp>());
  app.get_formatter()->column_width(32);
  describe(Flags(app));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) return true;
  // The window's flags are also read before a command's name, where they would be ignored or misapplied.
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0 && option->get_name() != "--backend") {
      throw UsageError(fmt::format("{} must come after \"{}\"", option->get_name(),
                                   app.get_subcommands().front()->get_name()));
    }
  }
  return true;
}

}  // namespace nearglow
