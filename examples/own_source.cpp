// Teaches discover() a launcher that jobmeta does not know. The made-up "flock" starts one worker on each
// host:
//   FLOCK_RUN=17 FLOCK_HOSTS=wren,finch,lark FLOCK_WORKER=1 own_source
#include <exception>
#include <iostream>
#include <optional>

#include <jobmeta/discover.hpp>

namespace {

std::optional<jobmeta::LaunchFacts> read_flock(const jobmeta::EnvironmentReader& in) {
  if (!in.has("FLOCK_WORKER")) return std::nullopt;
  const jobmeta::Hostlist names = in.hostlist("FLOCK_HOSTS");
  if (names.empty()) in.fail_expected("FLOCK_HOSTS", "the hosts of all workers");
  const int size = static_cast<int>(names.size());
  jobmeta::Counts one_each;
  one_each.add(1, size);
  return jobmeta::LaunchFacts{.rank = in.index("FLOCK_WORKER"),
                              .size = {size, "FLOCK_HOSTS"},
                              .hosts = {jobmeta::Hosts(names, one_each), "FLOCK_HOSTS"},
                              .ranks_per_turn = 1,
                              .master_address = {names[0], "FLOCK_HOSTS"},
                              .port_key = in.key({"FLOCK_RUN"})};
}

}  // namespace

int main() try {
  // Like an mpirun, flock may run inside a scheduler's job, and torchrun may run inside it.
  const jobmeta::Source flock{
      .name = "flock", .precedence = jobmeta::Precedence::mpi, .read_launch = read_flock};
  const jobmeta::Group group = jobmeta::discover(jobmeta::Environment::current(), {flock});
  std::cout << group.source() << ": rank " << group.rank() << " of " << group.size() << " on "
            << group.self().address() << ", master at " << group.master_endpoint().text() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
