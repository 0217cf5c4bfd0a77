# Checks the text of the PTX file, which exports addsub.

file(READ "${PTX}" text)
set(gap "[ \t\n]*")
set(parameters "")
foreach(type b64 b64 b32 b32)
  string(APPEND parameters "${gap}\\.param \\.${type} [a-z_0-9]+,?")
endforeach()
if(NOT text MATCHES "\\.visible \\.func addsub\\(${parameters}${gap}\\)${gap}{([^}]*)}")
  message(FATAL_ERROR "No visible addsub with two .b64 and two .b32 parameters in:\n${text}")
endif()
set(body "${CMAKE_MATCH_1}")

string(REGEX MATCHALL "st\\.[a-z0-9.]+" stores "${body}")
if(NOT stores STREQUAL "st.u32;st.f32")
  message(FATAL_ERROR "addsub must have one st.u32 and one st.f32, but is:${body}")
endif()
if(body MATCHES "\\.local|call")
  message(FATAL_ERROR "addsub uses local memory or calls out:${body}")
endif()

# Anything else that is visible would clash when two such files are linked.
string(REGEX MATCHALL "\\.visible[^\n]*" visible "${text}")
if(NOT visible STREQUAL ".visible .func addsub(")
  message(FATAL_ERROR "More than addsub is visible: ${visible}")
endif()

# A few pointers of Kokkos's do no harm.
if(text MATCHES "\n\\.const [^\n]*\\[[0-9]+\\]")
  message(FATAL_ERROR "The file has an array in constant memory:${CMAKE_MATCH_0}")
endif()
