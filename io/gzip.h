#pragma once

#include <memory>

#include "io/byte_stream.h"

namespace nearglow {

/// What `stream` unpacks to if it is gzip, with any number of members. Otherwise `stream` itself.
std::unique_ptr<ByteStream> unpacked(std::unique_ptr<ByteStream> stream);

}  // namespace nearglow
