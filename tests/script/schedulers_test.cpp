
#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("one request is written for every scheduler", "[script]") {
  const std::string request =
      "mpi=8 omp=4 nodes=2 time=50h queue=q account=acc jobname=run output=o.txt error=e.txt ";
  const std::string more =
      "gpus_per_node=4 memory_per_node=2.5G array=1-8%2 dependency=afterok:1:2,afterany:3 exclusive=yes";
  CHECK(asked("slurm", request + more) ==
        "--ntasks=8; --cpus-per-task=4; --nodes=2; --ntasks-per-node=4; --gres=gpu:4; --mem=2560M; "
        "--time=2-02:00:00; --partition=q; "
        "--account=acc; --job-name=run; --output=o.txt; --error=e.txt; --array=1-8%2; "
        "--dependency=afterok:1,afterok:2,afterany:3; --exclusive");
  CHECK(asked("pbspro", request + more) ==
        "-l select=2:ncpus=16:mpiprocs=4:ompthreads=4:ngpus=4:mem=2560mb; -l place=scatter:exclhost; -J "
        "1-8%2; -l walltime=50:00:00; -q q; "
        "-A acc; -N run; -o o.txt; -e e.txt; -W depend=afterok:1,afterok:2,afterany:3; -S /bin/bash");
  CHECK(asked("torque", request + more) ==
        "-l nodes=2:ppn=16:gpus=4; -l mem=5120mb; -n; -t 1-8%2; -l walltime=50:00:00; -q q; -A acc; -N run; "
        "-o o.txt; -e e.txt; "
        "-W depend=afterok:1,afterok:2,afterany:3; -S /bin/bash");
  CHECK(
      asked("lsf", request + more) ==
      R"x(-n 8; -R "span[ptile=4]"; -R "affinity[core(4)]"; -gpu "num=4/host"; -R "rusage[mem=2560MB/host]"; -M 2560MB; -hl; -W 50:00; -q q; )x"
      R"x(-P acc; -J "run[1-8]%2"; -oo o.txt; -eo e.txt; -w "done(1) && done(2) && ended(3)"; -x)x");
  CHECK(asked("sge",
              request + "parallel_environment=rr memory_per_node=2.5G array=1-8%2 dependency=afterany:1:2") ==
        "-pe rr 32; -l h_vmem=160M; -l h_rt=50:00:00; -q q; -A acc; -N run; -o o.txt; -e e.txt; -t 1-8; -tc "
        "2; -hold_jid 1,2; -S /bin/bash; -cwd");
  CHECK(asked("flux", request + "gpus_per_node=4 dependency=ƒ2a exclusive=1") ==
        "-n 8; -c 4; -N 2; -g 1; -t 50h; --queue=q; --bank=acc; --job-name=run; --output=o.txt; "
        "--error=e.txt; --dependency=afterok:ƒ2a; --exclusive");
  for (const std::string& name : scheduler_names()) {
    CHECK_HAS(built_in(name).script(settings("mpi=64 omp=4 time=2h")), "export OMP_NUM_THREADS=4\n");
  }
}

TEST_CASE("any two of mpi, nodes and mpi_per_node give the third", "[script]") {
  const auto shape = [](std::string_view words) {
    return built_in("slurm")
        .evaluate(DynamicValue::parse("{mpi} on {nodes or '?'} by {mpi_per_node or '?'}"), settings(words))
        .text();
  };
  CHECK(shape("nodes=2 mpi_per_node=4") == "8 on 2 by 4");
  CHECK(shape("mpi=9 mpi_per_node=4") == "9 on 3 by 4");
  CHECK(shape("mpi=9 nodes=2") == "9 on 2 by 5");
  CHECK(shape("mpi=5 omp=48 cores_per_node=128") == "5 on 3 by 2");
  CHECK(shape("nodes=2 omp=4 cores_per_node=128") == "64 on 2 by 32");
  CHECK(shape("nodes=3") == "3 on 3 by 1");
  CHECK(shape("mpi=3") == "3 on ? by ?");
  CHECK(shape("") == "1 on 1 by 1");
  CHECK_FAILS(shape("mpi=9 nodes=2 mpi_per_node=4"), ValueError, "contradict");
  CHECK_FAILS(shape("mpi=4 nodes=2 mpi_per_node=4"), ValueError, "contradict");
  CHECK_FAILS(shape("mpi=2 nodes=4"), ValueError, "nodes=4 is more than mpi=2");
  CHECK_FAILS(shape("mpi=5 nodes=2 omp=48 cores_per_node=128"), ValueError,
              "3 task(s) of omp=48 cores do not fit");
  CHECK_FAILS(shape("nodes=2000000000 mpi_per_node=2000000000"), ValueError, "more than 2147483647 cores");
  CHECK_HAS(asked("slurm", "mpi=7 nodes=3 omp=2"), "--nodes=3; --mincpus=6");
  CHECK_HAS(asked("pbspro", "mpi=5 nodes=2"),
            "select=1:ncpus=3:mpiprocs=3:ompthreads=1+1:ncpus=2:mpiprocs=2:ompthreads=1");
}

TEST_CASE("units round up and never reach zero", "[script]") {
  CHECK_HAS(asked("slurm", "memory_per_node=0.25G time=30"), "--mem=256M; --time=00:00:30");
  CHECK_HAS(asked("slurm", "memory_per_node=1K"), "--mem=1M");
  CHECK(asked("slurm", "memory_per_node=0").ends_with("--mem=0"));
  CHECK_HAS(asked("lsf", "memory_per_node=3000M time=30"), "rusage[mem=3000MB]\"; -M 3000MB; -W 00:01");
  CHECK_HAS(asked("flux", "time=90m"), "-t 90m");
  CHECK_HAS(asked("flux", "time=90"), "-t 90s");
  CHECK_HAS(asked("torque", "mpi=4 nodes=1 memory_per_node=1G"), "-l mem=1024mb");
  CHECK_FAILS(asked("slurm", "time=0"), ValueError, "less than minimum");
  CHECK_FAILS(asked("slurm", "memory_per_node=4096"), ValueError, "with its unit");
  CHECK_FAILS(asked("pbspro", "memory_per_node=0"), ValueError, "all of a node's memory");
}

TEST_CASE("what a scheduler cannot express is refused", "[script]") {
  struct Row {
    std::string machine;
    std::string resource;
    std::string words;
  };
  const std::vector<Row> rows{
      {"pbspro", "array", "array=3,8"},
      {"pbspro", "memory_per_node", "memory_per_node=1G mpi=4"},
      {"pbspro", "output", "output=a:b"},
      {"torque", "array", "array=1-999:2"},
      {"torque", "gpus_per_node", "gpus_per_node=1 mpi=4"},
      {"torque", "jobname", "jobname=1a"},
      {"lsf", "array", "array=0-3"},
      {"lsf", "nodes", "nodes=4 mpi=5"},
      {"lsf", "jobname", "jobname=a[1]"},
      {"sge", "nodes", "nodes=2 mpi=4"},
      {"sge", "dependency", "dependency=afterok:1"},
      {"sge", "array", "array=0-3"},
      {"sge", "gpus_per_node", "gpus_per_node=1"},
      {"sge", "exclusive", "exclusive=true"},
      {"sge", "jobname", "jobname=1a"},
      {"sge", "jobname", "jobname=a:b"},
      {"sge", "jobname", "jobname=All"},
      {"sge", "account", "account=a/b"},
      {"sge", "output", "output=a,b"},
      {"flux", "memory_per_node", "memory_per_node=1G"},
      {"flux", "array", "array=1-2"},
      {"flux", "gpus_per_node", "gpus_per_node=1 mpi=2 nodes=1"},
      {"flux", "exclusive", "exclusive=true mpi=2"},
      {"slurm", "output", "output=~/x"},
      {"slurm", "output", "output=a\\b%j"},
      {"slurm", "output", "output=%x.out jobname=a/b"},
  };
  for (const Row& row : rows) {
    CAPTURE(row.machine, row.words);
    CHECK_FAILS(asked(row.machine, row.words), ValueError, cat({row.resource, "=\""}));
    CHECK_FAILS(asked(row.machine, row.words), ValueError, "cannot be written for " + row.machine);
  }
  for (const char* array : {"a", "3-1", "1-", "1,1", "1-4:0", "1%0"}) {
    CHECK_FAILS(asked("slurm", cat({"array=", array})), ValueError, "array: expected");
  }
  for (const char* jobs :
       {"afterok:", "afterok", "before:1", "afterok:-x", "afterok:1::2", "afterany:1,2", "a$b"}) {
    CHECK_FAILS(asked("slurm", cat({"dependency=", jobs})), ValueError, "dependency: expected");
  }
}

TEST_CASE("a dependency is singleton on Slurm, or names jobs of that scheduler", "[script]") {
  CHECK(asked("slurm", "dependency=singleton").ends_with("; --dependency=singleton"));
  CHECK_HAS(asked("slurm", "dependency=afterany:1:2_3,singleton"),
            "--dependency=afterany:1,afterany:2_3,singleton");
  for (const char* machine : {"pbspro", "torque", "lsf", "sge", "flux"}) {
    CAPTURE(machine);
    CHECK_FAILS(asked(machine, "dependency=singleton"), ValueError, "nothing like Slurm's singleton");
  }
  for (const char* machine : {"slurm", "pbspro", "torque", "lsf", "sge", "flux"}) {
    for (const char* job : {"singleton", "myjob", "12x", "first"}) {
      CAPTURE(machine, job);
      if (machine == std::string("flux") && job == std::string("first"))
        continue;  // That is an id in base 58.
      CHECK_FAILS(asked(machine, cat({"dependency=afterany:", job})), ValueError,
                  "expected one of its job ids");
    }
  }
  CHECK_FAILS(asked("slurm", "dependency=0"), ValueError, "expected one of its job ids");
  CHECK_FAILS(asked("slurm", "dependency=17.head"), ValueError, "expected one of its job ids");
  CHECK_FAILS(asked("pbspro", "dependency=ƒ2a"), ValueError, "expected one of its job ids");
  CHECK_HAS(asked("lsf", "dependency=7[2]"), "done(7[2])");
}

TEST_CASE("a job goes to the cluster of the jobs that it waits for", "[script]") {
  Computer slurm("slurm");
  CHECK(directives(slurm, {{"dependency", "afterok:1;west:2;west"}})
            .ends_with("--dependency=afterok:1,afterok:2; --clusters=west"));
  CHECK_FAILS(slurm.script({{"dependency", "1;west,2"}}), ValueError, "one cluster");
  slurm.add({.name = "cluster", .flag = "clusters", .default_value = "west"});
  CHECK(directives(slurm, {{"dependency", "1;west"}}).ends_with("--dependency=afterok:1; --clusters=west"));
  CHECK_FAILS(slurm.script({{"dependency", "1;east"}}), ValueError, "already writes");
}

TEST_CASE("a directive in the extra text is refused where the scheduler would ignore it", "[script]") {
  const auto script = [](ComputerOptions options, const char* extra) {
    options.extra = extra;
    return Computer(options).script();
  };
  const char* late = "module load x\n#SBATCH --qos=low";
  CHECK_FAILS(script({.scheduler = "slurm"}, late), ValueError,
              "\"#SBATCH --qos=low\" comes after a command");
  CHECK_FAILS(script({.pragma = "#SBATCH"}, late), ValueError, "comes after a command");
  CHECK_FAILS(script({.pragma = "#OAR"}, "date\n#OAR -l x"), ValueError, "comes after a command");
  CHECK_FAILS(script({.script_template = "#SBATCH -n 1\ndate\n#extra#"}, "#SBATCH --qos=low"), ValueError,
              "comes after a command");
  CHECK_FAILS(script({.scheduler = "slurm"}, " #SBATCH --qos=low"), ValueError, "indented");
  CHECK_FAILS(built_in("slurm").script({{"extra", raw(late)}}), ValueError, "comes after a command");

  CHECK_HAS(script({.scheduler = "slurm"}, "  # Note.\n#SBATCH --qos=low"), "#SBATCH --qos=low\nexport");
  CHECK_HAS(script({.scheduler = "slurm"}, "sbatch <<E\n#SBATCH -n 1\nE"), "<<E\n#SBATCH -n 1\nE\n");
  CHECK_HAS(script({.scheduler = "sge"}, "date\n#$ -V"), "date\n#$ -V\n");  // Grid Engine reads on.
}

TEST_CASE("extra text that would swallow the command is refused", "[script]") {
  for (const char* extra : {"exit 0", "module load a \\", "cat <<E\nx", "date &&", "echo 'a"}) {
    CAPTURE(extra);
    CHECK_FAILS(built_in("slurm").script({{"extra", raw(extra)}}, {"./a"}), ValueError,
                "would be lost or misread");
    CHECK_FAILS(Computer({.extra = extra}).script({}, {"./a"}), ValueError, "would be lost or misread");
  }
  CHECK(built_in("slurm").valid({{"extra", raw("cd x || exit 1\n")}}, {"./a"}));
}

TEST_CASE("a time or size is no count", "[script]") {
  CHECK_FAILS(built_in("slurm").script({{"mpi", std::chrono::hours(1)}}), ValueError,
              "mpi: expected a count, found a time");
  CHECK_FAILS(built_in("slurm").script({{"nodes", Bytes{2048}}}), ValueError,
              "nodes: expected a count, found a size");
  CHECK(built_in("slurm").request({{"nodes", DynamicValue::parse("{8G / 2G}")}}).nodes == 4);
}

TEST_CASE("a script that only sets itself up runs nothing", "[script]") {
  CHECK_FALSE(built_in("slurm").runs_something());
  CHECK_FALSE(load_computer(sample("machine.yaml")).runs_something());
  CHECK_FALSE(parse_template("#SBATCH -n 1\ncd x\nA=1\n#SUBMISSION_SUBSTITUTION#\n").runs_something());
  CHECK_FALSE(parse_template("aprun -B #SUBMISSION_SUBSTITUTION#\n").runs_something());
  CHECK_FALSE(parse_template("date\nfor i in 1 2; do\n#SUBMISSION_SUBSTITUTION#\ndone").runs_something());
  CHECK(built_in("slurm").runs_something({{"extra", raw("module load x; ./a")}}));
  CHECK(parse_template("#SBATCH -n 1\nA=1 ./a\n").runs_something());
}

TEST_CASE("the variables that would overrule a directive follow from the table", "[script]") {
  const auto variables = [](std::string_view script) {
    return overruling_variables(dialects::slurm(), script);
  };
  CHECK(variables("#SBATCH -pbatch --time 10\nrun -A") == Strings{"SBATCH_PARTITION", "SBATCH_TIMELIMIT"});
  CHECK(variables("#SBATCH --part=batch") == Strings{"SBATCH_PARTITION"});
  CHECK(variables("#SBATCH --gpus=1") == Strings{"SBATCH_GPUS"});
  CHECK(variables("#SBATCH --mem=1G") ==
        Strings{"SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU"});
  CHECK(variables("#SBATCH --time-min=1 # not -A").empty());
}

TEST_CASE("values are quoted by each scheduler's rules", "[script]") {
  CHECK_HAS(asked("slurm", "jobname=relax step 2/9;"), R"(--job-name="relax step 2/9")");
  CHECK_FAILS(asked("pbspro", "jobname=relax step 2/9;"), ValueError, "letters, digits and - _ + .");
  CHECK_HAS(asked("slurm", R"(output=a\b)"), R"(--output="a\\\\b")");
  CHECK_HAS(asked("pbspro", R"(account=a"b\)"), R"(-A "a"'"'"b\")");
  CHECK_HAS(asked("sge", "output=a:b c;"), R"(-o ":a:b c")");
  CHECK_FAILS(asked("sge", "output=a#b"), ValueError, "output: Grid Engine has no way to quote #");
  CHECK_FAILS(asked("lsf", "jobname=it's"), ValueError, "jobname: LSF has no way to quote '");
  for (const std::string& name : scheduler_names()) {
    CHECK_FAILS(asked(name, "output=a\nb"), ValueError, "line break");
    CHECK_FAILS(asked(name, "jobname="), ValueError, "empty text");
  }
}

TEST_CASE("arrays follow PBS Pro, not Torque", "[script]") {
  const std::string single = built_in("pbspro").script(settings("array=4-4"));
  CHECK_HAS(single,
            "export PBS_ARRAY_INDEX=4\ncd \"$PBS_O_WORKDIR\" || exit 1\nexport "
            "JOBMETA_ARRAY_INDEX=$PBS_ARRAY_INDEX");
  CHECK_FALSE(contains(single, "-J"));
  CHECK_HAS(asked("pbspro", "array=1-8:3 dependency=afterany:7[].s"), "-J 1-7:3; -W depend=afterany:7[].s");
  CHECK_HAS(asked("torque", "array=1-5:2,7-9%2"), "-t 1,3,5,7-9%2");
  CHECK_HAS(asked("torque", "array=3,8 dependency=afterany:7[].s"), "-t 3,8; -W depend=afteranyarray:7[].s");
}

TEST_CASE("directives that open the extra text come before any command", "[script]") {
  const Computer computer({.scheduler = "slurm", .extra = "#SBATCH --qos=low\nmodule load x"});
  CHECK(computer.script().ends_with("#SBATCH --qos=low\nexport OMP_NUM_THREADS=1\nmodule load x\n"));
}

TEST_CASE("a shebang reaches a scheduler that ignores it", "[script]") {
  const std::string script = Computer({.scheduler = "sge", .shebang = "#!/usr/bin/env -S bash -le"}).script();
  CHECK_HAS(script, "#$ -S /bin/bash\n#$ -cwd\nset -e\n");
}

TEST_CASE("a local script runs its command as asked", "[script]") {
  const Folder folder;
  const auto outcome = [&](std::string_view words, const Command& command) {
    folder.write("job", built_in("local").script(settings(words), command));
    return bash(folder, "./job");
  };
  CHECK(outcome("omp=3 array=1-5:2,9", {"sh", "-c", "printf '%s ' $JOBMETA_ARRAY_INDEX/$OMP_NUM_THREADS"})
            .output == "1/3 3/3 5/3 9/3 ");
  CHECK(outcome("array=1-2", {"sh", "-c", "exit $((2 - JOBMETA_ARRAY_INDEX))"}).status == 1);
  folder.write("job", Computer({.scheduler = "local", .extra = "echo $JOBMETA_ARRAY_INDEX"})
                          .script(settings("array=1-2 time=9")));
  CHECK(bash(folder, "./job").checked() == "1\n2\n");

  CHECK(outcome("output=$o error=e", {"sh", "-c", "echo out; echo err >&2"}).ok());
  CHECK(read(folder / "$o") == "out\n");
  CHECK(read(folder / "e") == "err\n");
}

TEST_CASE("a local script's time limit ends a process that ignores SIGTERM", "[script]") {
  const Folder folder;
  const Command command{"sh", "-c", "(trap '' TERM; sleep 30; echo survived) & sleep 30"};
  folder.write("job", built_in("local").script(settings("time=1"), command));
  // cat reads until the last process that holds the pipe has gone.
  const ProgramResult result = bash(folder, "set -o pipefail; ./job | cat");
  CHECK(result.status == 124);
  CHECK(result.output.empty());
}

}  // namespace
}  // namespace test
