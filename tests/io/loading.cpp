#include "tests/io/loading.h"

#include <cmath>

#include "dataset/cells.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {

Dataset load_from_disk(const Paths& paths, LoadOptions options) {
  Progress progress;
  options.most_bytes_kept = 0;
  return load_dataset(paths, options, progress);
}

void expect_same_cells(const Table& one, const Table& other) {
  ASSERT_EQ(one.rows(), other.rows());
  ASSERT_EQ(one.names(), other.names());
  const std::vector<std::size_t> columns = one.all_columns();
  for (const std::size_t column : columns) {
    ASSERT_EQ(one.info(column).storage, other.info(column).storage) << one.names()[column];
  }
  for (Row first = 0; first < one.rows(); first += table_batch_rows) {
    std::vector<Row> rows(std::min(table_batch_rows, one.rows() - first));
    std::iota(rows.begin(), rows.end(), first);
    ASSERT_TRUE(std::ranges::equal(cells_in(one, columns, rows), cells_in(other, columns, rows), are_alike))
        << first;
    ASSERT_TRUE(
        std::ranges::equal(numbers_in(one, columns, rows), numbers_in(other, columns, rows),
                           [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }))
        << first;
  }
}

Dataset load(std::string_view bytes, const LoadOptions& options) {
  const ScratchFolder folder;
  const std::string path = folder.write("sample", bytes);
  std::optional<Dataset> on_disk;
  // A damaged column of a file on disk is noticed only when it is read.
  const std::string disk_error = error_of([&] {
    Dataset loaded = load_from_disk(path, options);
    std::vector<double> numbers;
    for (Row first = 0; first < loaded.table->rows(); first += table_batch_rows) {
      numbers.resize(std::min(table_batch_rows, loaded.table->rows() - first) * loaded.table->names().size());
      loaded.table->read_numbers(loaded.table->all_columns(), first, numbers);
    }
    on_disk = std::move(loaded);
  });
  try {
    Dataset kept = load_in_memory(bytes, options);
    EXPECT_EQ(disk_error, "(no error)");
    if (!on_disk) return kept;
    EXPECT_EQ(on_disk->axes, kept.axes);
    EXPECT_EQ(on_disk->notes, kept.notes);
    expect_same_cells(*on_disk->table, *kept.table);
    return kept;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    EXPECT_THAT(disk_error, StartsWith(path + ": ")) << error.what();
    throw;
  }
}

}  // namespace nearglow
