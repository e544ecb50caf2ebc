#include "support/scripts.hpp"
#include "support/variable.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("a file of version 2 gives the unit of its time limits", "[script]") {
  const auto site = [](std::string_view head, std::string_view time) {
    return parse_computer<Yaml>(cat({head, "\nscheduler: slurm\nresources:\n  time: ", time}));
  };
  for (const char* bare : {"30", "{default: 1h, MAX: 30}", "{max: {queue: {debug: 30}, else: 24h}}"}) {
    CHECK_FAILS(site("version: 2", bare), InputError, "a time with its unit, such as 30m for minutes");
  }
  CHECK_HAS(site("version: 2", "{default: 30m, min: 0, description: 7}").script(), "--time=00:30:00");
  Computer old = site("version: 1", "{default: 30, max: 1440}");
  CHECK_HAS(old.script(), "--time=00:00:30");
  old["qos"] = "long";
  const std::string saved = dump_computer<Yaml>(old);
  CHECK_HAS(saved, "version: 2");
  CHECK(parse_computer<Yaml>(saved).script() == old.script());
}

TEST_CASE("a machine file extends another", "[script]") {
  const Folder folder;
  std::filesystem::create_directory(folder / "base");
  folder.write("base/site.json", R"({"scheduler": "slurm", "extra": "#SBATCH --nice\nmodule load a",
    "resources": {"qos": "low", "time": {"default": "1h", "max": "2h"}, "rack": {"flag": "rack"}}})");
  folder.write("gpu.yaml",
               "extends: base/site.json\nextra: \"#SBATCH --hold\\nmodule load b\"\n"
               "resources: {time: {max: 4h}, rack: 7, queue: '{qos}_gpu'}");
  const Computer gpu = load_computer(folder / "gpu.yaml");
  CHECK(gpu.script().ends_with(
      "--time=01:00:00\n#SBATCH --partition=low_gpu\n#SBATCH --qos=low\n#SBATCH --rack=7\n#SBATCH --nice\n"
      "#SBATCH --hold\nexport OMP_NUM_THREADS=1\nmodule load a\nmodule load b\n"));
  CHECK(gpu.valid(settings("time=3h")));
  CHECK(parse_computer<Yaml>(dump_computer<Yaml>(gpu)).script() == gpu.script());

  const auto load = [&](const std::string& text) {
    folder.write("other.yaml", text);
    return load_computer(folder / "other.yaml");
  };
  folder.write("set_up.yaml", "{scheduler: local, resources: {modules: a, before: echo 1}}");
  CHECK(load("{extends: set_up.yaml, resources: {modules: b, before: echo 2}}")
            .script()
            .ends_with("load a || exit 1\nmodule load b || exit 1\necho 1\necho 2\n"));
  CHECK_FAILS(load("extends: other.yaml"), InputError, "in a circle");
  CHECK_FAILS(load("extends: absent.yaml"), InputError, "other.yaml:1: extends: there is no file");
  CHECK_FAILS(load("extends: gpu.yaml\nscheduler: lsf"), InputError, "comes from the file that is extended");
  CHECK_FAILS(parse_computer<Yaml>("extends: gpu.yaml"), InputError, "load_computer()");
}

TEST_CASE("a bare name is looked for in JOBMETA_MACHINE_PATH, after the built-ins", "[script]") {
  const Folder first;
  const Folder second;
  first.write("slurm.yaml", "scheduler: lsf");
  first.write("gpu.yml", "extends: site");
  second.write("gpu.yaml", "scheduler: lsf");
  second.write("site.json", R"({"scheduler": "sge"})");
  const Variable path("JOBMETA_MACHINE_PATH", first.path() + "::" + second.path());
  CHECK(load_computer("gpu").options().scheduler == "sge");
  CHECK(load_computer("slurm").options().scheduler == "slurm");
  CHECK_FAILS(load_computer("absent"), InputError, "unknown machine or file");
}

TEST_CASE("a file's own resource keeps its meaning although a built-in has its name now", "[script]") {
  // The expected directives are those that 0.1.0 wrote.
  const std::string resources = R"(
scheduler: slurm
resources:
  rack: {flag: rack, default: 1}
  requeue: {flag: requeue, default: true}
  qos: {flag: qos, default: low}
  modules: {hidden: true, default: a}
  cores_per_task: 9
  gpu_type: a100
  gres: {flag: gres, default: "gpu:{gpu_type}:{cores_per_task}"}
)";
  for (const std::string version : {"", "version: 1"}) {
    const Computer site = parse_computer<Yaml>(version + resources);
    CHECK(directives(site, settings("mpi=2 omp=4")) ==
          "--ntasks=2; --cpus-per-task=4; --rack=1; --requeue; --qos=low; --gres=gpu:a100:9");
    CHECK_FALSE(contains(site.script(), "module load"));
    CHECK(parse_computer<Json>(dump_computer<Json>(site)).script() == site.script());
  }

  const std::string limited =
      "\nscheduler: slurm\nresources: {qos: low, time: {max: \"{1h if qos == 'low' else 2h}\"}}";
  CHECK_HAS(parse_computer<Yaml>(limited).script(), "--qos=low");
  CHECK_FALSE(contains(parse_computer<Yaml>("version: 1" + limited).script(), "--qos"));

  Computer by_program("slurm");
  by_program.add({.name = "directory", .flag = "chdir"});
  CHECK(by_program.script({{"directory", "x"}}).ends_with("#SBATCH --chdir=x\nexport OMP_NUM_THREADS=1\n"));
  CHECK_FAILS(by_program.add({.name = "directory"}), ValueError, "already is");
  CHECK_FAILS(by_program.add({.name = "queue"}), ValueError, "already is");
}

}  // namespace
}  // namespace test
