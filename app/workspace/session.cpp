#include "app/workspace/session.h"

#include <fmt/core.h>

#include <filesystem>

#include "app/workspace/stored_session.h"
#include "dataset/column_names.h"
#include "io/byte_stream.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

constexpr int session_version = 2;
constexpr std::string_view session_format = "nearglow session";

/// Through any symbolic links.
std::filesystem::path folder_of(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path();
}

/// A file that is a link stays one, so that it can be moved with the session.
std::string relative_path(const std::string& path, const std::filesystem::path& folder) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  return (std::filesystem::weakly_canonical(whole.parent_path()) / whole.filename())
      .lexically_proximate(folder)
      .string();
}

Session restored(StoredSession stored, const std::string& path) {
  Session session{{.session = SessionOrigin{.path = path, .backup_of = stored.backup_of}},
                  std::move(stored.view)};
  session.view.rows.stored = {"--color", "--hide", "--label", "--pin", "--where"};
  Row rows = 0;
  if (stored.file) {
    const auto beside = [&](const std::string& other) {
      return (folder_of(path) / other).lexically_normal().string();
    };
    const std::string source = beside(stored.file->path);
    session.source.file =
        stored.file->files.empty() ? Paths(source) : Paths::of_set(source, stored.file->files);
    session.source.load = stored.file->load;
    if (std::optional<std::string>& other = session.source.load.distance_to) other = beside(*other);
    session.source.session->fingerprint = stored.file->fingerprint;
    session.source.session->frame = stored.file->load.frame;
    rows = stored.file->fingerprint.rows;
  } else if (stored.scene) {
    session.source.scene = stored.scene->choice;
    session.view.scene_seconds = stored.scene->seconds;
    session.view.paused = stored.scene->paused;
    rows = stored.scene->choice.count;
  }

  if (stored.selection) {
    const auto selected = std::make_shared<RowSet>(stored.selection->to_set(rows));
    if (stored.selection->count > 0) session.view.rows.selection = selected;
    session.view.rows.absent_selection = ids_from(stored.selection->absent);
  }
  if (!stored.annotations) return session;
  const auto annotations = std::make_shared<Annotations>();
  for (const StoredAnnotation& annotation : *stored.annotations) {
    annotations->assign(annotation.rows.to_set(rows), annotation.name, ids_from(annotation.rows.absent));
  }
  const auto is_whole = [](const Annotation& kept, const StoredAnnotation& read) {
    return kept.count == read.rows.count;
  };
  if (!std::ranges::equal(annotations->list(), *stored.annotations, is_whole))
    throw Error("its annotations must each have a name and rows of their own");
  session.view.rows.annotations = annotations;
  return session;
}

Session parse_session(std::string_view text, const std::string& path) {
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw Error("it is damaged, or is no session: " +
                printable(first_bytes(what.substr(what.find(' ') + 1), 160)));
  }
  if (!json.is_object() || json["format"] != session_format)
    throw Error("it is JSON, but no nearglow session");
  if (json["version"].is_number_unsigned() && json["version"] > session_version) {
    throw Error(fmt::format(
        "it is a session of version {}, and this nearglow reads up to version {}. Use a newer one",
        json["version"].dump(), session_version));
  }
  try {
    JsonFields fields(json, JsonFields::Way::read);
    int version = 0;
    fields("version", version, 1, session_version);
    StoredSession stored;
    fields.copy(stored);
    return restored(std::move(stored), path);
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& error) {
    throw Error(std::string("it is damaged: ") + error.what());
  }
}

}  // namespace

bool is_session_path(const std::string& path) {
  return folded(path).ends_with(session_extension);
}

bool names_a_session(const Paths& paths) {
  const auto session = std::ranges::find_if(paths.given, is_session_path);
  if (session != paths.given.end() && paths.given.size() > 1)
    throw UsageError(printable(*session) + ": a session cannot be one of several files");
  return session != paths.given.end();
}

void require_session_path(const std::string& path) {
  if (!is_session_path(path)) throw UsageError(printable(path) + ": a session's name must end in .nearglow");
}

Session read_session(const std::string& path) {
  try {
    Progress unwatched;
    const std::optional<FileStamp> stamp = stamp_of(path);
    const Buffer<char> bytes = stream_file(path)->read_all(ProgressRange(unwatched));
    Session session = parse_session({bytes.data(), bytes.size()}, path);
    session.source.session.value().stamp = stamp;
    return session;
  } catch (const std::runtime_error& error) {
    throw Error(printable(path) + ": " + error.what());
  }
}

std::vector<std::string> annotation_names_in(const std::string& path) {
  try {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return {};
    const SharedAnnotations annotations = read_session(path).view.rows.annotations;
    return annotations ? annotations->names() : std::vector<std::string>();
  } catch (const Error&) {
    return {};
  }
}

void write_session(Session session) {
  const SessionOrigin origin = session.source.session.value();
  OutputFile output(origin.path);
  StoredSession stored{.view = session.view, .backup_of = origin.backup_of};
  if (const std::optional<Paths>& file = session.source.file) {
    const std::filesystem::path folder = folder_of(origin.path);
    if (std::optional<std::string>& other = session.source.load.distance_to)
      other = relative_path(*other, folder);
    stored.file = {relative_path(file->path(), folder), file->files, session.source.load,
                   origin.fingerprint.value()};
  } else {
    stored.scene = {session.source.scene, session.view.scene_seconds, session.view.paused};
  }
  stored.view.playback.plays = false;
  if (const RowSpec& rows = session.view.rows; rows.selection || rows.absent_selection)
    stored.selection = StoredRows::of(rows.selection, rows.absent_selection);
  if (const SharedAnnotations& annotations = session.view.rows.annotations) {
    std::vector<StoredAnnotation>& list = stored.annotations.emplace();
    for (const Annotation& annotation : annotations->list()) {
      list.push_back({annotation.name, StoredRows::of(annotation.rows, annotation.absent)});
    }
  }

  // Every key of version 2 comes with one of these. Without them, older releases can read the file too.
  const LoadOptions& load = session.source.load;
  const bool is_version_1 = !load.dataset && !load.files_are_frames && !load.frame;
  Json json{{"format", session_format}, {"version", is_version_1 ? 1 : session_version}};
  JsonFields(json, JsonFields::Way::write).copy(stored);
  output.write(json.dump(2) + "\n");
  output.finish();
}

}  // namespace nearglow
