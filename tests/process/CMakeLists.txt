add_executable(scenarios scenarios.cpp)
target_link_libraries(scenarios PRIVATE wherry::wherry)
wherry_enable_warnings(scenarios)

function(wherry_add_scenario name scenario expected)
  add_test(NAME process.${name} COMMAND "${CMAKE_COMMAND}" -E env ${ARGN} $<TARGET_FILE:scenarios> ${scenario})
  set_tests_properties(process.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

wherry_add_scenario(space_from_environment launch
  "ran on emulated, got 2, uploaded 4 bytes" "WHERRY_SPACE= Emulated ")
wherry_add_scenario(blank_space launch "ran on ${wherry_backend}, got 2" "WHERRY_SPACE=")
wherry_add_scenario(unknown_space launch
  "WHERRY_SPACE is \"gpu\", but must be serial, openmp, cuda, emulated or automatic" "WHERRY_SPACE=gpu")
if(NOT wherry_backend STREQUAL "cuda")
  wherry_add_scenario(missing_space launch
    "WHERRY_SPACE asks for cuda, but this build has only .* and emulated.*-DWHERRY_BACKEND=cuda" "WHERRY_SPACE=cuda")
endif()
wherry_add_scenario(mismatch_from_environment launch
  "error: .*copies are off" WHERRY_SPACE=emulated WHERRY_MISMATCH=ERROR)
wherry_add_scenario(unknown_mismatch launch
  "WHERRY_MISMATCH is \"no\", but must be copy, warn or error" WHERRY_MISMATCH=no)
wherry_add_scenario(calls_override_environment override
  "ran on emulated, got 2" WHERRY_SPACE=gpu WHERRY_MISMATCH=error)
wherry_add_scenario(uninitialised uninitialised "\"increment\".* between Kokkos::initialize and Kokkos::finalize")

add_test(NAME process.arrays_outlive_kokkos COMMAND scenarios outlive)
