#pragma once

#include "../../support/assertions.hpp"
#include "memory_file.hpp"

/// A file's text, given all that follows "%%MatrixMarket matrix ".
inline std::string file_of(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

template <class T = double>
std::vector<T> elements_of(const std::string& text) {
  return mm::Reader(MemoryFile(text).path()).dense<T>().values;
}

/// Whether `action` throws an `Exception` whose message has `words` in it.
template <class Exception = wherry::FileError, class Action>
testing::AssertionResult fails_with(const std::string& words, const Action& action) {
  return throws<Exception>(action, {words});
}
