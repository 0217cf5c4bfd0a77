# A project with a Kokkos of its own, whose variables are out of sight.
cmake_minimum_required(VERSION 3.22)
project(other_kokkos CXX)

function(find_own_kokkos)
  find_package(Kokkos REQUIRED)
endfunction()
find_own_kokkos()
find_package(wherry REQUIRED)
