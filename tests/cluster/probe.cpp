// Runs on every rank of a launch, and fails unless what its arguments name works, in that order:
//
//   discovery  Discovery agrees with MPI, and every rank can connect to the master. This is the default.
//   launcher   An Exchange through the launcher, without MPI.
//   mpi        An Exchange through MPI.
//   both       That Exchange through the launcher stays open while MPI starts and ends.
//   torch      Every rank connects to rank 0, by PyTorch's variables alone.
//   agree      Those variables agree with MPI.
//
// With `late` it does fail: rank 0 opens an Exchange through MPI that the others never join.
#include <netdb.h>
#include <sys/socket.h>

#include <chrono>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <jobmeta/mpi.hpp>
#include <jobmeta/pmix.hpp>

namespace {

using jobmeta::detail::cat;
using jobmeta::detail::Descriptor;

void expect(bool holds, const std::string& what) {
  if (!holds) throw jobmeta::Error(what);
}

template <class T>
void expect_right_or_unknown(const std::optional<T>& found, const std::optional<T>& truth,
                             const std::string& what) {
  expect(!found || found == truth, "discovery has the wrong " + what);
}

template <class Action>
void expect_failure(const Action& action, const std::string& message) {
  try {
    action();
  } catch (const jobmeta::Error& error) {
    return expect(error.what() == message, cat({"expected \"", message, "\", found \"", error.what(), "\""}));
  }
  expect(false, "nothing threw: " + message);
}

std::string variable(const char* name) { return jobmeta::Environment::current().get(name).value_or(""); }
std::string own_host() { return jobmeta::Environment::current().host_name().value(); }

MPI_Comm world() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) MPI_Init(nullptr, nullptr);
  return MPI_COMM_WORLD;
}

/// Rank 0 listens on the master's address, which must be its own, and the others try until it does.
void meet(const jobmeta::Endpoint& master, int rank, int size) {
  addrinfo wanted{};
  wanted.ai_family = AF_INET;
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* address = nullptr;
  expect(getaddrinfo(master.host.c_str(), std::to_string(master.port).c_str(), &wanted, &address) == 0,
         "cannot resolve the master");
  if (rank == 0) {
    const Descriptor own(socket(AF_INET, SOCK_STREAM, 0));
    const int on = 1;
    setsockopt(own.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    expect(bind(own.number(), address->ai_addr, address->ai_addrlen) == 0 && listen(own.number(), 64) == 0,
           "cannot listen on " + master.text());
    for (int i = 1; i < size; ++i) close(accept(own.number(), nullptr, nullptr));
  }
  for (int attempt = 0; rank != 0; ++attempt) {
    const Descriptor own(socket(AF_INET, SOCK_STREAM, 0));
    if (connect(own.number(), address->ai_addr, address->ai_addrlen) == 0) break;
    expect(attempt < 3000, "cannot reach " + master.text());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  freeaddrinfo(address);
}

void meet_in_turn(const jobmeta::Group& group) {
  meet(group.master_endpoint(), group.rank(), group.size());
  MPI_Barrier(MPI_COMM_WORLD);
}

void check_discovery(const jobmeta::Group& full) {
  const jobmeta::Group found = jobmeta::discover_core();
  expect(found.rank() == full.rank() && found.size() == full.size(), "discovery has the wrong rank or size");
  expect_right_or_unknown(found.local_rank(), full.local_rank(), "local rank");
  expect_right_or_unknown(found.local_size(), full.local_size(), "local size");
  // Hosts count from rank 0's, unless a source does not tell which that is.
  if (found.master_address()) expect_right_or_unknown(found.node_index(), full.node_index(), "node index");
  expect_right_or_unknown(found.master_address(), full.master_address(), "master");
  expect_right_or_unknown(found.master_port(), full.master_port(), "port");
  for (const jobmeta::Member& member : found.members()) {
    expect_right_or_unknown(member.host, full.member(member.member_id).host, "host");
  }
  meet_in_turn(full);
  if (found.master_address() && found.master_port()) meet_in_turn(found);

  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, full.rank() % 2, full.rank(), &half);
  const jobmeta::Group part = jobmeta::group_from(half);
  MPI_Comm_free(&half);
  expect(part.rank() == full.rank() / 2 && part.master().host == full.member(full.rank() % 2).host,
         "a part of the world is wrong");
  expect(part.master_port() != full.master_port(), "a part shares the world's port");
  std::cout << jobmeta::detail::cat({found.source(), " ", found.master_address() ? "met" : "met-through-mpi",
                                     " ", full.self().address(), "\n"})
            << std::flush;
}

void check_exchange(jobmeta::Exchange&& exchange) {
  const jobmeta::Group group = exchange.group();
  const int last = group.size() - 1;
  std::string bytes;
  for (int i = 0; i < 5000; ++i) bytes += static_cast<char>(i);
  expect(exchange.broadcast(group.rank() == last ? bytes : "", last) == bytes, "the broadcast is wrong");
  expect_failure([&] { group.rank() == last ? exchange.fail("no GPU") : exchange.barrier(); },
                 cat({"rank ", last, ": no GPU"}));

  // The process id tells these bytes from those of an earlier program in the same launch.
  const std::string own = cat({own_host(), " ", getpid()});
  const std::vector<std::string> all = exchange.all_gather(own);
  expect(all.at(static_cast<std::size_t>(group.rank())) == own, "all_gather is wrong");
  for (const jobmeta::Member& member : group.members()) {
    expect(all.at(static_cast<std::size_t>(*member.rank)).starts_with(member.address() + " "),
           "a host is wrong");
  }
  meet(group.master_endpoint(), group.rank(), group.size());
  exchange.barrier();
}

void check_both() {
  jobmeta::Exchange exchange = jobmeta::open_exchange();
  check_exchange(jobmeta::exchange_from(world()));
  expect(exchange.group().hosts().names() == jobmeta::group_from(world()).hosts().names(),
         "the hosts differ");
  MPI_Finalize();
}

void check_time_limit(MPI_Comm communicator) {
  if (jobmeta::group_from(communicator).rank() != 0) pause();  // Until rank 0 aborts the launch.
  static_cast<void>(jobmeta::exchange_from(communicator, {.time_limit = std::chrono::milliseconds(100)}));
}

void check_torch() {
  const int rank = std::stoi(variable("RANK"));
  meet(jobmeta::Endpoint::parse(variable("MASTER_ADDR") + ":" + variable("MASTER_PORT")), rank,
       std::stoi(variable("WORLD_SIZE")));
  std::cout << cat({rank, " ", variable("LOCAL_RANK"), "/", variable("LOCAL_WORLD_SIZE"), " ", own_host(),
                    " ", variable("MASTER_ADDR"), "\n"})
            << std::flush;
}

void check_agreement(const jobmeta::Group& truth) {
  expect(variable("RANK") == cat({truth.rank()}) && variable("WORLD_SIZE") == cat({truth.size()}) &&
             variable("MASTER_ADDR") == truth.master_address(),
         "PyTorch's variables disagree with MPI");
}

void check(const std::string& step) {
  if (step == "discovery") return check_discovery(jobmeta::group_from(world()));
  if (step == "launcher") return check_exchange(jobmeta::open_exchange());
  if (step == "mpi") return check_exchange(jobmeta::exchange_from(world()));
  if (step == "both") return check_both();
  if (step == "torch") return check_torch();
  if (step == "agree") return check_agreement(jobmeta::group_from(world()));
  if (step == "late") return check_time_limit(world());
  expect(false, "unknown step " + step);
}

}  // namespace

int main(int argc, char** argv) {
  int status = 0;
  try {
    if (argc == 1) check("discovery");
    for (int i = 1; i < argc; ++i) check(argv[i]);
  } catch (const std::exception& error) {
    std::cerr << std::string(error.what()) + '\n';
    status = 1;
  }
  int is_started = 0;
  int has_ended = 0;
  MPI_Initialized(&is_started);
  MPI_Finalized(&has_ended);
  if (is_started != 0 && has_ended == 0) status == 0 ? MPI_Finalize() : MPI_Abort(MPI_COMM_WORLD, status);
  return status;
}
