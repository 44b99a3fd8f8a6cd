#include "io/fingerprint.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "core/text.h"
#include "core/tiles.h"
#include "dataset/cells.h"

namespace nearglow {
namespace {

/// The CRC-32 of some bytes, which can be joined to that of the bytes after them.
struct Crc {
  uLong value = 0;
  std::size_t size = 0;

  void add(std::string_view bytes) {
    value = crc32_z(value, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    size += bytes.size();
  }
  void add(const Crc& next) {
    value = crc32_combine(value, next.value, static_cast<z_off_t>(next.size));
    size += next.size;
  }
};

/// Its size is less than `size` if the file cannot be read.
Crc crc_of_file(const std::string& path, std::size_t size, const ProgressRange& progress) {
  constexpr std::size_t part_bytes = 8 << 20;
  std::vector<Crc> parts(divide_up(size, part_bytes));
  in_parallel(size, part_bytes, progress, [&](std::size_t begin, std::size_t end) {
    std::string bytes(end - begin, '\0');
    std::ifstream file(path, std::ios::binary);
    if (file.seekg(static_cast<std::streamoff>(begin)).read(bytes.data(), std::ssize(bytes)))
      parts[begin / part_bytes].add(bytes);
  });
  Crc whole;
  for (const Crc& part : parts) {
    whole.add(part);
  }
  return whole;
}

/// As docs/session-format.md defines it, whatever type a reader gives a number.
void append_cell(std::string& bytes, const Cell& cell) {
  const auto append_bytes = [&](auto number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  const auto append = [&]<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      bytes += value;
    } else if constexpr (std::is_arithmetic_v<Value>) {
      const auto number = static_cast<double>(value);
      if (std::is_integral_v<Value> && std::abs(number) >= 0x1p53) return append_bytes(value);
      if (!std::isnan(number)) append_bytes(number);
    }
  };
  std::visit(append, cell);
  bytes += '\0';
}

std::vector<Fingerprint::Column> column_crcs(const Table& table, const ProgressRange& progress) {
  const std::vector<std::size_t> columns = table.listed_columns();
  constexpr Row most_parts = 256;
  const Row part_rows = std::max(divide_up(table.rows(), most_parts), Row{1024});
  const Row batch_rows = std::max<Row>((64 << 10) / columns.size(), 1);
  std::vector<std::vector<Crc>> parts(divide_up(table.rows(), part_rows), std::vector<Crc>(columns.size()));
  in_parallel(table.rows(), part_rows, progress, [&](Row begin, Row end) {
    std::vector<Cell> cells;
    std::string bytes;
    for (Row first = begin; first < end; first += batch_rows) {
      progress.check();
      cells.resize(std::min(batch_rows, end - first) * columns.size());
      table.read_cells(columns, first, cells);
      for (std::size_t slot = 0; slot < columns.size(); ++slot) {
        bytes.clear();
        for (std::size_t cell = slot; cell < cells.size(); cell += columns.size()) {
          append_cell(bytes, cells[cell]);
        }
        parts[begin / part_rows][slot].add(bytes);
      }
    }
  });

  std::vector<Fingerprint::Column> crcs;
  for (std::size_t slot = 0; slot < columns.size(); ++slot) {
    Crc whole;
    for (const std::vector<Crc>& part : parts) {
      whole.add(part[slot]);
    }
    crcs.push_back({table.names()[columns[slot]], static_cast<std::uint32_t>(whole.value)});
  }
  return crcs;
}

}  // namespace

FileIdentity::FileIdentity(std::vector<std::string> paths)
    : paths_(std::move(paths)), stamps_(paths_.size()) {
  std::ranges::transform(paths_, stamps_.begin(), stamp_of);
}
std::optional<FileStamp> stamp_of(const std::filesystem::path& path) {
  std::error_code no_size;
  std::error_code no_time;
  const FileStamp stamp(std::filesystem::file_size(path, no_size),
                        std::filesystem::last_write_time(path, no_time));
  return no_size || no_time ? std::nullopt : std::optional(stamp);
}

std::optional<std::uint32_t> FileIdentity::file_crc(const ProgressRange& progress) const {
  if (paths_.empty()) return std::nullopt;
  Crc whole;
  const auto share = [&](std::size_t files) {
    return static_cast<double>(files) / static_cast<double>(paths_.size());
  };
  for (std::size_t file = 0; file < paths_.size(); ++file) {
    const std::optional<FileStamp>& stamp = stamps_[file];
    if (!stamp || stamp_of(paths_[file]) != stamp) return std::nullopt;
    const Crc crc = crc_of_file(paths_[file], stamp->first, progress.part(share(file), share(file + 1)));
    if (crc.size != stamp->first || stamp_of(paths_[file]) != stamp) return std::nullopt;
    whole.add(crc);
  }
  return static_cast<std::uint32_t>(whole.value);
}

Fingerprint FileIdentity::fingerprint(const Table& table, const ProgressRange& progress) {
  const std::scoped_lock lock(taking_);
  if (fingerprint_) return *fingerprint_;
  // Decoding every cell of a large file would take minutes, and fail if the file has changed.
  if (table.is_on_disk() && !paths_.empty())
    return fingerprint_.emplace(Fingerprint{table.rows(), file_crc(progress)});
  fingerprint_ = {table.rows(), file_crc(progress.part(0, 0.2)), column_crcs(table, progress.part(0.2, 1))};
  return *fingerprint_;
}

std::string FileIdentity::change_since(const Fingerprint& before, const Table& table,
                                       const ProgressRange& progress) {
  if (before.rows != table.rows())
    return fmt::format("it had {} and now has {}", counted(before.rows, "row"), format_count(table.rows()));
  if (before.file_crc && before.file_crc == file_crc(progress.part(0, 0.2))) {
    const std::scoped_lock lock(taking_);
    fingerprint_ = before;
    return "";
  }
  if (before.columns.empty())
    return before.file_crc ? "its bytes are not the same" : "it changed while it was open";
  const ProgressRange rest = progress.part(0.2, 1);
  std::map<std::string, std::uint32_t> crc_of;
  for (const auto& [name, crc] :
       table.is_on_disk() ? column_crcs(table, rest) : fingerprint(table, rest).columns) {
    crc_of[name] = crc;
  }
  for (const auto& [name, crc] : before.columns) {
    if (!crc_of.contains(name)) return fmt::format("its column {} is gone", excerpt(name));
    if (crc_of.at(name) != crc)
      return fmt::format("its column {} has other values, or another order", excerpt(name));
  }
  return "";
}

}  // namespace nearglow
