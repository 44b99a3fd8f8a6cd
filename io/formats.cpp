#include "io/formats.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.h"
#include "io/encoding.h"
#include "io/frames/text_trajectory.h"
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
  Reader* reader = nullptr;
  std::string_view advice = "Save it as CSV or NPY";
  bool only_if_binary = false;  ///< For a start that could also be a column's name.
};

constexpr Signature packed(std::string_view start, std::string_view kind) {
  return {.start = start, .kind = kind, .advice = "Unpack it first"};
}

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

constexpr std::array signatures{
    Signature{"\x93NUMPY", "an NPY file", read_npy},
    Signature{.start = "LASF", .kind = "a LAS file", .reader = read_las, .only_if_binary = true},
    arrow_format("PAR1", "a Parquet file", parquet_reader),
    arrow_format("FEA1", "a Feather file", feather_reader),
    arrow_format("ARROW1\0"sv, "a Feather file", feather_reader),
    arrow_format("\xFF\xFF\xFF\xFF", "an Arrow stream", feather_reader),
    Signature{.start = "PARE", .kind = "an encrypted Parquet file", .only_if_binary = true},
    Signature{"\x89HDF", "an HDF5 file", hdf5_reader, "Install HDF5 (libhdf5-dev) and build nearglow again"},
    Signature{"SIMPLE  =", "a FITS file"},
    Signature{"II*\0"sv, "a TIFF raster"},
    Signature{"MM\0*"sv, "a TIFF raster"},
    Signature{"\0\0\x27\x0A"sv, "a shapefile", nullptr, "Convert it, as with ogr2ogr points.parquet FILE"},
    Signature{"CDF\1", "a NetCDF file"},
    Signature{"CDF\2", "a NetCDF file"},
    Signature{"glTF\2", "a glTF model"},
    Signature{"ASTM-E57", "an E57 file"},
    Signature{"SQLite format 3", "an SQLite database"},
    Signature{"PK\3\4", "a ZIP archive, such as an .xlsx or .npz file"},
    Signature{"\xD0\xCF\x11\xE0", "an old Office document, such as an .xls file"},
    Signature{"\x89PNG", "a PNG picture"},
    Signature{"\xFF\xD8\xFF", "a JPEG picture"},
    Signature{"%PDF-", "a PDF document"},
    Signature{"<?xml", "XML"},
    Signature{"<!DOCTYPE", "a web page"},
    Signature{"<!doctype", "a web page"},
    Signature{"<html", "a web page"},
    Signature{"{\"", "JSON"},
    Signature{"{\n", "JSON"},
    Signature{"{\r", "JSON"},
    Signature{"[{", "JSON"},
    Signature{"[[", "JSON"},
    Signature{"[\n", "JSON"},
    Signature{"[\r", "JSON"},
    Signature{"version https://git-lfs", "a Git LFS pointer", nullptr, "Fetch the file with git lfs pull"},
    packed("\x1f\x8b", "gzip inside gzip"),
    packed("BZh91AY", "a bzip2 archive"),
    packed("\xFD\x37zXZ", "an xz archive"),
    packed("\x28\xB5\x2F\xFD", "a Zstandard archive"),
    packed("7z\xBC\xAF", "a 7-Zip archive"),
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
    refuse_other_text_formats(head);  // They may know which kind of XML it is.
    refuse_format(signature.kind, signature.advice);
  }
  if (!is_binary) return read_delimited;
  refuse_other_text_formats(head);  // Some have binary data below their header.
  throw Error("it is binary data in no format that nearglow knows");
}

double declared_unpacked_bytes(const SharedBytes& bytes) {
  try {
    const HeldBytes head = bytes->read(0, 64);
    if (head.view.starts_with("LASF")) return unpacked_las_bytes(bytes);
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
  return names;
}

}  // namespace nearglow
