#pragma once

#include "app/workspace/json_fields.h"
#include "app/workspace/view_spec.h"

/// The JSON of a session, key by key.
namespace nearglow {

/// A set of rows, as a list or else as a bitmap.
struct StoredRows {
  static constexpr Row most_listed = 10'000;

  Row count = 0;
  std::optional<std::vector<Row>> rows;
  std::optional<std::string> bitmap;
  std::vector<ParticleId> absent;

  static StoredRows of(const SharedRows& set, const SharedIds& absent_ids);
  RowSet to_set(Row all_rows) const;
};

struct StoredAnnotation {
  std::string name;
  StoredRows rows;
};

struct StoredFile {
  std::string path;
  std::vector<std::string> files;
  LoadOptions load;
  Fingerprint fingerprint;
};

struct StoredScene {
  SceneChoice choice;
  double seconds = 0;
  bool paused = false;
};

/// A session as the file has it.
struct StoredSession {
  std::optional<StoredFile> file;
  std::optional<StoredScene> scene;
  ViewSpec view;
  std::optional<StoredRows> selection;
  std::optional<std::vector<StoredAnnotation>> annotations;
  std::optional<std::string> backup_of;
};

void describe(JsonFields& fields, StoredSession& session);

}  // namespace nearglow
