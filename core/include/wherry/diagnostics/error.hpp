#pragma once

#include <stdexcept>
#include <string>

namespace wherry {

/// The base of every exception that Wherry throws.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : std::runtime_error("wherry: " + cause) {}
};

/// The space is not built in, or the workunit cannot run there.
class SpaceError : public Error {
 public:
  using Error::Error;
};

/// Extents or bounds are invalid, or do not agree.
class ShapeError : public Error {
 public:
  using Error::Error;
};

/// Borrowed data would have to be copied under `Mismatch::error`.
class MismatchError : public Error {
 public:
  using Error::Error;
};

/// Data was used against its contract: out of range, through `In`, or under a host guard.
class AccessError : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace wherry
