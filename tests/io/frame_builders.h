#pragma once

#include <algorithm>
#include <string>

namespace nearglow {

/// A box from (0, 0, 0) to (10, 20, 40), as it follows "ITEM: BOX BOUNDS".
inline constexpr const char* plain_lammps_box = "pp pp pp\n0 10\n0 20\n0 40\n";

/// One frame of a LAMMPS dump, with an atom for each line of `atoms`.
inline std::string lammps_frame(int step, const std::string& columns, const std::string& atoms,
                                const std::string& box = plain_lammps_box) {
  return "ITEM: TIMESTEP\n" + std::to_string(step) + "\nITEM: NUMBER OF ATOMS\n" +
         std::to_string(std::ranges::count(atoms, '\n')) + "\nITEM: BOX BOUNDS " + box + "ITEM: ATOMS " +
         columns + '\n' + atoms;
}

/// The same for an XYZ file.
inline std::string xyz_frame(const std::string& comment, const std::string& atoms) {
  return std::to_string(std::ranges::count(atoms, '\n')) + '\n' + comment + '\n' + atoms;
}

}  // namespace nearglow
