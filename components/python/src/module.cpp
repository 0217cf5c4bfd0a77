// wherry._core: the solver's engine over DLPack capsules. The package's Python has the rest.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/sparse/detail/indices.hpp>

#include "arrays.hpp"
#include "call/call.hpp"
#include "pattern/structure.hpp"
#include "runtime.hpp"
#include "xla.hpp"

namespace nb = nanobind;

namespace wherry::python {
namespace {

using namespace detail::sparse;
using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<>;
using Clock = std::chrono::steady_clock;

thread_local std::optional<Clock::time_point> next_look_for_signals;  // during a call from Python

void interrupt() {
  if (is_ending()) throw Error("the solve was stopped, since Python is exiting.");
  if (!next_look_for_signals || Clock::now() < *next_look_for_signals) return;
  next_look_for_signals = Clock::now() + std::chrono::milliseconds(50);
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Kokkos runs until the GIL is back, since an exiting Python ends a thread that asks for it.
template <class Work>
auto without_gil(const Work& work) {
  const Running running;
  struct Listening {
    std::optional<Clock::time_point> outer =
        std::exchange(next_look_for_signals, Clock::now() + std::chrono::milliseconds(50));
    ~Listening() { next_look_for_signals = outer; }
  } const listening;
  const nb::gil_scoped_release released;
  return work();
}

template <class Array>
Argument borrowed(const Array& array, Access access = Access::in) {
  detail::Region region{static_cast<std::byte*>(const_cast<void*>(array.data())),
                        detail::Memory::host,
                        static_cast<int>(std::min<std::size_t>(array.ndim(), detail::max_rank)),
                        static_cast<std::int64_t>(array.itemsize()),
                        {},
                        {}};
  std::copy_n(array.shape_ptr(), region.rank, region.extents);
  std::copy_n(array.stride_ptr(), region.rank, region.strides);
  constexpr int gpu = 2;  // in DLPack
  if (array.device_type() == gpu) require_gpu(array.device_id());
  if (array.device_type() != nb::device::cpu::value) region.memory = detail::locate(region.data);
  return borrow(region, access);
}

template <class Enum, class Name>
Enum named(const std::string& wanted, const char* option, Enum last, const Name& name_of) {
  std::string all;
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (wanted == name_of(static_cast<Enum>(number))) return static_cast<Enum>(number);
    all.append(number > 0 ? ", " : "").append(name_of(static_cast<Enum>(number)));
  }
  throw nb::value_error((option + (" is '" + wanted) + "', but must be one of: " + all).c_str());
}

Op op_named(const std::string& name) {
  return named(name, "op", Op::adjoint, [](Op op) {
    return op == Op::none ? "none" : op == Op::transpose ? "transpose" : "adjoint";
  });
}

/// `progress` lives as long as the Python object that has the solver.
Options options_from(const nb::dict& given, nb::handle progress) {
  Options options;
  const auto read = [&](const char* name, auto& option) {
    if (!given.contains(name) || nb::try_cast(given[name], option)) return;
    throw nb::type_error(
        (std::string(name) + " cannot be " + nb::repr(given[name]).c_str()).c_str());
  };
  std::string method = "automatic";
  std::string preconditioner = method;
  read("method", method);
  options.method = named(method, "method", Method::cudss, sparse::method_name);
  read("preconditioner", preconditioner);
  options.preconditioner =
      named(preconditioner, "preconditioner", Preconditioner::ilu, sparse::preconditioner_name);
  read("tolerance", options.tolerance);
  read("factor_memory", options.factor_memory);
  read("max_iterations", options.max_iterations);
  read("restart", options.restart);
  read("start_from_x", options.start_from_x);
  read("accept_any_solution", options.accept_any_solution);
  read("estimate_error", options.estimate_error);
  if (progress.is_none()) return options;
  options.progress = [progress](const sparse::Progress& at) {
    const nb::gil_scoped_acquire gil;
    return nb::cast<bool>(progress(at.system, at.right_hand_side, sparse::method_name(at.method),
                                   sparse::preconditioner_name(at.preconditioner), at.iterations,
                                   at.backward_error));
  };
  return options;
}

/// Where a call runs, and its mask.
using Setting = std::pair<std::string, std::optional<Input>>;

template <class Work>
Outcome call(const Setting& setting, const Work& work) {
  const auto& [space, active] = setting;
  const Place place{space == "host" ? host_space()
                                    : named(space, "space", Space::automatic, space_name)};
  return without_gil([&, &active = active] {
    const Argument mask = active ? borrowed(*active) : Argument{};
    return work(Request{place, mask, {}});
  });
}

void bind_engine(nb::module_& module) {
  nb::class_<Engine>(module, "Engine")
      .def(
          "__init__",
          [](Engine* self, int format, std::int64_t n, const Input& first, const Input& second,
             int scalar, const nb::dict& given, nb::handle progress) {
            const Options options = options_from(given, progress);
            const auto list = [](const Input& indices) {
              const auto code = static_cast<nb::dlpack::dtype_code>(indices.dtype().code);
              return IndexList{borrowed(indices).source, code == nb::dlpack::dtype_code::Int};
            };
            without_gil([&] {
              new (self) Engine(make_structure(static_cast<Format>(format), n, list(first),
                                               list(second), Label::of_call("Solver")),
                                static_cast<Scalar>(scalar), options);
            });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("factor",
           [](Engine& self, const Setting& setting, const Input& values) {
             return call(setting, [&](const Request& request) {
               return self.factor(request, borrowed(values));
             });
           })
      .def("solve",
           [](Engine& self, const Setting& setting, const Input& b, const Output& x,
              const std::string& op_name) {
             const Op op = op_named(op_name);
             return call(setting, [&](const Request& request) {
               return self.solve(request, borrowed(b), borrowed(x, Access::overwrite), op);
             });
           })
      .def("factor_solve",
           [](Engine& self, const Setting& setting, const Input& values, const Input& b,
              const Output& x) {
             return call(setting, [&](const Request& request) {
               return self.factor_solve(request, borrowed(values), borrowed(b),
                                        borrowed(x, Access::overwrite));
             });
           })
      .def("gradient",
           [](Engine& self, const Setting& setting, const Input& x, const Input& x_bar,
              const Output& values_bar, const Output& b_bar, const std::string& op_name) {
             const Op op = op_named(op_name);
             return call(setting, [&](const Request& request) {
               return self.gradient(request, borrowed(x), borrowed(x_bar),
                                    borrowed(values_bar, Access::overwrite),
                                    borrowed(b_bar, Access::overwrite), op);
             });
           });
}

void bind_outcome(nb::module_& module) {
  const auto bytes = [](const auto& list) {
    return nb::bytes(list.data(), list.size() * sizeof list[0]);
  };
  nb::class_<Outcome>(module, "Outcome")
      .def_ro("failed", &Outcome::failed)
      .def_ro("refined", &Outcome::refined)
      .def_ro("repivoted", &Outcome::repivoted)
      .def_ro("factored_by_klu", &Outcome::factored_by_klu)
      .def_prop_ro("method", [](const Outcome& self) { return sparse::method_name(self.method); })
      .def("statuses", [bytes](const Outcome& self) { return bytes(self.statuses); })
      .def("backward_errors", [bytes](const Outcome& self) { return bytes(self.errors); })
      .def("forward_errors",
           [bytes](const Outcome& self) {
             return self.forward_errors ? std::optional(bytes(*self.forward_errors)) : std::nullopt;
           })
      .def("fault",
           [](const Outcome& self, std::size_t k) {
             const auto fault = self.faults.empty() ? std::nullopt : self.faults.at(k);
             return fault ? std::optional(std::pair(fault->is_row, fault->index)) : std::nullopt;
           })
      .def("effort", [](const Outcome& self, std::size_t k) {
        const Effort effort = self.efforts.empty() ? Effort{self.method} : self.efforts.at(k);
        return std::tuple(sparse::method_name(effort.method),
                          sparse::preconditioner_name(effort.preconditioner), effort.iterations);
      });
}

/// Nanobind tries the later translations first.
void bind_errors(nb::module_& module) {
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  const auto with = [&](PyObject* other) { return nb::make_tuple(error, nb::handle(other)); };
  const nb::exception<ShapeError> shape(module, "ShapeError", with(PyExc_ValueError));
  const nb::exception<OutOfMemory> memory(module, "OutOfMemory", with(PyExc_MemoryError));
}

}  // namespace
}  // namespace wherry::python

NB_MODULE(_core, module) {
  using namespace wherry::python;
  nb::set_leak_warnings(false);  // a daemon thread keeps its solver to the end
  bind_errors(module);
  bind_outcome(module);
  bind_engine(module);
  wherry::detail::sparse::set_interruption(interrupt);

  module.attr("version") = WHERRY_VERSION;
  module.attr("backend") = wherry::detail::config::backend;
  module.def("start", [] { const Running running; });
  module.def("end", end_runtime, nb::call_guard<nb::gil_scoped_release>());
#ifdef WHERRY_HAS_XLA
  module.def("xla_handler", [](bool is_on_gpu) { return nb::capsule(xla_handler(is_on_gpu)); });
  module.def("cache_counts", cache_counts);
#endif
}
