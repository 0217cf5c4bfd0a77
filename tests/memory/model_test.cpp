// Random calls on tracked and borrowed data, each mirrored on a plain vector.
// MODEL_STEPS and MODEL_SEED in the environment make a longer run, or another one.

#include <array>
#include <cstdlib>
#include <deque>
#include <optional>
#include <random>

#include "support/few_patches.hpp"
#include "support/grids.hpp"
#include "support/instances.hpp"
#include "support/reversed.hpp"
#include "support/threads.hpp"

TEST_ON_EACH_DEVICE(Model);

using Word = std::uint32_t;
using Triple = std::array<Index, 3>;

KOKKOS_INLINE_FUNCTION Word mix(Word value, Word salt, Index i, Index j, Index k) {
  return value * 31 + salt + static_cast<Word>(64 * i + 8 * j + k);
}

template <class... Layout>
struct Update {
  InOut<Word***, Layout...> a;
  Word salt;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const {
    a(i, j, k) = mix(a(i, j, k), salt, i, j, k);
  }
};

struct Derive {
  In<Word***> from;
  Overwrite<Word***> to;
  Word salt;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const {
    to(i, j, k) = mix(from(i, j, k), salt, i, j, k);
  }
};

namespace {

Index from_environment(const char* variable, Index fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoll(value) : fallback;
}

/// An Array, a View under a Resident or a borrowed one, and what it should hold.
struct Subject {
  static constexpr Index most = 8;

  wherry::Array<Word***, Kokkos::LayoutStride> array;
  Kokkos::View<Word***, Kokkos::LayoutRight, Kokkos::AnonymousSpace> view;
  Triple extents{};
  std::vector<Word> expected = std::vector<Word>(most * most * most);

  Word& at(Index i, Index j, Index k) { return expected[(i * most + j) * most + k]; }
};

/// A box of a subject's elements.
struct Piece {
  Subject& of;
  Triple first;
  Triple extents;
  unsigned reversed_dimensions = 0;  // only of a View

  InOut<Word***> accessor() const {
    const auto span = [&](int d) { return Span{first[d], first[d] + extents[d]}; };
    if (of.view.data() != nullptr)
      return reversed(Kokkos::subview(of.view, span(0), span(1), span(2)), reversed_dimensions);
    if (extents == of.extents) return of.array;
    return wherry::subview(of.array, span(0), span(1), span(2));
  }

  Word& expected(Index i, Index j, Index k) const {
    const auto place = [&](int d, Index index) {
      return first[d] + ((reversed_dimensions >> d & 1) != 0 ? extents[d] - 1 - index : index);
    };
    return of.at(place(0, i), place(1, j), place(2, k));
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Index i = 0; i < extents[0]; ++i) {
      for (Index j = 0; j < extents[1]; ++j) {
        for (Index k = 0; k < extents[2]; ++k) visit(i, j, k);
      }
    }
  }
};

class Walk {
 public:
  Walk(Space device, Index seed, bool has_streams)
      : device_(device), has_streams_(has_streams), random_(seed) {
    for (std::size_t n = 0; n < subjects_.size(); ++n) {
      Subject& subject = subjects_[n];
      subject.extents = {6, 7, 8};
      const std::string label = "a" + std::to_string(n);
      if (n < view_count) {
        Word* const data[] = {on_host_.data(), on_device_.data(), borrowed_on_host_.data(),
                              borrowed_on_device_.data()};
        subject.view = decltype(subject.view)(data[n], 6, 7, 8);
      } else if (n % 2 == 0) {
        subject.array = wherry::Array<Word***>(label, 6, 7, 8);
      } else {
        subject.array = wherry::Array<Word***, Kokkos::LayoutLeft>(label, 6, 7, 8);
      }
    }
    keep_.emplace(on_host_, on_device_);
    for (int thread = 0; thread < thread_count; ++thread) streams_.emplace_back(device);
  }

  void step() {
    const Index choice = below(100);
    try {
      if (choice < 3) return update_on_threads(any_piece());
      if (choice < 8) return update_in_a_loop(any_piece());
      if (choice < 10) return record();
      if (choice < 15) return replay();
      if (choice < 25) return update<>(any_piece());
      if (choice < 30) return update<Kokkos::LayoutLeft>(any_piece());
      if (choice < 45) return derive();
      if (choice < 62) return expect_right(any_piece());
      if (choice < 85) return write_on_host(any_piece());
      if (choice < 90) return any_array().array.prefetch(any_space());
      if (choice < 93) return resize(any_array());
      if (choice < 94) return renew_the_resident();
      if (choice < 95) return change_the_limit();
      const Piece piece = any_piece();
      expect_holds(piece, wherry::get(piece.accessor()));
    } catch (const wherry::OutOfMemory&) {
      ++refusals;  // which must have changed nothing
    }
  }

  void expect_all_right() {
    for (Subject& subject : subjects_) expect_right({subject, {}, subject.extents});
  }

  Index refusals = 0;

 private:
  static constexpr std::size_t view_count = 4;
  static constexpr int thread_count = 3;

  Index below(std::uint64_t limit) { return static_cast<Index>(random_() % limit); }
  Subject& any_array() { return subjects_[view_count + below(subjects_.size() - view_count)]; }
  Space any_space() { return below(2) == 0 ? device_ : spaces_[below(spaces_.size())]; }

  Piece any_piece() {
    Subject& subject = subjects_[below(subjects_.size())];
    Piece piece{subject, {}, subject.extents};
    if (subject.view.data() != nullptr && below(2) == 0) piece.reversed_dimensions = below(8);
    const bool is_small = below(2) == 0;
    for (int d = 0; d < 3; ++d) {
      if (subject.extents[d] == 0 || (!is_small && below(2) == 0)) continue;
      piece.first[d] = below(subject.extents[d]);
      piece.extents[d] = is_small ? 1 : 1 + below(subject.extents[d] - piece.first[d]);
    }
    return piece;
  }

  template <class... Layout>
  void update(const Piece& piece, std::optional<Space> space = std::nullopt) {
    const Update<Layout...> kernel{piece.accessor(), static_cast<Word>(random_())};
    wherry::parallel_for(space ? *space : any_space(), "update", all_of_3d(kernel.a), kernel);
    piece.for_each([&](auto... at) {
      piece.expected(at...) = mix(piece.expected(at...), kernel.salt, at...);
    });
  }

  /// Once all of the data is on one side, launches there take no claims.
  void update_in_a_loop(const Piece& piece) {
    const Space space = any_space();
    update<>({piece.of, {}, piece.of.extents}, space);
    for (Index round = below(4); round > 0; --round) update<>(piece, space);
  }

  /// Each thread names the whole piece, and writes its own layers, on a stream or a space of its
  /// own.
  void update_on_threads(const Piece& piece) {
    if (is_limited_) return;  // a refusal would leave some layers done
    const Update<> kernel{piece.accessor(), static_cast<Word>(random_())};
    const Space spaces[thread_count] = {any_space(), any_space(), any_space()};
    constexpr int rounds = 5;
    wherry::fence();  // in-place uses of borrowed data on two streams are the caller's to order
    on_threads(thread_count, [&](int id) {
      const auto layer = [&](int thread) { return piece.extents[0] * thread / thread_count; };
      const wherry::MDRange<3> own{{layer(id), 0, 0},
                                   {layer(id + 1), piece.extents[1], piece.extents[2]}};
      const auto launch = [&](const auto& where) {
        wherry::parallel_for(where, "layers", own, kernel);
      };
      for (int round = 0; round < rounds; ++round)
        has_streams_&& spaces[id] == device_ ? streams_[id](launch) : launch(spaces[id]);
    });
    wherry::fence();
    piece.for_each([&](auto... at) {
      for (int round = 0; round < rounds; ++round)
        piece.expected(at...) = mix(piece.expected(at...), kernel.salt, at...);
    });
  }

  void change_the_limit() {
    is_limited_ = below(3) == 0;
    wherry::set_device_memory_limit(is_limited_ ? 1000 + below(6000) : 0);
  }

  /// Cuts both to one shape. Returns false if they then share elements.
  static bool match(Piece& from, Piece& to) {
    bool is_apart = &from.of != &to.of;
    for (int d = 0; d < 3; ++d) {
      from.extents[d] = to.extents[d] = std::min(from.extents[d], to.extents[d]);
      is_apart |= std::abs(from.first[d] - to.first[d]) >= to.extents[d];
    }
    return is_apart;
  }

  static void expect_derived(const Piece& from, const Piece& to, Word salt) {
    to.for_each([&](auto... at) { to.expected(at...) = mix(from.expected(at...), salt, at...); });
  }

  void derive() {
    Piece from = any_piece();
    Piece to = any_piece();
    if (!match(from, to)) return;
    const Derive kernel{from.accessor(), to.accessor(), static_cast<Word>(random_())};
    wherry::parallel_for(any_space(), "derive", all_of_3d(kernel.to), kernel);
    expect_derived(from, to, kernel.salt);
  }

  /// A call of a graph. It updates `to` if both are the same piece.
  struct Recorded {
    Piece from;
    Piece to;
    Word salt;
    bool is_update;
  };

  /// Most pieces are tracked and survive most resizes, so that a graph is run many times.
  Piece lasting_piece() {
    Subject& subject = below(8) == 0 ? subjects_[below(view_count)] : any_array();
    Piece piece{subject, {}, {}};
    for (int d = 0; d < 3; ++d) {
      const Index room = std::min<Index>(subject.extents[d], 4);
      piece.first[d] = room > 0 ? below(room) : 0;
      piece.extents[d] = room > 0 ? 1 + below(room - piece.first[d]) : 0;
    }
    return piece;
  }

  void record() {
    std::vector<Recorded> calls;
    const auto body = [&] {
      for (Index count = 1 + below(8); count > 0; --count) {
        Recorded call{lasting_piece(), lasting_piece(), static_cast<Word>(random_()), false};
        call.is_update = !match(call.from, call.to);
        const Space space = below(10) == 0 ? any_space() : device_;
        const Update<> update{call.to.accessor(), call.salt};
        if (call.is_update) {
          wherry::parallel_for(space, "update", all_of_3d(update.a), update);
        } else {
          wherry::parallel_for(space, "derive", all_of_3d(update.a),
                               Derive{call.from.accessor(), update.a, call.salt});
        }
        calls.push_back(call);
      }
    };
    graph_.update(body);
    recorded_.swap(calls);
  }

  void replay() {
    const auto is_within = [](const Piece& piece) {
      for (int d = 0; d < 3; ++d) {
        if (piece.first[d] + piece.extents[d] > piece.of.extents[d]) return false;
      }
      return true;
    };
    const auto can_run = [&](const Recorded& call) {
      return is_within(call.from) && is_within(call.to);
    };
    // A refusal would leave some calls done. What the limit has evicted is away all the same.
    if (is_limited_) wherry::set_device_memory_limit(0);
    is_limited_ = false;
    if (!std::all_of(recorded_.begin(), recorded_.end(), can_run)) return;
    const Index steps = below(20) == 0 ? 70 : below(4);
    graph_.run(steps);
    for (Index made = 0; made < steps; ++made) {
      for (const Recorded& call : recorded_)
        expect_derived(call.is_update ? call.to : call.from, call.to, call.salt);
    }
  }

  template <class Values>
  static void expect_holds(const Piece& piece, const Values& values) {
    Index wrong = 0;
    piece.for_each([&](auto... at) { wrong += values(at...) != piece.expected(at...) ? 1 : 0; });
    EXPECT_EQ(wrong, 0);
  }

  static void expect_right(const Piece& piece) {
    expect_holds(piece, wherry::host_read(piece.accessor()));
  }

  void write_on_host(const Piece& piece) {
    const auto host = wherry::host_write(piece.accessor());
    expect_holds(piece, host);
    piece.for_each(
        [&](auto... at) { host(at...) = piece.expected(at...) = static_cast<Word>(random_()); });
  }

  void resize(Subject& subject) {
    Triple extents;
    for (Index& extent : extents) extent = below(50) == 0 ? 0 : Subject::most - below(5);
    subject.array.resize(extents[0], extents[1], extents[2]);
    Piece{subject, {}, subject.extents}.for_each([&](Index i, Index j, Index k) {
      if (i >= extents[0] || j >= extents[1] || k >= extents[2]) subject.at(i, j, k) = 0;
    });
    subject.extents = extents;
  }

  void renew_the_resident() {
    keep_.reset();
    expect_holds({subjects_[0], {}, {6, 7, 8}}, subjects_[0].view);
    expect_holds({subjects_[1], {}, {6, 7, 8}},
                 Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, on_device_));
    keep_.emplace(on_host_, on_device_);
  }

  Space device_;
  bool has_streams_;
  std::vector<Space> spaces_ = wherry::available_spaces();
  std::mt19937_64 random_;
  std::vector<Word> on_host_ = std::vector<Word>(std::size_t{6} * 7 * 8);
  DeviceView<Word***> on_device_{"on_device", 6, 7, 8};
  std::vector<Word> borrowed_on_host_ = on_host_;
  DeviceView<Word***> borrowed_on_device_{"borrowed_on_device", 6, 7, 8};
  std::array<Subject, 8> subjects_;
  std::deque<OwnInstance> streams_;
  bool is_limited_ = false;
  std::optional<wherry::Resident> keep_;
  wherry::Graph graph_{"model", [] {}};
  std::vector<Recorded> recorded_;
};

void take_a_walk(Space space, bool has_streams) {
  const Index steps = from_environment("MODEL_STEPS", 10'000);
  const Index seed = from_environment("MODEL_SEED", 1);
  Walk walk(space, seed, has_streams);
  std::optional<FewPatches> few;
  for (Index step = 0; step < steps; ++step) {
    if (step == steps / 2) few.emplace(32);
    walk.step();
    ASSERT_FALSE(testing::Test::HasFailure()) << "at step " << step << " of seed " << seed;
  }
  walk.expect_all_right();
  EXPECT_TRUE(holds(report_text(),
                    {"evicted from", "written on the host", "conversion", "brought together"}));
  EXPECT_TRUE(holds(report_text(), {"graph \"model\"", space == Space::cuda ? "replayed" : ""}));
  EXPECT_GT(walk.refusals, 0);
  EXPECT_LT(walk.refusals, steps / 10);
}

}  // namespace

TEST_P(Model, RandomCallsOnOneStreamAgreeWithAPlainVector) {
  if (space() == Space::emulated) GTEST_SKIP() << "it has no streams, so the next test is the same";
  take_a_walk(space(), false);
}

TEST_P(Model, RandomCallsAgreeWithAPlainVector) { take_a_walk(space(), true); }
