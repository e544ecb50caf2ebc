#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

Computer site_with(const std::string& scheduler, const std::string& resources) {
  return parse_computer<Yaml>("{version: 2, scheduler: " + scheduler + ", resources: " + resources + "}");
}

TEST_CASE("cores, GPUs and memory are converted to the scope that a scheduler takes", "[script]") {
  const std::string job = "mpi=8 nodes=2 omp=2 cores_per_task=3 gpus_per_task=2 ";
  const std::string more = "gpu_type=a100 memory_per_core=1G";
  CHECK(asked("slurm", job + more) ==
        "--ntasks=8; --cpus-per-task=3; --nodes=2; --ntasks-per-node=4; --gpus-per-task=a100:2; "
        "--mem-per-cpu=1024M");
  CHECK_HAS(asked("pbspro", job + more),
            "select=2:ncpus=12:mpiprocs=4:ompthreads=2:ngpus=8:mem=12288mb:gpu_type=a100;");
  CHECK_HAS(asked("torque", job + "memory_per_core=1G"), "-l nodes=2:ppn=12:gpus=8; -l mem=24576mb");
  CHECK(asked("lsf", job + more) ==
        R"x(-n 8; -R "span[ptile=4]"; -R "affinity[core(3)]"; -gpu "num=2/task:gmodel=a100"; )x"
        R"x(-R "rusage[mem=3072MB/task]"; -M 3072MB)x");
  CHECK(asked("flux", job) == "-n 8; -c 3; -N 2; -g 2");
  CHECK_HAS(asked("sge", "mpi=8 cores_per_task=3 memory_per_core=1G"), "-pe mpi 24; -l h_vmem=1024M");
  CHECK_HAS(asked("slurm", "gpus_per_node=1 gpu_type=a40"), "--gres=gpu:a40:1");
  CHECK_HAS(asked("pbspro", "mpi=3 gpus_per_task=1 memory_per_core=1G"),
            "select=3:ncpus=1:mpiprocs=1:ompthreads=1:ngpus=1:mem=1024mb");
  CHECK_HAS(built_in("slurm").script(settings(job)), "OMP_NUM_THREADS=2\n");
  CHECK_FAILS(asked("slurm", "memory_per_core=1G memory_per_node=1G"), ValueError,
              "either this or memory_per_node");
  CHECK_FAILS(asked("slurm", "memory_per_core=0"), ValueError, "expected more than 0");
  CHECK_FAILS(asked("slurm", "gpu_type=a40"), ValueError, "needs gpus_per_node or gpus_per_task");
  CHECK_FAILS(asked("slurm", "gpus_per_node=1 gpu_type=a,gpu:9"), ValueError, "only letters, digits");
  CHECK_FAILS(asked("slurm", "cores_per_task=9 cores_per_node=8"), ValueError,
              "cores_per_task=9 cores do not fit");
}

TEST_CASE("the two counts of GPUs follow from each other", "[script]") {
  const auto request = [](const char* words) { return built_in("slurm").request(settings(words)); };
  CHECK(request("mpi=8 nodes=2 gpus_per_task=2").gpus_per_node == 8);
  CHECK(request("mpi=8 nodes=2 gpus_per_node=8").gpus_per_task == 2);
  CHECK_FALSE(request("mpi=8 nodes=2 gpus_per_node=3").gpus_per_task.has_value());
  CHECK(request("nodes=2 gpus_per_node=4 gpus_per_task=1").mpi == 8);
  CHECK(request("mpi=8 gpus_per_node=4 gpus_per_task=2").nodes == 4);
  CHECK_FAILS(request("mpi=8 nodes=2 gpus_per_node=4 gpus_per_task=2"), ValueError,
              "do not fit in gpus_per_node=4");
  CHECK_FAILS(request("mpi=4 nodes=2 gpus_per_node=4 gpus_per_task=1"), ValueError, "contradict");
}

TEST_CASE("a site's default, limit or flag in one scope also serves the other", "[script]") {
  const Computer limited =
      site_with("slurm", "{gpus_per_node: {max: 4}, memory_per_node: {default: 9G, max: 16G}}");
  CHECK(directives(limited, settings("memory_per_core=2G"))
            .ends_with("--ntasks-per-node=1; --mem-per-cpu=2048M"));
  CHECK_FAILS(limited.script(settings("omp=9 memory_per_core=2G")), ValueError,
              "for memory_per_node is more than");
  CHECK_FAILS(limited.script(settings("mpi_per_node=5 gpus_per_task=1")), ValueError,
              "for gpus_per_node is more than");
  CHECK_FAILS(limited.script(settings("mpi=2 memory_per_core=20G")), ValueError,
              "for memory_per_node is more than");
  CHECK(limited.request(settings("mpi=8 gpus_per_task=1 cores_per_node=64")).nodes == 2);
  CHECK(site_with("slurm", "{gpus_per_node: 4}").request(settings("nodes=2 gpus_per_task=2")).mpi == 4);

  const Computer flagged = site_with(
      "sge", "{memory_per_core: {flag: l mem, separator: =}, gpus_per_node: {flag: l gpu, separator: =}}");
  CHECK(directives(flagged, settings("omp=4 memory_per_node=8G gpus_per_task=2")) ==
        "-pe mpi 4; -S /bin/bash; -cwd; -l gpu=2; -l mem=2G");
  CHECK_FAILS(flagged.script(settings("mpi=4 memory_per_node=8G")), ValueError,
              "this machine takes memory_per_core");
}

TEST_CASE("the rest of a request is written wherever a scheduler can express it", "[script]") {
  const std::string mail = "mail=a@example.org mail_on=begin,fail requeue=no reservation=r1 ";
  CHECK_HAS(asked("slurm", mail + "qos=debug constraint=a&b warning=4m"),
            "--qos=debug; --constraint=\"a&b\"; --reservation=r1; --mail-user=a@example.org; "
            "--mail-type=BEGIN,FAIL; --no-requeue; --signal=B:USR1@240");
  CHECK_HAS(asked("pbspro", mail + "constraint=model=rome"),
            ":model=rome; -l place=scatter; -q r1; -m ba; -M a@example.org; -r n");
  CHECK_HAS(asked("torque", mail + "qos=low constraint=big"),
            "ppn=1:big; -l qos=low; -l advres=r1; -m baf; -M a@example.org; -r n");
  CHECK_HAS(asked("lsf", mail + "constraint=avx512"),
            "-R \"select[avx512]\"; -U r1; -u a@example.org; -B; -Ne; -rn");
  CHECK_HAS(asked("sge", mail + "constraint=arch=x"), "-l arch=x; -ar r1; -M a@example.org; -m ba; -r n");
  CHECK(asked("flux", "constraint=fast requeue=no").ends_with("-N 1; --requires=fast"));
  CHECK_HAS(asked("local", mail + "qos=low"), "qos (not enforced): low");
  CHECK_HAS(asked("slurm", "mail=a@example.org requeue=yes"), "--mail-type=END,FAIL; --requeue");
  CHECK_FAILS(asked("slurm", "mail_on=start"), ValueError, "mail_on: unknown event");
  CHECK_FAILS(asked("pbspro", "qos=low"), ValueError, "give the resource a flag");
  CHECK_FAILS(asked("pbspro", "queue=q reservation=R1"), ValueError, "a reservation is a queue");
  CHECK_FAILS(asked("pbspro", "constraint=a=1+9:b=2"), ValueError, "only letters, digits");
  CHECK_FAILS(asked("flux", "mail=a@example.org"), ValueError, "give the resource a flag");
  CHECK_FAILS(asked("flux", "requeue=yes"), ValueError, "never runs a job again");
  CHECK_FAILS(asked("pbspro", "warning=1m"), ValueError, "set time too");
  CHECK_FAILS(asked("slurm", "warning=1h time=1h"), ValueError, "shorter than the time limit");
}

TEST_CASE("no output is lost to a file's name", "[script]") {
  for (const char* machine : {"pbspro", "torque"})
    CHECK_HAS(asked(machine, "output=log error=./log"), "-o log; -j oe; -S");
  CHECK(asked("lsf", "output=log error=log").ends_with("-oo log"));
  CHECK(asked("flux", "output=none error=kvs").ends_with("--output=./none; --error=./kvs"));
  CHECK_HAS(asked("torque", "output=$HOME/${PBS_JOBID}.out"), "-o \"$HOME/${PBS_JOBID}.out\"");
  for (const char* name : {"a$b", "a&b", "a(b", "a{b", "a/b"})
    CHECK_FAILS(built_in("torque").script({{"jobname", name}}), ValueError, "a name starts");
  for (const char* path : {"a'b", "a\\b", "a b", "$USER.out", "a*", "é"}) {
    CHECK_FAILS(built_in("torque").script({{"output", path}}), ValueError, "the file would be lost");
  }
}

TEST_CASE("a job's set-up follows the site's, and its text stays text", "[script]") {
  const Folder folder;
  std::filesystem::create_directory(folder / "-a b");
  const Computer site = parse_computer<Yaml>(R"(
scheduler: local
extra: 'module() { echo "$*"; }'
resources:
  modules: [gcc, mpi]
  before: echo site before {jobname}
  env.KEPT: site
  env.mine: site
)");
  const std::string text = "it's $(id)\n#x";
  folder.write("job", site.script({{"modules", "fftw/3, hdf5"},
                                   {"jobname", "a;b"},
                                   {"directory", "-a b"},
                                   {"env.mine", text},
                                   {"env.MINE", 0.25},
                                   {"env.CODE", raw("$KEPT/x")},
                                   {"before", raw("echo one")},
                                   {"before", raw("echo two")},
                                   {"after", raw("echo after $JOBMETA_STATUS; exit 0")}},
                                  {"sh", "-c", R"(echo "${PWD##*/}|$KEPT|$mine|$MINE|$CODE"; exit 3)"}));
  const ProgramResult result = bash(folder, "bash -e job");
  CHECK(result.output == "load gcc\nload mpi\nload fftw/3\nload hdf5\nsite before a;b\none\ntwo\n-a b|site|" +
                             text + "|0.25|site/x\nafter 3\n");
  CHECK(result.status == 3);

  folder.write("job", built_in("local").script({{"modules", "absent"}}, {"echo", "ran"}));
  CHECK(bash(folder, "module() { return 1; }; export -f module; ./job").output.empty());
}

TEST_CASE("a slip in a job's set-up is named", "[script]") {
  const auto script = [](const Settings& given) { return built_in("slurm").script(given, {"./a"}); };
  for (const char* name : {"before", "after", "directive"})
    CHECK_FAILS(script({{name, "date"}}), ValueError, "raw() or --raw");
  CHECK_FAILS(script({{"before", raw("exit 0")}}), ValueError, "before: what follows would be lost");
  CHECK_FAILS(script({{"before", raw("#SBATCH -p x")}}), ValueError, "comes after a command");
  CHECK_FAILS(script({{"after", raw("echo 'a")}}), ValueError, "leaves something open");
  CHECK_FAILS(script({{"directory", "~/x"}}), ValueError, "~ is not expanded");
  CHECK_FAILS(script({{"directory", raw("a b")}}), ValueError, "one word");
  CHECK_FAILS(script({{"modules", "--force"}}), ValueError, "the name of a module");
  CHECK_FAILS(script({{"env.A-B", "1"}}), ValueError, "a variable's name");
  CHECK_FAILS(script({{"env.OMP_NUM_THREADS", "1"}}), ValueError, "set omp instead");
  CHECK_FAILS(script({{"env.A", "1"}, {"env.A", "2"}}), ValueError, "given twice");
  CHECK_FAILS(Computer().script({{"env.A", "1"}}), ValueError, "unknown resource");
  CHECK(built_in("slurm").runs_something({{"before", raw("./a")}}));
}

TEST_CASE("a directive is written as it is, unless it would overrule the request", "[script]") {
  const Computer site = site_with("slurm", "{directive: [--hint=nomultithread]}");
  CHECK(directives(site, {{"directive", raw("#SBATCH --nice")},
                          {"directive", concat_basic(raw("--comment="), "a b")}})
            .ends_with("--hint=nomultithread; --nice; --comment=\"a b\""));
  for (const char* directive : {"--ntasks=2", "-n2", "--nice -n 2", "--time 5"}) {
    CHECK_FAILS(site.script({{"time", "1h"}, {"directive", raw(directive)}}), ValueError, "already writes");
  }
  CHECK_FAILS(site.script({{"directive", raw("#PBS -q x")}}), ValueError, "no directive of slurm");
}

TEST_CASE("a variable can be set on a Computer, and is saved with it", "[script]") {
  Computer computer("slurm");
  computer["env.a"] = "lower";
  computer["env.A"] = "upper";
  CHECK(parse_computer<Json>(dump_computer<Json>(computer))
            .script()
            .ends_with("export a=lower\nexport A=upper\n"));
}

TEST_CASE("a site says how its PBS or LSF differs", "[script]") {
  const Settings job = settings("nodes=2 mpi_per_node=4 omp=2 memory_per_node=1G gpus_per_node=4");
  const auto written = [&](const char* scheduler, const char* resources) {
    return directives(site_with(scheduler, resources), job);
  };
  CHECK_HAS(written("pbspro",
                    "{ncpus: 64, system: {flag: ':system', default: a}, mps: {flag: ':mps', default: true}}"),
            "select=2:ncpus=64:mpiprocs=4:ompthreads=2:ngpus=4:mem=1024mb:system=a:mps=true;");
  CHECK_HAS(
      written(
          "pbspro",
          "{ncpus: none, mpi_per_node: {hidden: true}, omp: {hidden: true}, gpus_per_node: {flag: ':gpus'}}"),
      "select=2:mem=1024mb:gpus=4;");
  CHECK(written("pbspro", "{select: false}") == "-l ncpus=16; -l ngpus=8; -l mem=2048mb; -S /bin/bash");
  CHECK_HAS(written("torque", "{big: {flag: ':bigmem', default: true}}"), "-l nodes=2:ppn=8:gpus=4:bigmem;");
  CHECK_HAS(written("lsf", "{book_by: cores, mode: {flag: ':mode', default: shared}}"),
            R"(-n 16; -R "span[ptile=8]"; -gpu "num=4/host:mode=shared")");
  CHECK(asked("lsf", "book_by=nodes nodes=2 mpi_per_node=4 omp=2 gpus_per_task=1") == "-nnodes 2");
  CHECK_FAILS(written("pbspro", "{nodes: {hidden: true}}"), ValueError,
              "nothing would ask for the job's cores");
  CHECK_FAILS(written("pbspro", "{ncpus: 7}"), ValueError, "at least the 8 cores");
  CHECK_FAILS(written("pbspro", "{select: false, system: {flag: ':system', default: a}}"), ValueError,
              "belongs in a chunk");
  CHECK_FAILS(asked("lsf", "book_by=nodes mpi=8"), ValueError, "needs the layout");
  CHECK_FAILS(site_with("pbspro", "{mpi_per_node: {hidden: true}}").script(settings("mpi=8")), ValueError,
              "needs the layout");
}

TEST_CASE("every resource of a directive can have another flag", "[script]") {
  for (const std::string& scheduler : scheduler_names()) {
    for (const std::string& setting :
         split("mpi=1 omp=1 cores_per_task=1 nodes=1 mpi_per_node=1 gpus_per_node=1 gpus_per_task=1 "
               "memory_per_node=1G memory_per_core=1G "
               "time=01:00:00 queue=q account=a qos=q constraint=c reservation=r mail_on=x warning=00:01:00 "
               "directory=d",
               " ")) {
      CAPTURE(scheduler, setting);
      const std::string name = setting.substr(0, setting.find('='));
      const Computer site = site_with(scheduler, "{" + name + ": {flag: '--own', separator: '='}}");
      CHECK(directives(site, settings(setting)).ends_with("--own" + setting.substr(name.size())));
    }
  }
}

TEST_CASE("a limit or a default can depend on the queue", "[script]") {
  const Computer site = site_with(
      "slurm", "{time: {default: {queue: {debug: 10m}}, max: {queue: {debug: 30m, long: 7d}, else: 24h}}}");
  CHECK_HAS(directives(site, settings("queue=debug")), "--time=00:10:00");
  CHECK(site.valid(settings("queue=long time=3d")));
  CHECK_FAILS(site.script(settings("queue=debug time=1h")), ValueError,
              "more than maximum value 00:30:00 with queue=debug");
  CHECK_FAILS(site.script(settings("time=25h")), ValueError, "more than maximum value 24:00:00");
  CHECK_FALSE(parse_computer<Yaml>(dump_computer<Yaml>(site)).valid(settings("queue=debug time=1h")));
  const Computer typed =
      site_with("slurm", "{queue: {default: {exclusive: {true: big}, else: {time: {30m: short}}}}}");
  CHECK(typed.request(settings("exclusive=yes")).queue == "big");
  CHECK(typed.request(settings("time=0.5h")).queue == "short");
  CHECK_FAILS(site_with("slurm", "{time: {max: {qeue: {a: 1h}}}}"), InputError, "did you mean \"queue\"");
}

TEST_CASE("a value that a formula would drop is an error", "[script]") {
  const Computer site = site_with("pbspro",
                                  "{memory_per_node: {hidden: true}, mem: {flag: l mem, separator: =, "
                                  "format: size, default: '{memory_per_node * nodes}'}}");
  CHECK_HAS(directives(site, settings("nodes=2 memory_per_node=1G")), "-l mem=2G");
  CHECK(site.valid(settings("mpi=4")));
  CHECK_FAILS(site.script(settings("mpi=4 memory_per_node=1G")), ValueError,
              "memory_per_node: it would be dropped, because the formula of mem also needs nodes");
  const Computer by_hand =
      with_resources({{.name = "each"},
                      {.name = "count"},
                      {.name = "mem", .flag = "mem", .default_value = named("each") * named("count")}});
  CHECK_FAILS(by_hand.script({{"each", 4}}), ValueError, "also needs count");
}

}  // namespace
}  // namespace test
