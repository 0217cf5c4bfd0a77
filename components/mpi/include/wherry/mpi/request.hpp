#pragma once

#include <memory>
#include <vector>

namespace wherry {
namespace detail::mpi {
class Transfer;
}

namespace mpi {

/// Of a message that was received, its sender and tag. Of one that was sent, its receiver.
struct Envelope {
  int rank;
  int tag;
};

/// A message under way. Its destructor waits, and prints and aborts if that fails. While an
/// exception passes, it gives the message up instead.
class Request {
 public:
  /// One that is done.
  Request();
  explicit Request(std::unique_ptr<detail::mpi::Transfer> transfer);
  Request(Request&& other) noexcept;
  Request& operator=(Request&& other) noexcept;
  ~Request();

  /// A receive writes its data now, and not before.
  Envelope wait();

  /// Does what `wait` does if that would not block, and says whether it did.
  bool test();

 private:
  std::unique_ptr<detail::mpi::Transfer> transfer_;
};

/// Waits for each, and only then throws the first error.
void wait_all(std::vector<Request>& requests);

}  // namespace mpi
}  // namespace wherry
