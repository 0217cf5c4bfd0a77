#include <algorithm>
#include <cstring>
#include <wherry/diagnostics/error.hpp>
#include <wherry/sparse/detail/indices.hpp>

#include "base/text.hpp"
#include "call/lists.hpp"
#include "pattern/structure.hpp"

namespace wherry::detail::sparse {
namespace {

using std::to_string;

template <class Integer>
void widen(const std::vector<std::byte>& bytes, Indices& indices) {
  for (std::size_t k = 0; k < indices.size(); ++k) {
    Integer index;
    std::memcpy(&index, bytes.data() + k * sizeof index, sizeof index);
    indices[k] = static_cast<std::int64_t>(index);
  }
}

Indices read(const IndexList& list, const Label& call) {
  const Region& region = list.source->shape();
  const std::vector<std::byte> bytes = bytes_of(*list.source, call);
  Indices indices(region.size());
  if (region.element_size == 8) {
    widen<std::int64_t>(bytes, indices);
  } else {
    list.is_signed ? widen<std::int32_t>(bytes, indices) : widen<std::uint32_t>(bytes, indices);
  }
  return indices;
}

[[noreturn]] void refuse(const Label& call, const std::string& cause) {
  throw ShapeError(call.describe() + ": " + cause + ".");
}

/// The row or column of each entry.
Indices expand(const Indices& starts, std::int64_t n, std::int64_t entries, const std::string& line,
               const Label& call) {
  const std::string name = "the " + line + " starts";
  if (n == 0 && starts.empty() && entries == 0) return {};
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
  Indices lines(entries);
  for (std::int64_t i = 0; i < n; ++i)
    std::fill(lines.begin() + starts[i], lines.begin() + starts[i + 1], i);
  return lines;
}

void require_in_range(const Indices& rows, const Indices& columns, std::int64_t n,
                      const Label& call) {
  if (rows.size() != columns.size()) {
    refuse(call, "there are " + to_string(rows.size()) + " row indices but " +
                     to_string(columns.size()) + " column indices");
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::int64_t place[] = {rows[k], columns[k]};
    if (std::min(rows[k], columns[k]) >= 0 && std::max(rows[k], columns[k]) < n) continue;
    refuse(call, "entry " + to_string(k) + " is at " + tuple_text(place, 2) + ", outside the " +
                     to_string(n) + " x " + to_string(n) + " matrix, whose indices count from 0");
  }
}

}  // namespace

std::shared_ptr<const Structure> make_structure(Format format, std::int64_t n,
                                                const IndexList& first, const IndexList& second,
                                                const Label& call) {
  require_host_code(call);
  if (n < 0 || n > std::int64_t{1} << 48) refuse(call, "a matrix cannot have size " + to_string(n));
  try {
    Indices rows = read(first, call);
    Indices columns = read(second, call);
    if (format != Format::coo) {
      rows = expand(rows, n, static_cast<std::int64_t>(columns.size()),
                    format == Format::csr ? "row" : "column", call);
    }
    if (format == Format::csc) rows.swap(columns);
    require_in_range(rows, columns, n, call);
    return std::make_shared<const Structure>(n, std::move(rows), std::move(columns));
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
