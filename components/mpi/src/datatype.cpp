#include "datatype.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace wherry::detail::mpi {
namespace {

MPI_Datatype predefined(Kind kind, std::int64_t size) {
  struct Known {
    Kind kind;
    std::int64_t size;
    MPI_Datatype handle;
  };
  const Known all[] = {{Kind::bytes, 1, MPI_BYTE},
                       {Kind::boolean, 1, MPI_C_BOOL},
                       {Kind::character, 1, MPI_CHAR},
                       {Kind::integer, 1, MPI_INT8_T},
                       {Kind::integer, 2, MPI_INT16_T},
                       {Kind::integer, 4, MPI_INT32_T},
                       {Kind::integer, 8, MPI_INT64_T},
                       {Kind::natural, 1, MPI_UINT8_T},
                       {Kind::natural, 2, MPI_UINT16_T},
                       {Kind::natural, 4, MPI_UINT32_T},
                       {Kind::natural, 8, MPI_UINT64_T},
                       {Kind::real, 4, MPI_FLOAT},
                       {Kind::real, 8, MPI_DOUBLE},
                       {Kind::real, sizeof(long double), MPI_LONG_DOUBLE},
                       {Kind::complex, 8, MPI_C_FLOAT_COMPLEX},
                       {Kind::complex, 16, MPI_C_DOUBLE_COMPLEX}};
  for (const Known& known : all) {
    if (known.kind == kind && known.size == size) return known.handle;
  }
  return MPI_DATATYPE_NULL;
}

}  // namespace

Datatype::Datatype(Kind kind, std::int64_t element_size, std::int64_t elements)
    : handle_(predefined(kind, element_size)) {
  MPI_Datatype made = MPI_DATATYPE_NULL;
  if (handle_ == MPI_DATATYPE_NULL) {
    MPI_Type_contiguous(static_cast<int>(element_size), MPI_BYTE, &made);
    adopt(made);
  }
  if (elements <= most_count) {
    count_ = static_cast<int>(elements);
    return;
  }
  // Whole blocks of the most, and then the rest.
  const std::int64_t blocks = elements / most_count;
  std::array<MPI_Datatype, 2> parts{MPI_DATATYPE_NULL, handle_};
  MPI_Type_contiguous(static_cast<int>(most_count), handle_, parts.data());
  const std::array lengths{static_cast<int>(blocks), static_cast<int>(elements % most_count)};
  const std::array<MPI_Aint, 2> offsets{0, blocks * most_count * element_size};
  MPI_Type_create_struct(2, lengths.data(), offsets.data(), parts.data(), &made);
  MPI_Type_free(parts.data());
  adopt(made);
}

Datatype::~Datatype() {
  if (is_own_) MPI_Type_free(&handle_);  // MPI keeps it for the calls that are still using it
}

void Datatype::adopt(MPI_Datatype made) {
  MPI_Type_commit(&made);
  if (std::exchange(is_own_, true)) MPI_Type_free(&handle_);
  handle_ = made;
}

std::string element_name(const Column& column) {
  constexpr std::array names{"structs",           "bools", "chars",          "integers",
                             "unsigned integers", "reals", "complex numbers"};
  return std::to_string(column.source->shape().element_size) + "-byte " +
         names.at(static_cast<std::size_t>(column.kind));
}

std::string form_of(const Columns& data, int first_dimension) {
  const Region& shape = data.front().source->shape();
  const int dimensions = std::max(shape.rank - first_dimension, 0);
  std::vector<std::string> elements;
  for (const Column& column : data) elements.push_back(element_name(column));
  return (dimensions > 0 ? tuple_text(shape.extents + first_dimension, dimensions) + ' ' : "") +
         listed(elements, "and");
}

}  // namespace wherry::detail::mpi
