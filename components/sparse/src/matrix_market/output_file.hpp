#pragma once

#include <string>
#include <string_view>

#include "matrix_market/descriptor.hpp"

namespace wherry::detail::matrix_market {

/// The number of this process's descriptor that the path leads to, as /dev/stdout does, or -1.
int descriptor_behind(const std::string& path);

/// A file that takes its name only once it is complete. Pipes, devices and the names of open
/// descriptors, such as /dev/stdout, cannot be replaced and are written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);

  void append(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= write_size) flush();
  }

  /// Without this, an existing file stays as it was.
  void commit();

 private:
  static constexpr std::size_t write_size = std::size_t{1} << 16;

  /// Removes its file, also when the constructor throws.
  struct Temporary {
    ~Temporary() {
      if (!path.empty()) ::unlink(path.c_str());
    }
    std::string path;
  };

  void open_temporary(mode_t mode);
  void flush();
  [[noreturn]] void fail(const char* action = "cannot be written") const;

  std::string path_;
  std::string target_;  // after symbolic links
  Temporary temporary_;
  Descriptor file_;
  std::string pending_;
};

}  // namespace wherry::detail::matrix_market
