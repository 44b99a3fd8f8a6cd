#include "io/formats.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.h"
#include "io/encoding.h"
#include "io/frames/text_trajectory.h"
#include "io/hdf5/version.h"
#include "io/other_signatures.h"
#include "io/pcd/header.h"
#include "io/ply/header.h"
#include "io/text/other_formats.h"

namespace nearglow {
namespace {

using namespace std::string_view_literals;

/// A file type, identified by its magic bytes. A file that matches none is delimited text, unless it is
/// binary.
struct Signature {
  std::string_view start;
  std::string_view kind;
  Reader* reader = nullptr;  ///< Null if this build lacks its library.
  std::string_view advice;
  bool only_if_binary = false;  ///< For a start that could also be a column's name.
};

constexpr Signature arrow_format(std::string_view start, std::string_view kind, Reader* reader) {
  return {start, kind, reader, "Install Apache Arrow (libparquet from conda-forge) and build nearglow again",
          true};
}

#if NEARGLOW_HAS_ARROW
constexpr Reader* parquet_reader = read_parquet;
constexpr Reader* feather_reader = read_feather;
#else
constexpr Reader* parquet_reader = nullptr;
constexpr Reader* feather_reader = nullptr;
#endif

#if NEARGLOW_HAS_HDF5
constexpr Reader* hdf5_reader = read_hdf5;
#else
constexpr Reader* hdf5_reader = nullptr;
#endif

#if NEARGLOW_HAS_FITS
constexpr Reader* fits_reader = read_fits;
#else
constexpr Reader* fits_reader = nullptr;
#endif

#if NEARGLOW_HAS_NPZ
constexpr Reader* npz_reader = read_npz;
#else
constexpr Reader* npz_reader = nullptr;
#endif

constexpr Signature zip_format(std::string_view start) {
  return {start, "a ZIP archive, such as an .npz file", npz_reader,
          "Unpack it, or install libzip and liblzma (libzip-dev, liblzma-dev) and build nearglow again"};
}

constexpr std::array signatures{
    Signature{"\x93NUMPY", "an NPY file", read_npy},
    Signature{.start = "LASF", .kind = "a LAS file", .reader = read_las, .only_if_binary = true},
    arrow_format("PAR1", "a Parquet file", parquet_reader),
    arrow_format("FEA1", "a Feather file", feather_reader),
    arrow_format("ARROW1\0"sv, "a Feather file", feather_reader),
    arrow_format("\xFF\xFF\xFF\xFF", "an Arrow stream", feather_reader),
    Signature{"\x89HDF", "an HDF5 file", hdf5_reader, "Install HDF5 (libhdf5-dev) and build nearglow again"},
    Signature{"SIMPLE  =", "a FITS file", fits_reader,
              "Install CFITSIO (libcfitsio-dev) and build nearglow again"},
    zip_format("PK\3\4"),
    zip_format("PK\5\6"),
    Signature{"\x1e{", "a sequence of JSON texts", read_delimited},
};

}  // namespace

Reader& reader_for(std::string_view head) {
  if (head.empty()) throw Error("it is empty");
  if (starts_like_ply(head)) return read_ply;
  if (starts_like_pcd(head)) return read_pcd;
  if (const FrameFormat* frames = frame_format_for(head))
    return frames == &lammps_frames ? read_lammps : read_xyz;
  const bool is_binary = !looks_like_text(head);
  // Whatever text comes later, a binary header has a control character right after its signature.
  const bool starts_binary = std::ranges::any_of(
      head.substr(0, 32), [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; });
  for (const Signature& signature : signatures) {
    if (!head.starts_with(signature.start) || (signature.only_if_binary && !is_binary && !starts_binary))
      continue;
    if (signature.reader != nullptr) return *signature.reader;
    refuse_format(signature.kind, signature.advice);
  }
  refuse_other_signatures(head, is_binary || starts_binary);
  for (std::size_t offset = 512; offset < head.size(); offset *= 2) {
    if (head.substr(offset).starts_with("\x89HDF\r\n\x1a\n"))
      refuse_format("an HDF5 file with a user block", "Remove that with h5unjam -i FILE -d -o points.h5");
  }
  if (!is_binary) return read_delimited;
  refuse_other_text_formats(head);  // Some have binary data below their header.
  throw Error("it is binary data in no format that nearglow knows");
}

std::optional<Contents> read_structured_text(const SharedBytes& text, const LoadOptions& options,
                                             const ProgressRange& progress) {
  if (options.separator) return std::nullopt;
  std::optional<Contents> contents;
  if constexpr (NEARGLOW_HAS_JSON) contents = read_json(text, options, progress);
  if (!contents) contents = read_obj(text, options, progress);
  return contents ? contents : read_ptx(text, options, progress);
}

double declared_unpacked_bytes(const SharedBytes& bytes) {
  try {
    const HeldBytes head = bytes->read(0, 64);
    if (head.view.starts_with("LASF")) return unpacked_las_bytes(bytes);
    if constexpr (NEARGLOW_HAS_HDF5) {
      if (head.view.starts_with("\x89HDF")) return unpacked_hdf5_bytes(bytes);
    }
    if constexpr (NEARGLOW_HAS_NPZ) {
      if (head.view.starts_with("PK\3\4")) return unpacked_npz_bytes(bytes);
    }
    if constexpr (NEARGLOW_HAS_ARROW) {
      if (head.view.starts_with("PAR1")) return unpacked_parquet_bytes(bytes);
      if (head.view.starts_with("ARROW1")) return unpacked_feather_bytes(bytes);
    }
    return starts_like_pcd(bytes->read(0, 8 << 10).view) ? unpacked_pcd_bytes(bytes) : 0;
  } catch (const Error&) {
    return 0;  // Reading it will say what is wrong.
  }
}

std::vector<std::string> readable_formats() {
  std::vector<std::string> names{"CSV", "TSV", "TXT", "XYZ", "PTS", "ASC", "NPY", "PLY", "PCD", "LAS"};
  if constexpr (NEARGLOW_HAS_LAZ) names.insert(names.end(), {"LAZ", "COPC"});
  if constexpr (NEARGLOW_HAS_ARROW) names.insert(names.end(), {"Parquet", "Feather"});
  if constexpr (NEARGLOW_HAS_HDF5) names.insert(names.end(), {"HDF5", "AnnData"});
  if constexpr (NEARGLOW_HAS_NPZ) names.emplace_back("NPZ");
  if constexpr (NEARGLOW_HAS_FITS) names.emplace_back("FITS");
  if constexpr (NEARGLOW_HAS_JSON) names.insert(names.end(), {"GeoJSON", "JSON Lines"});
  names.insert(names.end(), {"OBJ", "PTX", "LAMMPS dump", "extended XYZ"});
  return names;
}

std::string hdf5_status() {
  try {
    if constexpr (NEARGLOW_HAS_HDF5) return hdf5_version();
    return "no: this build was made without it (libhdf5-dev)";
  } catch (const Error& error) {
    return std::string("no: ") + error.what();
  }
}

}  // namespace nearglow
