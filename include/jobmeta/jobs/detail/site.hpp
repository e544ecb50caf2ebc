#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/table.hpp"
#include "jobmeta/jobs/detail/journal.hpp"
#include "jobmeta/jobs/detail/shell.hpp"
#include "jobmeta/script/computer.hpp"

namespace jobmeta::inline v0_2::detail {

inline std::shared_ptr<const JobClient> client_of(const Computer& computer) {
  if (auto own = computer.options().client) return own;
  std::vector<std::string_view> names;
  for (const BuiltInClient& client : built_in_clients) {
    if (computer.dialect() != nullptr && computer.dialect()->name == client.name) return client.make();
    names.push_back(client.name);
  }
  if (computer.dialect() != nullptr) {
    throw ValueError(cat({"the scheduler ", excerpt(computer.dialect()->name),
                          " is not built in, so its jobs need a JobClient in ComputerOptions::client"}));
  }
  throw ValueError(
      cat({"nothing tells which scheduler this machine has; in a machine file, set scheduler to one of ",
           join(names, ", ")}));
}

/// A scheduler and the way to it, for as long as one call of the library lasts.
struct Site {
  explicit Site(const Computer& computer)
      : client(client_of(computer)), shell(computer.options().connection), journal(shell, *client) {}

  std::shared_ptr<const JobClient> client;
  Shell shell;
  Journal journal;
};

/// As few queries as it takes: one for each cluster, split only where the ids would not fit in one argument.
inline std::vector<JobQuery> queries_for(const std::vector<JobId>& jobs) {
  constexpr std::size_t most_bytes = 120'000;  // Linux allows 128 KiB.
  struct Batch {
    std::size_t position = 0;
    std::size_t bytes = most_bytes;
  };
  std::vector<JobQuery> queries;
  std::map<std::optional<std::string>, Batch> open;
  for (const JobId& job : jobs) {
    Batch& batch = open[job.cluster];
    if (batch.bytes >= most_bytes) {
      batch = {queries.size(), 0};
      queries.push_back({.cluster = job.cluster});
    }
    queries[batch.position].ids.push_back(job.id);
    batch.bytes += job.id.size() + 1;
  }
  return queries;
}

}  // namespace jobmeta::inline v0_2::detail
