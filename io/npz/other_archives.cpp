#include "io/npz/other_archives.h"

#include <algorithm>
#include <array>

#include "dataset/column_names.h"
#include "io/text/other_formats.h"

namespace nearglow {
namespace {

struct ArchiveKind {
  std::string_view member;  ///< How the name of one of its members ends.
  std::string_view kind;
  std::string_view advice;
};

constexpr std::string_view pipe_member = "Unpack it with unzip, or pipe it: unzip -p FILE | nearglow -";

constexpr auto archive_kinds = std::to_array<ArchiveKind>({
    {"xl/workbook.xml", "an Excel workbook (xlsx)", convert_sheet},
    {"xl/workbook.bin", "an Excel workbook (xlsb)", convert_sheet},
    {"meta-inf/manifest.xml", "an OpenDocument file, such as an ods spreadsheet", convert_sheet},
    {"[content_types].xml", "an Office document or a 3MF model", "Save its table as CSV, or its mesh as PLY"},
    {".kml", "a KMZ file", convert_layer},
    {".shp", "a zipped shapefile", "Convert it with GDAL's ogr2ogr points.geojson /vsizip/FILE"},
    {"data.pkl", "a PyTorch file",
     R"(Save its tensor with numpy.save("points.npy", torch.load(FILE).numpy()))"},
    {".zarray", "a zipped Zarr store", convert_zarr},
    {"zarr.json", "a zipped Zarr store", convert_zarr},
    {".csv", "a ZIP archive with a CSV file", pipe_member},
});

}  // namespace

void refuse_other_archives(std::span<const ZipMember> members, bool has_arrays) {
  const auto has = [&](std::string_view end) {
    return std::ranges::any_of(members,
                               [&](const ZipMember& one) { return folded(one.name).ends_with(end); });
  };
  const auto has_array = [&](const char* name) {
    return std::ranges::count(members, name, &ZipMember::name) > 0;
  };
  if (has_array("format.npy") && has_array("shape.npy") && has_array("data.npy")) {
    refuse_format("a SciPy sparse matrix",
                  R"(Save it with numpy.save("points.npy", scipy.sparse.load_npz(FILE).toarray()))");
  }
  if (has_arrays) return;
  for (const ArchiveKind& known : archive_kinds) {
    if (has(known.member)) refuse_format(known.kind, known.advice);
  }
  refuse_format("a ZIP archive with no NumPy arrays", "Unpack it with unzip, and open the folder");
}

}  // namespace nearglow
