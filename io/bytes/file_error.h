#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <typeinfo>

#include "core/progress.h"

namespace nearglow {

/// An Error whose message starts with the name of a file.
class FileError : public Error {
 public:
  FileError(const std::string& name, const std::string& fault) : Error(name + ": " + fault) {}
  /// With the message of another.
  explicit FileError(const std::string& message) : Error(message) {}
};

/// Starts the message of any error that `work` throws with `name`, unless it names a file already.
template <class Work>
auto naming_errors(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const FileError&) {
    throw;
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(name + ": " + error.what());
  } catch (const Error& error) {
    throw FileError(name, error.what());
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(name + ": there is not enough memory to read it");
  } catch (const std::length_error&) {  // From a library that trusted a size in the file.
    throw FileError(name, "it is damaged: it declares a size that no memory could hold");
  }
}

/// Starts the message of a plain Error with `part`, such as "frame 3". Other kinds are not that part's fault.
template <class Work>
auto naming_part(const std::string& part, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (typeid(error) != typeid(Error)) throw;
    throw Error(part + ": " + error.what());
  }
}

}  // namespace nearglow
