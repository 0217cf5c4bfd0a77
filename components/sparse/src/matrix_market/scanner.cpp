#include "matrix_market/scanner.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/text.hpp"
#include "matrix_market/format.hpp"

namespace wherry::detail::matrix_market {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t read_size = std::size_t{1} << 16;  // stays in the cache
constexpr std::size_t longest_line = 16'000'000;
constexpr std::size_t longest_signature = 8;

struct Signature {
  std::string_view bytes;
  const char* cause;
};

constexpr const char* wide_text = "this is UTF-16 or UTF-32 text. Save it as UTF-8 or ASCII.";
constexpr Signature signatures[] = {
    {"\x1f\x8b", "this is compressed with gzip. Unpack it first, or pipe it through zcat."},
    {"BZh", "this is compressed with bzip2. Unpack it first, or pipe it through bzcat."},
    {"\xfd\x37zXZ", "this is compressed with xz. Unpack it first, or pipe it through xzcat."},
    {"\x28\xb5\x2f\xfd", "this is compressed with zstd. Unpack it first."},
    {"PK\x03\x04", "this is a zip archive. Unpack it first."},
    {"MATLAB ", "this is a MATLAB file, not a Matrix Market one."},
    {"\xff\xfe", wide_text},
    {"\xfe\xff", wide_text},
    {"\0\0\xfe\xff"sv, wide_text},
    {"%\0"sv, wide_text},
    {"\0%"sv, wide_text}};

}  // namespace

Scanner::Scanner(const std::string& path) : path_(path) {
  file_.reset(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file_.is_open() || ::fstat(file_.get(), &status) != 0)
    throw FileError(path, 0, "cannot be opened: " + system_cause());
  if (S_ISDIR(status.st_mode)) throw FileError(path, 0, "this is a directory, not a file.");
  if (S_ISREG(status.st_mode)) file_size_ = status.st_size;

  while (filled_ < longest_signature && !is_exhausted_) read_more();
  check_signature();
}

void Scanner::check_signature() {
  const std::string_view start(buffer_.data(), filled_);
  for (const Signature& signature : signatures) {
    if (start.substr(0, signature.bytes.size()) == signature.bytes)
      throw FileError(path_, 0, signature.cause);
  }
  const std::string_view byte_order_mark = "\xef\xbb\xbf";
  const bool has_mark = start.substr(0, byte_order_mark.size()) == byte_order_mark;
  at_ = end_ = buffer_.data() + (has_mark ? byte_order_mark.size() : 0);
}

void Scanner::read_more() {
  if (buffer_.size() < filled_ + read_size) buffer_.resize(filled_ + read_size);
  ssize_t count = 0;
  do {
    count = ::read(file_.get(), buffer_.data() + filled_, read_size);
  } while (count < 0 && errno == EINTR);
  if (count < 0) fail("cannot be read: " + system_cause());
  is_exhausted_ = count == 0;
  filled_ += count;
  bytes_read_ += count;
}

bool Scanner::refill() {
  filled_ -= end_ - buffer_.data();
  std::memmove(buffer_.data(), end_, filled_);

  std::size_t whole = 0;
  for (std::size_t searched = 0;;) {
    // A CR at the very end may be half of a CRLF.
    const std::size_t known = filled_ - (filled_ > 0 && buffer_[filled_ - 1] == '\r' ? 1 : 0);
    whole = known;
    while (whole > searched && !is_line_end(buffer_[whole - 1])) --whole;
    if (whole > searched) break;
    if (is_exhausted_) {
      if (filled_ > 0) buffer_[filled_++] = '\n';  // the last read left its room unused
      whole = filled_;
      break;
    }
    if (filled_ > longest_line)
      fail("the line is longer than " + byte_count(longest_line) + ". Is this a text file?");
    searched = known;
    read_more();
  }
  at_ = buffer_.data();
  end_ = at_ + whole;
  return whole > 0;
}

std::string_view Scanner::word() {
  skip_blanks();
  const char* const start = at_;
  while (!ends_word(*at_)) ++at_;
  return {start, static_cast<std::size_t>(at_ - start)};
}

std::optional<std::int64_t> Scanner::bytes_left() const {
  // Files in /proc, and ones that are growing, hold more than their size says.
  if (!file_size_ || *file_size_ < bytes_read_) return std::nullopt;
  return *file_size_ - bytes_read_ + (buffer_.data() + filled_ - at_);
}

void Scanner::fail(const std::string& cause) const { throw FileError(path_, line_, cause); }

std::string excerpt(std::string_view word) {
  constexpr std::size_t longest = 40;
  return in_quotes(word.substr(0, longest)) + (word.size() > longest ? "..." : "");
}

}  // namespace wherry::detail::matrix_market
