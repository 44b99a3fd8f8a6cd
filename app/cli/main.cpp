#include "app/cli/commands/commands.h"
#include "app/cli/terminal.h"
#include "dataset/filter_syntax_error.h"

namespace nearglow {
namespace {

void run(const Options& options) {
  Engines engines(options.backend);
  Workspace workspace(engines, options.view);
  workspace.messages.log = tell_user;
  switch (options.action) {
    case Options::Action::view:
      return run_view(options, workspace);
    case Options::Action::info:
      return run_info(options, workspace);
    case Options::Action::query:
      return run_query(options, workspace);
    case Options::Action::render:
      return run_render(options, workspace);
    case Options::Action::export_rows:
      return run_export(options, workspace);
    case Options::Action::doctor:
      return run_doctor(options, workspace);
  }
}

}  // namespace
}  // namespace nearglow

int main(int argc, char** argv) {
  using namespace nearglow;
  try {
    if (const std::optional<Options> options = parse_command_line(argc, argv)) run(*options);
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
