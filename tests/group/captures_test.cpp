#include <map>
#include <set>

#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

struct Capture {
  std::string command;
  std::map<std::string, std::string> truth;
  Group group;
};

Capture load_capture(const std::filesystem::path& path) {
  Capture capture;
  Environment variables;
  for (const std::string& line : split(read(path))) {
    if (line.starts_with("# command: ")) capture.command = line;
    for (const std::string& word : split(line.starts_with("# truth: ") ? line.substr(9) : "", " ")) {
      capture.truth[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
    if (!line.starts_with('#')) {
      variables.set(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
    }
  }
  if (variables.has("PE_HOSTFILE")) variables.set("PE_HOSTFILE", path.parent_path() / "pe_hostfile");
  capture.group = discover(variables.set_host_name(capture.truth.at("node")));
  return capture;
}

/// How often each fact was known.
using Known = std::map<std::string, int>;

void check_launch(const std::vector<Capture>& launch, Known& known) {
  const auto check_if_known = [&](const char* fact, const auto& value, const std::string& truth) {
    if (!value) return;
    CAPTURE(fact);
    CHECK(cat({*value}) == truth);
    ++known[fact];
  };
  std::set<std::pair<std::optional<std::string>, std::optional<Port>>> masters;
  for (const auto& [command, truth, group] : launch) {
    CHECK(cat({group.rank()}) == truth.at("rank"));
    CHECK(cat({group.size()}) == truth.at("size"));
    check_if_known("local rank", group.local_rank(), truth.at("local_rank"));
    check_if_known("local size", group.local_size(), truth.at("local_size"));
    check_if_known("host", group.self().host, truth.at("node"));
    check_if_known("master", group.master_address(), truth.at("rank0_node"));
    if (group.node_index() && group.has_hosts()) {
      CHECK(group.hosts()[static_cast<std::size_t>(*group.node_index())].name == truth.at("node"));
      ++known["node index"];
    }
    if (group.size() == 1) continue;
    if (contains(command, ": srun") && !contains(command, "arbitrary")) CHECK(group.master_address());
    masters.emplace(group.master_address(), group.master_port());
    for (const Capture& other : launch) {
      const Member member = group.member(other.group.rank());
      check_if_known("a peer's host", member.host, other.truth.at("node"));
      check_if_known("a peer's local rank", member.local_rank, other.truth.at("local_rank"));
      if (group.has_hosts()) {
        check_if_known("a host's slots",
                       group.hosts().slots(group.hosts().find(other.truth.at("node")).value()),
                       other.truth.at("local_size"));
      }
    }
  }
  CHECK(masters.size() <= 1);
}

TEST_CASE("in the environments of real processes every value is right or unknown", "[group]") {
  std::size_t processes = 0;
  Known known;
  for (const auto& folder : std::filesystem::directory_iterator(source_path("tests/data/envs"))) {
    if (!folder.is_directory()) continue;
    CAPTURE(folder.path().filename().string());
    std::vector<Capture> launch;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".env") launch.push_back(load_capture(file.path()));
    }
    check_launch(launch, known);
    processes += launch.size();
  }
  CHECK(processes == 139);
  // An answer that turns into "unknown" is not wrong, so only these counts would show the loss.
  CHECK(known["local rank"] == 139);
  CHECK(known["local size"] == 139);
  CHECK(known["host"] == 139);
  CHECK(known["node index"] == 101);
  CHECK(known["master"] == 97);
  CHECK(known["a peer's host"] == 400);
  CHECK(known["a peer's local rank"] == 397);
  CHECK(known["a host's slots"] == 399);
}

TEST_CASE("real jobs give their hosts, and ports of their own", "[group]") {
  const auto group = [](const char* name) {
    return load_capture(source_path(cat({"tests/data/envs/", name, ".env"}))).group;
  };
  CHECK(listed(group("slurm-batch/process0").hosts()) == "node01:3 node02:1");
  CHECK(listed(group("slurm-nested-sbatch/process0").hosts()) == "node01:1");
  CHECK(listed(group("slurm-step-relative/rank0").hosts()) == "node03:2 node04:2");
  CHECK(listed(group("slurm-step-relative/rank0").allocation().hosts) == "node01 node02 node03 node04");
  CHECK(listed(group("sge-mpich/rank5").allocation().hosts) == "node01:2 node02:2 node03:1 node04:1");
  CHECK(listed(group("sge-serial/process0").hosts()).ends_with(":1"));
  CHECK(group("slurm-srun-plane/rank0").member(5).host == "node01");
  CHECK_FALSE(group("slurm-openmpi/rank0").has_hosts());
  CHECK_FALSE(group("sge-pe-qrsh-inherit/process1").allocation().slots);
  std::set<Port> ports;
  for (const char* name :
       {"slurm-array/process0", "slurm-array/process1", "sge-array/process0", "sge-array/process1",
        "slurm-srun-block/rank0", "slurm-srun-cyclic/rank0", "slurm-openmpi/rank0", "slurm-mpich/rank0"}) {
    CHECK(ports.insert(group(name).master_port().value()).second);
  }
}

}  // namespace
}  // namespace test
