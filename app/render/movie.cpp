#include "app/render/movie.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

struct VideoFormat {
  std::string_view extension;
  std::string_view arguments;  ///< Of ffmpeg.
};

constexpr auto video_formats = std::to_array<VideoFormat>({
    {".mp4", "-f mp4 -movflags +faststart -crf 18"},
    {".mov", "-f mov -movflags +faststart -crf 18"},
    {".mkv", "-f matroska -crf 18"},
    {".webm", "-f webm -crf 24 -b:v 0 -row-mt 1 -cpu-used 4"},
    {".gif", "-f gif -vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"},
});

/// Players want 4:2:0, which needs even sides, and guess the colours unless they are told.
constexpr std::string_view for_players =
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 "
    "-color_primaries bt709 -color_trc iec61966-2-1";

std::string extension_of(const std::string& path) {
  return folded(std::filesystem::path(path).extension().string());
}

const VideoFormat* video_format_of(const std::string& path) {
  const auto* found = std::ranges::find(video_formats, extension_of(path), &VideoFormat::extension);
  return found != video_formats.end() ? found : nullptr;
}

std::unique_ptr<ChildProcess> start_ffmpeg(const std::string& path,
                                           const std::vector<std::string>& arguments) {
  try {
    return std::make_unique<ChildProcess>(arguments);
  } catch (const std::system_error& error) {
    throw Error(
        fmt::format("{}: a video needs the program ffmpeg, which cannot be started: {}. Install it, or "
                    "give a name that ends in .png",
                    printable(path), error.code().message()));
  }
}

class Video final : public Movie {
 public:
  Video(const std::string& path, const VideoFormat& format, const MovieSpec& spec)
      : path_(path), file_(path) {
    std::vector<std::string> arguments =
        split(fmt::format("ffmpeg -loglevel error -y -f rawvideo -pixel_format rgba -video_size {}x{} "
                          "-framerate {} -i - {}",
                          spec.size_px.x, spec.size_px.y, spec.fps, format.arguments),
              " ");
    if (format.extension != ".gif") std::ranges::move(split(for_players, " "), std::back_inserter(arguments));
    // Without the prefix, a colon in the name would choose a protocol.
    arguments.push_back("file:" + file_.open_path());
    ffmpeg_ = start_ffmpeg(path, arguments);
  }

  void add(Image image) override {
    if (!ffmpeg_->write(std::as_bytes(std::span(image.pixels)))) {
      ffmpeg_->finish();
      fail();
    }
  }

  void finish() override { ffmpeg_->finish() ? file_.finish() : fail(); }
  std::string name() const override { return path_; }

 private:
  [[noreturn]] void fail() const { throw Error(printable(path_) + ": ffmpeg could not write it"); }

  std::string path_;
  OutputFile file_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

/// Pictures are compressed on other threads while the next are drawn.
class NumberedPictures final : public Movie {
 public:
  NumberedPictures(const std::string& path, std::size_t pictures) {
    const std::size_t sign =
        path.find('%', path.size() - std::filesystem::path(path).filename().string().size());
    const std::size_t end = sign == std::string::npos ? sign : path.find_first_not_of("0123456789", sign + 1);
    if (end != std::string::npos && path[end] == 'd' && end - sign <= 3) {
      before_ = path.substr(0, sign);
      digits_ = parse_count(path.substr(sign + 1, end - sign - 1)).value_or(1);
      after_ = path.substr(end + 1);
    } else {
      after_ = path.substr(path.size() - extension_of(path).size());
      before_ = path.substr(0, path.size() - after_.size()) + "_";
      digits_ = std::max<std::size_t>(4, std::to_string(pictures - 1).size());
    }
  }

  std::string path_of(std::size_t number) const {
    return fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
  }

  void add(Image image) override {
    wait_until_at_most(std::clamp(std::thread::hardware_concurrency(), 1U, 8U) - 1);
    saving_.push_back(std::async(std::launch::async, [path = path_of(added_++), image = std::move(image)] {
      save_file(path, encode_png(image));
    }));
  }

  void finish() override { wait_until_at_most(0); }
  std::string name() const override {
    return added_ > 1 ? path_of(0) + " … " + path_of(added_ - 1) : path_of(0);
  }

 private:
  void wait_until_at_most(std::size_t pictures) {
    for (; saving_.size() > pictures; saving_.pop_front()) {
      saving_.front().get();
    }
  }

  std::string before_;
  std::size_t digits_;
  std::string after_;
  std::size_t added_ = 0;
  std::deque<std::future<void>> saving_;
};

}  // namespace

bool is_video_path(const std::string& path) {
  return video_format_of(path) != nullptr;
}

void check_movie(const std::string& path) {
  if (is_video_path(path)) return require_writable(path);
  if (extension_of(path) != ".png")
    throw UsageError(printable(path) +
                     ": an animation's name must end in .png, .mp4, .mov, .mkv, .webm or .gif");
  std::error_code reported_below;
  std::filesystem::create_directory(std::filesystem::path(path).parent_path(), reported_below);
  require_writable(NumberedPictures(path, 1).path_of(0));
}

std::unique_ptr<Movie> start_movie(const std::string& path, const MovieSpec& spec) {
  if (const VideoFormat* format = video_format_of(path)) return std::make_unique<Video>(path, *format, spec);
  return std::make_unique<NumberedPictures>(path, spec.pictures);
}

}  // namespace nearglow
