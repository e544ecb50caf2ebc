#include "jobs/stand_ins.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// A Slurm that remembers nothing, and whose job the test runs itself.
struct ForgetfulSite : FakeSite {
  explicit ForgetfulSite(std::string_view script)
      : FakeSite(slurm_from_files), job(submit_script(computer, script)) {}

  /// `code` starts ./script.
  ProgramResult execute(const std::string& code = "./script") const {
    return bash(folder, "export SLURM_JOB_ID=7; " + code);
  }

  /// Starts the script in a session of its own, and runs `code` once it has made the file `ready`.
  ProgramResult interrupt(const std::string& code) const {
    return execute(
        "(trap - INT; exec setsid ./script) & until [ -e ready ]; do sleep 0.05; done; sleep 0.3; " + code +
        "; wait $!");
  }

  JobReport report() const { return inspect(computer, {job}).front(); }

  JobId job;
};

TEST_CASE("a script does the same with its keeper, and its outcome is known", "[keeper]") {
  for (const char* shebang :
       {"#!/bin/bash\n", "#!/bin/sh -e\n", "#!/usr/bin/env bash\n", "#!/bin/bash -eu\n"}) {
    for (const char* body :
         {"true", "exit 3", "false\necho on", "trap 'echo tidy; exit 4' EXIT\necho work",
          "exec sh -c 'exit 5'", "kill -KILL $$", "\n# note\nif true; then\n  no-such-program\nfi",
          "cat; echo \"$# $1\"",
          "echo \"$index $script $status\"; ls /proc/self/fd; grep 'Sig[IB]' /proc/self/status",
          "sleep 0.1 & wait; echo all", "trap 'echo caught' USR1; kill -USR1 $$", ""}) {
      CAPTURE(shebang, body);
      const std::string script = cat({shebang, "#SBATCH -n 1\n", body});
      const ForgetfulSite site(script);
      const std::string start = "echo input | index=a script=b status=c ./script 'x y'";
      const ProgramResult kept = site.execute(start);
      site.folder.write("script", script);
      const ProgramResult plain = site.execute(start);
      CHECK(kept.status == plain.status);
      CHECK(kept.output == plain.output);
      if (plain.status < 128) CHECK(kept.errors == plain.errors);
      CHECK(site.report().exit_code == plain.status);
    }
  }
}

TEST_CASE("a signal reaches the script once, whether it was sent to the job's shell or to all", "[journal]") {
  for (const char* name : {"USR1", "INT", "TERM", "34"}) {
    for (const char* target : {"$!", "-$!"}) {
      CAPTURE(name, target);
      const ForgetfulSite site(
          cat({"#!/bin/bash\ntrap 'echo caught; left=20' ", name,
               "\ntouch ready; for ((left = 600; left; --left)); do sleep 0.05 & wait; done"}));
      CHECK(site.interrupt(cat({"kill -", name, " ", target})).output == "caught\n");
      const bool was_stopped = name == std::string("TERM") && target[0] == '-';
      CHECK(site.report().state == (was_stopped ? JobState::unknown : JobState::completed));
    }
  }
}

TEST_CASE("a job that is stopped says why", "[journal]") {
  const ForgetfulSite site("#!/bin/bash\ntouch ready; sleep 60");
  SECTION("by someone else") {
    CHECK(site.interrupt("kill -- -$!").status == 143);
    CHECK(summary(site.report()) ==
          "job 7 failed: ended by signal 15; output in " + site.folder / "slurm-7.out");
  }
  SECTION("by us") {
    site.folder.write("queue", Queued{"7", "RUNNING"}.row());
    site.folder.write("scancel", "#!/bin/sh\nrm queue");
    CHECK(cancel(site.computer, site.job) == JobState::cancelled);
    site.interrupt("kill -- -$!");
    CHECK(site.report().state == JobState::cancelled);
  }
  SECTION("or says nothing, if its keeper is killed too") {
    site.interrupt("kill -KILL -- -$!");
    CHECK(site.report().state == JobState::unknown);
  }
}

TEST_CASE("a job is not completed if its script hears of a stop before its keeper does", "[journal]") {
  // The script's last act is to start the signal that reaches the others only after it has gone.
  const ForgetfulSite site(
      "#!/bin/bash\n(while kill -0 $$; do sleep 0.01; done; kill 0) 2>/dev/null &\nexit 0");
  site.execute("setsid -w ./script");
  CHECK_HAS(summary(site.report()),
            "is unknown: its script exited with 0, but all its processes got SIGTERM");
}

TEST_CASE("a job that succeeds as it is cancelled counts as its scheduler says, also later", "[journal]") {
  const ForgetfulSite site("#!/bin/bash\ntrue");
  site.folder.write("scancel", "#!/bin/sh\nmv later queue");
  for (const JobState state : {JobState::completed, JobState::cancelled}) {
    site.folder.write("queue", Queued{"7", "RUNNING"}.row());
    site.folder.write("later", Queued{"7", state == JobState::completed ? "COMPLETED" : "CANCELLED"}.row());
    CHECK(cancel(site.computer, site.job) == state);
    site.execute();

    site.folder.write("queue", "");
    CHECK(site.report().state == state);
  }
}

TEST_CASE("a requeued job is not completed by an earlier run", "[journal]") {
  const ForgetfulSite site("#!/bin/bash\n[ ! -e again ] || { touch ready; sleep 60; }");
  site.execute();
  REQUIRE(site.report().state == JobState::completed);
  SECTION("if we cancel it while it waits") {
    site.folder.write("queue", Queued{"7", "PENDING"}.row());
    site.folder.write("scancel", "#!/bin/sh\nrm queue");
    CHECK(cancel(site.computer, site.job) == JobState::cancelled);
    CHECK(site.report().state == JobState::cancelled);
  }
  SECTION("if its next run leaves no ending") {
    site.execute("touch again; sleep 1");
    site.interrupt("kill -KILL -- -$!");
    CHECK(site.report().state == JobState::unknown);
  }
}

TEST_CASE("the variables that bash heeds reach the script, and do not disturb its keeper", "[journal]") {
  const ForgetfulSite site(
      "#!/bin/bash\ntrap : USR1; sleep 1.5; kill -USR1 $PPID; sleep 0.5\n"
      "echo $TMOUT $POSIXLY_CORRECT; shopt -qo privileged || echo plain");
  CHECK(site.execute("env TMOUT=1 POSIXLY_CORRECT=y SHELLOPTS=hashall ./script").checked() == "1 y\nplain\n");
  CHECK(site.report().state == JobState::completed);
}

TEST_CASE("a script that the scheduler starts in a login shell has all that its profile defines",
          "[journal]") {
  const ForgetfulSite site("#!/bin/bash\necho $not_exported\n");
  site.folder.write(".bash_profile", "not_exported=kept\n");
  CHECK(site.execute("HOME=$PWD bash -l ./script").checked().ends_with("kept\n"));
}

TEST_CASE("tracing a script does not print its keeper", "[journal]") {
  const ForgetfulSite site("#!/usr/bin/env -S bash -x\necho work\n");
  const std::string trace = site.execute().errors;
  CHECK_HAS(trace, "+ echo work");
  CHECK_FALSE(contains(trace, "JOBMETA_CODE"));
  CHECK(site.report().state == JobState::completed);
}

TEST_CASE("the journal names no output file that a variable has moved", "[journal]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("profile", "export SBATCH_OUTPUT=elsewhere");
  const auto output_of = [&](std::string_view script) {
    return inspect(site.computer, {submit_script(site.computer, script)}).front().output;
  };
  CHECK(output_of("#!/bin/sh\ntrue\n") == std::nullopt);
  CHECK(output_of("#!/bin/sh\n#SBATCH -o /x/log\ntrue\n") == "/x/log");
}

TEST_CASE("an array's elements are known from the journal", "[journal]") {
  const ForgetfulSite site("#!/bin/sh\n#SBATCH --array=1-3 -o 'out %a'\nexit $STATUS\n");
  site.execute("SLURM_ARRAY_TASK_ID=1 STATUS=0 ./script; SLURM_ARRAY_TASK_ID=3 STATUS=0 ./script");
  CHECK(site.report().state == JobState::unknown);
  CHECK(site.report().unknown_elements == Indices{2});
  site.execute("SLURM_ARRAY_TASK_ID=2 STATUS=6 ./script");
  site.folder.write("queue", Queued{"7", "COMPLETED", "0", "7", "3"}.row());
  CHECK(summary(site.report()) ==
        "job 7 failed: exit code 6; element 2 did not succeed; output in " + site.folder / "out 2");
  site.execute("sleep 1; SLURM_ARRAY_TASK_ID=2 STATUS=0 ./script");
  CHECK(site.report().state == JobState::completed);
}

TEST_CASE("the journal knows an exit status that sacct cuts to seven bits", "[journal]") {
  const ForgetfulSite site("#!/bin/sh\nexit 200\n");
  site.execute();
  site.folder.write("records", recorded("7|7|FAILED|None|72:0|1|2|1:00|a|n"));
  CHECK(site.report().exit_code == 200);
}

TEST_CASE("the journal never speaks for another job of the same number", "[journal]") {
  const ForgetfulSite site("#!/bin/sh\nexit ${STATUS-0}\n");
  site.execute();
  SECTION("a copy that the job submitted itself") {
    site.execute("sleep 1; SLURM_JOB_ID=8 STATUS=1 ./script");
    CHECK(site.report().state == JobState::completed);
  }
  SECTION("a later job") {
    submit_script(site.computer, "#!/bin/sh\ntrue\n");
    CHECK(site.report().state == JobState::unknown);
  }
  SECTION("a job of a cluster that shares the home") {
    site.folder.write("slurm.conf", "ClusterName=another\n");
    site.folder.write("profile", "export SLURM_CONF=$PWD/slurm.conf");
    CHECK(site.report().state == JobState::unknown);
  }
}

TEST_CASE("the journal is one private file, forgets old months and survives damage", "[journal]") {
  const ForgetfulSite site("#!/bin/sh\ntrue\n");
  site.execute(
      R"(./script; printf 'x\tsubmitted\t1\t=7\t\n\0\377\t=7\t' >>$(find .local -name '*.log'); echo >>$(find .local -name '*.log'))");
  CHECK(site.report().state == JobState::completed);
  CHECK(site.execute("find .local -type f -printf '%m\\n'").output == "600\n");
  site.execute(
      "cd .local/state/jobmeta/slurm; mv *.log old.log; touch -d '40 days ago' old.log inbox/old.part");
  submit_script(site.computer, "#!/bin/sh\ntrue\n");
  CHECK(site.execute("find .local -name 'old.*'").checked().empty());
}

TEST_CASE("a job runs without its keeper where the journal is out of reach", "[journal]") {
  const ForgetfulSite site("#!/bin/sh\necho \"${JOBMETA_KEEPER-alone}\"\n");
  CHECK(site.execute("rm -r .local; ./script").checked() == "alone\n");
  site.folder.write(".local", "not a folder");
  submit_script(site.computer, "#!/bin/sh\ntrue\n");
  CHECK(site.file("script") == "#!/bin/sh\ntrue\n");
}

}  // namespace
}  // namespace test
