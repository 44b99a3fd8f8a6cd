#pragma once

#include <stdexcept>

namespace nearglow {

/// A failure that the user can act on. The message is one line: what, where, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Arguments that make no sense together. The program exits with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A request for more memory than is free. It changes nothing, so the caller may carry on.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace nearglow
