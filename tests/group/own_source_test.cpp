#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// A source that says `facts` wherever OWN is set.
Source launcher_saying(const LaunchFacts& facts, Precedence precedence = Precedence::mpi) {
  const auto read_launch = [facts](const EnvironmentReader& in) {
    return in.has("OWN") ? std::optional(facts) : std::nullopt;
  };
  return {.name = "own", .precedence = precedence, .read_launch = read_launch, .fingerprint = {"OWN"}};
}

const LaunchFacts second_of_four{.rank = {1, "OWN_RANK"}, .size = {4, "OWN_SIZE"}};

TEST_CASE("a program's own source takes its place by precedence", "[group]") {
  const auto winner = [](const char* variables) {
    return discover(environment(variables), {launcher_saying(second_of_four)}).source();
  };
  CHECK(winner("") == "single");
  CHECK(winner("OWN=1") == "own");
  CHECK(winner("OWN=1 PALS_RANKID=7") == "own");
  CHECK(winner("OWN=1 RANK=0 WORLD_SIZE=8 TORCHELASTIC_RUN_ID=x") == "torchrun");
  CHECK(winner("OWN=1 RANK=0 WORLD_SIZE=8 TORCHELASTIC_RUN_ID=x JOBMETA_USE_SOURCE=own") == "own");
  CHECK(winner("OWN=1 OMPI_COMM_WORLD_RANK=1") == "own");
  CHECK_FAILS(winner("OWN=1 OMPI_COMM_WORLD_RANK=2"), InputError,
              "own says rank 1 (OWN_RANK) of 4 (OWN_SIZE), but openmpi");
  CHECK(discovered("OWN=1").source() == "single");
}

TEST_CASE("a program's own source can replace a built-in one", "[group]") {
  const Environment pals{{"PALS_RANKID", "7"}};
  CHECK(discover_core(pals, {Source{.name = "pals"}}).source() == "single");
  CHECK_FAILS(discover_core(pals, {Source{.name = "single"}}), ValueError,
              "a source cannot be called \"single\"");
}

TEST_CASE("a source's hosts and turns give every rank's place", "[group]") {
  LaunchFacts facts = second_of_four;
  facts.hosts.value = Hosts(Hostlist("a,b"), Counts("2(x2)"));
  facts.ranks_per_turn = 1;
  const auto group = [&] { return discover({{"OWN", "1"}}, {launcher_saying(facts)}); };
  CHECK(group().self().host == "b");
  CHECK(group().member(2).host == "a");
  facts.ranks_per_turn = LaunchFacts::in_blocks;
  CHECK(group().member(2).host == "b");
  facts.local_rank.value = 0;  // In blocks, rank 1 would be the second on its host.
  CHECK_FALSE(group().member(2).host);
}

TEST_CASE("a source's numbers are checked", "[group]") {
  const auto with = [](const LaunchFacts& facts) {
    return discover({{"OWN", "1"}}, {launcher_saying(facts)});
  };
  CHECK_FAILS(with({.rank = {-1}}), InputError, "own is -1, which is less than 0");
  CHECK_FAILS(with({.rank = {4, "R"}, .size = {4, "S"}}), InputError, "R is 4, which does not fit S");
  CHECK_FAILS(with({.rank = {0}, .size = {1}, .master_port = {0}}), InputError, "expected a port");
  CHECK_FAILS(with({.size = {4, "S"}, .local_rank = {9, "L"}}), InputError, "L is 9, which does not fit S");
  const Fact<Hosts> hosts{Hosts(Hostlist("a,b"), Counts("3(x2)")), "H"};
  CHECK_FAILS(with({.node_index = {7}, .hosts = hosts}), InputError, "the number of hosts in H, which is 2");
  CHECK_FAILS(with({.node_count = {3}, .hosts = hosts}), InputError, "the number of hosts in H, which is 2");
  CHECK_FAILS(with({.size = {4}, .hosts = hosts}), InputError, "the number of slots in H, which is 6");
  CHECK(with({.rank = {0}, .is_hearsay = true}).rank() == 0);
}

TEST_CASE("a program's own scheduler gives the allocation, and shows up stale launches", "[group]") {
  const Folder folder;
  const auto read_job = [](const EnvironmentReader& in, ProcessRole /*role*/) {
    AllocationFacts job{
        .job_id = in.word("QUEUE_JOB").value, .port_key = in.key({"QUEUE_JOB"}), .launcher = "qrun"};
    read_node_file(in, "QUEUE_NODES", NodeFileFormat::line_per_slot, job);
    return std::optional(job);
  };
  const Source queue{.name = "queue", .read_allocation = read_job, .task_pid_variable = "QUEUE_PID"};
  const Environment variables = Environment{
      {"QUEUE_JOB", "5"},
      {"QUEUE_NODES", folder.write("nodes", "a\na\nb\n")},
      {"QUEUE_PID", "50"},
      {"OWN", "1"}}.set_proc_directory(folder.path());
  const std::vector<Source> sources{queue, launcher_saying(second_of_four)};

  const Group launched = discover(variables, sources);
  CHECK(launched.size() == 4);
  CHECK(launched.name() == "queue-5");
  CHECK(listed(launched.allocation().hosts) == "a:2 b:1");

  folder.write("50/environ", "OWN=1");
  const Group script = discover(variables, sources);
  CHECK(script.size() == 1);
  CHECK(script.master_port() == launched.master_port());
  CHECK_HAS(script.notes().at(0), "3 slots, but this is one process: qrun");
}

}  // namespace
}  // namespace test
