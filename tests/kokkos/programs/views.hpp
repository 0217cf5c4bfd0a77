// No include guard: see both_ways.hpp.

/// Notes the shape and the elements of a packed View with up to three dimensions.
template <class View>
void see(Seen& seen, const View& view) {
  const auto host = kk::create_mirror_view_and_copy(kk::HostSpace{}, view);
  for (int i = 0; i < host.extent_int(0); ++i) {
    for (int j = 0; j < host.extent_int(1); ++j) {
      for (int k = 0; k < host.extent_int(2); ++k) seen(host.access(i, j, k));
    }
  }
  seen(view.extent(0), view.extent(1), view.extent(2), view.size());
}

template <class View>
void see_shape(Seen& seen, const View& view) {
  for (unsigned d = 0; d != unsigned{View::rank}; ++d) seen(view.extent(d), view.stride(d));
  seen(view.span(), view.span_is_contiguous(), view.size(), unsigned{View::rank_dynamic});
  seen(std::is_same_v<typename View::array_layout, kk::LayoutStride>);
}

template <class View>
void number(const View& view) {
  const int columns = view.extent_int(1);
  const int layers = view.extent_int(2);
  kk::parallel_for(
      view.size(), KOKKOS_LAMBDA(int n) {
        view.access(n / layers / columns, n / layers % columns, n % layers) = n + 1;
      });
}

template <class View>
double weighted_sum(const View& view) {
  const int columns = view.extent_int(1);
  double sum = 0;
  kk::parallel_reduce(
      view.size(),
      KOKKOS_LAMBDA(int n, double& part) {
        part += (n + 1.0) * view.access(n / columns, n % columns);
      },
      sum);
  return sum;
}

inline void CopiesShareAndSwap(Seen& seen) {
  kk::View<double*> a("a", 5);
  kk::View<double*> b(std::string("b"), 3);
  kk::View<const double*> reader;
  seen(a.use_count(), reader.is_allocated(), a.is_allocated(), reader.size(), a.label().size());
  reader = a;
  const auto part = kk::subview(a, std::make_pair(1, 4));
  seen(a.use_count(), a == b, a == kk::View<double*>(a), a != part);
  number(a);
  std::swap(a, b);
  kk::deep_copy(a, part);
  b = {};
  see(seen, a);
  see(seen, reader);
  seen(reader.use_count(), reader.label() == "a");
}

template <class Layout>
void subviews_in(Seen& seen) {
  const kk::View<int***, Layout> box("box", 4, 5, 6);
  const kk::View<int* [3], Layout> points("points", 7);
  number(box);
  number(points);
  const auto look = [&](const auto& part) {
    see_shape(seen, part);
    seen(weighted_sum(part));
  };
  look(kk::subview(box, kk::ALL, 2, kk::make_pair(1, 4)));
  look(kk::subview(box, 1, std::make_pair(1, 3), kk::ALL()));
  look(
      kk::subview(kk::subview(box, kk::ALL, kk::ALL, 3), kk::make_pair(1, 3), kk::make_pair(2, 5)));
  look(kk::subview(points, kk::make_pair(2, 6), kk::ALL));
  look(kk::View<const int*, kk::LayoutStride>(points, kk::ALL, 1));
  kk::deep_copy(kk::subview(box, kk::ALL, 1, kk::ALL), -7);
  int one = 0;
  kk::deep_copy(one, kk::subview(box, 3, 4, 5));
  seen(one);
  see(seen, box);
}
inline void Subviews(Seen& seen) {
  subviews_in<kk::LayoutLeft>(seen);
  subviews_in<kk::LayoutRight>(seen);
}

inline void StatedStridesAndUnmanaged(Seen& seen) {
  const kk::View<int**, kk::LayoutStride> gaps("gaps", kk::LayoutStride(3, 1, 2, 5));
  number(gaps);
  see_shape(seen, gaps);
  seen(weighted_sum(gaps));

  const kk::View<int*> owner(kk::view_alloc("owner", kk::WithoutInitializing), 12);
  number(owner);
  const kk::View<int* [2], kk::LayoutRight, kk::MemoryUnmanaged> pairs(owner.data() + 2, 4);
  kk::parallel_for(
      4, KOKKOS_LAMBDA(int i) {
        pairs(i, 1) = 100 * i;
        pairs(i, 0) = owner(2 * i + 3) + 1;
      });
  see(seen, owner);
}

/// A pointer that is kept sees what later kernels write, and they see what is written through it.
inline void KeptPointer(Seen& seen) {
  const kk::View<double*> v("v", 6);
  double* const raw = v.data();
  kk::parallel_for(
      6, KOKKOS_LAMBDA(int i) {
        raw[i] = i;
        v(i) += 10;
      });
  number(kk::subview(v, kk::make_pair(0, 2)));
  Kokkos::parallel_for(
      6, KOKKOS_LAMBDA(int i) { raw[i] *= 2; });
  see(seen, v);
}

inline void RealViewsBothWays(Seen& seen) {
  Kokkos::View<double**, Kokkos::LayoutLeft> real;
  {
    const kk::View<double**, kk::LayoutLeft> v("v", 5, 4);
    number(v);
    real = kk::subview(v, kk::make_pair(1, 4), kk::ALL);
  }
  const kk::View<double**, kk::LayoutLeft> other("other", 5, 4);
  kk::deep_copy(other, -1);
  const kk::View<const double**, kk::LayoutLeft> again = real;
  real = {};
  see_shape(seen, again);
  seen(weighted_sum(again), again.label() == "v");
}

inline void PlainKokkosLaunch(Seen& seen) {
  const kk::View<int*> v("v", 9);
  number(v);
  Kokkos::parallel_for(
      9, KOKKOS_LAMBDA(int i) { v(i) *= 3; });
  seen(weighted_sum(v));
  int sum = 0;
  Kokkos::parallel_reduce(
      9, KOKKOS_LAMBDA(int i, int& part) { part += v(i); }, sum);
  seen(sum);
}

struct Cell {
  int owner = -1;
  float mass = 0;
};
struct Counted {
  KOKKOS_FUNCTION ~Counted() {}  // NOLINT(modernize-use-equals-default): so that it is not trivial
  int value = 3;
};

struct Inward {
  int buffer[2] = {};
  int* first = buffer;
};

inline void ElementsAreConstructed(Seen& seen) {
  const kk::View<Inward*, kk::HostSpace> inward("inward", 2);
  *inward(1).first = 9;
  seen(inward(0).buffer[0], inward(1).buffer[0]);
  kk::View<kk::View<int*, kk::HostSpace>*, kk::HostSpace> outer("outer", 1);
  if constexpr (KOKKOS_VERSION < 40000) kk::resize(outer, 2);  // later ones lock up over it
  seen(outer.size(), outer(0).size());

  kk::View<Cell*> cells("cells", 3);
  const kk::View<Counted*> counted("counted", 4);
  const kk::View<kk::complex<double>*> waves("waves", 4);
  kk::deep_copy(waves, kk::complex<double>(1, 2));
  kk::deep_copy(cells, Cell{5, 1});
  kk::resize(cells, 4);
  const kk::View<double*> all("all", 4);
  kk::parallel_for(
      4, KOKKOS_LAMBDA(int i) {
        all(i) = cells(i).owner + 10 * counted(i).value + 100 * waves(i).imag();
      });
  see(seen, all);
}

inline void MirrorsResizeAndRealloc(Seen& seen) {
  kk::View<double* [2]> v("v", 3);
  const typename kk::View<double* [2]>::const_type before = v;
  const auto mirror = kk::create_mirror_view(v);
  const auto separate = kk::create_mirror(v);
  seen(v.use_count(), separate.label().size());
  for (int i = 0; i < 3; ++i) mirror(i, 1) = separate(i, 0) = i + 1;
  kk::deep_copy(v, mirror);
  kk::resize(v, 5);
  see(seen, v);
  kk::deep_copy(kk::DefaultExecutionSpace{}, kk::subview(v, kk::make_pair(0, 3), kk::ALL), before);
  kk::resize(v, v.extent_int(0) * 0.5);  // NOLINT(bugprone-narrowing-conversions): as codes do
  see(seen, v);
  kk::realloc(v, 4);
  see(seen, v);
  see(seen, before);

  const kk::View<float* [2]> narrow("narrow", 3);
  kk::deep_copy(narrow, before);
  see(seen, narrow);
  kk::View<int*> empty;
  kk::resize(empty, 2);
  see(seen, empty);
}

inline void DualViews(Seen& seen) {
  using Device = kk::DefaultExecutionSpace;
  kk::DualView<int**> dual("dual", 4, 2);
  for (int i = 0; i < 4; ++i) dual.view_host()(i, 1) = i;
  dual.modify<kk::HostSpace>();
  seen(dual.need_sync<Device>(), dual.need_sync_host());
  dual.sync<Device>();
  kk::parallel_for(
      4, KOKKOS_LAMBDA(int i) { dual.view_device()(i, 0) = 10 + dual.view_device()(i, 1); });
  dual.modify_device();
  seen(dual.view_host()(3, 0));  // stale, if there is a device
  dual.resize(6, 2);
  auto rows = kk::subview(dual, kk::make_pair(2, 5), kk::ALL);
  seen(rows.extent(0), rows.need_sync_host());
  dual.sync_host();
  for (int i = 0; i < 3; ++i) seen(rows.view_host()(i, 0));
  kk::DualView<int**> other("other", 6, 2);
  kk::deep_copy(other, dual);
  other.sync_host();
  seen(other.view_host()(3, 0));
  const Device exec;
  other.view_host()(3, 0) = 7;
  other.modify_host();
  kk::deep_copy(exec, dual, other);
  dual.sync_device();
  int element = 0;
  kk::deep_copy(exec, element, kk::subview(dual.view_device(), 3, 0));
  exec.fence();
  seen(element);
}

/// Each step is drawn at random: a kernel, a copy or a host write on a part, a resize, or a pin.
inline void RandomSteps(Seen& seen) {
  using Grid = kk::View<int**, kk::LayoutRight>;
  std::mt19937 random(17);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  std::vector<Grid> grids(5);
  for (Grid& grid : grids) grid = Grid("grid", 8, 6);
  for (int step = 0; step < 1500; ++step) {
    const int first = below(5);
    Grid& a = grids[first];
    Grid& b = grids[(first + 1 + below(4)) % 5];
    const int rows = 1 + below(4);
    const int columns = 1 + below(6);
    const auto part_of = [&](const Grid& grid) {
      const int row = below(grid.extent_int(0) - rows + 1);
      const int column = below(7 - columns);
      return Grid(grid, std::make_pair(row, row + rows), std::make_pair(column, column + columns));
    };
    const Grid to = part_of(a);
    const kk::View<const int**, kk::LayoutRight> from = part_of(b);
    const kk::MDRangePolicy<kk::Rank<2>> box({0, 0}, {rows, columns});
    switch (below(9)) {
      case 0:
      case 1:
        kk::parallel_for(
            box, KOKKOS_LAMBDA(int i, int j) {
              to(i, j) = (to(i, j) + 3 * from(i, j) + i + step) % 1009;
            });
        break;
      case 2: kk::deep_copy(to, from); break;
      case 3: kk::deep_copy(to, below(3)); break;
      case 4: {
        const auto host = kk::create_mirror_view(a);
        kk::deep_copy(host, a);
        host(below(4), 2) = step;
        kk::deep_copy(a, host);
        break;
      }
      case 5: kk::resize(a, 4 + below(8), 6); break;
      case 6: below(4) == 0 ? seen(a.data() != nullptr) : std::swap(a, b); break;
      case 7: see(seen, b); break;
      default: seen(weighted_sum(from));
    }
  }
}
