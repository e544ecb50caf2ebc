#pragma once

#include <optional>
#include <utility>

#include "jobmeta/group/exchange/detail/opening.hpp"
#include "jobmeta/group/exchange/exchange.hpp"

namespace jobmeta::inline v0_2 {

/// open_exchange() for programs that link only jobmeta::core. It speaks PMI-1, as Hydra, Flux and `srun
/// --mpi=pmi2` do, and serves a group of one. Collective. Throws NoAnswerError under any other launcher.
[[nodiscard]] inline Exchange open_exchange_core(const ExchangeOptions& options = {}) {
  const detail::Opening opening(options);
  if (std::optional<Exchange> exchange = opening.without_library()) return *std::move(exchange);
  if (opening.offers_pmix())
    opening.refuse("it speaks PMIx, and this program was built without jobmeta::pmix");
  opening.refuse_unserved();
}

}  // namespace jobmeta::inline v0_2
