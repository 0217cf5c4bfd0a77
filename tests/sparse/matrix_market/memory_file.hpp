#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>
#include <string_view>
#include <wherry/sparse/matrix_market.hpp>

namespace mm = wherry::sparse::matrix_market;
using Complex = std::complex<double>;

inline std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// A regular file that never touches a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text = "") : number_(::memfd_create("matrix", 0)) {
    if (::write(number_, text.data(), text.size()) != static_cast<ssize_t>(text.size()))
      throw std::runtime_error("cannot make a file in memory");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { ::close(number_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }

 private:
  int number_;
};

template <class T>
bool have_same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(static_cast<const void*>(a.data()),
                                   static_cast<const void*>(b.data()), a.size() * sizeof(T)) == 0);
}

template <class T>
bool are_identical(const mm::Dense<T>& a, const mm::Dense<T>& b) {
  return a.row_count == b.row_count && a.column_count == b.column_count &&
         have_same_bits(a.values, b.values);
}

template <class T>
bool are_identical(const mm::Coo<T>& a, const mm::Coo<T>& b) {
  return a.row_count == b.row_count && a.column_count == b.column_count && a.rows == b.rows &&
         a.columns == b.columns && have_same_bits(a.values, b.values);
}
