#pragma once

#include <string>

namespace nearglow {

/// A format's library, loaded when the first such file is opened and never unloaded. Linking it would slow
/// every start, since HDF5 and CFITSIO bring some thirty more libraries with them.
class SharedLibrary {
 public:
  /// Throws an Error that says to install `title`, such as "HDF5".
  SharedLibrary(const char* soname, std::string title);

  /// The address of a function or a variable. Throws an Error if the library lacks it.
  template <class Symbol>
  Symbol* find(const char* name) const {
    return reinterpret_cast<Symbol*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  std::string title_;
  void* handle_;
};

}  // namespace nearglow

/// In a struct whose first member is `SharedLibrary library`, declares a pointer to that library's `name`,
/// with the name and the type that its header gives it. `name` may be a macro for another.
#define NEARGLOW_IMPORT(name) NEARGLOW_IMPORT_EXPANDED(name)
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration.
#define NEARGLOW_IMPORT_EXPANDED(name) decltype(::name)* const name = library.find<decltype(::name)>(#name)
