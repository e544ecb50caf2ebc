#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/flux.hpp"
#include "jobmeta/jobs/clients/local.hpp"
#include "jobmeta/jobs/clients/lsf.hpp"
#include "jobmeta/jobs/clients/pbs.hpp"
#include "jobmeta/jobs/clients/sge.hpp"
#include "jobmeta/jobs/clients/slurm.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

struct BuiltInClient {
  std::string_view name;  // That of its dialect.
  std::shared_ptr<const JobClient> (*make)();
};

template <class Client>
std::shared_ptr<const JobClient> make_client() {
  return std::make_shared<Client>();
}

inline constexpr std::array built_in_clients{
    BuiltInClient{"slurm", make_client<slurm::Client>},
    BuiltInClient{"pbspro", make_client<pbs::Client>},
    BuiltInClient{"torque", make_client<pbs::TorqueClient>},
    BuiltInClient{"lsf", make_client<lsf::Client>},
    BuiltInClient{"sge", make_client<sge::Client>},
    BuiltInClient{"flux", make_client<flux::Client>},
    BuiltInClient{"local", make_client<local::Client>},
};

}  // namespace detail

/// The client of a built-in scheduler, for a dialect of your own that is a variant of it. Throws ValueError
/// for any other name.
[[nodiscard]] inline std::shared_ptr<const JobClient> built_in_client(TextView scheduler) {
  return detail::choose("scheduler", scheduler, detail::built_in_clients).make();
}

}  // namespace jobmeta::inline v0_2
