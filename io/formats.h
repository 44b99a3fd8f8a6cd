#pragma once

#include <map>
#include <string_view>

#include "core/progress_range.h"
#include "io/bytes/file_bytes.h"
#include "io/load.h"

namespace nearglow {

/// What a format's reader returns.
struct Contents {
  std::string format;
  std::shared_ptr<const Table> table;
  std::vector<std::string> notes;
  /// Notes that matter only if their column becomes an axis.
  std::map<std::size_t, std::string> column_notes;
  std::vector<std::size_t> axes;  ///< Empty unless the file itself says which columns they are.

  /// For a format that can hold several sets of positions: all of them, and the one that was read.
  std::vector<DatasetChoice> choices;
  std::string chosen;

  /// The least width of a periodic box that the positions wrap around in, or 0.
  double period = 0;

  /// How many files the whole has, if this is one part of a snapshot.
  std::size_t split_files = 1;

  /// If the rows are those of an array of T × N points, one N after another, this is T. Otherwise it is 0.
  std::size_t stacked_frames = 0;

  /// For one frame of a trajectory.
  std::shared_ptr<Trajectory> trajectory;
  std::size_t frame = 0;
  std::string label;
};

/// Reads one format. Its errors leave out the file's name, which the caller adds. If the bytes are on
/// disk, the table leaves them there.
using Reader = Contents(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress);

Reader read_delimited;
Reader read_lammps;
Reader read_las;
Reader read_npy;
Reader read_pcd;
Reader read_ply;
Reader read_xyz;

/// Each is defined only in a build with its library.
Reader read_fits;
Reader read_hdf5;
Reader read_npz;

/// Reads a format that shows only in its text, which must be UTF-8 with no byte-order mark. Empty if the text
/// is not of that format.
using TextReader = std::optional<Contents>(const SharedBytes& text, const LoadOptions& options,
                                           const ProgressRange& progress);

TextReader read_json;
TextReader read_obj;
TextReader read_ptx;

/// The same for any of them. read_delimited tries it first.
TextReader read_structured_text;

/// What a compressed file says that it unpacks to. It reads only the headers.
using SizeReader = double(const SharedBytes& bytes);

SizeReader unpacked_hdf5_bytes;
SizeReader unpacked_las_bytes;
SizeReader unpacked_npz_bytes;
SizeReader unpacked_pcd_bytes;

/// These are defined only in a build with Apache Arrow.
Reader read_feather;
Reader read_parquet;
SizeReader unpacked_feather_bytes;
SizeReader unpacked_parquet_bytes;

/// The same for any format. 0 if the file is not compressed, or is faulty.
SizeReader declared_unpacked_bytes;

/// The reader for a file that starts with `head`. If there is none, the Error says what the file seems to be.
Reader& reader_for(std::string_view head);

}  // namespace nearglow
