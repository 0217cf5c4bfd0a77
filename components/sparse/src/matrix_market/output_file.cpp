#include "matrix_market/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdio>

#include "matrix_market/format.hpp"

namespace wherry::detail::matrix_market {
namespace {

/// With its slash, and empty for the current folder.
std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// The number of this process's descriptor that the path names, or -1.
int descriptor_named(const std::string& path) {
  const std::string folder = folder_of(path);
  if (folder != "/dev/fd/" && folder != "/proc/self/fd/") return -1;
  int number = -1;
  const char* const end = path.data() + path.size();
  return std::from_chars(path.data() + folder.size(), end, number).ptr == end ? number : -1;
}

/// Unlike realpath, this follows a link whose target does not exist yet.
std::string behind_links(std::string path) {
  constexpr int most_links = 40;  // a loop is reported when the path is used
  for (int link = 0; link < most_links && descriptor_named(path) < 0; ++link) {
    char target[PATH_MAX];
    const ssize_t length = ::readlink(path.c_str(), target, sizeof target);
    if (length <= 0) break;
    path = (target[0] == '/' ? "" : folder_of(path)).append(target, length);
  }
  return path;
}

}  // namespace

int descriptor_behind(const std::string& path) { return descriptor_named(behind_links(path)); }

OutputFile::OutputFile(const std::string& path) : path_(path), target_(behind_links(path)) {
  struct stat old {};
  if (const int number = descriptor_named(target_); number >= 0) {
    // Opening it anew would lose its position, and so the effect of a shell's >>.
    file_.reset(::fcntl(number, F_DUPFD_CLOEXEC, 0));
  } else if (::stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT || path.empty()) fail();
    open_temporary(0666);
  } else if (!S_ISREG(old.st_mode)) {
    file_.reset(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    // A rename would replace even a read-only file.
    if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) fail();
    open_temporary(old.st_mode & 0700);
    // Only root may give a file away, and some file systems have neither owners nor modes.
    [[maybe_unused]] const bool has_old_group =
        ::fchown(file_.get(), old.st_uid, old.st_gid) == 0 ||
        ::fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
    ::fchmod(file_.get(), old.st_mode & 0777);
  }
  if (!file_.is_open()) fail();
}

void OutputFile::open_temporary(mode_t mode) {
  static std::atomic<unsigned> serial{0};
  while (!file_.is_open()) {
    const std::string name = folder_of(target_) + ".wherry-" + std::to_string(::getpid()) + '-' +
                             std::to_string(serial++) + ".tmp";
    file_.reset(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file_.is_open()) {
      temporary_.path = name;
    } else if (errno != EEXIST) {
      fail("cannot create a file in its folder");
    }
  }
}

void OutputFile::flush() {
  for (std::string_view rest = pending_; !rest.empty();) {
    const ssize_t count = ::write(file_.get(), rest.data(), rest.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) rest.remove_prefix(count);
  }
  pending_.clear();
}

void OutputFile::commit() {
  flush();
  const bool replaces = !temporary_.path.empty();
  // Some file systems report a full disk only now. EINVAL means that this one has no fsync.
  if (replaces && ::fsync(file_.get()) != 0 && errno != EINVAL) fail();
  if (!file_.close()) fail();
  if (replaces && std::rename(temporary_.path.c_str(), target_.c_str()) != 0) fail();
  temporary_.path.clear();
}

void OutputFile::fail(const char* action) const {
  const std::string cause = system_cause();
  throw FileError(path_, 0, action + (": " + cause));
}

}  // namespace wherry::detail::matrix_market
