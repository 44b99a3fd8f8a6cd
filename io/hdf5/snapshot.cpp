// A snapshot has a Header, and for each type of particle a group PartTypeN with an array for each property.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "dataset/added_columns.h"
#include "io/arrays/selection.h"
#include "io/hdf5/layouts.h"
#include "io/sets/joined_table.h"

namespace nearglow {
namespace {

constexpr std::size_t most_particle_types = 32;
constexpr const char* all_types = "all";

struct ParticleType {
  std::size_t number;
  Hdf5Node group;
  Hdf5Array coordinates;
};

std::string group_name(std::size_t type) {
  return fmt::format("PartType{}", type);
}

/// The numbers of the groups that are there, in order.
std::vector<std::size_t> type_numbers(const Hdf5Node& root) {
  const std::vector<std::string> names = root.names();
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < most_particle_types; ++number) {
    if (std::ranges::count(names, group_name(number)) > 0) numbers.push_back(number);
  }
  return numbers;
}

/// Those that have particles in this file.
std::vector<ParticleType> particle_types(const Hdf5Node& root, Hdf5Tables& tables) {
  std::vector<ParticleType> types;
  for (const std::size_t number : type_numbers(root)) {
    const Hdf5Node group = root.at(group_name(number));
    if (!group.has("Coordinates")) {
      if (!group.names().empty()) tables.leave_out(excerpt(group.path()) + " has no Coordinates");
      continue;
    }
    const Hdf5Array coordinates(group.at("Coordinates"));
    const std::vector<std::uint64_t>& shape = coordinates.shape;
    if (item_count(shape) == 0) continue;
    if (shape.size() != 2 || shape[1] < 2 || shape[1] > 3 || !coordinates.type.is_number())
      throw Error(excerpt(coordinates.node.path()) + " is not an array of N x 2 or N x 3 numbers");
    types.push_back({number, group, coordinates});
  }
  return types;
}

template <class Number>
ColumnSource constant_column(const std::string& name, Row rows, Number value, const ColumnInfo& info) {
  const AddedColumn column{
      name, info, [value](Row, std::span<Cell> out) { std::ranges::fill(out, Cell(value)); },
      [value](Row, std::span<double> out) { std::ranges::fill(out, static_cast<double>(value)); }};
  return {name, with_columns(std::make_shared<GatheredTable>(rows, std::vector<ColumnSource>()), {column}), 0,
          info};
}

/// Each type has the same colour, whichever others are there.
ColumnInfo type_info() {
  std::vector<DeclaredCategory> categories(most_particle_types);
  for (std::size_t type = 0; type < categories.size(); ++type) {
    categories[type].value = std::to_string(type);
  }
  return {.storage = ColumnInfo::Storage::integer,
          .categories = std::make_shared<const std::vector<DeclaredCategory>>(std::move(categories))};
}

/// EAGLE's snapshots say "Mass", and the others "Masses".
const char* mass_name(const std::vector<ParticleType>& types) {
  const auto has_mass = [](const ParticleType& type) { return type.group.has("Mass"); };
  return std::ranges::any_of(types, has_mass) ? "Mass" : "Masses";
}

/// `common_mass` is from the header, and becomes the column `mass` if the type has no such array.
std::shared_ptr<const Table> particle_table(const ParticleType& type, double common_mass, const char* mass,
                                            Hdf5Tables& tables) {
  const Row rows = type.coordinates.shape[0];
  std::vector<std::string> axes{"x", "y", "z"};
  axes.resize(type.coordinates.shape[1]);
  std::vector<ColumnSource> columns = column_sources(tables.table_of(type.coordinates), axes);
  columns.push_back(constant_column("type", rows, static_cast<std::int64_t>(type.number), type_info()));

  // A tooltip shows the first columns.
  std::vector<std::string> paths = type.group.paths_below();
  std::erase(paths, "Coordinates");
  std::ranges::stable_sort(paths, {}, [](const std::string& path) { return path != "ParticleIDs"; });
  for (const std::string& path : paths) {
    tables.unless_unreadable([&] {
      const Hdf5Node node = type.group.at(path);
      if (!node.is_dataset()) return;
      const Hdf5Array array(node);
      if (array.shape.empty() || array.shape[0] != rows)
        throw Unreadable(excerpt(node.path()) + " does not have a row for each particle");
      std::string name = path;
      std::ranges::replace(name, '/', '.');
      std::ranges::move(tables.columns_of(array, name), std::back_inserter(columns));
    });
  }
  if (common_mass > 0 && !type.group.has(mass))
    columns.push_back(constant_column(mass, rows, common_mass, {ColumnInfo::Storage::float64}));
  return std::make_shared<GatheredTable>(rows, std::move(columns));
}

/// What is of use in the Header, which may be missing.
struct SnapshotHeader {
  std::vector<double> masses;  ///< Of each type whose particles all have the same, and otherwise 0.
  double period = 0;
  double files = 1;
  std::string moment;  ///< Such as "redshift 2", or "time 0.5" outside cosmology.

  explicit SnapshotHeader(const std::optional<Hdf5Node>& group) {
    const auto numbers = [&](const char* name) {
      return group ? group->numbers(name) : std::vector<double>();
    };
    const std::vector<double> lambda = numbers("OmegaLambda");
    const bool is_cosmological = !lambda.empty() && lambda[0] > 0;
    masses = numbers("MassTable");
    masses.resize(most_particle_types);
    std::vector<double> widths = numbers("BoxSize");
    std::erase_if(widths, [](double width) { return !(width > 0 && std::isfinite(width)); });
    if (!widths.empty()) period = std::ranges::min(widths);
    if (const std::vector<double> count = numbers("NumFilesPerSnapshot"); !count.empty()) files = count[0];
    if (const std::vector<double> time = numbers("Time"); !time.empty())
      moment = fmt::format("time {:g}", time[0]);
    // In cosmology the time is the scale factor, which is 1 today.
    if (const std::vector<double> z = numbers("Redshift");
        !z.empty() && (z[0] > 0 || (moment == "time 1" && is_cosmological)))
      moment = fmt::format("redshift {:g}", z[0]);
  }
};

/// Keeps only the types that --dataset names, and returns its proper name. One of several files or frames
/// `may_lack` the type.
std::string choose_types(std::string wanted, const std::vector<DatasetChoice>& present, bool may_lack,
                         std::vector<ParticleType>& types) {
  if (wanted.ends_with("/Coordinates")) wanted.erase(wanted.rfind('/'));
  std::vector<DatasetChoice> choices = present;
  for (std::size_t number = 0; may_lack && number < most_particle_types; ++number) {
    choices.push_back({group_name(number)});
  }
  std::string name = choices[choice_named(choices, wanted)].name;
  if (name != all_types)
    std::erase_if(types, [&](const ParticleType& type) { return group_name(type.number) != name; });
  return name;
}

}  // namespace

bool is_snapshot(const Hdf5Node& root) {
  const std::vector<std::size_t> numbers = type_numbers(root);
  const auto has_coordinates = [&](std::size_t number) {
    return root.at(group_name(number)).has("Coordinates");
  };
  if (!numbers.empty()) return std::ranges::any_of(numbers, has_coordinates);
  // One file of a snapshot may have no particles.
  return root.has("Header") && !root.at("Header").numbers("NumPart_ThisFile").empty();
}

Contents read_snapshot(const Hdf5Node& root, const LoadOptions& options, Hdf5Tables& tables) {
  std::vector<ParticleType> types = particle_types(root, tables);
  std::optional<Hdf5Node> header_node;
  tables.unless_unreadable([&] { header_node = root.find("Header"); });
  const SnapshotHeader header(header_node);
  const char* const mass = mass_name(types);
  Contents contents{
      .format = "HDF5 snapshot", .choices = {{all_types}}, .period = header.period, .label = header.moment};
  for (const ParticleType& type : types) {
    contents.choices.push_back({group_name(type.number)});
  }
  contents.chosen = choose_types(options.dataset.value_or(all_types), contents.choices,
                                 header.files > 1 || options.files_are_frames, types);
  if (header.files > 1 && header.files < 1e9) contents.split_files = static_cast<std::size_t>(header.files);
  if (types.empty()) {
    const std::vector<BinaryColumn> axes{{"x"}, {"y"}, {"z"}};
    contents.table = std::make_shared<BinaryTable>(tables.bytes(), axes, 0);
    return contents;
  }

  std::vector<JoinedTable::Part> parts;
  for (const ParticleType& type : types) {
    if (type.coordinates.shape[1] != types.front().coordinates.shape[1])
      throw Error("some of its particles are 2D, and others 3D. Choose a type with --dataset");
    parts.push_back(
        {group_name(type.number), particle_table(type, header.masses[type.number], mass, tables)});
  }
  contents.table = parts.size() == 1 ? parts.front().table : std::make_shared<JoinedTable>(std::move(parts));
  for (std::size_t axis = 0; axis < types.front().coordinates.shape[1]; ++axis) {
    contents.axes.push_back(axis);
  }
  return contents;
}

}  // namespace nearglow
