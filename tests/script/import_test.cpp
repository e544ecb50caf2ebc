#include <algorithm>
#include <tuple>

#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// The settings of a script, and then its other directives in brackets.
std::string imported(const std::string& lines) {
  const ImportedScript script = import_script("#!/bin/bash\n" + lines);
  std::string text = script.scheduler;
  for (const ImportedSetting& setting : script.settings) text += cat({" ", setting.name, "=", setting.text});
  for (const OtherDirective& other : script.other) text += cat({" [", other.text, "]"});
  return text;
}

TEST_CASE("directives are read as their scheduler reads them", "[script]") {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"#SBATCH -n4 -c 2 --part=a # -p b\n#SBATCH --time 90 --mem=100",
       "slurm mpi=4 omp=2 memory_per_node=100M time=01:30:00 queue=a"},
      {"#SBATCH -t 1:30 -t 1-2\n\n# Note.\n#SBATCH -J 'a b'#c\ndate\n#SBATCH -n 9",
       "slurm mpi=1 omp=1 time=26:00:00 jobname=a b"},
      {"#SBATCH -N2 --tasks-per-node=3 --gres=gpu:a40:2 -HO",
       "slurm mpi=6 omp=1 nodes=2 mpi_per_node=3 gpu_type=a40 gpus_per_node=2 [-H] [-O]"},
      {"#PBS -l Walltime=100,select=1:ncpus=2:mem=128mw\n#PBS -l walltime=200",
       "pbspro mpi=1 omp=2 nodes=1 memory_per_node=1G time=00:01:40"},
      {"#$ -N gone -clear -hold_jid 1 -q a -m b\n#$ -hold_jid 2 -q b -m e -soft -l h_rt=9",
       "sge mpi=1 omp=1 mail_on=begin,end dependency=afterany:1:2 queue=a,b [-soft] [-l h_rt=9]"},
      {"#flux: -n=2 -t 500ms\n#Flux: -n 3", "flux mpi=2 omp=1 time=00:00:01"},
      {"#SBATCH -N 2-4 -t 0 -d afterok:1?afterok:2 --new thing",
       "slurm mpi=2 omp=1 nodes=2 [-N 2-4] [-t 0] [-d afterok:1?afterok:2] [--new thing]"},
      {"#SBATCH -D run -o log --mail-type=ALL",
       "slurm mpi=1 omp=1 mail_on=begin,end,fail directory=run output=run/log"},
      {"#PBS -l select=2:ncpus=8:mpiprocs=2:mem=4gb:model=x,walltime=10:00 -joe -o log -V",
       "pbspro mpi=4 omp=4 nodes=2 mpi_per_node=2 memory_per_node=4G constraint=model=x time=00:10:00 "
       "output=log error=log [-V]"},
      {"#PBS -l select=6:ncpus=1:mem=1gb \\\n -l walltime=90",
       "pbspro mpi=6 omp=1 memory_per_core=1G time=00:01:30"},
      {"#PBS -l select=1:ncpus=8\n./threads", "pbspro mpi=1 omp=8 nodes=1"},
      {"  #PBS -l nodes=2:ppn=8,mem=6gb # note\nexport OMP_NUM_THREADS=4\nmpirun -np 4 ./a",
       "torque mpi=4 omp=4 nodes=2 memory_per_node=3G"},
      {"#PBS -l walltime=1:02:00:00 -t 1-4%2", "torque mpi=1 omp=1 time=26:00:00 array=1-4%2"},
      {"#BSUB -n 8 -W 10:00 -J \"a[1-4]\"\n#BSUB -R \"span[ptile=4] rusage[mem=2GB/host]\"",
       "lsf mpi=8 omp=1 nodes=2 mpi_per_node=4 memory_per_node=2G jobname=a array=1-4 time=10:00:00"},
      {"#BSUB -n 4 -W 90 -R span[hosts=1]\nexport OMP_NUM_THREADS=4\n./a",
       "lsf mpi=1 omp=4 nodes=1 book_by=cores time=01:30:00"},
      {"#$ -pe smp 4 -l h_vmem=1g\nexport OMP_NUM_THREADS=$NSLOTS\n#$ -l h_rt=90,gpu=1 -N \"a#b\"",
       "sge mpi=1 omp=4 parallel_environment=smp time=00:01:30 memory_per_core=954M jobname=a [-l gpu=1]"},
      {"#flux: -N2 -t 90 --setattr=bank=b\nflux run -n 8 ./a",
       "flux mpi=8 omp=1 nodes=2 exclusive=true time=01:30:00 account=b"},
      {"#SBATCH -n 2 -c 8\nexport OMP_NUM_THREADS=4\nmpiexec ./a",
       "slurm mpi=2 omp=4 cores_per_task=8 launcher=mpiexec"},
  };
  for (const auto& [lines, expected] : rows) CHECK(imported(lines) == expected);
}

TEST_CASE("an import has the body and the command, however the file was saved", "[script]") {
  const std::string text = "#!/bin/bash\n# Note.\n#SBATCH -n 2\ncd x\nsrun -l ./a \"$1\" >log\n";
  for (const std::string& variant :
       {text, replaced(text, "\n", "\r\n"), "\xef\xbb\xbf" + text, text.substr(0, text.size() - 1)}) {
    const ImportedScript script = import_script(variant);
    CHECK(script.request.mpi == 2);
    CHECK(script.body == "# Note.\ncd x\nsrun -l ./a \"$1\" >log\n");
    CHECK(script.command == "./a \"$1\" >log");
  }
  CHECK_FAILS(import_script("#!/bin/bash\ndate\n", "a.sh"), InputError, "a.sh: found no directive");
  CHECK_FAILS(import_script("#!/bin/bash\n#SBATCH --time=1h\n", "a.sh"), InputError,
              "a.sh:2: slurm would refuse");
  CHECK_FAILS(import_script(std::string(limits::machine_file_bytes + 1, '#')), InputError, "limit");
}

TEST_CASE("what depends on the site is unknown", "[script]") {
  for (const char* lines : {"#BSUB -M 4000", "#BSUB -R rusage[mem=4000]", "#BSUB -n 2 -R rusage[mem=4GB]"}) {
    const ImportedScript script = import_script(lines);
    CHECK_FALSE(script.request.memory_per_node.has_value());
    CHECK(script.unknown.at(0).name == "memory_per_node");
    CHECK(script.other.size() == 1);
  }
}

Settings random_settings(Random& random, const std::string& scheduler) {
  const int nodes = random.between(1, 4);
  const int cores = random.between(1, 4);
  Settings given{{"mpi", random.between(nodes, 4 * nodes)},
                 {"cores_per_task", cores},
                 {"omp", random.between(1, cores)}};
  if (random.chance(70)) given.push_back({"nodes", nodes});
  if (scheduler == "sge") given.push_back({"parallel_environment", "p"});
  const auto sometimes = [&](const std::string& name, const DynamicValue& value) {
    if (random.chance(20)) given.push_back({name, value});
  };
  sometimes(random.pick({"memory_per_node", "memory_per_core"}), cat({144 * random.between(1, 99), "M"}));
  sometimes(random.pick({"gpus_per_node", "gpus_per_task"}), random.between(1, 4));
  sometimes("array", random.pick({"1-9", "2-8:2%3", "1,5", "4"}));
  sometimes("dependency", random.pick({"afterany:1:2", "afterok:3,afternotok:4"}));
  sometimes("mail_on", random.pick({"begin", "end,fail"}));
  sometimes("requeue", random.chance());
  sometimes("exclusive", true);
  sometimes("warning", "1m");
  given.push_back({"time", 60 * random.between(2, 9999)});
  for (const char* name : {"queue", "account", "jobname", "output", "error", "mail", "qos"})
    sometimes(name, "a" + (random.chance() ? random.awkward_text() : name));
  return given;
}

/// What a request comes to, whichever of the equal ways it was asked in.
auto essence(const Request& r) {
  const std::int64_t tasks = r.mpi_per_node.value_or(1);
  const std::int64_t bytes = r.memory_per_core ? r.memory_per_core->count * r.cores_per_task * tasks
                                               : r.memory_per_node.value_or(Bytes{}).count;
  const std::int64_t gpus = r.gpus_per_node.value_or(r.gpus_per_task.value_or(0));
  std::vector<std::int64_t> indices;
  for (const JobArray::Range& range : r.array.value_or(JobArray()).ranges) {
    for (std::int64_t index = range.first; index <= range.last; index += range.step) indices.push_back(index);
  }
  return std::tuple(r.mpi, r.omp, r.cores_per_task, r.is_even() || !r.nodes ? bytes : 0, gpus, r.time,
                    r.warning, r.queue, r.account, r.qos, r.output, r.error, r.mail, r.mail_on,
                    r.requeue.value_or(false), r.exclusive, indices, r.dependencies);
}

TEST_CASE("importing a script of ours gives back its request, and checking it finds nothing", "[script]") {
  Random random(31);
  for (const std::string scheduler : {"slurm", "pbspro", "torque", "lsf", "sge", "flux"}) {
    const Computer machine(scheduler);
    for (int written = 0; written < 100;) {
      const Settings given = random_settings(random, scheduler);
      if (!machine.valid(given, {"./a"})) continue;
      ++written;
      const std::string text = machine.script(given, {"./a"});
      CAPTURE(text);
      const ImportedScript script = import_script(text);
      const Request asked = machine.request(given);
      CHECK(script.scheduler == scheduler);
      CHECK(script.other.empty());
      CHECK((essence(script.request) == essence(asked)));
      if (asked.nodes) CHECK(script.request.nodes == asked.nodes);
      if (asked.jobname) CHECK(script.request.jobname == asked.jobname);
      CHECK(check_script(text).empty());
      CHECK(check_script(machine.script(given)).empty());
    }
  }
}

std::string findings_in(const std::string& text, const Computer* machine = nullptr) {
  std::string all;
  for (const ScriptFinding& finding : machine != nullptr ? check_script(text, *machine) : check_script(text))
    all += finding.text("f") + '\n';
  return all;
}

TEST_CASE("a check names each fault once, with its line", "[script]") {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"#SBATCH -n 1\nset -e\n#SBATCH -t 5", "f:4: \"#SBATCH -t 5\" comes after the command on line 3"},
      {"#SBATCH -n 1\n #SBATCH -t 5", "f:3: \"#SBATCH -t 5\" is indented"},
      {"#SBATCH -n 1\n# SBATCH -t 5", "f:3: \"# SBATCH -t 5\" is only a comment"},
      {"#SBTACH -t 5", "f:2: \"#SBTACH -t 5\" is only a comment"},
      {"#SBATCH --job_name=a", "f:2: slurm has no option --job_name; write --job-name"},
      {"#SBATCH --parition=a", "write --partition"},
      {"#SBATCH --m=4G", "could be --mail-type or"},
      {"#SBATCH -N=2", "takes no = before its value"},
      {"#SBATCH -mem=4G", "needs two dashes"},
      {"#SBATCH -J my job", "\"job\" is no option"},
      {"#$ -pe 'mpi*' 8", "the rest of the line would become part of it"},
      {"#$ -N \"a\" -cwd", "the rest of the line would become part of it"},
      {"#SBATCH --mem=4.5G", "would refuse \"--mem=4.5G\""},
      {"#SBATCH --mem=4G --mem-per-cpu=1G", "either this or --mem"},
      {"#SBATCH -n $N", "f:2: \"-n $N\" has a shell variable"},
      {"#SBATCH -o $HOME/log", "has a shell variable"},
      {"#SBATCH \u2013n 2", "typographic"},
      {"#SBATCH -n 2\r", "f:2: the line ends in CRLF"},
      {"#SBATCH -N 4 -n 2", "2 task(s) cannot use 4 nodes"},
      {"#SBATCH -N 2 -n 9 --ntasks-per-node=4", "9 task(s) on 2 node(s) are not 4 on each"},
      {"#SBATCH -n 4\nsrun -n 8 ./a", "f:3: srun starts 8 tasks, but the job asks for 4"},
      {"#SBATCH -n 8\nmpirun -np 4 ./a", "starts only 4 of the job's 8 tasks"},
      {"#SBATCH -n 4 -c 2\nexport OMP_NUM_THREADS=4\nsrun ./a",
       "f:3: OMP_NUM_THREADS=4 gives 4 task(s) 16 threads on 8 core(s)"},
      {"#SBATCH -a 1-4 -o log.%A", "every element of the array writes \"log.%A\"; put %a in its name"},
      {"#PBS -l nodes=1:ppn=4\nmpirun -np 8 ./a", "needs 8 cores, but the job has 4"},
      {"#SBATCH -a 1-3\nsrun ./a > out.txt 2>&1", "f:3: every element of the array writes \"out.txt\""},
      {"#SBATCH -n 4\ntimeout 9 srun -n 8 ./a", "srun starts 8 tasks"},
      {"#SBATCH --mail-type=FINISH", "some of BEGIN"},
      {"#$ -cdw", "write -cwd"},
      {"#flux: -n 1 --time=10m", "write --time-limit"},
      {"#PBS -l select=1:ncpu=2", "write ncpus"},
      {"#PBS -J 1,3,5", "one range"},
      {"#PBS -l walltme=1:00:00", "write -l walltime"},
      {"#PBS -l select=1 -l mem=1gb", "in the chunk"},
      {"#PBS -l select=1 # one", "refuses a comment"},
      {"#$ -l h_vmem=4GB", "and no B"},
      {"#BSUB -W 1:00:00:00", "minutes, or HH:MM"},
  };
  for (const auto& [lines, expected] : rows) {
    CAPTURE(lines);
    const std::string found = findings_in("#!/bin/bash\n" + lines + "\n");
    CHECK_HAS(found, expected);
    CHECK(std::ranges::count(found, '\n') == 1);
  }
  CHECK_HAS(findings_in("#SBATCH -n 1\n"), "does not start with #!");
}

TEST_CASE("a correct script gives no finding", "[script]") {
  for (const char* lines : {
           "date",
           "#SBATCH -t 5 --site-option=1\n##SBATCH -n 2\n# SBATCH -t 9\n# Slurm -- a scheduler\nsbatch "
           "<<E\n#SBATCH -n 1\nE",
           "#SBATCH -N 2 --ntasks-per-node=8\nexport OMP_NUM_THREADS=6\nsrun ./a",
           "#SBATCH -n 8\nexport OMP_NUM_THREADS=8\n./threads",
           "#SBATCH -n 8 -c 4\nexport OMP_NUM_THREADS=2\nsrun -n 1 ./prepare\nsrun ./a",
           "#SBATCH -N 2 -n 8\nsrun -n 2 torchrun a.py",
           "#SBATCH -a 1-3\ncd run$SLURM_ARRAY_TASK_ID\nsrun ./a >out.txt",
           "#SBATCH -n 1\n#SBATCH hetjob\n#SBATCH -n 4\nsrun --het-group=1 -n 4 ./a",
           "#SBATCH -a 1-4 -o log.%3a -e /dev/null --comment='$5'",
           "#$ -pe mpi 8 -t 1-4 -o $HOME/logs\ndate\n#$ -cwd\nmpirun -np $NSLOTS ./a",
           "#PBS -l nodes=2:ppn=8 -o $PBS_JOBID.log # Torque\nexport OMP_NUM_THREADS=4\nmpirun -np 4 ./a",
       }) {
    CHECK(findings_in(cat({"#!/bin/bash\n", lines, "\n"})).empty());
  }
}

TEST_CASE("a check with a machine knows its limits and what it requires", "[script]") {
  const Computer polaris = load_computer(source_path("examples/sites/polaris.yaml"));
  const std::string job = "#!/bin/bash\n#PBS -q debug -A p -l select=2:system=polaris\n";
  CHECK(findings_in(job + "#PBS -l walltime=1:00:00,filesystems=home\n", &polaris).empty());
  const std::string found = findings_in(job + "#PBS -l walltime=2:00:00\n", &polaris);
  CHECK_HAS(found, "f:3: 02:00:00 for time is more than maximum value 01:00:00 with queue=debug");
  CHECK_HAS(found, "f:2: this machine requires filesystems");
  CHECK(std::ranges::count(found, '\n') == 2);
  CHECK_HAS(findings_in("#!/bin/bash\n#SBATCH -n 1\n", &polaris), "the script is for slurm");
}

const std::string slurm_job = R"(#!/bin/bash
#SBATCH -N 2 --ntasks-per-node=2 -c 3 -t 60 -a 1-4 -o %x.%a.log -J run
# Keep   this, $SLURM_JOB_ID.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK MODE=fast
cd "${SLURM_SUBMIT_DIR}"
time srun -n $SLURM_NTASKS ./a   in.$((SLURM_ARRAY_TASK_ID + 1)) | tee log
)";

TEST_CASE("a port rewrites what belongs to the scheduler, and keeps the rest", "[script]") {
  CHECK(port_script(slurm_job, Computer("pbspro"), {{"launcher_kind", "pals"}}).text == R"(#!/bin/bash
#PBS -l select=2:ncpus=6:mpiprocs=2:ompthreads=3
#PBS -l place=scatter
#PBS -J 1-4
#PBS -l walltime=01:00:00
#PBS -N run
#PBS -o "run.^array_index^.log"
#PBS -j oe
#PBS -S /bin/bash
#PBS -V
cd "$PBS_O_WORKDIR" || exit 1
export JOBMETA_ARRAY_INDEX=$PBS_ARRAY_INDEX
export OMP_NUM_THREADS=3
export JOBMETA_CORES_PER_TASK=3
# Keep   this, $SLURM_JOB_ID.
export OMP_NUM_THREADS=$JOBMETA_CORES_PER_TASK MODE=fast
cd "${PBS_O_WORKDIR}"
time mpiexec -n 4 --ppn 2 --depth 3 --cpu-bind depth ./a   in.$((PBS_ARRAY_INDEX + 1)) | tee log
)");
  CHECK_HAS(port_script(slurm_job, Computer("lsf")).text.value(),
            "JOBMETA_CORES_PER_TASK;LSB_JOBINDEX;LS_SUBCWD;MODE;PATH");
  const std::string changed = port_script(slurm_job, Computer("slurm"), settings("mpi=8 omp=2")).text.value();
  CHECK_HAS(changed, "export OMP_NUM_THREADS=2 MODE=fast\n");
  CHECK_HAS(changed, "time srun --ntasks=8 --cpus-per-task=2 --nodes=2 ./a ");
  CHECK_HAS(port_script("#PBS -l walltime=60\n./a\n", Computer("slurm")).text.value(),
            "cd \"$HOME\" || exit 1\n./a\n");
}

TEST_CASE("a port does not change what a job does", "[script]") {
  const auto ported = [](const std::string& lines, const char* machine, const char* words = "") {
    const PortedScript result =
        port_script("#!/bin/bash\n" + lines + "\n", Computer(machine), settings(words));
    return result.text.value_or(result.obstacles.empty() ? "" : result.obstacles[0].cause);
  };
  CHECK(ported("#SBATCH -n 8\ntimeout 9 srun ./a", "flux") == "srun is started by timeout");
  CHECK(ported("#SBATCH -n 8\nRUN='srun -l'", "flux") == "srun stands where it is not understood");
  CHECK_HAS(ported("#BSUB -R rusage[mem=4000] -m host", "slurm", "memory_per_node=4G"),
            "\"-m host\" has no equivalent");
  CHECK_HAS(ported("#$ -wd $HOME/work", "slurm"), "only the old scheduler expands");
  CHECK_HAS(ported("#PBS -l ncpus=8\necho $PBS_O_WORKDIR; ./threads", "slurm"), "--nodes=1\n");
  CHECK_HAS(ported("#PBS -l ncpus=8\necho $PBS_O_WORKDIR; ./threads", "slurm"),
            "unset OMP_NUM_THREADS\ncd \"$HOME\"");
  CHECK_HAS(ported("#$ -pe mpi 8\necho \"NSLOTS=$NSLOTS\"; grep JOB_ID x", "slurm"),
            "echo \"NSLOTS=$JOBMETA_CORES\"; grep JOB_ID x");
  CHECK_HAS(ported("#SBATCH -N 2 --ntasks-per-node=4\nsrun -n $SLURM_NTASKS_PER_NODE ./a", "flux"),
            "flux run -n 4 ");
  CHECK_HAS(ported("#SBATCH -n 2 -c 2\nOMP_NUM_THREADS=2 srun ./a", "flux", "omp=4"),
            "OMP_NUM_THREADS=4 flux run -n 2 -c 4 ./a");
  CHECK_HAS(ported("#SBATCH -n 1\n./a ${SLURM_CPUS_PER_TASK:-16}", "flux"), "./a ${SLURM_CPUS_PER_TASK:-16}");
}

TEST_CASE("a script of ours is ported without the old scheduler's lines", "[script]") {
  const Settings given = settings("mpi=3 nodes=2 omp=2 time=1h");
  for (const char* from : {"slurm", "pbspro", "torque", "lsf"}) {
    CAPTURE(from);
    CHECK(port_script(Computer(from).script(given, {"./a"}), Computer("flux")).text ==
          Computer("flux").script(given, {"./a"}));
  }
}

TEST_CASE("nothing is ported until every obstacle is replaced or dropped", "[script]") {
  const std::string text =
      "#!/bin/bash\n#SBATCH -p gpu --gpu-bind=none --mem=1G\n#SBATCH -o %N.log\necho $SLURM_NODELIST\n"
      "for i in 1 2; do srun ./a; done\nsrun --cpu-bind=cores ./b\nscontrol show job\n";
  const PortedScript refused = port_script(text, Computer("flux"));
  CHECK_FALSE(refused.text.has_value());
  std::string names;
  for (const ScriptFinding& obstacle : refused.obstacles)
    names += cat({obstacle.line, ":", obstacle.name, " "});
  CHECK(names ==
        "2:queue 2:gpu-bind 2:memory_per_node 3:output 4:SLURM_NODELIST 5:line5 6:cpu-bind 7:line7 ");

  const std::string settled =
      "queue=batch gpu-bind= memory_per_node= output=log SLURM_NODELIST= line5= cpu-bind= line7=";
  CHECK_HAS(port_script(text, Computer("flux"), settings(settled)).text.value(),
            "do srun ./a; done\nflux run -n 1 -c 1 -N 1 ./b\n");
  CHECK_FAILS(port_script(text, Computer("flux"), settings(settled + " lien5=")), ValueError,
              "did you mean \"line5\"");
  CHECK_HAS(port_script(text, Computer("slurm"), settings("queue=")).text.value(),
            "#SBATCH --gpu-bind=none\n");
}

TEST_CASE("the command imports, checks and ports", "[cli]") {
  const Folder folder;
  folder.write("job", "#!/bin/bash\n#SBATCH -n 2 -p a --nice\nsrun -n 3 ./a\n");
  CHECK_HAS(bash(folder, "jobmeta import job --json").checked(),
            R"("settings": {"mpi": "2", "omp": "1", "queue": "a"},
  "other": ["--nice"])");
  const ProgramResult checked = bash(folder, "jobmeta check job");
  CHECK(checked.status == 1);
  CHECK_HAS(checked.output, "job:3: srun starts 3 tasks");
  CHECK(bash(folder, "sed -i 's/-n 3//' job; jobmeta check job").checked().empty());
  const ProgramResult refused = bash(folder, "jobmeta port job lsf");
  CHECK(refused.output.empty());
  CHECK_HAS(refused.errors, "job:2: queue=\"a\" is a name of the old site");
  CHECK_HAS(bash(folder, "jobmeta port job lsf queue=b nice=").checked(), "#BSUB -q b\n");
}

}  // namespace
}  // namespace test
