#include "jobs/clients/replay.hpp"

// These are shapes that the sources of OpenPBS and Torque can produce, and the transcripts lack.
namespace test {
namespace {

using namespace jobmeta;

/// A record of `qstat -f`, from attributes with bars between them.
std::string pbs_record(std::string_view id, std::string_view attributes) {
  std::string text = cat({"Job Id: ", id, "\n"});
  for (const std::string& attribute : split(attributes, "|")) text += cat({"    ", attribute, "\n"});
  return text + "\n";
}

JobReport pbs_report(std::string_view attributes) {
  const ProgramResult answer{.output = pbs_record("7.head", attributes)};
  return replayed("pbspro", {answer, answer});
}

const ProgramResult unknown_to_pbs{.status = 153, .errors = "qstat: Unknown Job Id 7.head\n"};

TEST_CASE("a negative exit status means one thing on PBS Pro and another on Torque", "[jobs]") {
  CHECK(outcome(pbs_report("job_state = F|Exit_status = -10")) == "failed launch_failure");
  CHECK(outcome(pbs_report("job_state = C|exit_status = -10")) == "failed out_of_memory");
  CHECK(outcome(pbs_report("job_state = F|Exit_status = -27")) == "failed out_of_memory");
  CHECK(outcome(pbs_report("job_state = F|Exit_status = -20")) == "failed node_failure");
  CHECK(outcome(pbs_report("job_state = C|exit_status = -9")) == "failed launch_failure");
  const JobReport strange = pbs_report("job_state = F|Exit_status = -77");
  CHECK(outcome(strange) == "failed");
  CHECK_HAS(strange.words, "-77");
}

TEST_CASE("PBS Pro's rarer states are understood", "[jobs]") {
  CHECK(outcome(pbs_report("job_state = E|Exit_status = 0")) == "running");
  CHECK(outcome(pbs_report("job_state = T")) == "pending");
  CHECK(outcome(pbs_report("job_state = M|substate = 94")) == "pending");
  CHECK(outcome(pbs_report("job_state = M|substate = 92")) == "unknown");
  CHECK(outcome(pbs_report("job_state = F|substate = 93|exec_host = a/0")) == "failed");
  CHECK(outcome(pbs_report("job_state = F|substate = 93|Exit_status = 265")) == "failed signal 137");
  CHECK(outcome(
            pbs_report("job_state = H|Hold_Types = s|comment = job held, too many failed attempts to run")) ==
        "failed launch_failure");
}

TEST_CASE("what qstat should not say is an error that shows it", "[jobs]") {
  CHECK_FAILS(pbs_report("job_state = Z"), SchedulerError, "\"Z\"");
  CHECK_FAILS(pbs_report("job_state = F|Exit_status = fine"), SchedulerError, "fine");
  CHECK_FAILS(pbs_report("queue = workq"), SchedulerError, "no job_state");
  CHECK_FAILS(replayed("pbspro", {{.output = "Down until noon"}}), SchedulerError, "Down until noon");
  const ProgramResult partly{.status = 153,
                             .errors = unknown_to_pbs.errors + "qstat: cannot connect to server\n"};
  CHECK_FAILS(replayed("torque", {partly}), SchedulerError, "cannot connect");
}

TEST_CASE("a record of PBS is matched by its number and its server", "[jobs]") {
  const Replay site("pbspro", {{.output = pbs_record("17.east.example", "job_state = R") +
                                          pbs_record("7.west.example", "job_state = R") +
                                          pbs_record("7.east.example", "job_state = Q")}});
  const auto reports = inspect(site.computer, {{"7.east"}, {"7.west.example"}});
  CHECK(reports[0].state == JobState::pending);
  CHECK(reports[1].state == JobState::running);
}

TEST_CASE("a queue's name is no job id", "[jobs]") {
  const Replay site("torque", {});
  for (const char* id : {"workq", "all", "7[1-3].head", "7x"}) {
    CHECK_FAILS(cancel(site.computer, {id}), ValueError, "expected a PBS job id");
  }
  CHECK(site.calls().empty());
}

TEST_CASE("an array on Torque is not completed once an element has been forgotten", "[jobs]") {
  const Replay site("torque",
                    {{.output = pbs_record("7[2].head", "job_state = C|exit_status = 0")},
                     {.output = pbs_record("7[].head", "job_state = C|job_array_request = 1-2%1")}});
  const JobReport report = site.report("7[].head");
  CHECK(report.state == JobState::unknown);
  CHECK(report.unknown_elements == Indices{1});
}

TEST_CASE("a job that PBS Pro holds for another is stuck only if that one is known to be gone", "[jobs]") {
  const std::string held =
      pbs_record("7.head", "job_state = H|depend = afterok:5.head@head,beforeok:9.head@head");
  const auto outcome_beside = [](const std::string& other, const std::string& queue) {
    const Replay site("pbspro", {{.output = queue}, unknown_to_pbs});
    return outcome(inspect(site.computer, {{"7.head"}, {other}}).front());
  };
  CHECK(outcome_beside("5.head", held) == "failed dependency");
  CHECK(outcome_beside("5.head", held + pbs_record("5.head", "job_state = R")) == "pending");
  for (const char* other : {"9.head", "5.west", "5[].head"}) CHECK(outcome_beside(other, held) == "pending");
}

TEST_CASE("PBS's files are unknown where they do not go to the path that it names", "[jobs]") {
  const std::string paths = "job_state = Q|Output_Path = head:/a b/\n\to|Error_Path = head:/e";
  CHECK(pbs_report(paths).output == "/a b/o");
  CHECK(pbs_report(paths + "|Join_Path = oe").error == "/a b/o");
  CHECK(pbs_report(paths + "|Keep_Files = oed").error == "/e");
  CHECK_FALSE(pbs_report(paths + "|Keep_Files = oe").error);
}

TEST_CASE("PBS's programs do not get the variables that would mislead them", "[jobs]") {
  const Variable prefix("PBS_DPREFIX", "#X");
  const Variable filter("PBS_QSTAT_NO_COMPLETE", "1");
  {
    const Replay site("pbspro", {{.output = "7.head\n"}});
    CHECK(submit(site.computer, {}, {"true"}).id == "7.head");
    CHECK_FALSE(contains(site.variables(), "PBS_DPREFIX"));
  }
  const Replay site("torque", {unknown_to_pbs});
  CHECK(site.report("7").state == JobState::unknown);
  CHECK_FALSE(contains(site.variables(), "PBS_QSTAT_NO_COMPLETE"));
}

TEST_CASE("a qsub that lost its connection may have gone through", "[jobs]") {
  const Replay site("torque", {{.status = 1, .errors = "qsub: submit error (End of File)"}});
  CHECK(error_of<SchedulerError>([&] { return submit(site.computer, {}, {"true"}); })
            .value()
            .may_have_gone_through());
}

TEST_CASE("the plan of a PBS job is read from either kind of script", "[jobs]") {
  const JobPlan pro = plan_for("pbspro", "7[].head",
                               "#PBS -J 1-5:2%2 -N run\n#PBS -l ncpus=1,walltime=10:00\n"
                               "#PBS -W depend=afterok:3.head:4.head,afternotok:5.head,afterany:6.head");
  CHECK(pro.elements == Indices{1, 3, 5});
  CHECK(pro.time_limit == std::chrono::minutes(10));
  CHECK(pro.must_succeed == Strings{"3.head", "4.head"});
  CHECK(pro.must_fail == Strings{"5.head"});
  CHECK(pro.output == "run.o7.{index}");
  CHECK(plan_for("pbspro", "7[].head", "#PBS -t 1,4 -o log -j oe").error == "log-{index}");
  CHECK_FALSE(plan_for("torque", "7.head", "#PBS -d /elsewhere").output);
}

}  // namespace
}  // namespace test
