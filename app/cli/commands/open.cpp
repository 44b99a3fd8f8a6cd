#include "app/cli/commands/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/loading.h"

namespace nearglow {

Source open_source(const Options& options) {
  if (options.file) return Loading(*options.file, options.load).take();
  return options.scene;
}

Cloud open_cloud(const Options& options, Engines& engines) {
  Cloud cloud = Cloud::on_best(engines, open_source(options), options.scene_seconds);
  if (!cloud.why_slower().empty()) tell_user(cloud.why_slower() + ", so the CPU is used");
  return cloud;
}

}  // namespace nearglow
