// The reference's examples for <wherry/wherry.hpp>. Doxygen shows what lies between two markers.
// An example with a KOKKOS_LAMBDA is a free function, since nvcc allows none in a test's body.

#include <gtest/gtest.h>

#include <sstream>
#include <wherry/wherry.hpp>

namespace {

void parallel_for_example() {
  //! [parallel_for]
  const std::vector<double> xs{1, 2, 3};
  std::vector<double> ys{10, 20, 30};
  const auto x = wherry::in(xs);
  const auto y = wherry::inout(ys);
  wherry::parallel_for(
      "axpy", x.size(), KOKKOS_LAMBDA(std::int64_t i) { y(i) += 2 * x(i); });
  // ys is now {12, 24, 36}.
  //! [parallel_for]
  EXPECT_EQ(ys, (std::vector<double>{12, 24, 36}));
}
TEST(Reference, ParallelFor) { parallel_for_example(); }

void parallel_reduce_example() {
  //! [parallel_reduce]
  const std::vector<double> values{1, 5, 3};
  const auto x = wherry::in(values);
  double total = 0;
  wherry::parallel_reduce(
      "sum", x.size(), KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += x(i); }, total);
  // total is now 9.
  //! [parallel_reduce]
  EXPECT_EQ(total, 9);
}
TEST(Reference, ParallelReduce) { parallel_reduce_example(); }

void into_example() {
  //! [into]
  const std::vector<double> values{4, 2, 3};
  const auto x = wherry::in(values);
  const wherry::Array<double> smallest("smallest");
  wherry::parallel_reduce(
      "minimum", x.size(),
      KOKKOS_LAMBDA(std::int64_t i, double& least) { least = x(i) < least ? x(i) : least; },
      wherry::into<Kokkos::Min<double>>(smallest));
  // smallest holds 2, in the memory of the space that ran the kernel.
  //! [into]
  EXPECT_EQ(smallest.get()(), 2);
}
TEST(Reference, Into) { into_example(); }

void parallel_scan_example() {
  //! [parallel_scan]
  const std::vector<int> row_lengths{2, 3, 1};
  std::vector<int> row_starts(3);
  const auto length = wherry::in(row_lengths);
  const auto start = wherry::overwrite(row_starts);
  int total = 0;
  wherry::parallel_scan(
      "row starts", length.size(),
      KOKKOS_LAMBDA(std::int64_t i, int& sum, bool is_final) {
        if (is_final) start(i) = sum;
        sum += length(i);
      },
      total);
  // row_starts is now {0, 2, 5}, and total is 6.
  //! [parallel_scan]
  EXPECT_EQ(row_starts, (std::vector{0, 2, 5}));
  EXPECT_EQ(total, 6);
}
TEST(Reference, ParallelScan) { parallel_scan_example(); }

TEST(Reference, WithViews) {
  //! [with_views]
  std::vector<double> numbers(3);
  wherry::with_views(
      "fill",
      [](const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<double*>& view) {
        Kokkos::deep_copy(exec, view, 7.0);  // any code that needs a Kokkos::View
      },
      wherry::inout(numbers));
  // numbers is now {7, 7, 7}.
  //! [with_views]
  EXPECT_EQ(numbers, (std::vector<double>{7, 7, 7}));
}

//! [Scale]
struct Scale {
  wherry::InOut<double*> x;
  double factor;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { x(i) *= factor; }
};
//! [Scale]

TEST(Reference, Accessor) {
  //! [Accessor]
  std::vector<double> values{1, 2, 3};
  wherry::parallel_for("scale", values.size(), Scale{values, 2});  // the vector converts
  // values is now {2, 4, 6}.
  //! [Accessor]
  EXPECT_EQ(values, (std::vector<double>{2, 4, 6}));
}

TEST(Reference, Range) {
  std::vector<double> values{1, 2, 3, 4};
  //! [Range]
  wherry::parallel_for("interior", wherry::Range{1, values.size() - 1}, Scale{values, 2});
  //! [Range]
  EXPECT_EQ(values, (std::vector<double>{1, 4, 6, 4}));
}

void md_range_example() {
  //! [MDRange]
  std::vector<double> storage(6);
  const auto table = wherry::overwrite(storage.data(), 2, 3);
  wherry::parallel_for(
      "table", wherry::MDRange<2>{{0, 0}, {2, 3}},
      KOKKOS_LAMBDA(int i, int j) { table(i, j) = 10 * i + j; });
  // storage is now {0, 1, 2, 10, 11, 12}.
  //! [MDRange]
  EXPECT_EQ(storage, (std::vector<double>{0, 1, 2, 10, 11, 12}));
}
TEST(Reference, MDRange) { md_range_example(); }

//! [NumberRows]
struct NumberRows {
  wherry::Overwrite<int**> table;
  template <class Member>  // so that it compiles for every space
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int row = team.league_rank();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, table.extent_int(1)),
                         [&](int column) { table(row, column) = row; });
  }
};
//! [NumberRows]

TEST(Reference, Teams) {
  //! [Teams]
  const wherry::Array<int**> table("table", 4, 8);
  wherry::parallel_for("rows", wherry::Teams{4}, NumberRows{table});  // one team for each row
  //! [Teams]
  EXPECT_EQ(table.get()(3, 7), 3);
}

TEST(Reference, Spaces) {
  std::ostringstream out;
  //! [available_spaces]
  for (const wherry::Space space : wherry::available_spaces())
    out << wherry::space_name(space) << '\n';
  //! [available_spaces]
  EXPECT_NE(out.str().find("emulated"), std::string::npos);

  //! [default_space]
  const wherry::Space before = wherry::default_space();
  wherry::set_default_space(wherry::Space::emulated);
  // Launches that name no space now run on Space::emulated.
  wherry::set_default_space(before);
  //! [default_space]
  EXPECT_EQ(wherry::default_space(), before);
}

TEST(Reference, Fence) {
  const wherry::Array<double*> x("x", std::vector<double>{1});
  //! [fence]
  wherry::parallel_for("scale", x.size(), Scale{x, 2});  // may return before the kernel ends
  wherry::fence();
  //! [fence]
  EXPECT_EQ(x.get()(0), 2);
}

TEST(Reference, HostAccess) {
  //! [host_write]
  const wherry::Array<double*> x("x", 3);
  {
    const auto host = wherry::host_write(x);
    host(1) = 5;
  }  // The guard ends here, so kernels may use x again.
  //! [host_write]

  //! [host_read]
  auto host = wherry::host_read(x);
  const double middle = host(1);
  host.release();  // Kernels may write x again.
  //! [host_read]
  EXPECT_EQ(middle, 5);

  //! [get]
  const auto before = wherry::get(x);  // a new Kokkos::View in HostSpace
  wherry::parallel_for("scale", x.size(), Scale{x, 2});
  // before still has the old values.
  //! [get]
  EXPECT_EQ(before(1), 5);
}

TEST(Reference, Array) {
  //! [Array]
  const wherry::Array<double*> x("x", std::vector<double>{1, 2, 3});
  for (int step = 0; step < 3; ++step)
    wherry::parallel_for("scale", x.size(), Scale{x, 2});  // on a GPU, only the first uploads x
  const auto result = x.get();                             // a host View of {8, 16, 24}
  //! [Array]
  EXPECT_EQ(result(2), 24);
}

TEST(Reference, SubviewAndResize) {
  //! [subview]
  const wherry::Array<double**> grid("grid", 4, 5);
  const auto first_row = wherry::subview(grid, 0, Kokkos::ALL);
  wherry::deep_copy(first_row, 1.0);  // changes grid
  //! [subview]
  EXPECT_EQ(grid.get()(0, 4), 1);

  //! [resize]
  const wherry::Array<double*> x("x", std::vector<double>{1, 2});
  wherry::resize(x, 3);
  // x is now {1, 2, 0}.
  //! [resize]
  EXPECT_EQ(x.get()(1), 2);
  EXPECT_EQ(x.get()(2), 0);
}

TEST(Reference, DeepCopy) {
  //! [deep_copy]
  const wherry::Array<double*> x("x", 3);
  std::vector<double> copy(3);
  wherry::deep_copy(x, 1.5);   // fills x
  wherry::deep_copy(copy, x);  // copy is now {1.5, 1.5, 1.5}
  //! [deep_copy]
  EXPECT_EQ(copy, (std::vector{1.5, 1.5, 1.5}));
}

TEST(Reference, Resident) {
  //! [Resident]
  std::vector<double> values{1, 2, 3};
  wherry::Resident keep(values);
  for (int step = 0; step < 3; ++step)  // On a GPU, only the first step uploads the values.
    wherry::parallel_for("scale", values.size(), Scale{values, 2});
  keep.release();
  // values is now {8, 16, 24}.
  //! [Resident]
  EXPECT_EQ(values, (std::vector<double>{8, 16, 24}));
}

TEST(Reference, Pools) {
  //! [set_device_memory_limit]
  wherry::set_device_memory_limit(std::int64_t{8} << 30);  // 8 GiB
  wherry::set_device_memory_limit(0);                      // no limit
  //! [set_device_memory_limit]

  const wherry::Array<double*> x("x", std::vector<double>{1});
  //! [release_cached_memory]
  wherry::release_cached_memory();
  const Kokkos::View<double*> workspace("workspace", 1000);  // can use the freed memory
  //! [release_cached_memory]
  EXPECT_EQ(x.get()(0), 1);
}

struct ScaleFirst {
  wherry::InOut<double*> first;
  wherry::InOut<double*> second;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { first(i) *= 2; }
};

TEST(Reference, AccessScope) {
  std::vector<double> used{1, 2};
  std::vector<double> unused(1000);
  wherry::reset_transfers();
  //! [AccessScope]
  const wherry::AccessScope only(used);
  // The functor holds both vectors, but the launch copies only the first.
  wherry::parallel_for(wherry::Space::emulated, "scale", used.size(), ScaleFirst{used, unused});
  //! [AccessScope]
  EXPECT_EQ(used, (std::vector<double>{2, 4}));
  EXPECT_EQ(wherry::transfers().to_device_bytes, 16U);
}

TEST(Reference, Graph) {
  //! [Graph]
  const wherry::Array<double*> x("x", std::vector<double>{1, 2, 3});
  double factor = 2;
  const auto body = [&] { wherry::parallel_for("scale", x.size(), Scale{x, factor}); };
  wherry::Graph step("step", body);  // records the launch, and does not run it
  step.run(3);                       // x is now {8, 16, 24}

  factor = 0.5;
  step.update(body);  // records the launch again, with the new factor
  step.run();         // x is now {4, 8, 12}
  //! [Graph]
  EXPECT_EQ(x.get()(2), 12);
}

TEST(Reference, Explain) {
  const wherry::Array<double*> x("x", 100);
  std::ostringstream out;
  //! [explain_next]
  const wherry::Explanation next = wherry::explain("halve", x.size(), Scale{x, 0.5});
  for (const wherry::Prediction& prediction : next.predictions)
    out << wherry::space_name(prediction.space) << ": " << prediction.seconds << " s\n";
  //! [explain_next]
  EXPECT_NE(next.space, wherry::Space::automatic);

  //! [explain]
  wherry::parallel_for(wherry::Space::automatic, "halve", x.size(), Scale{x, 0.5});
  out << wherry::explain("halve");
  //! [explain]
  EXPECT_NE(out.str().find("\"halve\""), std::string::npos);
}

TEST(Reference, Transfers) {
  //! [transfers]
  std::vector<double> values(100);
  wherry::reset_transfers();
  wherry::parallel_for(wherry::Space::emulated, "scale", values.size(), Scale{values, 2});
  const wherry::Transfers moved = wherry::transfers();
  // moved.to_device_bytes and moved.to_host_bytes are both 800.
  //! [transfers]
  EXPECT_EQ(moved.to_device_bytes, 800U);
  EXPECT_EQ(moved.to_host_bytes, 800U);

  //! [report]
  std::ostringstream text;
  wherry::report(text);  // starts like "wherry: 1 upload (800 bytes) and 1 download (800 bytes)"
  //! [report]
  EXPECT_EQ(text.str().find("wherry: 1 upload (800 bytes) and 1 download (800 bytes)"), 0U)
      << text.str();

  //! [report_json]
  std::ostringstream json;
  wherry::report_json(json);
  //! [report_json]
  EXPECT_NE(json.str().find("\"uploads\""), std::string::npos);
}

TEST(Reference, Mismatch) {
  //! [set_mismatch]
  wherry::set_mismatch(wherry::Mismatch::warn);  // print a warning for copies of borrowed data
  wherry::set_mismatch(wherry::Mismatch::copy);  // copy silently again
  //! [set_mismatch]

  std::string message;
  //! [MismatchScope]
  std::vector<double> values(100);
  try {
    const wherry::MismatchScope no_copies(wherry::Mismatch::error);
    wherry::parallel_for(wherry::Space::emulated, "scale", values.size(), Scale{values, 2});
  } catch (const wherry::MismatchError& error) {
    message = error.what();  // names the launch, the data and the ways to avoid the copy
  }
  //! [MismatchScope]
  EXPECT_NE(message.find("\"scale\""), std::string::npos);
}

TEST(Reference, Error) {
  std::string message;
  //! [Error]
  try {
    const wherry::Array<double*> x("x", -1);
  } catch (const wherry::Error& error) {  // here, a ShapeError
    message = error.what();
  }
  //! [Error]
  EXPECT_EQ(message.find("wherry: "), 0U);
}

}  // namespace
