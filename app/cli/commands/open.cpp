#include "app/cli/commands/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/loading.h"

namespace nearglow {

Source open_source(const Options& options) {
  if (options.file) return Loading(*options.file, options.load).take();
  return options.scene;
}

Subject open_subject(const Options& options, Engines& engines) {
  Subject subject = Subject::on_best(engines, open_source(options), options.scene_seconds);
  if (!subject.why_slower().empty()) tell_user(subject.why_slower() + ", so the CPU is used");
  return subject;
}

}  // namespace nearglow
