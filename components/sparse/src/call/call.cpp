#include "call/call.hpp"

#include "call/launches.hpp"
#include "device/host_threads.hpp"
#include "pattern/problem.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail::sparse {
namespace {

std::atomic<void (*)()> interruption{nullptr};

Region bytes_at(const void* data, std::int64_t bytes, Memory memory) {
  Region region = make_region(1, 1, &bytes, Order::right);
  region.data = static_cast<std::byte*>(const_cast<void*>(data));
  region.memory = memory;
  return region;
}

void copy_list(const Call& call, const char* name, const Region& to, const Region& from) {
  const DataIdentity list{name, true, to.bytes(), 0};
  recorded_copy(to, from, call.queue,
                {list, call.label(), Cause::other,
                 "the solver decides on the host which systems need a rescue"});
}

/// The most of a device's memory that the call may hold. Two calls that each held a part of what
/// they need would wait for each other.
double memory_share(const Call& call, std::initializer_list<const Argument*> arguments,
                    std::optional<std::int64_t> own_bytes) {
  if (call.side() == Side::host) return 0;
  if (!own_bytes) return 1;
  std::int64_t bytes = *own_bytes;
  Footprint footprint{call.side()};
  for (const Argument* argument : arguments) {
    if (*argument && footprint.add(*argument->source, call.label()) == nullptr)
      bytes += argument->source->shape().bytes();
  }
  // The workspace takes up to a sixteenth. Chunks, rescues and lists come on top of the data.
  return 1.0 / 16 +
         4 * static_cast<double>(bytes + footprint.tracked) / static_cast<double>(call.room());
}

}  // namespace

void allow_interruption() {
  if (const auto check = interruption.load(std::memory_order_relaxed)) check();
}

void set_interruption(void (*check)()) { interruption = check; }

int host_threads_for(Space space) {
  const bool is_threaded = space == Space::openmp || space == device_space;
  return is_threaded && is_built_in(Space::openmp) ? host_thread_count() : 1;
}

ScopedBuffer Call::buffer(const char* name, std::int64_t bytes) const {
  return waiting_for_memory([&] { return scoped_buffer_for(name, bytes, queue, label()); });
}

void Call::upload(const char* name, std::byte* to, const void* from, std::int64_t bytes) const {
  copy_list(*this, name, bytes_at(to, bytes, own_memory(side())),
            bytes_at(from, bytes, Memory::host));
}

void Call::download(const char* name, void* to, const std::byte* from, std::int64_t bytes) const {
  copy_list(*this, name, bytes_at(to, bytes, Memory::host),
            bytes_at(from, bytes, own_memory(side())));
}

bool is_automatic(const Place& place) {
  return !place.instance && (place.space ? *place.space : default_space()) == Space::automatic;
}

void run_call(const Workunit& workunit, const Place& place,
              std::initializer_list<const Argument*> arguments, const KernelFacts& facts,
              const Options& options, const std::function<Method(Space)>& choose,
              const std::function<std::optional<std::int64_t>()>& own_bytes,
              const std::function<void(const Call&)>& body) {
  // For the solver's own Arrays, which a solve reads.
  static constexpr Demand own{Access::in, Order::any, 2,       1,       1,
                              false,      false,      nullptr, nullptr, nullptr};
  std::vector<std::pair<Source*, const Demand*>> sources;
  sources.reserve(arguments.size());
  for (const Argument* argument : arguments) {
    if (!*argument) continue;
    sources.emplace_back(argument->source.get(),
                         argument->demand != nullptr ? argument->demand : &own);
  }
  ComponentCall call(workunit.label);
  Queue queue =
      place.instance ? *place.instance : default_queue_of(call.place(place.space, sources, facts));
  if (is_capturing(queue)) throw_captured(workunit.label, "wait for each system's status");
  const Method method = choose(queue.space);
  if (method == Method::klu && side_of(queue.space) != Side::host) {
    backend(side_of(queue.space)).wait(queue);
    queue = default_queue_of(is_built_in(Space::openmp) ? Space::openmp : Space::serial);
  } else if (method == Method::cudss && queue.space != device_space) {
    queue = default_queue_of(device_space);
  }
  const Call placed{workunit, queue};
  const double share = is_iterated(method) && options.progress
                           ? 1  // the user's code may wait for anything
                           : memory_share(placed, arguments, own_bytes());
  const auto run = [&] { body(placed); };
  call.run(queue, share, std::cref(run));
}

}  // namespace wherry::detail::sparse
