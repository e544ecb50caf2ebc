#include <map>
#include <set>

#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

struct Capture {
  std::map<std::string, std::string> truth;
  Group group;
};

Capture load_capture(const std::filesystem::path& path) {
  Capture capture;
  Environment variables;
  for (const std::string& line : split(read(path))) {
    for (const std::string& word : split(line.starts_with("# truth: ") ? line.substr(9) : "", " ")) {
      capture.truth[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
    if (!line.starts_with('#')) {
      variables.set(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
    }
  }
  if (variables.has("PE_HOSTFILE")) variables.set("PE_HOSTFILE", path.parent_path() / "pe_hostfile");
  if (variables.has("PBS_NODEFILE")) variables.set("PBS_NODEFILE", path.parent_path() / "nodefile");
  capture.group = discover(variables.set_host_name(capture.truth.at("node")));
  return capture;
}

/// Checks facts, and collects those that some process of a launch does not know.
struct Verdict {
  std::set<std::string> unknown;

  template <class T>
  void check(const char* fact, const std::optional<T>& value, const std::string& truth) {
    CAPTURE(fact);
    if (value) CHECK(cat({*value}) == truth);
    note(fact, value.has_value());
  }

  void note(const char* fact, bool is_known) {
    if (!is_known) unknown.insert(fact);
  }
};

void check_peers(const Group& group, const std::vector<Capture>& launch, Verdict& verdict) {
  for (const Capture& other : launch) {
    const Member member = group.member(other.group.rank());
    verdict.check("peers", member.host, other.truth.at("node"));
    verdict.check("peers", member.local_rank, other.truth.at("local_rank"));
    if (!group.has_hosts()) continue;
    verdict.check("peers", group.hosts().slots(group.hosts().find(other.truth.at("node")).value()),
                  other.truth.at("local_size"));
  }
}

/// Checks each fact that is known against the truth, and returns the names of the others.
std::string check_launch(const std::vector<Capture>& launch) {
  Verdict verdict;
  std::set<std::pair<std::optional<std::string>, std::optional<Port>>> masters;
  for (const auto& [truth, group] : launch) {
    verdict.check("rank", group.known_rank(), truth.at("rank"));
    verdict.check("size", group.known_size(), truth.at("size"));
    verdict.check("local_rank", group.local_rank(), truth.at("local_rank"));
    verdict.check("local_size", group.local_size(), truth.at("local_size"));
    verdict.check("master", group.master_address(),
                  group.source() == "single" ? "localhost" : truth.at("rank0_node"));
    verdict.note("port", group.master_port().has_value());
    if (group.known_rank()) CHECK(group.self().host == truth.at("node"));
    std::optional<std::string> indexed;
    if (group.node_index() && group.has_hosts())
      indexed = group.hosts()[static_cast<std::size_t>(*group.node_index())].name;
    verdict.check("node_index", indexed, truth.at("node"));
    if (group.known_size() == 1) continue;
    masters.emplace(group.master_address(), group.master_port());
    verdict.note("peers", group.known_size().has_value());
    if (group.known_size()) check_peers(group, launch, verdict);
  }
  CHECK(masters.size() <= 1);
  return verdict.unknown.empty() ? "-" : detail::join(verdict.unknown, " ");
}

TEST_CASE("in the environments of real processes every value is right or unknown", "[group]") {
  // An answer that turns into "unknown" is not wrong, so only this table would show the loss.
  std::map<std::string, std::string> unknown;
  for (const Strings& row : table("envs/unknown.tsv")) unknown[row.at(0)] = row.at(1);
  std::size_t processes = 0;
  for (const auto& folder : std::filesystem::directory_iterator(source_path("tests/data/envs"))) {
    if (!folder.is_directory()) continue;
    const std::string name = folder.path().filename().string();
    CAPTURE(name);
    std::vector<Capture> launch;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".env") launch.push_back(load_capture(file.path()));
    }
    CHECK(check_launch(launch) == unknown[name]);
    processes += launch.size();
  }
  CHECK(processes == 279);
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
  CHECK(listed(group("pbs-batch/process0").hosts()) == "node01:3 node02:2 node03:2");
  CHECK(listed(group("volclava-batch/process0").hosts()) == "node04:3 node03:3 node02:1");
  CHECK(group("torque-array/process1").array_index() == 2);
  CHECK(group("sge-array/process1").array_size() == 3);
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
