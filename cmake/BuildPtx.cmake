# The build step of wherry_add_ptx. SETTINGS sets nvcc, flags, source, ptx and depfile.
#
# Relocatable device code is no choice here: Kokkos would have to be built for it, and its globals
# would clash between two files. So all stays local, and then the C functions are made visible.

include("${SETTINGS}")
cmake_path(GET ptx PARENT_PATH folder)
file(MAKE_DIRECTORY "${folder}")
execute_process(COMMAND "${nvcc}" -x cu -ptx --extended-lambda --expt-relaxed-constexpr
  -Xcompiler -fopenmp ${flags} -MD -MF "${depfile}" -o "${ptx}" "${source}" COMMAND_ERROR_IS_FATAL ANY)

file(READ "${ptx}" text)
string(REGEX MATCHALL "\n\\.func [A-Za-z0-9_]+" functions "${text}")
list(FILTER functions EXCLUDE REGEX " (_Z|__(cuda|internal|nv)_)")  # of C++, and of the toolkit
if(NOT functions)
  file(REMOVE "${ptx}")
  message(FATAL_ERROR "${source} exports no function. Use WHERRY_EXPORT_SOA in it.")
endif()
foreach(function IN LISTS functions)
  string(REPLACE "\n.func " "" name "${function}")
  string(REGEX REPLACE "\n(\\.func ${name}[\n(])" "\n.visible \\1" text "${text}")
endforeach()

# Kokkos's buffer for large functors would take half of a program's constant memory.
set(buffer "[A-Za-z0-9_]*kokkos_impl_cuda_constant_memory_buffer")
string(REGEX REPLACE "\n\\.const [^\n]* ${buffer}[^\n]*" "" without_buffer "${text}")
if(NOT without_buffer MATCHES "${buffer}")
  set(text "${without_buffer}")
endif()
file(WRITE "${ptx}" "${text}")
