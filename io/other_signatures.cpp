#include "io/other_signatures.h"

#include <array>

#include "io/text/other_formats.h"

namespace nearglow {
namespace {

using namespace std::string_view_literals;

struct OtherSignature {
  std::string_view magic;
  std::string_view kind;
  std::string_view advice;
  bool only_if_binary = false;
  std::size_t offset = 0;
};

constexpr OtherSignature in_binary(std::size_t offset, std::string_view magic, std::string_view kind,
                                   std::string_view advice) {
  return {magic, kind, advice, true, offset};
}

constexpr std::string_view unpack_first = "Unpack it first";
constexpr std::string_view convert_trajectory =
    "Convert it to XYZ, with its topology, as with OVITO or MDAnalysis";
constexpr std::string_view convert_dump = "Convert it with LAMMPS's tool binary2txt";
constexpr std::string_view convert_gadget =
    "Have Gadget write HDF5 (SnapFormat 3), or load it with pynbody or yt and save its positions as NPY";
constexpr std::string_view convert_netcdf =
    "Convert it to NetCDF-4, which is HDF5, with nccopy -k nc4 FILE points.nc";
constexpr std::string_view convert_r = R"(Save it from R with write.csv(readRDS(FILE), "points.csv"))";
constexpr std::string_view convert_r_data = "In R, load() it and save its table with write.csv()";
constexpr std::string_view convert_mat =
    R"(Save its matrix with MATLAB's writematrix(A, "points.csv"), or with scipy.io.loadmat and numpy.save)";
constexpr std::string_view convert_pickle =
    R"(If you trust it, save it with pandas.read_pickle(FILE).to_csv("points.csv"))";

constexpr auto other_signatures = std::to_array<OtherSignature>({
    in_binary(0, "PARE", "an encrypted Parquet file", "Write it again without encryption, as with pyarrow"),
    {"ASTM-E57", "an E57 file", "Convert it with pdal translate FILE points.las, or with CloudCompare"},
    {"glTF\2", "a glTF model", convert_gltf},
    in_binary(0, "DRACO", "a Draco file", "Convert it with draco_decoder -i FILE -o points.ply"),
    {"\0\0\x27\x0A"sv, "a shapefile", convert_layer},
    {"fgb\3", "a FlatGeobuf file", convert_layer},
    in_binary(68, "GPKG", "a GeoPackage, which is an SQLite database", convert_layer),
    {"SQLite format 3", "an SQLite database",
     R"(Pipe a table: sqlite3 -csv -header FILE "select * from TABLE" | nearglow -)"},
    {"II*\0"sv, "a TIFF raster", convert_raster},
    {"MM\0*"sv, "a TIFF raster", convert_raster},
    {"II+\0"sv, "a TIFF raster", convert_raster},
    {"CDF\1", "a NetCDF file", convert_netcdf},
    {"CDF\2", "a NetCDF file", convert_netcdf},
    {"CDF\5", "a NetCDF file", convert_netcdf},
    in_binary(4, "CORD", "a DCD trajectory", convert_trajectory),
    {"\0\0\x07\xCB"sv, "an XTC trajectory", convert_trajectory},
    {"\0\0\x07\xE7"sv, "an XTC trajectory", convert_trajectory},
    {"\0\0\x07\xC9"sv, "a TRR trajectory", convert_trajectory},
    {"\xDF\x65\xDF\x65\xDF\x65\xDF\x65", "a GSD trajectory", "Convert it to XYZ, as with OVITO"},
    in_binary(0, "- of Ulm", "an ASE trajectory", "Convert it with ase convert FILE frames.extxyz"),
    in_binary(8, "DUMPATOM", "a binary LAMMPS dump", convert_dump),
    in_binary(8, "DUMPCUSTOM", "a binary LAMMPS dump", convert_dump),
    in_binary(0, "LammpS RestartT", "a LAMMPS restart file",
              "Convert it with LAMMPS's read_restart and write_dump"),
    {"\x08\0\0\0HEAD"sv, "a snapshot in Gadget's binary format", convert_gadget},
    {"\0\0\0\x08HEAD"sv, "a snapshot in Gadget's binary format", convert_gadget},
    {"X\n\0\0\0"sv, "an RDS file of R", convert_r},
    in_binary(0, "RDX2\n", "an RData file of R", convert_r_data),
    in_binary(0, "RDX3\n", "an RData file of R", convert_r_data),
    {"MATLAB 5.0 MAT-file", "a MATLAB MAT file", convert_mat},
    {"MATLAB 7.3 MAT-file", "a MATLAB MAT file", convert_mat},
    {"\x80\x02", "a Python pickle", convert_pickle},
    {"\x80\x03", "a Python pickle", convert_pickle},
    {"\x80\x04", "a Python pickle", convert_pickle},
    {"\x80\x05", "a Python pickle", convert_pickle},
    {"root\0"sv, "a ROOT file", "Load its tree with uproot, and save the branches with numpy.savez"},
    {"<stata_dta>", "a Stata file", R"(Save it with pandas.read_stata(FILE).to_csv("points.csv"))"},
    {"\xD0\xCF\x11\xE0", "an old Office document, such as an .xls file", convert_sheet},
    {"\x89PNG", "a PNG picture", convert_raster},
    {"\xFF\xD8\xFF", "a JPEG picture", convert_raster},
    {"%PDF-", "a PDF document", "Save its table as CSV, as with Tabula"},
    {"<?xml", "XML", convert_xml},
    {"<!DOCTYPE", "a web page", download_again},
    {"<!doctype", "a web page", download_again},
    {"<html", "a web page", download_again},
    {"version https://git-lfs", "a Git LFS pointer", "Fetch the file with git lfs pull"},
    {"\x1f\x8b", "gzip inside gzip", unpack_first},
    {"BZh91AY", "a bzip2 archive", unpack_first},
    {"\xFD\x37zXZ", "an xz archive", unpack_first},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive", unpack_first},
    {"7z\xBC\xAF", "a 7-Zip archive", unpack_first},
    in_binary(257, "ustar", "a tar archive", unpack_first),
});

/// Gadget's first format has no magic bytes, but its header is a Fortran record, with its length at both
/// ends.
bool starts_like_gadget(std::string_view head) {
  const std::string_view length = head.substr(0, 4);
  return (length == "\0\1\0\0"sv || length == "\0\0\1\0"sv) && head.size() >= 264 &&
         head.substr(260, 4) == length;
}

}  // namespace

void refuse_other_signatures(std::string_view head, bool is_binary) {
  for (const OtherSignature& other : other_signatures) {
    if (other.offset > head.size() || !head.substr(other.offset).starts_with(other.magic) ||
        (other.only_if_binary && !is_binary))
      continue;
    if (other.magic.starts_with('<'))
      refuse_other_text_formats(head);  // They may know which kind of XML it is.
    refuse_format(other.kind, other.advice);
  }
  if (starts_like_gadget(head)) refuse_format("a snapshot in Gadget's binary format", convert_gadget);
}

}  // namespace nearglow
