#pragma once

#include <unistd.h>

#include <utility>

namespace wherry::detail::matrix_market {

/// Owns an open file, or none.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }

  void reset(int number) {
    close();
    number_ = number;
  }

  /// False if the system reports an error, as a network file system may for earlier writes.
  bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_ = -1;
};

}  // namespace wherry::detail::matrix_market
