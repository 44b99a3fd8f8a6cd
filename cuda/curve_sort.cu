// A sort along a Hilbert curve, in rounds. The first round sorts all points on one grid. Each later one takes
// the cells that are still crowded, such as a tight cluster far from the rest, gives each a grid of its own,
// and sorts them all at once by keys that start with the cell's number.
#include "cuda/curve_sort.cuh"

#include <cub/device/device_radix_sort.cuh>

#include "core/hilbert.h"
#include "core/text.h"
#include "cuda/warp.cuh"

namespace nearglow {
namespace {

template <int Dimensions>
__device__ constexpr HilbertTable<Dimensions> hilbert{};

/// A range of slots of the order.
struct Cell {
  unsigned first;
  unsigned count;
};

/// One warp's share of a cell.
struct Piece {
  static constexpr unsigned most_slots = 2048;

  unsigned cell;
  unsigned first_slot;
  unsigned first_item;  ///< The round sorts a list of the cells' slots alone.
  unsigned count;
  unsigned cell_pieces;  ///< For the first piece of a cell. Otherwise 0.
};

struct RoundResult {
  unsigned placed;
  unsigned crowded_cells;
};

template <class Points>
struct Round {
  using Bounding = Box<typename Points::Number, Points::axis_count>;
  using Grid = CubicGrid<typename Points::Number, Points::axis_count>;

  Points points;
  std::span<const std::uint64_t> kept;
  std::uint32_t* order;  ///< Null in the first round.
  std::span<const Piece> pieces;
  Bounding* piece_boxes;
  Grid* grids;
  int curve_bits;
  RoundResult* result;

  __device__ std::uint32_t row_at(unsigned slot) const { return order != nullptr ? order[slot] : slot; }
  __device__ bool is_kept(std::uint32_t row) const { return kept.empty() || has_row(kept, row); }
};

template <class Points>
__global__ void bound_pieces(Round<Points> round) {
  for (unsigned index = grid_warp(); index < round.pieces.size(); index += grid_warps()) {
    const Piece piece = round.pieces[index];
    typename Round<Points>::Bounding box;
#pragma unroll 8
    for (unsigned i = lane(); i < piece.count; i += warp::size) {
      const std::uint32_t row = round.row_at(piece.first_slot + i);
      const auto point = round.points[row];
      if (round.is_kept(row)) box.add(point);
    }
    box = warp::bounds(box);
    if (lane() == 0) round.piece_boxes[index] = box;
  }
}

template <class Points>
__global__ void lay_grids(Round<Points> round) {
  for (unsigned index = grid_warp(); index < round.pieces.size(); index += grid_warps()) {
    const Piece piece = round.pieces[index];
    if (piece.cell_pieces == 0) continue;
    typename Round<Points>::Bounding box;
#pragma unroll 8
    for (unsigned i = lane(); i < piece.cell_pieces; i += warp::size) {
      box.add(round.piece_boxes[index + i]);
    }
    box = warp::bounds(box);
    if (lane() != 0) continue;
    round.grids[piece.cell] = typename Round<Points>::Grid(box);
    if (index == 0) *round.result = {box.points, 0};
  }
}

/// Rows that are left out get the key of one more cell. Only the first round has any.
template <class Points>
__global__ void write_keys(Round<Points> round, std::uint32_t* keys, std::uint32_t* rows) {
  for (unsigned index = grid_warp(); index < round.pieces.size(); index += grid_warps()) {
    const Piece piece = round.pieces[index];
    const auto grid = round.grids[piece.cell];
#pragma unroll 4
    for (unsigned i = lane(); i < piece.count; i += warp::size) {
      const std::uint32_t row = round.row_at(piece.first_slot + i);
      const auto point = round.points[row];
      const std::uint32_t along = hilbert<Points::axis_count>(grid.morton_code(point));
      const bool is_placed = Round<Points>::Bounding::has_position(point) && round.is_kept(row);
      keys[piece.first_item + i] =
          is_placed ? piece.cell << round.curve_bits | along >> (hilbert_bits - round.curve_bits)
                    : 1U << round.curve_bits;
      rows[piece.first_item + i] = row;
    }
  }
}

/// Puts the sorted rows back into the order, and lists the runs of equal keys that need another round.
template <class Points>
__global__ void finish_round(Round<Points> round, std::span<const std::uint32_t> keys,
                             const std::uint32_t* rows, Cell* crowded) {
  for (unsigned index = grid_warp(); index < round.pieces.size(); index += grid_warps()) {
    const Piece piece = round.pieces[index];
    if (round.grids[piece.cell].is_one_cell()) continue;
#pragma unroll 4
    for (unsigned i = lane(); i < piece.count; i += warp::size) {
      const unsigned item = piece.first_item + i;
      if (round.order != nullptr) round.order[piece.first_slot + i] = rows[item];
      const std::uint32_t key = keys[item];
      if (item + crowded_cell_points >= keys.size() || keys[item + crowded_cell_points] != key) continue;
      if ((item > 0 && keys[item - 1] == key) || key >> round.curve_bits != piece.cell) continue;
      unsigned last = item;
      for (unsigned step = 1U << 31; step > 0; step /= 2) {
        if (step < keys.size() - last && keys[last + step] == key) last += step;
      }
      crowded[atomicAdd(&round.result->crowded_cells, 1)] = {piece.first_slot + i, last + 1 - item};
    }
  }
}

std::vector<Piece> pieces_of(const std::vector<Cell>& cells) {
  std::vector<Piece> pieces;
  for (unsigned cell = 0, items = 0; cell < cells.size(); items += cells[cell++].count) {
    const auto [first, count] = cells[cell];
    const auto parts = static_cast<unsigned>(divide_up(count, Piece::most_slots));
    for (unsigned part = 0; part < parts; ++part) {
      const unsigned done = part * Piece::most_slots;
      pieces.push_back({cell, first + done, items + done, std::min(Piece::most_slots, count - done),
                        part == 0 ? parts : 0});
    }
  }
  return pieces;
}

template <class Points>
DeviceOrder sort_typed(Launcher& launcher, GrowingDeviceArray& scratch, const Points& points,
                       std::span<const std::uint64_t> kept, const ProgressRange& progress) {
  const Device& device = launcher.device();
  const auto count = static_cast<unsigned>(points.count);
  const Row most_cells = count / crowded_cell_points + 1;
  const Row most_pieces = most_cells + count / Piece::most_slots;
  Round<Points> round{points, kept};
  cub::DoubleBuffer<std::uint32_t> keys;
  cub::DoubleBuffer<std::uint32_t> rows;
  std::size_t cub_bytes = 0;
  NEARGLOW_CHECK(cub::DeviceRadixSort::SortPairs(nullptr, cub_bytes, keys, rows, count));
  std::byte* for_cub = nullptr;
  std::uint32_t* third_rows = nullptr;
  Piece* pieces_on_device = nullptr;
  Cell* crowded = nullptr;
  scratch.share_out("sorting " + counted(count, "point"), part(keys.d_buffers[0], count),
                    part(keys.d_buffers[1], count), part(rows.d_buffers[0], count),
                    part(rows.d_buffers[1], count), part(third_rows, count), part(for_cub, cub_bytes),
                    part(pieces_on_device, most_pieces), part(round.piece_boxes, most_pieces),
                    part(round.grids, most_cells), part(crowded, most_cells), part(round.result, 1));

  DeviceOrder order{.spare = keys.Current()};
  for (std::vector<Cell> cells{{0, count}}; !cells.empty(); progress.check()) {
    const std::vector<Piece> pieces = pieces_of(cells);
    NEARGLOW_CHECK(cudaMemcpyAsync(pieces_on_device, pieces.data(), std::span(pieces).size_bytes(),
                                   cudaMemcpyHostToDevice, device.stream()));
    round.pieces = {pieces_on_device, pieces.size()};
    const auto cell_bits = static_cast<int>(std::bit_width(cells.size()));
    round.curve_bits = std::min(hilbert_bits, 32 - cell_bits);
    const unsigned items = pieces.back().first_item + pieces.back().count;
    const Row threads = pieces.size() * warp::size;
    launcher.launch(bound_pieces<Points>, threads, round);
    launcher.launch(lay_grids<Points>, threads, round);
    launcher.launch(write_keys<Points>, threads, round, keys.Current(), rows.Current());
    NEARGLOW_CHECK(cub::DeviceRadixSort::SortPairs(for_cub, cub_bytes, keys, rows, items, 0,
                                                   cell_bits + round.curve_bits, device.stream()));
    launcher.launch(finish_round<Points>, threads, round, {keys.Current(), items}, rows.Current(), crowded);

    RoundResult result{};
    device.copy(&result, round.result, sizeof result);
    if (round.order == nullptr) {
      order.rows = round.order = std::exchange(rows.d_buffers[rows.selector], third_rows);
      order.placed = result.placed;
    }
    cells.resize(result.crowded_cells);
    if (!cells.empty()) device.copy(cells.data(), crowded, std::span(cells).size_bytes());
  }
  return order;
}

}  // namespace

DeviceOrder sort_along_curve(Launcher& launcher, GrowingDeviceArray& scratch, const Positions& positions,
                             std::span<const std::uint64_t> kept, const ProgressRange& progress) {
  if (positions.count == 0) return {};
  return with_type(positions,
                   [&](const auto& points) { return sort_typed(launcher, scratch, points, kept, progress); });
}

}  // namespace nearglow
