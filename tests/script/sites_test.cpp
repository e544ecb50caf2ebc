#include "support/scripts.hpp"
#include "support/variable.hpp"

// Jobs that real sites and their users publish. Each expected text was compared with the published script for
// its meaning, by reading (model-labelled); none was run at its site. Names, paths and lists of CPUs stand in
// for the real ones. Fugaku's is in own_scheduler_test.cpp.
namespace test {
namespace {

using namespace jobmeta;

struct SiteJob {
  const char* name;
  const char* machine;   ///< The keys of a machine file, which may extend one of examples/sites.
  const char* settings;  ///< Separated by spaces or, if there is one, by semicolons.
  const char* directives;
  const char* lines;  ///< Those that set the threads, load a module or start the program.
  Command command{"./app"};
  Settings code{};
};

Computer site_machine(const std::string& keys) {
  const Folder folder;
  const Variable path("JOBMETA_MACHINE_PATH", source_path("examples/sites"));
  folder.write("site.yaml", "{version: 2, " + keys + "}");
  return load_computer(folder / "site.yaml");
}

std::string launch_lines(const std::string& script) {
  std::string all;
  for (const std::string& line : split(script)) {
    if (contains(line, "/app") || line.starts_with("export OMP_") || line.starts_with("module load")) {
      jobmeta::detail::append_item(all, "; ", line);
    }
  }
  return all;
}

void check_site_jobs(const std::vector<SiteJob>& jobs) {
  for (const SiteJob& job : jobs) {
    CAPTURE(job.name);
    const Computer machine = site_machine(job.machine);
    Settings given = settings_in(job.settings);
    given.insert(given.end(), job.code.begin(), job.code.end());
    CHECK(directives(machine, given) == job.directives);
    CHECK(launch_lines(machine.script(given, job.command)) == job.lines);
  }
}

TEST_CASE("published jobs for the Slurm sites of examples/sites", "[script]") {
  check_site_jobs({
      {"Perlmutter CPU", "extends: perlmutter-cpu",
       "nodes=2 mpi_per_node=16 omp=16 cores_per_task=16 time=10m qos=regular account=p exclusive=yes "
       "env.OMP_PLACES=threads",
       "--ntasks=32; --cpus-per-task=16; --nodes=2; --ntasks-per-node=16; --time=00:10:00; --account=p; "
       "--exclusive; --qos=regular; --constraint=cpu",
       "export OMP_NUM_THREADS=16; export OMP_PLACES=threads; "
       "srun --ntasks=32 --cpus-per-task=16 --nodes=2 --cpu-bind=cores ./app"},
      {"Perlmutter GPU", "extends: perlmutter-gpu",
       "nodes=2 mpi_per_node=4 omp=16 gpu_bind=none time=10m qos=regular account=p exclusive=yes "
       "wrapper=./pick_gpu",
       "--ntasks=8; --cpus-per-task=32; --nodes=2; --ntasks-per-node=4; --gres=gpu:4; --time=00:10:00; "
       "--account=p; --exclusive; --qos=regular; --constraint=gpu; --gpu-bind=none",
       "export OMP_NUM_THREADS=16; "
       "srun --ntasks=8 --cpus-per-task=32 --nodes=2 --cpu-bind=cores ./pick_gpu ./app"},
      {"Frontier", "extends: frontier",
       "nodes=20 mpi_per_node=8 cores_per_task=7 gpus_per_task=1 gpu_bind=closest time=10m account=p "
       "output=%x-%j.out",
       "--ntasks=160; --cpus-per-task=7; --nodes=20; --ntasks-per-node=8; --gpus-per-task=1; "
       "--time=00:10:00; --partition=batch; --account=p; --output=%x-%j.out; --gpu-bind=closest",
       "export OMP_NUM_THREADS=1; srun --ntasks=160 --cpus-per-task=7 --nodes=20 --gpus-per-task=1 ./app"},
      {"ARCHER2 VASP", "extends: archer2", "nodes=16 time=20m account=p modules=vasp/6",
       "--ntasks=2048; --cpus-per-task=1; --nodes=16; --ntasks-per-node=128; --time=00:20:00; "
       "--partition=standard; --account=p; --qos=standard",
       "export OMP_NUM_THREADS=1; module load vasp/6 || exit 1; "
       "srun --ntasks=2048 --cpus-per-task=1 --nodes=16 --hint=nomultithread --distribution=block:block "
       "./app"},
      {"ARCHER2 GROMACS", "extends: archer2", "nodes=4 omp=8 time=20m account=p modules=gromacs",
       "--ntasks=64; --cpus-per-task=8; --nodes=4; --ntasks-per-node=16; --time=00:20:00; "
       "--partition=standard; --account=p; --qos=standard",
       "export OMP_NUM_THREADS=8; module load gromacs || exit 1; "
       "srun --ntasks=64 --cpus-per-task=8 --nodes=4 --hint=nomultithread --distribution=block:block ./app"},
      {"ARCHER2 container", "extends: archer2",
       "nodes=2;time=10m;account=p;modules=cray-mpich-abi;wrapper=singularity run image.sif",
       "--ntasks=256; --cpus-per-task=1; --nodes=2; --ntasks-per-node=128; --time=00:10:00; "
       "--partition=standard; --account=p; --qos=standard",
       "export OMP_NUM_THREADS=1; module load cray-mpich-abi || exit 1; "
       "srun --ntasks=256 --cpus-per-task=1 --nodes=2 --hint=nomultithread --distribution=block:block "
       "singularity run image.sif ./app"},
      {"LUMI-C", "extends: lumi-c", "nodes=2 omp=8 time=36h account=p",
       "--ntasks=32; --cpus-per-task=8; --nodes=2; --ntasks-per-node=16; --time=1-12:00:00; "
       "--partition=standard; --account=p",
       "export OMP_NUM_THREADS=8; srun --ntasks=32 --cpus-per-task=8 --nodes=2 ./app"},
      {"LUMI array",
       "extends: lumi-c",
       "array=1-16 memory_per_node=4G time=1h queue=small account=p output=%A_%a.out",
       "--ntasks=1; --cpus-per-task=1; --nodes=1; --ntasks-per-node=1; --mem=4096M; --time=01:00:00; "
       "--partition=small; --account=p; --output=%A_%a.out; --array=1-16",
       "export OMP_NUM_THREADS=1; "
       "srun --ntasks=1 --cpus-per-task=1 --nodes=1 bash -c './app $JOBMETA_ARRAY_INDEX.inp'",
       {"bash", "-c", "./app $JOBMETA_ARRAY_INDEX.inp"}},
      // The masks choose the cores, so the job states no count of them.
      {"LUMI-G",
       "extends: lumi-g, resources: {cores_per_task: {hidden: true}}",
       "nodes=2 mpi_per_node=8 omp=6 time=36h account=p wrapper=./pick_gpu",
       "--ntasks=16; --nodes=2; --ntasks-per-node=8; --gres=gpu:8; --time=1-12:00:00; "
       "--partition=standard-g; --account=p",
       "export OMP_NUM_THREADS=6; srun --ntasks=16 "
       "${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK} "
       "--nodes=2 --cpu-bind=mask_cpu:$MASKS ./pick_gpu ./app || JOBMETA_STATUS=$?",
       {"./app"},
       {{"launcher_options", raw("--cpu-bind=mask_cpu:$MASKS")}, {"after", raw("rm pick_gpu")}}},
  });
}

TEST_CASE("published jobs for other Slurm sites", "[script]") {
  check_site_jobs({
      {"Lonestar6", "scheduler: slurm, resources: {gpu_bind: {flag: gpu-bind}}",
       "nodes=2 mpi_per_node=1 omp=32 gpus_per_node=4 gpu_bind=none time=10m qos=regular constraint=gpu "
       "exclusive=yes launcher_options=--cpu-bind=cores",
       "--ntasks=2; --cpus-per-task=32; --nodes=2; --ntasks-per-node=1; --gres=gpu:4; --time=00:10:00; "
       "--exclusive; --qos=regular; --constraint=gpu; --gpu-bind=none",
       "export OMP_NUM_THREADS=32; srun --ntasks=2 --cpus-per-task=32 --nodes=2 --cpu-bind=cores ./app"},
      {"Leonardo",
       "scheduler: slurm, resources: {per_socket: {flag: ntasks-per-socket, default: '{mpi_per_node}'}}",
       "nodes=2 gpus_per_node=4 gpus_per_task=1 omp=8 memory_per_node=494000M time=2h queue=boost_usr_prod "
       "mail=a@example.org mail_on=begin,end,fail directory=/scratch/app",
       "--ntasks=8; --cpus-per-task=8; --nodes=2; --ntasks-per-node=4; --gres=gpu:4; --gpus-per-task=1; "
       "--mem=494000M; --time=02:00:00; --partition=boost_usr_prod; --mail-user=a@example.org; "
       "--mail-type=BEGIN,END,FAIL; --ntasks-per-socket=4",
       "export OMP_NUM_THREADS=8; cd /scratch/app || exit 1; "
       "srun --ntasks=8 --cpus-per-task=8 --nodes=2 --gpus-per-task=1 ./app"},
      {"JUWELS",
       "scheduler: slurm",
       "nodes=2 mpi=8 gpus_per_node=4 time=5m queue=booster modules=GCC,OpenMPI "
       "launcher_options=--cpu-bind=sockets",
       "--ntasks=8; --cpus-per-task=1; --nodes=2; --ntasks-per-node=4; --gres=gpu:4; --time=00:05:00; "
       "--partition=booster",
       "export OMP_NUM_THREADS=1; module load GCC || exit 1; module load OpenMPI || exit 1; "
       "srun --ntasks=8 --cpus-per-task=1 --nodes=2 --cpu-bind=sockets bash -c '$HOME/app'",
       {"bash", "-c", "$HOME/app"}},
      {"Jean Zay", "scheduler: slurm, resources: {hint: {flag: hint, default: nomultithread}}",
       "nodes=1 mpi=4 omp=2 gpus_per_node=1 time=1h qos=qos_gpu-t3 account=p@v100 modules=pytorch-gpu "
       "launcher=none",
       "--ntasks=4; --cpus-per-task=2; --nodes=1; --ntasks-per-node=4; --gres=gpu:1; --time=01:00:00; "
       "--account=p@v100; --qos=qos_gpu-t3; --hint=nomultithread",
       "export OMP_NUM_THREADS=2; module load pytorch-gpu || exit 1; ./app"},
      {"PyTorch on several nodes",
       "scheduler: slurm",
       "nodes=4 mpi=4 cores_per_task=4 gpus_per_task=1",
       "--ntasks=4; --cpus-per-task=4; --nodes=4; --ntasks-per-node=1; --gpus-per-task=1",
       "export OMP_NUM_THREADS=1; srun --ntasks=4 --cpus-per-task=4 --nodes=4 --gpus-per-task=1 "
       "torchrun --nnodes 4 --rdzv_backend c10d ./app",
       {"torchrun", "--nnodes", "4", "--rdzv_backend", "c10d", "./app"},
       {{"env.PET_RDZV_ENDPOINT", raw("$HOSTNAME:29500")}}},
      // In the background, srun does not defer the trap. The job is requeued once the tasks have ended.
      {"Checkpoint and requeue",
       "scheduler: slurm, resources: {open_mode: {flag: open-mode}}",
       "omp=16 gpus_per_node=1 gpu_type=a40 memory_per_node=32G time=8h warning=4m open_mode=append",
       "--ntasks=1; --cpus-per-task=16; --nodes=1; --ntasks-per-node=1; --gres=gpu:a40:1; --mem=32768M; "
       "--time=08:00:00; --signal=B:USR1@240; --open-mode=append",
       "export OMP_NUM_THREADS=16; srun --ntasks=1 --cpus-per-task=16 --nodes=1 ./app &",
       {"./app"},
       {{"before", raw("trap 'warned=yes' USR1")},
        {"after", raw("[ -z \"$warned\" ] || scontrol requeue $SLURM_JOB_ID")}}},
  });
}

TEST_CASE("published jobs for PBS sites", "[script]") {
  check_site_jobs({
      {"Polaris", "extends: polaris", "nodes=2 mpi_per_node=4 time=10m account=p filesystems=home:eagle",
       "-l select=2:system=polaris; -l place=scatter; -l walltime=00:10:00; -q debug; -A p; -S /bin/bash; "
       "-l filesystems=home:eagle",
       "export OMP_NUM_THREADS=1; mpiexec -n 8 --ppn 4 ./app"},
      {"Aurora",
       "scheduler: pbspro, resources: {system: {flag: ':system', default: aurora}, ncpus: none, "
       "mpi_per_node: {hidden: true}, omp: {hidden: true}, launcher_kind: pals, "
       "filesystems: {flag: l filesystems, separator: =}}",
       "nodes=2;mpi_per_node=12;time=10m;queue=debug;account=p;filesystems=home:flare;"
       "launcher_options=--cpu-bind=list:1-8:9-16 --gpu-bind=list:0.0:0.1 -envall",
       "-l select=2:system=aurora; -l place=scatter; -l walltime=00:10:00; -q debug; -A p; -S /bin/bash; "
       "-l filesystems=home:flare",
       "export OMP_NUM_THREADS=1; "
       "mpiexec -n 24 --ppn 12 --cpu-bind=list:1-8:9-16 --gpu-bind=list:0.0:0.1 -envall ./app"},
      {"Casper GPU", "scheduler: pbspro",
       "nodes=2 mpi_per_node=4 gpus_per_node=4 gpu_type=v100 memory_per_node=40G time=1h queue=casper "
       "account=p output=log error=log modules=cuda",
       "-l select=2:ncpus=4:mpiprocs=4:ompthreads=1:ngpus=4:mem=40960mb:gpu_type=v100; -l place=scatter; "
       "-l walltime=01:00:00; -q casper; -A p; -o log; -j oe; -S /bin/bash",
       "export OMP_NUM_THREADS=1; module load cuda || exit 1; mpirun -n 8 ./app"},
      {"Derecho hybrid", "extends: derecho", "nodes=2 omp=4 time=1h account=p launcher=mpibind",
       "-l select=2:ncpus=128:mpiprocs=32:ompthreads=4; -l place=scatter; -l walltime=01:00:00; -q main; "
       "-A p; -S /bin/bash",
       "export OMP_NUM_THREADS=4; mpibind ./app"},
      {"Derecho hybrid, under PALS", "extends: derecho", "nodes=2 omp=4 time=1h account=p",
       "-l select=2:ncpus=128:mpiprocs=32:ompthreads=4; -l place=scatter; -l walltime=01:00:00; -q main; "
       "-A p; -S /bin/bash",
       "export OMP_NUM_THREADS=4; mpiexec -n 64 --ppn 32 --depth 4 --cpu-bind depth ./app"},
      {"Derecho GPU", "extends: derecho-gpu", "nodes=2 mpi_per_node=4 time=1h account=p",
       "-l select=2:ncpus=64:mpiprocs=4:ompthreads=1:ngpus=4; -l place=scatter; -l walltime=01:00:00; "
       "-q main; -A p; -S /bin/bash",
       "export OMP_NUM_THREADS=1; mpiexec -n 8 --ppn 4 set_gpu_rank ./app"},
      {"Gadi", "extends: gadi",
       "mpi=8304 memory_per_node=500G time=4h queue=normalsr account=p storage=scratch/p modules=intel-mpi "
       "launcher_kind=hydra",
       "-l ncpus=8320; -l mem=40960000mb; -l walltime=04:00:00; -q normalsr; -S /bin/bash; -P p; "
       "-l storage=scratch/p; -l wd",
       "export OMP_NUM_THREADS=1; module load intel-mpi || exit 1; "
       "mpiexec -n 8304 -machinefile \"$JOBMETA_HOSTS/1\" ./app"},
  });
}

TEST_CASE("published jobs for Flux, LSF and Grid Engine sites", "[script]") {
  check_site_jobs({
      {"Tuolumne", "extends: tuolumne",
       "nodes=16 mpi_per_node=4 omp=21 gpus_per_task=1 time=6m warning=2m account=p output=out.{{id}}",
       "-n 64; -c 21; -N 16; -g 1; -t 6m; --queue=pbatch; --bank=p; --output=\"out.{{id}}\"; --exclusive",
       "export OMP_NUM_THREADS=21; flux run -n 64 -c 21 -N 16 -g 1 ./app &"},
      {"Lassen",
       "scheduler: lsf, resources: {book_by: nodes, account: {flag: G}, launcher: jsrun, "
       "alloc_flags: {flag: alloc_flags, default: smt4}}",
       "nodes=2;mpi_per_node=4;cores_per_task=7;gpus_per_task=1;time=10m;account=p;"
       "launcher_options=-l GPU-CPU -d packed",
       "-nnodes 2; -W 00:10; -G p; -alloc_flags smt4",
       "export OMP_NUM_THREADS=1; jsrun -n 8 -r 4 -a 1 -c 7 -g 1 -b rs -l GPU-CPU -d packed ./app"},
      {"DTU",
       "scheduler: lsf, resources: {book_by: cores, mode: {flag: ':mode', default: exclusive_process}}",
       "omp=4 memory_per_core=2G gpus_per_node=1 constraint=model==XeonGold6226R queue=course",
       R"(-n 4; -R "span[hosts=1]"; -gpu "num=1/host:mode=exclusive_process"; )"
       R"(-R "rusage[mem=2048MB/task]"; -M 8192MB; -q course; -R "select[model==XeonGold6226R]")",
       "export OMP_NUM_THREADS=4; ./app"},
      {"UCL",
       "scheduler: sge, resources: {memory_per_core: {flag: l mem, separator: =}, project: {flag: P}, "
       "launcher: gerun}",
       "mpi=80 memory_per_core=2G time=20m project=Test account=p",
       "-pe mpi 80; -l h_rt=00:20:00; -A p; -S /bin/bash; -cwd; -l mem=2G; -P Test",
       "export OMP_NUM_THREADS=1; gerun ./app || JOBMETA_STATUS=$?"},
  });
}

TEST_CASE("ARCHER2's published job of four steps side by side", "[script]") {
  const auto step = [](std::int64_t tasks, std::int64_t threads) {
    constexpr std::int64_t memory = std::int64_t{12800} << 20;
    return Step{.command = {"./app"},
                .mpi = tasks,
                .omp = threads,
                .memory_per_core = Bytes{memory / (tasks * threads)},
                .output = cat({"log", threads}),
                .beside_previous = threads > 1};
  };
  const Computer machine = site_machine("extends: archer2");
  const Settings given = settings("nodes=1 time=10m account=p");
  CHECK(directives(machine, given) ==
        "--ntasks=128; --cpus-per-task=1; --nodes=1; --ntasks-per-node=128; --time=00:10:00; "
        "--partition=standard; --account=p; --qos=standard");
  const std::string script = machine.script(given, Steps{step(64, 1), step(16, 2), step(4, 4), step(1, 16)});
  const char* rest = " --hint=nomultithread --distribution=block:block ./app >log";
  CHECK(launch_lines(script) ==
        cat({"export OMP_NUM_THREADS=1; ",
             "srun --ntasks=64 --cpus-per-task=1 --exact --nodes=1-1 --mem-per-cpu=200M", rest, "1 2>&1 &; ",
             "OMP_NUM_THREADS=2 srun --ntasks=16 --cpus-per-task=2 --exact --nodes=1-1 --mem-per-cpu=400M",
             rest, "2 2>&1 &; ",
             "OMP_NUM_THREADS=4 srun --ntasks=4 --cpus-per-task=4 --exact --nodes=1-1 --mem-per-cpu=800M",
             rest, "4 2>&1 &; ",
             "OMP_NUM_THREADS=16 srun --ntasks=1 --cpus-per-task=16 --exact --nodes=1-1 --mem-per-cpu=800M",
             rest, "16 2>&1 &"}));
}

TEST_CASE("the files of examples/sites keep a job within its site's limits", "[script]") {
  struct Refused {
    const char* site;
    const char* settings;
    const char* message;
  };
  for (const Refused& job : std::initializer_list<Refused>{
           {"perlmutter-gpu", "gpus_per_node=5", "maximum value 4"},
           {"frontier", "nodes=91 time=3h", "maximum value 02:00:00"},
           {"frontier", "nodes=92 time=7h", "maximum value 06:00:00"},
           {"frontier", "nodes=184 time=3h qos=debug", "maximum value 02:00:00"},
           {"frontier", "mpi_per_node=8 omp=8", "cores_per_node=56"},
           {"lumi-c", "nodes=1", "account"},
           {"lumi-g", "account=p queue=small-g nodes=5", "maximum value 4"},
           {"archer2", "qos=short time=21m", "maximum value 00:20:00"},
           {"archer2", "qos=largescale nodes=1024", "minimum value 1025"},
           {"polaris", "account=p time=1h", "filesystems"},
           {"polaris", "account=p filesystems=home queue=prod nodes=24 time=4h", "maximum value 03:00:00"},
           {"derecho-gpu", "account=p time=13h", "maximum value 12:00:00"},
           {"tuolumne", "mpi_per_node=4 omp=24", "cores_per_node=84"},
       }) {
    CAPTURE(job.site, job.settings);
    CHECK_FAILS(site_machine(cat({"extends: ", job.site})).script(settings(job.settings)), ValueError,
                job.message);
  }
}

}  // namespace
}  // namespace test
