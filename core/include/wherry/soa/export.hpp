#pragma once

#include <wherry/soa/detail/convert.hpp>

namespace wherry::detail {

template <class Result, class... Outputs>
KOKKOS_FORCEINLINE_FUNCTION void export_results(const Result& result, Outputs*... outputs) {
  using Parts = Split<Result, Element<Outputs>...>;
  static_assert(Parts::counts_agree && Parts::types_agree,
                "WHERRY_EXPORT_SOA: there must be one result type for each result of the function, "
                "to which it converts");
  static_assert((std::is_same_v<Outputs, Element<Outputs>> && ...),
                "WHERRY_EXPORT_SOA: a result type cannot be const, and a complex one is Kokkos's");
  if constexpr (Parts::counts_agree && Parts::types_agree) put_each(Parts::of(result), *outputs...);
}

}  // namespace wherry::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name types

/// Defines a C function that calls a functor and stores each of its results through a pointer.
///
/// The function is `extern "C" void symbol(R1*, R2*, ..., A1, A2, ...)`. Both host and device code
/// can call it. Use the macro at namespace scope.
/// @param symbol The name of the function.
/// @param Functor A functor type, which is called as `Functor{}(a1, a2, ...)`.
/// @param results The 1 to 16 result types, in parentheses. A type with a comma needs an alias.
/// @param arguments The 1 to 16 argument types, in parentheses.
/// @ingroup maps
/// @hideinitializer
/// @par Example
/// @snippet maps_test.cpp AddSub
/// @snippet maps_test.cpp WHERRY_EXPORT_SOA
#define WHERRY_EXPORT_SOA(symbol, Functor, results, arguments)                           \
  extern "C" __attribute__((used, visibility("default"))) KOKKOS_FUNCTION void symbol(   \
      WHERRY_EACH(WHERRY_RESULT_PARAMETER, results),                                     \
      WHERRY_EACH(WHERRY_ARGUMENT_PARAMETER, arguments)) {                               \
    ::wherry::detail::export_results(Functor{}(WHERRY_EACH(WHERRY_ARGUMENT, arguments)), \
                                     WHERRY_EACH(WHERRY_RESULT, results));               \
  }

/// @cond
#define WHERRY_RESULT(n, type) wherry_result_##n
#define WHERRY_ARGUMENT(n, type) wherry_argument_##n
#define WHERRY_RESULT_PARAMETER(n, type) type* wherry_result_##n
#define WHERRY_ARGUMENT_PARAMETER(n, type) type wherry_argument_##n
// NOLINTEND(bugprone-macro-parentheses)

// `m(n, type)` for each type of a list, with a number of its own.
#define WHERRY_EACH(m, list) WHERRY_EACH_OF(m, WHERRY_WITHOUT_PARENTHESES list)
#define WHERRY_WITHOUT_PARENTHESES(...) __VA_ARGS__
#define WHERRY_EACH_OF(m, ...)                                                                     \
  WHERRY_SEVENTEENTH(__VA_ARGS__, WHERRY_EACH_16, WHERRY_EACH_15, WHERRY_EACH_14, WHERRY_EACH_13,  \
                     WHERRY_EACH_12, WHERRY_EACH_11, WHERRY_EACH_10, WHERRY_EACH_9, WHERRY_EACH_8, \
                     WHERRY_EACH_7, WHERRY_EACH_6, WHERRY_EACH_5, WHERRY_EACH_4, WHERRY_EACH_3,    \
                     WHERRY_EACH_2, WHERRY_EACH_1, none)                                           \
  (m, __VA_ARGS__)
#define WHERRY_SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen
#define WHERRY_EACH_1(m, type) m(1, type)
#define WHERRY_EACH_2(m, type, ...) m(2, type), WHERRY_EACH_1(m, __VA_ARGS__)
#define WHERRY_EACH_3(m, type, ...) m(3, type), WHERRY_EACH_2(m, __VA_ARGS__)
#define WHERRY_EACH_4(m, type, ...) m(4, type), WHERRY_EACH_3(m, __VA_ARGS__)
#define WHERRY_EACH_5(m, type, ...) m(5, type), WHERRY_EACH_4(m, __VA_ARGS__)
#define WHERRY_EACH_6(m, type, ...) m(6, type), WHERRY_EACH_5(m, __VA_ARGS__)
#define WHERRY_EACH_7(m, type, ...) m(7, type), WHERRY_EACH_6(m, __VA_ARGS__)
#define WHERRY_EACH_8(m, type, ...) m(8, type), WHERRY_EACH_7(m, __VA_ARGS__)
#define WHERRY_EACH_9(m, type, ...) m(9, type), WHERRY_EACH_8(m, __VA_ARGS__)
#define WHERRY_EACH_10(m, type, ...) m(10, type), WHERRY_EACH_9(m, __VA_ARGS__)
#define WHERRY_EACH_11(m, type, ...) m(11, type), WHERRY_EACH_10(m, __VA_ARGS__)
#define WHERRY_EACH_12(m, type, ...) m(12, type), WHERRY_EACH_11(m, __VA_ARGS__)
#define WHERRY_EACH_13(m, type, ...) m(13, type), WHERRY_EACH_12(m, __VA_ARGS__)
#define WHERRY_EACH_14(m, type, ...) m(14, type), WHERRY_EACH_13(m, __VA_ARGS__)
#define WHERRY_EACH_15(m, type, ...) m(15, type), WHERRY_EACH_14(m, __VA_ARGS__)
#define WHERRY_EACH_16(m, type, ...) m(16, type), WHERRY_EACH_15(m, __VA_ARGS__)
/// @endcond
