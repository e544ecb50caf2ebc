#pragma once

// Asks the launcher for what the environment does not say, and passes bytes between ranks. Needs only
// jobmeta::core, and speaks PMI-1; pmix.hpp adds PMIx, and mpi.hpp adds MPI.
#include "jobmeta/group.hpp"
#include "jobmeta/group/exchange/exchange.hpp"
#include "jobmeta/group/exchange/launcher.hpp"
