#include "io/formats.h"
#include "io/hdf5/layouts.h"

namespace nearglow {

Contents read_hdf5(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  Hdf5Lock::blame(options.file_name);
  const Hdf5Node root(bytes);
  Hdf5Tables tables(bytes, options);
  LayoutReader& read = is_snapshot(root)  ? read_snapshot
                       : is_anndata(root) ? read_anndata
                                          : read_plain_arrays;
  Contents contents = read(root, options, tables);
  tables.finish(contents, progress);
  return contents;
}

/// The file stays in memory beside what is unpacked from it.
double unpacked_hdf5_bytes(const SharedBytes& bytes) {
  if (const std::optional<DiskContext>& disk = bytes->disk()) Hdf5Lock::blame(disk->name);
  const Hdf5Node root(bytes);
  auto total = static_cast<double>(bytes->size());
  for (const std::string& path : root.paths_below()) {
    try {
      const Hdf5Node node = root.at(path);
      if (!node.is_dataset()) continue;
      const Hdf5Array array(node);
      if (!array.lies_in_one_run()) total += array.unpacked_bytes();
    } catch (const Unreadable&) {
      continue;  // It will be left out.
    }
  }
  return total;
}

}  // namespace nearglow
