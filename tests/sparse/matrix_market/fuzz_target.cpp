// For libFuzzer, through tools/fuzz. The property test calls it too, with inputs of its own.
// Any bytes must give either a FileError, or a sound matrix that survives writing and reading.

#include <cstdio>
#include <cstdlib>

#include "memory_file.hpp"

namespace {

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

template <class T>
mm::Coo<T> take(mm::Reader reader, const mm::Coo<T>& /*kind*/) {
  return reader.coo<T>();
}
template <class T>
mm::Dense<T> take(mm::Reader reader, const mm::Dense<T>& /*kind*/) {
  return reader.dense<T>();
}

template <class Matrix>
void read_and_rewrite(const std::string& path, bool keeps_storage) {
  Matrix matrix;
  mm::Storage storage;
  try {
    mm::Reader reader(path, {/*max_entries=*/100'000, /*max_empty=*/1000});
    if (keeps_storage && reader.header().format == mm::Format::coordinate)
      storage = {reader.header().symmetry, reader.header().field};
    matrix = take(std::move(reader), matrix);
  } catch (const wherry::FileError& error) {
    require(std::strstr(error.what(), path.c_str()) != nullptr, "an error names the file");
    return;
  }
  // This throws for an index out of range, and for a symmetry that does not hold.
  const MemoryFile copy;
  mm::write(copy.path(), matrix, storage);
  const Matrix again = take(mm::Reader(copy.path()), matrix);
  require(again.values.size() == matrix.values.size(), "no entry is lost");
  // A file of the upper triangle comes back as one of the lower, and so in another order.
  require(storage.symmetry != mm::Symmetry::general || are_identical(matrix, again),
          "a round trip gives the same bits");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const MemoryFile file({reinterpret_cast<const char*>(data), size});
  read_and_rewrite<mm::Coo<Complex>>(file.path(), true);
  read_and_rewrite<mm::Coo<float>>(file.path(), false);
  read_and_rewrite<mm::Dense<std::complex<float>>>(file.path(), false);
  return 0;
}
