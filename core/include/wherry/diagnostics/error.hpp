#pragma once

#include <stdexcept>
#include <string>

namespace wherry {

/// @addtogroup diagnostics
/// @{

/// The base class of every exception that Wherry throws.
///
/// Wherry throws this class itself when no derived class fits, as when the GPU refuses to start a
/// kernel. Misuse that the compiler can see is a `static_assert` instead.
/// @par Example
/// @snippet core_test.cpp Error
class Error : public std::runtime_error {
 public:
  /// Makes an error whose message is "wherry: " followed by `cause`.
  explicit Error(const std::string& cause) : std::runtime_error("wherry: " + cause) {}
};

/// Thrown when a space is not in this build, conflicts with another, or cannot run the kernel.
/// @see Error, for an example.
class SpaceError : public Error {
 public:
  using Error::Error;
};

/// Thrown when extents or bounds are invalid, or when shapes do not agree.
/// @see Error, for an example.
class ShapeError : public Error {
 public:
  using Error::Error;
};

/// Thrown when a launch would have to copy borrowed data under `Mismatch::error`.
/// @see MismatchScope, for an example.
class MismatchError : public Error {
 public:
  using Error::Error;
};

/// Thrown when data is used in a way that is not allowed.
///
/// Examples are an index out of range, a write through `In`, a conflict with a HostGuard, and data
/// that lies only partly under a Resident. Indices and writes are checked on `Space::emulated`.
/// With `WHERRY_CHECK_BOUNDS`, indices are checked on every space.
/// @see Error, for an example.
class AccessError : public Error {
 public:
  using Error::Error;
};

/// Thrown when host or device memory runs out.
///
/// The message says what needed the memory.
/// @see Error, for an example.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// @}

}  // namespace wherry
