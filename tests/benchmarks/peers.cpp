// The library beside its peers in C and C++, on the same work in the same run.
#include <sys/resource.h>

#include <algorithm>
#include <iostream>
#include <map>

#include <jobmeta/jobmeta.hpp>
#include <jobmeta/simdjson.hpp>
#ifdef JOBMETA_BENCH_INJA
#include <inja/inja.hpp>
#endif
#ifdef JOBMETA_BENCH_SLURM
#include <slurm/slurm.h>
#endif

#include "bench.hpp"

namespace bench {
namespace {

using namespace jobmeta;
using detail::cat;

[[maybe_unused]] void expect_same(const std::string& ours, const std::string& peers) {
  if (ours != peers) throw Error(cat({"the peer's result differs:\n", ours, "\n", peers}));
}

struct PlainMember {
  std::string announce_time;
  std::string identity;
  std::string job_id;
  std::string member_id;
  std::map<std::string, std::string> exposed_ports;
  std::vector<std::string> local_ips;
  std::vector<std::string> public_ips;
};

std::vector<PlainMember> load_plain(const std::string& text) {
  const nlohmann::json tree = nlohmann::json::parse(text);
  std::vector<PlainMember> members;
  for (const nlohmann::json& member : tree.at("members")) {
    const nlohmann::json& network = member.at("network");
    members.push_back({member.at("announce_time"), member.at("identity"), member.at("job_id"),
                       member.at("member_id"), network.at("exposed_ports"), network.at("local_ips"),
                       network.at("public_ips")});
  }
  return members;
}

void compare_loading() {
  for (const std::size_t members : {1000U, 100000U}) {
    const std::string text = group_json(members);
    const Work peer = [&] { keep(load_plain(text)); };
    const char* peer_name = "nlohmann tree and structs";
    compare(
        cat({"Load ", members, " members, Json"}), [&] { keep(parse_group<Json>(text)); }, peer_name, peer,
        "1.5");
    compare(
        cat({"Load ", members, " members, Simdjson"}), [&] { keep(parse_group<Simdjson>(text)); }, peer_name,
        peer, "7");
  }
  const std::string yaml = dump_group<Yaml>(parse_group<Json>(group_json(1000)));
  compare(
      "Load 1000 members, Yaml", [&] { keep(parse_group<Yaml>(yaml)); }, "`YAML::Load` alone",
      [&] { keep(YAML::Load(yaml)); }, "1.25");
}

// `peer_text` is inja's spelling of what `computer` writes.
void compare_with_inja(const std::string& name, const Computer& computer,
                       [[maybe_unused]] const std::string& peer_text, const char* target) {
  const auto ours = [&](int mpi) { return computer.script({{"mpi", mpi}}); };
  int turn = 0;
  Work peer;
#ifdef JOBMETA_BENCH_INJA
  inja::Environment engine;
  engine.set_line_statement("%%");
  const inja::Template parsed = engine.parse(peer_text);
  nlohmann::json data{{"omp", 4},         {"time", "01:00:00"}, {"name", "relax"},
                      {"queue", "batch"}, {"account", "p123"},  {"input", "input.dat"}};
  const auto theirs = [&](int mpi) {
    data["mpi"] = mpi;
    return engine.render(parsed, data);
  };
  expect_same(ours(112), theirs(112));
  peer = [&] { keep(theirs(1 + ++turn % 1000)); };
#endif
  compare(
      name, [&] { keep(ours(1 + ++turn % 1000)); }, "inja, parsed beforehand", peer, target);
}

void compare_scripts() {
  Computer computer({.submitter = "sbatch", .pragma = "#SBATCH"});
  computer.add({.name = "mpi", .flag = "ntasks", .min = 1});
  computer.add({.name = "omp", .flag = "cpus-per-task", .value = 4, .min = 1, .max = 64});
  computer.add({.name = "nodes", .flag = "nodes", .default_value = computer["mpi"] * computer["omp"] / 128});
  computer.add({.name = "time", .flag = "time", .default_value = 3600, .format = Format::time});
  const std::string head =
      "#!/bin/bash\n#SBATCH --ntasks={{ mpi }}\n#SBATCH --cpus-per-task={{ omp }}\n"
      "#SBATCH --nodes={{ round((mpi * omp + 63.5) / 128, 0) }}\n#SBATCH --time={{ time }}\n";
  compare_with_inja("`script()` with a formula", computer, head, "2");

  const auto body = [](const char* open, const char* close) {
    const auto hole = [&](const char* name) { return cat({open, name, close}); };
    return cat({"#SBATCH --job-name=", hole("name"), "\n#SBATCH --partition=", hole("queue"),
                "\n#SBATCH --account=", hole("account"),
                "\n\nmodule purge\nmodule load gcc openmpi\nexport OMP_NUM_THREADS=", hole("omp"),
                "\ncd $SLURM_SUBMIT_DIR\nsrun -n ", hole("mpi"), " ./solver ", hole("input"),
                "\necho done\n"});
  };
  Computer templated = parse_template(
      "#!/bin/bash\n#SBATCH --ntasks=#mpi#\n#SBATCH --cpus-per-task=#omp#\n"
      "#SBATCH --nodes=#nodes:default={mpi*omp/128}#\n#SBATCH --time=#time:format=time#\n" +
      body("#", "#"));
  for (const Setting& setting : Settings{{"omp", 4},
                                         {"time", 3600},
                                         {"name", "relax"},
                                         {"queue", "batch"},
                                         {"account", "p123"},
                                         {"input", "input.dat"}}) {
    templated.set(setting.name, setting.value);
  }
  compare_with_inja("Render a 15-line template", templated, head + body("{{ ", " }}"), "2");
}

void compare_hostlists() {
  const char* text = "nid[00001-05000,06001-11000]";
  Work peer;
#ifdef JOBMETA_BENCH_SLURM
  setenv("SLURM_CONF", scratch_file("slurm.conf", "ClusterName=bench\nSlurmctldHost=localhost\n").c_str(), 1);
  peer = [&] {
    auto* list = slurm_hostlist_create(text);
    while (char* name = slurm_hostlist_shift(list)) std::free(name);
    slurm_hostlist_destroy(list);
  };
#endif
  compare(
      "Parse and walk 10000 hosts",
      [&] {
        for (const std::string& name : Hostlist(text)) keep(name);
      },
      "libslurm", peer, "5");
}

Work discovery(int nodes, int per_node) {
  const std::string list = cat({"nid[00001-", nodes, "]"});
  const Environment step{{"SLURM_JOB_ID", "4242"},
                         {"SLURM_JOB_NODELIST", list},
                         {"SLURM_STEP_ID", "0"},
                         {"SLURM_STEP_NODELIST", list},
                         {"SLURM_STEP_NUM_TASKS", cat({nodes * per_node})},
                         {"SLURM_STEP_TASKS_PER_NODE", cat({per_node, "(x", nodes, ")"})},
                         {"SLURM_PROCID", cat({per_node + 1})},
                         {"SLURM_NODEID", "1"},
                         {"SLURM_LOCALID", "1"},
                         {"SLURMD_NODENAME", "nid00002"}};
  return [step] { keep(discover(step).master()); };
}

void compare_discovery() {
  compare("`discover()` and `master()`, 1048576 ranks", discovery(8192, 128), "the same, 4 ranks",
          discovery(2, 2), "0.5");
}

}  // namespace

void print_counts() {
  if (!wanted("counts")) return;
  std::cout << "\n| Count | Value |\n|---|---|\n";
  const std::string text = group_json(100000);
  const std::string file = scratch_file("large.json", text);
  for (const auto& [way, name] :
       {std::pair("Json", "load_group<Json>"), std::pair("Simdjson", "load_group<Simdjson>"),
        std::pair("report", "jobmeta group --json")}) {
    const std::string bytes = output_of({JOBMETA_PROGRAM_DIR "/jobmeta_bench", "peak", way, file});
    print_row({cat({"Peak memory of `", name, "` over the file's ", text.size() / 1000000, " MB"}),
               ratio_text(std::stod(bytes) / static_cast<double>(text.size()))});
  }
  for (const auto& [nodes, per_node] : {std::pair(2, 2), std::pair(8192, 128)}) {
    const Work work = discovery(nodes, per_node);
    const std::size_t before = allocations();
    work();
    const std::size_t made = allocations() - before;
    print_row(
        {cat({"Allocations of `discover()` and `master()`, ", nodes * per_node, " ranks"}), cat({made})});
  }
  print_instructions();
}

void compare_with_peers() {
  compare_loading();
  compare_scripts();
  compare_hostlists();
  compare_discovery();
}

void print_peak_memory(std::string_view way, const std::string& path) {
  if (way == "report") {
    run({JOBMETA_PROGRAM_DIR "/jobmeta", "group", "--json", "--file", path});
    rusage child{};
    getrusage(RUSAGE_CHILDREN, &child);
    std::cout << child.ru_maxrss * 1024;
    return;
  }
  keep(way == "Json" ? load_group<Json>(path) : load_group<Simdjson>(path));
  const std::string status = detail::read_file("/proc/self/status", limits::mebibyte);
  std::cout << std::stol(status.substr(status.find("VmHWM:") + 6)) * 1024;
}

}  // namespace bench
