#pragma once

#include "io/hdf5/tables.h"

/// The conventions by which an HDF5 file holds points.
namespace nearglow {

using LayoutReader = Contents(const Hdf5Node& root, const LoadOptions& options, Hdf5Tables& tables);

/// Gadget, SWIFT, AREPO and GIZMO.
bool is_snapshot(const Hdf5Node& root);
LayoutReader read_snapshot;

bool is_anndata(const Hdf5Node& root);
LayoutReader read_anndata;

/// Any other file, by the rule of io/arrays.
LayoutReader read_plain_arrays;

}  // namespace nearglow
