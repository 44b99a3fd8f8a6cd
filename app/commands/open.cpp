#include "app/commands/commands.h"
#include "app/terminal.h"

namespace nearglow {

SharedDataset open_file(const std::string& path, const LoadOptions& options) {
  Progress progress;
  auto dataset = std::make_shared<const Dataset>(load_dataset(path, options, progress));
  for (const std::string& note : dataset->notes) {
    tell_user(dataset->name + ": " + note);
  }
  return dataset;
}

Source open_source(const Options& options) {
  if (options.file) return open_file(*options.file, options.load);
  return options.scene;
}

Subject open_subject(const Options& options, Engines& engines) {
  Subject subject = Subject::on_best(engines, open_source(options), options.scene_seconds);
  if (!subject.why_slower().empty()) tell_user(subject.why_slower() + ", so the CPU is used");
  return subject;
}

}  // namespace nearglow
