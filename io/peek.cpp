#include "io/peek.h"

#include <condition_variable>
#include <filesystem>

#include "dataset/preview.h"
#include "io/byte_stream.h"
#include "io/formats.h"

namespace nearglow {
namespace {

/// The whole lines at the start of a text file, gzipped or not. Empty for other formats.
std::string first_lines(const std::string& path) {
  const std::unique_ptr<ByteStream> stream = unpacked(stream_file(path));
  if (&reader_for(stream->head()) != &read_delimited) return "";
  std::string text(2 << 20, '\0');
  text.resize(stream->read(text));
  text.resize(text.find_last_of("\r\n") + 1);
  return text;
}

void peek_at_text(const std::string& path, std::string_view text, const LoadOptions& options,
                  Progress& progress, Preview& preview) {
  const Dataset start = load_dataset(path, options, progress, text);
  PointSample::Layout layout{.format = start.format, .has_colors = !start.colors.empty()};
  layout.add_axes(*start.table, start.axes);
  const auto sample =
      std::make_shared<PointSample>(std::move(layout), std::min(start.table->rows(), preview.most_points()));
  sample->add(0, start.points.positions(), start.colors.span());
  preview.show(sample, /*is_stopgap=*/true);
}

/// Other formats may be unpacked whole even to be left on disk, and the load is doing that already.
bool opens_from_its_header(const Paths& paths) {
  const std::vector<std::string> files = paths.all();
  const auto is_like_first = [&](const std::filesystem::path& file) {
    return file.extension() == std::filesystem::path(files.front()).extension();
  };
  const std::unique_ptr<ByteStream> first = stream_file(files.front());
  const auto starts_it = [&](std::string_view signature) { return first->head().starts_with(signature); };
  return std::ranges::any_of(std::array{"LASF", "\x93NUMPY", "PAR1", "ply"}, starts_it) &&
         std::ranges::all_of(files, is_like_first);
}

void peek_at_table(const Paths& paths, LoadOptions options, Progress& progress, Preview& preview) {
  if (!opens_from_its_header(paths)) return;
  options.most_bytes_kept = 0;
  if (const auto sample = first_sample(paths, options, preview.most_points(), progress))
    preview.show(sample, /*is_stopgap=*/true);
}

}  // namespace

Peek::Peek(const Paths& paths, LoadOptions options, Preview* preview) {
  std::error_code failure;
  const std::string path = paths.all().front();
  if (preview == nullptr || paths.is_standard_input() || !std::filesystem::is_regular_file(path, failure))
    return;
  options.budgets.reset();
  thread_ = std::jthread([paths, path, options, preview](const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(100), [] { return false; });
    if (stop.stop_requested() || preview->sample()) return;
    Progress progress;
    const std::stop_callback cancel(stop, [&] { progress.cancel(); });
    try {
      const std::string text = first_lines(path);
      text.empty() ? peek_at_table(paths, options, progress, *preview)
                   : peek_at_text(path, text, options, progress, *preview);
    } catch (const std::exception&) {
      return;  // The load itself reports any fault of the file.
    }
  });
}

}  // namespace nearglow
