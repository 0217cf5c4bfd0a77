// Always on the host: an MPI that takes device memory mostly copies it there to reduce it.

#include <algorithm>
#include <wherry/diagnostics/error.hpp>
#include <wherry/mpi/detail/calls.hpp>

#include "communicator.hpp"
#include "datatype.hpp"
#include "packed_message.hpp"

namespace wherry::detail::mpi {
namespace {

/// The operation's name, once it is known to suit the elements. MPI would end the job if not.
std::string checked_name(MPI_Op op, const Columns& data, const Label& call) {
  const auto kinds = [](auto... each) { return ((1U << static_cast<unsigned>(each)) | ...); };
  const unsigned whole = kinds(Kind::integer, Kind::natural);
  const unsigned ordered = whole | kinds(Kind::real);
  const unsigned numbers = ordered | kinds(Kind::complex);
  const unsigned truths = whole | kinds(Kind::boolean);
  struct Known {
    MPI_Op op;
    const char* name;
    unsigned takes;
  };
  const Known all[] = {{MPI_SUM, "MPI_SUM", numbers},   {MPI_PROD, "MPI_PROD", numbers},
                       {MPI_MIN, "MPI_MIN", ordered},   {MPI_MAX, "MPI_MAX", ordered},
                       {MPI_LAND, "MPI_LAND", truths},  {MPI_LOR, "MPI_LOR", truths},
                       {MPI_LXOR, "MPI_LXOR", truths},  {MPI_BAND, "MPI_BAND", whole},
                       {MPI_BOR, "MPI_BOR", whole},     {MPI_BXOR, "MPI_BXOR", whole},
                       {MPI_MINLOC, "MPI_MINLOC", 0},   {MPI_MAXLOC, "MPI_MAXLOC", 0},
                       {MPI_REPLACE, "MPI_REPLACE", 0}, {MPI_NO_OP, "MPI_NO_OP", 0},
                       {MPI_OP_NULL, "MPI_OP_NULL", 0}};
  for (const Known& known : all) {
    if (known.op != op) continue;
    for (const Column& column : data) {
      if ((known.takes & kinds(column.kind)) != 0) continue;
      throw Error(call.describe() + " cannot apply " + known.name + " to the " +
                  element_name(column) + " of " + column.source->name() +
                  ". An operation from MPI_Op_create can take any elements.");
    }
    return known.name;
  }
  return "an operation of its own";
}

}  // namespace

void all_reduce(const Columns& mine, const Columns& result, MPI_Op op, MPI_Comm handle,
                CallSite site) {
  const Communicator comm(handle, "mpi::all_reduce", site);
  const Label& call = comm.call();
  // A packed message for each column, since an operation needs its elements aligned.
  std::vector<PackedMessage> packed_messages;
  std::optional<LeasedData> target;
  comm.agree([&] {
    require_host_code(call);
    const std::string form = form_of(mine, 0);
    if (form != form_of(result, 0)) {
      throw ShapeError(call.describe() + " reduces " + form + " in " + mine.front().source->name() +
                       ", but has room for " + form_of(result, 0) + " in " +
                       result.front().source->name() + ".");
    }
    const std::string name = checked_name(op, mine, call);
    for (const Column& column : mine)
      packed_messages.push_back(PackedMessage::of({column}, Side::host, call));
    target.emplace(result, Access::overwrite, Side::host, call);
    return "reduces " + form + " by " + name;
  });

  target->begin_writing();
  for (std::size_t number = 0; number < mine.size(); ++number) {
    const Region& shape = mine[number].source->shape();
    for (std::int64_t done = 0; done < shape.size(); done += Datatype::most_count) {
      const Datatype type(mine[number].kind, shape.element_size,
                          std::min(shape.size() - done, Datatype::most_count));
      comm.check(MPI_Allreduce(MPI_IN_PLACE,
                               packed_messages[number].data() + done * shape.element_size,
                               type.count(), type.handle(), op, handle));
    }
  }
  for (std::size_t number = 0; number < mine.size(); ++number)
    target->copy_column(number, packed_messages[number].data(), Side::host, false);
  target->finish();
}

}  // namespace wherry::detail::mpi
