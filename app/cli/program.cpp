#include "app/cli/program.h"

#include "app/cli/options.h"
#include "app/cli/terminal.h"

namespace nearglow {

int run_program(int argc, const char* const* argv, Ranks* ranks) {
  try {
    if (const std::optional<Options> options = parse_command_line(argc, argv)) {
      Engines engines(options->backend, options->budgets, ranks);
      Workspace workspace(engines, options->view);
      workspace.messages.log = tell_user;
      options->run(*options, workspace);
    }
    flush_results();
    return 0;
  } catch (const FilterSyntaxError& syntax_error) {
    tell_user(std::string("--where: ") + syntax_error.what());
    point_at_text(syntax_error.before, syntax_error.wrong, syntax_error.after);
    return 2;
  } catch (const UsageError& error) {
    tell_user(std::string(error.what()) + " (see nearglow --help)");
    return 2;
  } catch (const std::bad_alloc&) {
    tell_user("out of memory");
  } catch (const std::exception& error) {
    tell_user(error.what());
  }
  return 1;
}

}  // namespace nearglow
