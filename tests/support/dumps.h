#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace nearglow {

/// One frame of a LAMMPS dump, in a periodic box from 0 to 100. `atoms` are its lines.
inline std::string dump_frame(int step, std::string_view columns, const std::vector<std::string>& atoms) {
  return fmt::format(
      "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n0 100\n0 100\n0 100\nITEM: "
      "ATOMS {}\n{}{}",
      step, atoms.size(), columns, fmt::join(atoms, "\n"), atoms.empty() ? "" : "\n");
}

/// In frame f, the atom with the id i is at (10 i, 10 + f, i), with the energy i + 10 f. Its type is 1 or 2
/// as its id is odd or even. Each list has a frame's ids in the order of its rows.
inline std::string drifting_atoms(const std::vector<std::vector<int>>& frames) {
  std::string text;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    std::vector<std::string> atoms;
    for (const int id : frames[frame]) {
      atoms.push_back(
          fmt::format("{0} {1} {2} {3} {0} {4}", id, 2 - id % 2, 10 * id, 10 + frame, id + 10 * frame));
    }
    text += dump_frame(100 * frame, "id type x y z energy", atoms);
  }
  return text;
}

}  // namespace nearglow
