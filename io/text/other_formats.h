#pragma once

#include <string_view>

namespace nearglow {

/// Ways to convert a file, which several kinds share.
inline constexpr std::string_view convert_gltf = "Save it as PLY or OBJ, as with Blender or MeshLab";
inline constexpr std::string_view convert_layer = "Convert it with GDAL's ogr2ogr points.geojson FILE";
inline constexpr std::string_view convert_raster =
    "List its cells as points with GDAL's gdal_translate -of XYZ FILE points.xyz";
inline constexpr std::string_view convert_sheet =
    "Save the sheet as CSV, as with libreoffice --convert-to csv FILE";
inline constexpr std::string_view convert_xml =
    R"(Save its records with pandas.read_xml(FILE).to_csv("points.csv"))";
inline constexpr std::string_view convert_zarr =
    R"(Save it with anndata.read_zarr(FOLDER).write_h5ad("cells.h5ad"), or an array with numpy.save)";
inline constexpr std::string_view download_again = "If it is a download, fetch the raw file and not its page";

/// Throws the Error for a file of a known kind, such as "a VTK file", that is not read.
[[noreturn]] void refuse_format(std::string_view kind, std::string_view advice);

/// Throws it if `text` starts as a file of some format that has lines of numbers, but is no table.
void refuse_other_text_formats(std::string_view text);

}  // namespace nearglow
