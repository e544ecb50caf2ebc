#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

// Stand-ins print what the manuals and the real programs do.
// tests/cluster has real Slurm, Grid Engine and ssh.

/// A machine whose programs are all the shell code `answer`, reached through a stand-in for ssh.
class FakeSite {
 public:
  FakeSite(const std::string& scheduler, std::string_view answer, ComputerOptions options = {}) {
    for (const std::string& program :
         split("sbatch squeue sacct scancel qsub qstat qacct qdel bsub bjobs bkill flux", " ")) {
      folder_.write(program, cat({"#!/bin/sh\ncd ", folder_.path(), "\necho \"", program,
                                  " $*\" >>calls\nprogram=", program, "\n", answer}));
    }
    const std::string ssh =
        folder_.write("ssh", cat({"#!/bin/sh\nwhile [ $# -gt 1 ]; do shift; done\nPATH=", folder_.path(),
                                  ":$PATH HOME=/dev/null exec sh -c \"$1\""}));
    options.scheduler = scheduler;
    options.connection = {
        .host = "site", .ssh = ssh, .timeout = std::chrono::seconds(contains(answer, "sleep") ? 1 : 60)};
    computer = Computer(options);
  }

  std::string file(std::string_view name) const { return read(folder_ / name); }

  Computer computer;

 private:
  Folder folder_;
};

std::string id_in(const std::string& scheduler, std::string_view output) {
  const auto job = detail::find_job_id(*detail::client_of(built_in(scheduler)), {}, output);
  return job ? job->text() : "none";
}

TEST_CASE("job ids are found among banners", "[jobs]") {
  CHECK(id_in("slurm", "sbatch: 900 hours left\n2027\nSubmitted batch job 4242 on cluster east\r\n7\n") ==
        "4242;east");
  CHECK(id_in("slurm", "4242") + " " + id_in("slurm", "900 hours\n4242;east\n") == "4242 4242;east");
  CHECK(id_in("slurm", "1\n2\n1") + id_in("slurm", "Submitted batch job") == "nonenone");
  CHECK(id_in("pbspro", "quota: 3.5 TB\n3.5\n123[].server.example\n") == "123[].server.example");
  CHECK(id_in("lsf", "Memory is 4000\nJob <77> is submitted to default queue <q>.") == "77");
  CHECK(id_in("sge", "Your job 105 (\"t\") has been submitted") + " " + id_in("sge", "106.1-3:1") ==
        "105 106");
  CHECK(id_in("flux", "fine\nƒM7Zq9AKHno\n") + " " + id_in("flux", "f2aB") == "ƒM7Zq9AKHno f2aB");
  CHECK(JobId::parse("4242;east") == JobId{"4242", "east"});
  for (const char* text : {"", "-u", "1 2", "1;", "*", "$(id)"}) {
    CHECK_FAILS(JobId::parse(text), InputError, "expected a job id");
  }
}

TEST_CASE("the script goes on standard input, or as a file where a site wants one", "[jobs]") {
  const FakeSite piped("lsf", "cat >script; echo 'Job <5> is submitted to queue <q>.'");
  CHECK(submit(piped.computer, {}, {"date"}).id == "5");
  CHECK(piped.file("script") == piped.computer.script({}, {"date"}));
  CHECK(piped.file("calls") == "bsub \n");
  const FakeSite filed("lsf", "cp \"$2\" script; echo 'Job <6> is submitted to queue <q>.'",
                       {.submitter = "bsub -K", .script_as_argument = true});
  CHECK(submit(filed.computer).id == "6");
  CHECK(filed.file("script") == filed.computer.script());
}

TEST_CASE("a failed submission carries the scheduler's words and is not repeated", "[jobs]") {
  const FakeSite refusing("slurm", "echo 'invalid partition' >&2; exit 1");
  CHECK_FAILS(submit(refusing.computer, settings("queue=x")), SchedulerError,
              "sbatch on site failed with status 1: invalid partition");
  CHECK(refusing.file("calls") == "sbatch \n");
  CHECK_FAILS(submit(FakeSite("slurm", "echo thanks").computer), SchedulerError,
              "did not print one job id: thanks\nThe job may have been submitted");
  CHECK_FAILS(submit(FakeSite("slurm", "exec sleep 3").computer), SchedulerError,
              "time limit of 1000 ms: (no message)\nThe job may have been submitted");
  CHECK_FAILS(submit(Computer({.scheduler = "slurm", .submitter = "/no/sbatch"})), SchedulerError,
              "cannot run /no/sbatch: No such file");
  CHECK_FAILS(submit(parse_template("date")), ValueError, "nothing tells which scheduler");
}

TEST_CASE("local jobs run, fail and can be cancelled", "[jobs]") {
  const Folder folder;
  const std::string in_folder =
      folder.write("ssh", cat({"#!/bin/sh\ncd ", folder.path(), "; shift 5; HOME=$PWD exec sh -c \"$1\""}));
  const Computer local({.scheduler = "local", .connection = {.host = "here", .ssh = in_folder}});
  const JobId good = submit(local, {}, {"echo", "hello"});
  CHECK(wait(local, good) == JobState::completed);
  CHECK(read(folder / cat({"jobmeta-", good.id, ".out"})) == "hello\n");
  CHECK(cancel(local, good) == JobState::completed);
  CHECK(wait(local, submit(local, {}, {"false"})) == JobState::failed);
  const JobId slow = submit(local, {}, {"sh", "-c", "trap '' TERM; echo $$ >pid; exec sleep 60"});
  bash(folder, "until [ -s pid ]; do sleep 0.1; done");
  CHECK(wait(local, slow, std::chrono::seconds(0)) == JobState::running);
  CHECK(cancel(local, slow) == JobState::cancelled);
  CHECK(status(local, slow) == JobState::cancelled);
  CHECK(bash(folder, "sleep 0.2; cat /proc/$(<pid)/cmdline").output.empty());
  CHECK(wait(local, {"nothing"}) == JobState::unknown);
}

}  // namespace
}  // namespace test
