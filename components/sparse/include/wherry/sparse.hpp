#pragma once

#include <wherry/sparse/matrix_market.hpp>
#include <wherry/sparse/options.hpp>
#include <wherry/sparse/pattern.hpp>
#include <wherry/sparse/report.hpp>
#include <wherry/sparse/solver.hpp>
#include <wherry/wherry.hpp>
