#pragma once

#include <string>

#include "app/workspace/view_spec.h"

namespace nearglow {

/// The contents of a .nearglow file, whose format docs/session-format.md describes.
struct Session {
  SourceSpec source;  ///< With a `session`, and with paths that do not depend on the session's.
  ViewSpec view;
};

inline constexpr std::string_view session_extension = ".nearglow";

bool is_session_path(const std::string& path);
/// Throws a UsageError if a session is one of several.
bool names_a_session(const Paths& paths);
/// Throws a UsageError.
void require_session_path(const std::string& path);

/// Throws an Error that names the file.
Session read_session(const std::string& path);

/// The names of a session's annotations. None if the file is not there or cannot be read.
std::vector<std::string> annotation_names_in(const std::string& path);

/// Writes it atomically to `source.session->path`. Throws an Error that names the file.
void write_session(Session session);

}  // namespace nearglow
