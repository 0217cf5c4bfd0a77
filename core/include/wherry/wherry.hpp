#pragma once

#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/diagnostics/transfers.hpp>
#include <wherry/launch/parallel_for.hpp>
#include <wherry/launch/parallel_reduce.hpp>
#include <wherry/launch/parallel_scan.hpp>
#include <wherry/launch/policies.hpp>
#include <wherry/launch/with_views.hpp>
#include <wherry/memory/accessors.hpp>
#include <wherry/memory/array.hpp>
#include <wherry/memory/get.hpp>
#include <wherry/memory/pools.hpp>
#include <wherry/soa/map.hpp>
#include <wherry/soa/soa.hpp>
#include <wherry/space/space.hpp>
