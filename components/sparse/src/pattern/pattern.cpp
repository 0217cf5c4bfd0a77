#include <algorithm>
#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/snapshot.hpp>
#include <wherry/sparse/detail/indices.hpp>

#include "base/text.hpp"
#include "pattern/structure.hpp"

namespace wherry::detail::sparse {
namespace {

using std::to_string;

Indices read(const IndexList& list, const Label& call) {
  Region region = packed(list.source->shape(), Order::right);
  const bool is_narrow = region.element_size == 4;
  Indices indices = zeros(region.size());
  const auto words = unwritten_words(is_narrow ? region.size() : 0);
  region.data = is_narrow ? reinterpret_cast<std::byte*>(words.get())
                          : reinterpret_cast<std::byte*>(indices.data());
  region.memory = Memory::host;
  copy_to_host(region, *list.source, call);
  sum_over_parts(is_narrow ? region.size() : 0, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t k = begin; k < end; ++k)
      indices[k] = list.is_signed ? std::int64_t{static_cast<std::int32_t>(words[k])} : words[k];
    return 0;
  });
  return indices;
}

[[noreturn]] void refuse(const Label& call, const std::string& cause) {
  throw ShapeError(call.describe() + ": " + cause + ".");
}

void require_starts(const Indices& starts, std::int64_t n, std::int64_t entries,
                    const std::string& line, const Label& call) {
  const std::string name = "the " + line + " starts";
  if (static_cast<std::int64_t>(starts.size()) - 1 != n) {
    refuse(call, "a matrix of size " + to_string(n) + " needs one more " + line +
                     " start than that, but there are " + to_string(starts.size()));
  }
  if (starts[0] != 0) {
    refuse(call, name + " begin at " + to_string(starts[0]) + ", but indices count from 0");
  }
  const auto fall = std::is_sorted_until(starts.begin(), starts.end());
  if (fall != starts.end()) {
    refuse(call, line + " " + to_string(fall - starts.begin() - 1) + " starts at " +
                     to_string(fall[-1]) + " but ends at " + to_string(*fall));
  }
  if (starts[n] != entries) {
    refuse(call, name + " end at " + to_string(starts[n]) + ", but the indices number " +
                     to_string(entries));
  }
}

bool is_outside(std::int64_t index, std::int64_t n) { return index < 0 || index >= n; }

bool are_inside(const Indices& indices, std::int64_t n) {
  return count_where(static_cast<std::int64_t>(indices.size()),
                     [&](std::int64_t k) { return is_outside(indices[k], n); }) == 0;
}

void require_inside(std::int64_t entry, std::int64_t row, std::int64_t column, std::int64_t n,
                    const Label& call) {
  if (!is_outside(row, n) && !is_outside(column, n)) return;
  const std::int64_t place[] = {row, column};
  refuse(call, "entry " + to_string(entry) + " is at " + tuple_text(place, 2) + ", outside the " +
                   to_string(n) + " x " + to_string(n) + " matrix, whose indices count from 0");
}

Compressed from_coordinates(std::int64_t n, const Indices& rows, Indices columns,
                            const Label& call) {
  if (rows.size() != columns.size()) {
    refuse(call, "there are " + to_string(rows.size()) + " row indices but " +
                     to_string(columns.size()) + " column indices");
  }
  for (std::size_t k = 0; k < rows.size(); ++k)
    require_inside(static_cast<std::int64_t>(k), rows[k], columns[k], n, call);
  return compress(n, rows, std::move(columns));
}

Compressed from_lines(std::int64_t n, Compressed lines, bool are_rows, const Label& call) {
  if (n == 0 && lines.starts.empty() && lines.indices.empty()) lines.starts = {0};
  require_starts(lines.starts, n, static_cast<std::int64_t>(lines.indices.size()),
                 are_rows ? "row" : "column", call);
  if (!are_inside(lines.indices, n)) {
    lines.for_each([&](auto line, auto index, auto entry) {
      require_inside(entry, are_rows ? line : index, are_rows ? index : line, n, call);
    });
  }
  return are_rows ? std::move(lines) : lines.transposed();
}

}  // namespace

std::shared_ptr<const Structure> make_structure(Format format, std::int64_t n,
                                                const IndexList& first, const IndexList& second,
                                                const Label& call) {
  require_host_code(call);
  if (n < 0 || n > std::int64_t{1} << 48) refuse(call, "a matrix cannot have size " + to_string(n));
  try {
    Indices lines = read(first, call);
    Indices indices = read(second, call);
    return std::make_shared<const Structure>(
        format == Format::coo ? from_coordinates(n, lines, std::move(indices), call)
                              : from_lines(n, {std::move(lines), std::move(indices), {}},
                                           format == Format::csr, call));
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(call.describe() + " has too little host memory for a matrix of size " +
                      to_string(n) + ".");
  }
}

std::int64_t square_size(std::int64_t rows, std::int64_t columns, const Label& call) {
  if (rows != columns) {
    refuse(call, "the matrix is " + to_string(rows) + " x " + to_string(columns) +
                     ", but must be square");
  }
  return rows;
}

}  // namespace wherry::detail::sparse
