#include <fmt/core.h>

#include "app/cli/commands/commands.h"
#include "core/text.h"

namespace nearglow {

void run_cache(const Options& options, Workspace& /*workspace*/) {
  const std::filesystem::path& folder = options.budgets.cache.folder;
  if (folder.empty()) throw Error("there is no cache folder, since neither XDG_CACHE_HOME nor HOME is set");
  const auto described = [](const CacheUse& use) {
    return fmt::format("{} in {}", format_bytes(static_cast<double>(use.bytes)), counted(use.files, "file"));
  };
  if (options.clears_cache) print_line("deleted " + described(trim_cache(folder, 0)));
  print_line(fmt::format("{} holds {}", printable(folder.string()), described(cache_use(folder))));
}

}  // namespace nearglow
