#include <sys/inotify.h>

#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// Runs shell code beside copies of the samples, without the variables of any launcher around the tests.
ProgramResult cli(const std::string& code) {
  const Folder folder;
  std::filesystem::copy(sample(""), folder.path());
  return bash(folder, "env -i PATH=\"$PATH\" TMPDIR=\"$PWD\" bash -c " + shell_quote(code));
}

void check_refused(const std::string& code, int status, std::string_view message) {
  CAPTURE(code);
  const ProgramResult outcome = cli(code);
  CHECK(outcome.status == status);
  CHECK(outcome.output.empty());
  CHECK_HAS(outcome.errors, message);
}

TEST_CASE("the group commands print what the library knows", "[cli]") {
  CHECK_HAS(cli("jobmeta group --file distributed.yaml").output, "\n*  1     1   192.0.2.11");
  CHECK_HAS(cli("PALS_RANKID=7 jobmeta group").output, "from PALS_RANKID\nsize         -\n");
  const std::string report = cli("VH_CONFIG_DIR=. jobmeta group --json").output;
  CHECK(nlohmann::json::parse(report)["members"][2]["host"] == "192.0.2.12");
  CHECK(json_group(report) == load_group(sample("distributed.json")));
  CHECK(nlohmann::json::parse(cli("PALS_RANKID=7 jobmeta group --json").output)["size"].is_null());
  CHECK(
      cli(R"sh(eval "$(jobmeta env --file /dev/stdin --for torch --port 99 <distributed.json)"; echo $RANK $MASTER_ADDR:$MASTER_PORT)sh")
          .output == "1 192.0.2.10:99\n");
  CHECK_HAS(cli("JOBMETA_USE_MASTER_ADDR='a b' jobmeta env --file distributed.json").output,
            "export JOBMETA_MASTER_ADDR='a b'\n");
  CHECK_HAS(cli("jobmeta env --for jax").output, "export JAX_COORDINATOR_ADDRESS=localhost:");
  CHECK(cli("jobmeta hosts --file distributed.json --for mpich --slots 2 | head -1").output ==
        "192.0.2.10:2\n");
  CHECK(cli("SLURM_NODELIST=a,b PMI_RANK=0 jobmeta hosts --allocation").output == "a\nb\n");
}

TEST_CASE("a large file gives the same answers and messages, with simdjson or without", "[cli]") {
  Strings ids;
  for (int id = 0; id < 4000; ++id) ids.push_back(cat({id}));
  const Folder folder;
  const std::string text = group_text(ids);
  folder.write("large.json", text);
  CHECK(bash(folder, "jobmeta group --json --file large.json").checked() ==
        Json::write(group_report(json_group(text))));

#ifdef JOBMETA_TEST_SIMDJSON
  // A second reading would mean that the module had failed.
  const detail::Descriptor watch(::inotify_init1(IN_NONBLOCK));
  ::inotify_add_watch(watch.number(), (folder / "large.json").c_str(), IN_OPEN | IN_CLOSE);
  CHECK(bash(folder, "LD_DEBUG=files jobmeta env --file large.json").says("init: /proc/self/fd/"));
  std::array<char, 8 * sizeof(inotify_event)> events{};
  CHECK(::read(watch.number(), events.data(), sizeof(events)) == 2 * sizeof(inotify_event));
#endif

  const std::string cut = folder.write("cut.json", text.substr(0, text.size() - 9));
  CHECK(bash(folder, "jobmeta env --file " + cut).errors ==
        cat({"jobmeta: ", message_of<InputError>([&] { return load_group(cut); }), "\n"}));
}

TEST_CASE("a host list can come from standard input", "[cli]") {
  CHECK(cli("echo 'n[1-2]' | jobmeta hostlist expand -").checked() == "n1\nn2\n");
  check_refused("jobmeta hostlist compress n1 -", 2, "not expected: -");
}

TEST_CASE("exec becomes its command, with the settings", "[cli]") {
  CHECK(cli("jobmeta exec --file distributed.json --for torch --port 99 -- printenv RANK MASTER_ADDR "
            "MASTER_PORT")
            .output == "1\n192.0.2.10\n99\n");
  CHECK(cli("jobmeta exec --file distributed.json --for torchrun -- printenv PET_NNODES").output == "3\n");
  CHECK(cli("jobmeta exec -- printenv JOBMETA_SIZE").output == "1\n");
  CHECK(cli("jobmeta exec --for jax -- printf '<%s>' --help '' 'a b' -- '$x'").output ==
        "<--help><><a b><--><$x>");
  CHECK(cli("echo in | jobmeta exec -- cat").output == "in\n");
  CHECK(cli("jobmeta exec -- sh -c 'exit 7'").status == 7);
  CHECK(cli("jobmeta exec -- sh -c 'echo $$' >pid & wait; echo $! | cmp - pid").ok());
}

TEST_CASE("a value that has become unknown is unset", "[cli]") {
  const std::string pod = R"sh(eval "$(jobmeta env)"; export JOB_COMPLETION_INDEX=2; )sh";
  const std::string show = "printenv JOBMETA_SOURCE JOBMETA_RANK JOBMETA_SIZE";
  CHECK(cli(pod + "jobmeta exec -- " + show).output == "unknown\n");
  CHECK(cli(pod + R"sh(eval "$(jobmeta env)"; )sh" + show).output == "unknown\n");
}

TEST_CASE("an empty list of GPUs leaves JAX no device", "[cli]") {
  const std::string task = "RANK=1 WORLD_SIZE=2 LOCAL_RANK=1 LOCAL_WORLD_SIZE=2 MASTER_ADDR=a MASTER_PORT=1 ";
  CHECK_FALSE(contains(cli(task + "CUDA_VISIBLE_DEVICES= jobmeta env --for jax").checked(), "DEVICE_IDS"));
}

TEST_CASE("exec says why its command does not start", "[cli]") {
  check_refused("jobmeta exec --for torch", 2, "A command after -- is required");
  check_refused("jobmeta exec --for torch python train.py", 2, "A command after -- is required");
  check_refused("jobmeta exec -- ./none", 127, "cannot run \"./none\": No such file");
  check_refused("jobmeta exec -- ./machine.yaml", 126, "Permission denied");
  check_refused("jobmeta exec --timeout 0 -- echo", 1, "--timeout: expected a positive");
  check_refused("PMI_RANK=x jobmeta exec -- echo", 1, "PMI_RANK: expected");
}

TEST_CASE("without a launcher to ask, the environment is all there is", "[cli]") {
  const std::string task = "PMI_RANK=0 PMI_SIZE=2 PMI_FD=99 PMI_JOBID=7 ";
  check_refused(task + "jobmeta exec --for torch -- echo", 1, "JOBMETA_USE_MASTER_ADDR");
  check_refused(task + "jobmeta hosts --ask", 1, "neither PMI-1 nor PMIx");
  CHECK_HAS(cli(task + "jobmeta group --ask").checked(), "from PMI_RANK\n");
  CHECK(cli(task + "JOBMETA_USE_MASTER_ADDR=a jobmeta exec --for torch -- printenv MASTER_ADDR").output ==
        "a\n");
  check_refused("jobmeta env --ask --file distributed.json", 2, "excludes");
}

TEST_CASE("the command starts without libpmix", "[cli]") {
  const std::string libraries = cli("ldd \"$(command -v jobmeta)\"").checked();
  CHECK_FALSE(contains(libraries, "pmix"));
}

TEST_CASE("host lists and IDs are printed", "[cli]") {
  CHECK(cli("jobmeta hostlist expand '[1,3]' 'n[08-09]'").output == "1\n3\nn08\nn09\n");
  CHECK(cli("jobmeta hostlist compress n1 n2 'n[3-4]' a").output == "n[1-4],a\n");
  CHECK(cli("jobmeta hostlist expand 'n[1-100000]' | jobmeta hostlist compress -").output == "n[1-100000]\n");
  const std::string ids = cli("jobmeta ids --node 010 --host-id 18446744073709551615 | tr -s ' '").output;
  CHECK_HAS(ids, "transport_puid 266\n");
  CHECK_HAS(ids, "be_fe_cuid 72057594037927935\n");
  CHECK(cli("jobmeta ids --describe muid 4611686018427387907").output == "default pool of node 3\n");
}

TEST_CASE("scripts are printed", "[cli]") {
  CHECK(cli("jobmeta script local -- printf '<%s>' --help '' 'a b' -- x=1 | bash").output ==
        "<--help><><a b><--><x=1>");
  CHECK_HAS(cli("jobmeta script job.template mpi=2 --raw 'account=$A' 'input=[a,b]'").output,
            "--account=$A\n");
  CHECK_HAS(cli("jobmeta resources machine.yaml | tr -s ' '").output, "\ntime 1h 1 24h no time ");
  CHECK_HAS(cli("jobmeta resources job.template | tr -s ' '").output, "\nmpi - 1 - yes auto\n");
}

TEST_CASE("a built-in's time needs its unit on the command line", "[cli]") {
  check_refused("jobmeta script slurm time=30", 1, "30m for minutes or 30s for seconds");
  check_refused("jobmeta script machine.yaml --raw TIME=30", 1, "30m for minutes or 30s for seconds");
  CHECK_HAS(cli("jobmeta script slurm time=30m").output, "--time=00:30:00\n");
  CHECK_HAS(cli("jobmeta script job.template mpi=1 time=30").output, "--time=00:00:30\n");
  CHECK_HAS(cli("echo '{scheduler: slurm, resources: {time: 30}}' >m.yaml; jobmeta script m.yaml").output,
            "--time=00:00:30\n");
}

TEST_CASE("the command says what a template needs, and takes a launcher as code", "[cli]") {
  CHECK(
      cli(R"(printf 'module load #m#\ncd #dir#\n' >t; jobmeta resources ./t | tr -s ' ' | tail -2)").output ==
      "m - - - no auto\ndir - - - yes auto\n");
  CHECK_HAS(cli("jobmeta script slurm mpi=2 --raw 'launcher=$RUN -v' -- ./a").output, "\n$RUN -v ./a\n");
  check_refused("cp machine.yaml site; jobmeta script site", 1, "must end in .yaml, .yml or .json");
}

TEST_CASE("bad usage exits 2 and bad input 1, with nothing on standard output", "[cli]") {
  for (const char* words : {"", "nonsense", "env --for x", "ids", "ids --describe x 1",
                            "ids --node 1 --describe cuid 1", "hostlist", "hostlist expand",
                            "hostlist compress --x", "script", "script slurm ./a", "status slurm"}) {
    check_refused(cat({"jobmeta ", words}), 2, "--help");
  }
  check_refused("jobmeta ids --node -1", 1, "expected 0 to 16777215");
  check_refused("jobmeta env --port 70000", 1, "--port: expected a port");
  check_refused("jobmeta group --file none.json", 1, "none.json: cannot open");
  check_refused("jobmeta hostlist expand 'n[3-1]'", 1, "position 3");
  check_refused("jobmeta hostlist compress - <.", 1, "standard input: cannot read");
  check_refused("jobmeta script slurm tiem=1h", 1, "did you mean \"time\"");
  for (const char* words : {"--help", "hostlist expand --help", "submit --help"}) {
    CHECK_HAS(cli(cat({"jobmeta ", words})).checked(), "[OPTIONS]");
  }
}

TEST_CASE("a failed write is a failure", "[cli]") {
  check_refused("jobmeta script slurm >/dev/full", 1, "No space left");
  check_refused("jobmeta --help >&-", 1, "cannot write");
  check_refused("set -o pipefail; trap '' PIPE; jobmeta hostlist expand 'n[1-9999999]' | true", 1,
                "Broken pipe");
}

TEST_CASE("running out of memory in a parser names the file", "[limits]") {
  for (const char* name : {"a.json", "a.yaml"}) {
    const std::string big = cat({"(echo [; yes '[[]],' | head -c 30000000; echo 0]) >", name});
    check_refused(cat({big, "; ulimit -v 150000; jobmeta group --file ", name}), 1,
                  cat({name, ": there is not enough memory"}));
  }
}

TEST_CASE("input past a limit is refused in little memory", "[limits]") {
  const std::string small = "ulimit -v 100000; ";
  check_refused(small + "truncate -s 200M a.json; jobmeta group --file a.json", 1, "limit of 128 MiB");
  check_refused(small + "jobmeta group --file /dev/zero", 1, "binary data");
  check_refused(small + "jobmeta group --file .", 1, "Is a directory");
  check_refused(small + "jobmeta script \"$(command -v bash)\"", 1, "binary data");
  check_refused(
      R"(ulimit -v 300000; (printf '#a:default=%060000d#\n' 0; seq -f '#p%.0f:default={a}_#' 50000) >t; jobmeta script ./t)",
      1, "limit of 64 MiB");
  check_refused(small + "yes | jobmeta script /dev/stdin", 1, "limit of 4 MiB");
  check_refused("ulimit -v 250000; yes | jobmeta group --file /dev/stdin", 1, "limit of 128 MiB");
  check_refused(small + "jobmeta hostlist expand 'n[1-99999999999]'", 1, "limit of 16777216");
  for (const char* name : {"a.json", "a.yaml"}) {
    check_refused(cat({small, "yes [ | head -c 4000000 >", name, "; jobmeta group --file ", name}), 1,
                  "limit of 64 levels");
  }
  check_refused(
      small +
          R"((echo 'k0: &k0 [x]'; for i in {1..60}; do echo "k$i: &k$i [*k$((i-1)), *k$((i-1))]"; done) >a.yaml; jobmeta script a.yaml)",
      1, "aliases expand");
}

}  // namespace
}  // namespace test
