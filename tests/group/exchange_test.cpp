#include <sys/socket.h>

#include <array>
#include <chrono>

#include <jobmeta/exchange.hpp>

#include "support/pmi_launcher.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// What `program(exchange, rank)` gives on each of three ranks.
template <class Program>
Strings on_three_ranks(const Program& program) {
  const PmiLauncher launcher({"b", "a", "b"});
  return launcher.launch([&](std::size_t rank) {
    Exchange exchange = open_exchange_core(launcher.options(rank));
    return program(exchange, static_cast<int>(rank));
  });
}

/// The error of a rank whose launcher has said `text`, and no more.
std::string error_after_hearing(std::string_view text) {
  std::array<int, 2> pair{};
  REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) == 0);
  const detail::Descriptor ranks_end(pair[0]);
  const detail::Descriptor launchers_end(pair[1]);
  REQUIRE(detail::write_all(pair[1], text));
  ::shutdown(pair[1], SHUT_WR);
  const ExchangeOptions options{.environment = environment(cat({"PMI_RANK=0 PMI_SIZE=2 PMI_FD=", pair[0]}))};
  return message_of<SchedulerError>([&] { static_cast<void>(open_exchange_core(options)); });
}

TEST_CASE("an exchange gives the complete group", "[group]") {
  const Strings places = on_three_ranks([](const Exchange& exchange, int /*rank*/) {
    const Group group = exchange.group();
    return cat({group.rank(), "/", group.size(), " ", *group.local_rank(), "/", *group.local_size(), " node ",
                *group.node_index(), " of ", listed(group.hosts()), " master ", *group.master_address()});
  });
  CHECK(places == Strings{"0/3 0/2 node 0 of b:2 a:1 master b", "1/3 0/1 node 1 of b:2 a:1 master b",
                          "2/3 1/2 node 0 of b:2 a:1 master b"});
}

TEST_CASE("all ranks take rank 0's master", "[group]") {
  const PmiLauncher launcher({"a", "b"});
  const Strings given{"JOBMETA_USE_MASTER_ADDR=fd00::1 JOBMETA_USE_MASTER_PORT=99",
                      "JOBMETA_USE_MASTER_PORT=7"};
  CHECK(launcher.launch([&](std::size_t rank) {
    return open_exchange_core(launcher.options(rank, given[rank])).group().master_endpoint().text();
  }) == Strings(2, "[fd00::1]:99"));
}

TEST_CASE("an exchange keeps what discovery knows of the job", "[group]") {
  const PmiLauncher launcher({"a", "b"});
  const std::string job = "SLURM_JOB_ID=12 SLURM_JOB_NODELIST=a,b,c";
  const Group known = discover(launcher.options(0, job).environment);
  CHECK(launcher.launch([&](std::size_t rank) {
    const Group group = open_exchange_core(launcher.options(rank, job)).group();
    return cat({group.name(), " ", group.allocation().hosts.size(), " ", *group.master_port()});
  }) == Strings(2, cat({"slurm-12 3 ", known.master_port().value()})));
}

TEST_CASE("any bytes of any length are broadcast from any rank", "[group]") {
  std::string bytes;
  for (int i = 0; i < 600; ++i) bytes += static_cast<char>(i);
  for (const std::size_t length : {0U, 1U, 8U, 9U, 10U, 40U, 600U}) {
    const int root = static_cast<int>(length % 3);
    CHECK(on_three_ranks([&](Exchange& exchange, int rank) {
            return exchange.broadcast(rank == root ? bytes.substr(0, length) : "ignored", root);
          }) == Strings(3, bytes.substr(0, length)));
  }
}

TEST_CASE("all_gather gives every rank's bytes in order", "[group]") {
  const Strings given{"", "3:a\nb", ""};
  CHECK(on_three_ranks([&](Exchange& exchange, int rank) {
          return exchange.all_gather(given[static_cast<std::size_t>(rank)]) == given ? "same" : "different";
        }) == Strings(3, "same"));
}

TEST_CASE("the launcher's work grows with the number of ranks, not with its square", "[group]") {
  PmiLauncher launcher(Strings(40, "a"));
  CHECK(launcher.launch([&](std::size_t rank) {
    return listed(open_exchange_core(launcher.options(rank)).group().hosts());
  }) == Strings(40, "a:40"));
  CHECK(launcher.count("get") < 40 * 10);
}

TEST_CASE("one rank's fault is thrown on all", "[group]") {
  CHECK(on_three_ranks([](Exchange& exchange, int rank) {
          if (rank > 0) exchange.fail(cat({"GPU ", rank, " is missing"}));
          return exchange.broadcast("id");
        }) == Strings(3, "rank 1: GPU 1 is missing"));
  CHECK(on_three_ranks([](Exchange& exchange, int rank) {
          return exchange.broadcast("id", rank == 2 ? 3 : 0);
        }) == Strings(3, "rank 2: root: expected 0 to 2, found 3"));
  CHECK(on_three_ranks([](Exchange& exchange, int /*rank*/) {
          return exchange.broadcast(std::string(limits::exchange_rank_bytes + 1, 'x'), 1);
        }) == Strings(3, "rank 1: 1048577 bytes are over the limit of 1048576 for one rank"));
  CHECK(on_three_ranks([](Exchange& exchange, int rank) {
          return rank == 2 ? exchange.all_gather("x").front() : exchange.broadcast("x");
        }) == Strings(3, "rank 2 called all_gather, but rank 0 called broadcast from rank 0"));
}

TEST_CASE("an exchange goes on after a shared fault", "[group]") {
  CHECK(on_three_ranks([](Exchange& exchange, int rank) {
          const auto fault =
              error_of<InputError>([&] { rank == 0 ? exchange.fail("no") : exchange.barrier(); });
          return exchange.broadcast(fault ? "on" : "no fault", 2);
        }) == Strings(3, "on"));
}

TEST_CASE("one rank's bad environment is thrown on all", "[group]") {
  const PmiLauncher launcher({"a", "b"});
  CHECK(launcher.launch([&](std::size_t rank) {
    return open_exchange_core(launcher.options(rank, rank == 1 ? "JOBMETA_USE_MASTER_PORT=x" : ""))
        .group()
        .name();
  }) == Strings(2, "rank 1: JOBMETA_USE_MASTER_PORT: expected a port from 1 to 65535, found \"x\""));
}

TEST_CASE("a rank stops waiting for one that never comes", "[group]") {
  const PmiLauncher launcher({"a", "b"});
  ExchangeOptions options = launcher.options(0);
  options.time_limit = std::chrono::milliseconds(20);
  CHECK_FAILS(open_exchange_core(options), SchedulerError, "did not all answer within 20 ms");
}

TEST_CASE("a second exchange never reads the first one's bytes", "[group]") {
  PmiLauncher launcher({"a", "b"});
  launcher.hangs_up_after_finalize = false;
  for (const char* bytes : {"first", "second", "third"}) {
    CHECK(launcher.launch([&](std::size_t rank) {
      return open_exchange_core(launcher.options(rank)).broadcast(bytes);
    }) == Strings(2, bytes));
  }
}

TEST_CASE("close tells whether the launcher goes on serving the task", "[group]") {
  for (const bool hangs_up : {true, false}) {
    PmiLauncher launcher({"a", "b"});
    launcher.hangs_up_after_finalize = hangs_up;
    CHECK(launcher.launch([&](std::size_t rank) {
      return open_exchange_core(launcher.options(rank)).close() ? "served" : "hung up";
    }) == Strings(2, hangs_up ? "hung up" : "served"));
    if (hangs_up) CHECK_FAILS(open_exchange_core(launcher.options(0)), SchedulerError, "has closed PMI_FD");
  }
}

TEST_CASE("an exchange takes leave of the launcher unless it is released", "[group]") {
  PmiLauncher launcher({"a", "b"});
  const Strings descriptors = launcher.launch([&](std::size_t rank) {
    Exchange exchange = open_exchange_core(launcher.options(rank));
    return rank == 0 ? cat({exchange.release().value()}) : "";
  });
  CHECK(descriptors[0] == launcher.options(0).environment.get("PMI_FD"));
  CHECK(launcher.count("finalize") == 1);
}

TEST_CASE("a group of one needs no launcher", "[group]") {
  Exchange exchange = open_exchange_core({.environment = Environment()});
  CHECK(exchange.group().source() == "single");
  CHECK(exchange.broadcast("id") == "id");
  CHECK(exchange.all_gather("") == Strings{""});
  CHECK_FAILS(exchange.fail("no GPU"), InputError, "rank 0: no GPU");
  CHECK_FAILS(exchange.broadcast("id", 1), ValueError, "root: expected 0 to 0");
  CHECK(exchange.close());
  CHECK_FAILS(exchange.barrier(), ValueError, "closed");
}

TEST_CASE("only the launcher that numbered this process is asked", "[group]") {
  PmiLauncher launcher({"a", "b"});
  const std::string worker = "TORCHELASTIC_RUN_ID=1 RANK=0 WORLD_SIZE=4";
  CHECK_FAILS(open_exchange_core(launcher.options(0, worker)), NoAnswerError,
              "\"torchrun\" offers this process neither");
  CHECK(launcher.count("init") == 0);
  CHECK_FAILS(open_exchange_core({.environment = environment("PMIX_RANK=1 PMIX_NAMESPACE=7")}), NoAnswerError,
              "built without jobmeta::pmix");
}

TEST_CASE("nothing is written to a PMI_FD that has become a file", "[group]") {
  const Folder folder;
  const detail::Descriptor file(::open(folder.write("results", "").c_str(), O_WRONLY));
  const std::string task = cat({"PMI_RANK=0 PMI_SIZE=2 PMI_FD=", file.number()});
  CHECK_FAILS(open_exchange_core({.environment = environment(task)}), NoAnswerError,
              "neither PMI-1 nor PMIx");
  CHECK(read(folder / "results").empty());
}

TEST_CASE("a launcher that does not speak PMI-1 is quoted", "[group]") {
  CHECK_HAS(error_after_hearing("hello\n"),
            "expected cmd=response_to_init from the launcher, found \"hello\"");
  CHECK_HAS(error_after_hearing("cmd=response_to_init rc=-1\n"), "expected rc=0");
  CHECK_HAS(error_after_hearing(std::string(9000, 'x')), "expected a line of PMI-1");
  CHECK_HAS(error_after_hearing("cmd=resp"), "has closed PMI_FD");
}

}  // namespace
}  // namespace test
