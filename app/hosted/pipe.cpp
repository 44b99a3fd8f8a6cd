#include "app/hosted/pipe.h"

#include <iostream>

#include "app/hosted/requests.h"

namespace nearglow {
namespace {

template <class Block>
bool read_block(Block& block) {
  std::uint64_t bytes = 0;
  if (!std::cin.read(reinterpret_cast<char*>(&bytes), sizeof(bytes))) return false;
  block.resize(bytes / sizeof(block[0]));
  return std::cin.read(reinterpret_cast<char*>(block.data()), std::ssize(block) * sizeof(block[0])).good();
}

void write_block(const std::string& block) {
  const std::uint64_t bytes = block.size();
  std::cout.write(reinterpret_cast<const char*>(&bytes), sizeof(bytes)) << block << std::flush;
}

/// With the statuses of the C interface.
std::string failure_of(const std::exception& error) {
  const bool is_memory = dynamic_cast<const OutOfMemory*>(&error) != nullptr ||
                         dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const int status = dynamic_cast<const UsageError*>(&error) != nullptr ? 1 : is_memory ? 2 : 3;
  return packet_of({{"status", status}, {"error", error.what()}});
}

}  // namespace

int answer_standard_input() {
  std::unique_ptr<HostedViewer> viewer;
  std::string text;
  for (std::vector<Row> rows; read_block(text) && read_block(rows);) {
    try {
      const Request request = Request::parse(text);
      if (!viewer) viewer = open_viewer(request, &HostedViewer::open_files);
      write_block(answer(*viewer, request, rows));
    } catch (const std::exception& error) {
      write_block(failure_of(error));
    }
  }
  return 0;
}

}  // namespace nearglow
