#pragma once

#include <jobmeta/exchange.hpp>

// How the group commands ask the launcher.
namespace cli {

/// jobmeta::open_exchange(), which loads libpmix only under a launcher that needs it.
jobmeta::Exchange open_exchange(const jobmeta::ExchangeOptions& options);

/// Lets the program that this process is about to become start MPI, or not, on a PMI-1 `descriptor` on which
/// an exchange has already been held.
void relay_pmi(int descriptor);

/// From now on, libpmix's connection outlasts PMIx_Finalize: briefly, or to be inherited by the program that
/// this process becomes. Call it only in a command that starts no other program as a child.
void part_slowly_from_pmix(bool keep_connection);

}  // namespace cli
