add_executable(scenarios scenarios.cpp)
target_link_libraries(scenarios PRIVATE wherry::wherry)
wherry_enable_warnings(scenarios)

function(wherry_add_scenario name scenario expected)
  add_test(NAME process.${name} COMMAND "${CMAKE_COMMAND}" -E env ${ARGN} "${CMAKE_COMMAND}"
    "-DPROGRAM=$<TARGET_FILE:scenarios>" -DSCENARIO=${scenario} "-DEXPECTED=${expected}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake")
endfunction()

wherry_add_scenario(space_from_environment launch
  "ran on emulated, got 2, uploaded 4 bytes" "WHERRY_SPACE= Emulated ")
wherry_add_scenario(automatic_space launch
  "Where:.*1 call on " WHERRY_SPACE=automatic WHERRY_REPORT=1)
wherry_add_scenario(blank_space launch "ran on ${wherry_backend}, got 2" "WHERRY_SPACE=")
wherry_add_scenario(unknown_space launch
  "WHERRY_SPACE is \"gpu\", but must be serial, openmp, cuda, emulated or automatic" "WHERRY_SPACE=gpu")
if(NOT wherry_backend STREQUAL "cuda")
  wherry_add_scenario(missing_space launch
    "WHERRY_SPACE asks for cuda, but this build has only .* and emulated.*-DWHERRY_BACKEND=cuda" "WHERRY_SPACE=cuda")
endif()
wherry_add_scenario(mismatch_from_environment launch
  "error: .*copies are off" WHERRY_SPACE=emulated WHERRY_MISMATCH=ERROR)
if(NOT wherry_kokkos_has_cuda)
  set(line "[^\n]*\n")
  string(REPEAT "${line}" 3 three_lines)
  wherry_add_scenario(warnings_fit_one_screen many
    "^wherry: warning: 103 findings${line}${line}  4 kB in 100 calls: workunit .often${line}  2 kB in 1 call: workunit .large${line}  40 bytes${line}Copies of Views that name no memory space${line}${three_lines}  and 97 more\nAny${line}${three_lines}$"
    WHERRY_SPACE=emulated WHERRY_MISMATCH=warn)
endif()
wherry_add_scenario(unknown_mismatch launch
  "WHERRY_MISMATCH is \"no\", but must be copy, warn or error" WHERRY_MISMATCH=no)
wherry_add_scenario(calls_override_environment override
  "ran on emulated, got 2" WHERRY_SPACE=gpu WHERRY_MISMATCH=error)
wherry_add_scenario(uninitialised uninitialised "\"increment\".* between Kokkos::initialize and Kokkos::finalize")

wherry_add_scenario(resident_destructor_aborts breach
  "written directly .*a Resident could not be released, so the program ends")

wherry_add_scenario(memory_limit_fits launch "got 2" WHERRY_SPACE=emulated "WHERRY_DEVICE_MEMORY= 0.004 KB ")
wherry_add_scenario(memory_limit_binds launch
  "needs 4 bytes .* of the 3 bytes that WHERRY_DEVICE_MEMORY" WHERRY_SPACE=emulated WHERRY_DEVICE_MEMORY=3)
foreach(value lots -1 0 1e9 "2 GiBs" 1.5)
  string(MAKE_C_IDENTIFIER "${value}" name)
  wherry_add_scenario(bad_memory_limit.${name} launch
    "WHERRY_DEVICE_MEMORY is \"${value}\", but must be a positive size" "WHERRY_DEVICE_MEMORY=${value}")
endforeach()

wherry_add_scenario(text_report launch
  "1 upload \\(4 bytes\\) for workunit \"increment\"" WHERRY_SPACE=emulated "WHERRY_REPORT= 1")
wherry_add_scenario(unknown_report launch
  "WHERRY_REPORT is \"yes\", but must be 0, 1 or a path that ends in .json" WHERRY_REPORT=yes)
wherry_add_scenario(unwritable_report launch
  "names \"no/such/folder.json\", which cannot be written" WHERRY_REPORT=no/such/folder.json)
wherry_add_scenario(report_of_each_rank launch
  "names \"no/such/folder.3.json\"" WHERRY_REPORT=no/such/folder.json PMIX_RANK=3)
add_test(NAME process.json_report COMMAND "${CMAKE_COMMAND}"
  "-DPROGRAM=$<TARGET_FILE:scenarios>" -P "${CMAKE_CURRENT_SOURCE_DIR}/json_report.cmake")

add_test(NAME process.arrays_outlive_kokkos COMMAND scenarios outlive)

add_executable(lifetimes lifetimes.cpp)
target_link_libraries(lifetimes PRIVATE wherry::wherry)
wherry_enable_warnings(lifetimes)
add_test(NAME process.fork COMMAND lifetimes fork)
# Later versions refuse a second run themselves, and so does the Cuda space.
if(Kokkos_VERSION VERSION_LESS 3.7 AND NOT wherry_kokkos_has_cuda)
  add_test(NAME process.second_run COMMAND lifetimes second_run)
endif()
# A sanitizer keeps freed memory, and ends the process when it finds no more.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(name growth idle_buffers checks)
    add_test(NAME process.memory.${name} COMMAND lifetimes ${name})
  endforeach()
endif()
