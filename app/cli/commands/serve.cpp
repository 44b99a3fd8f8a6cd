#include "app/cli/commands/commands.h"
#include "app/remote/remote_display.h"

namespace nearglow {

void run_serve(const Options& options, Workspace& workspace) {
  keep_user_state(workspace);
  begin_opening(options, workspace);
  RemoteDisplay display;
  const Server server(display, options.server);
  print_line(server.url());
  flush_results();
  std::ranges::for_each(server.advice(), tell_user);
  run_until_closed(options, workspace, display);
}

}  // namespace nearglow
