#include <jobmeta/json.hpp>

#include "jobs/clients/replay.hpp"

namespace test {
namespace {

using namespace jobmeta;
using Node = Document::Node;

std::string text_at(const Node& node, const char* key) { return std::string(node.find(key).value().text()); }

ProgramResult answer_in(const Node& node) {
  return {.status = std::stoi(text_at(node, "status")),
          .output = text_at(node, "output"),
          .errors = text_at(node, "errors")};
}

struct Transcript {
  explicit Transcript(const std::string& path) {
    const Document document = Json::parse(read(path), path);
    for (const Node job : document.root().find("jobs").value().list()) {
      ids.push_back({text_at(job, "id")});
      outcomes.push_back(text_at(job, "outcome"));
    }
    for (const Node answer : document.root().find("answers").value().list())
      answers.push_back(answer_in(answer));
  }

  Strings outcomes_on(const Replay& site) const {
    Strings found;
    for (const JobReport& report : inspect(site.computer, ids)) found.push_back(outcome(report));
    return found;
  }

  std::vector<JobId> ids;
  Strings outcomes;
  std::vector<ProgramResult> answers;
};

std::string transcript_path(std::string_view name) {
  return source_path(cat({"tests/data/transcripts/", name}));
}

void replay_all(const std::string& folder, const std::string& scheduler, std::string_view banner = "") {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(transcript_path(folder))) {
    CAPTURE(file.path(), scheduler);
    Transcript transcript(file.path());
    // Records that were not asked for at the time know as little as the queue did.
    if (transcript.answers.size() == 1) transcript.answers.push_back(transcript.answers[0]);
    for (ProgramResult& answer : transcript.answers) {
      answer.output.insert(0, banner);
      answer.errors.insert(0, banner);
    }
    const Replay site(scheduler, transcript.answers);
    if (folder == "torque") site.folder.write("qchkpt", "");
    CHECK(transcript.outcomes_on(site) == transcript.outcomes);
    ++count;
  }
  CHECK(count > 0);
}

TEST_CASE("real answers give the true outcomes, with one call to the queue and one to the records",
          "[jobs]") {
  for (const char* scheduler : {"pbspro", "torque", "sge", "flux", "lsf"}) replay_all(scheduler, scheduler);
}

TEST_CASE("a machine that names PBS Pro gets the same from Torque", "[jobs]") {
  replay_all("torque", "pbspro");
}

TEST_CASE("a site's banner changes no outcome", "[jobs]") {
  const char* banner = "COMPLETED\nDONE\nfailed 0\nexit_status 0\n    job_state = R\n1 0.5 a me r\n";
  for (const char* scheduler : {"pbspro", "sge", "flux", "lsf"}) replay_all(scheduler, scheduler, banner);
}

TEST_CASE("real answers give the names, files, times and hosts", "[jobs]") {
  const auto report_in = [](const std::string& scheduler, std::string_view name, std::size_t job) {
    const Transcript transcript(transcript_path(cat({scheduler, "/", name, ".json"})));
    return inspect(Replay(scheduler, transcript.answers).computer, transcript.ids).at(job);
  };
  using namespace std::chrono_literals;
  constexpr std::chrono::sys_days day = 2027y / 1 / 2;

  const JobReport torque = report_in("torque", "cancelled-running", 0);
  CHECK(torque.hosts == "node04,node03,node02,node01");
  CHECK(torque.started == day + 10h + 57min + 20s);
  CHECK(torque.ended == day + 10h + 57min + 28s);
  CHECK(torque.error == "/run/cluster/home/STDIN.e5");
  CHECK(report_in("torque", "array-one-fails", 0).name == "STDIN");
  CHECK(report_in("torque", "timeout", 0).time_limit == 3s);
  CHECK(report_in("pbspro", "array-one-fails", 0).output == "/run/cluster/home/STDIN.o10.2");
  CHECK(report_in("pbspro", "array-cancelled", 0).unknown_elements == Indices{1, 3, 4});

  const JobReport running = report_in("sge", "mixed", 9);
  CHECK(running.name == "a<b&c_with_a_long_name");
  CHECK(running.time_limit == 10min);
  CHECK(running.started > day);
  CHECK(report_in("flux", "mixed", 7).name == "two\nlines");
}

TEST_CASE("real submitters' answers give the id, or a refusal", "[jobs]") {
  const std::string path = transcript_path("submissions.json");
  const Document document = Json::parse(read(path), path);
  for (const Node submission : document.root().list()) {
    const ProgramResult answer = answer_in(submission);
    CAPTURE(answer.words());
    const Replay site(text_at(submission, "scheduler"), {answer});
    const auto submit_one = [&] { return submit_script(site.computer, "#!/bin/sh\ntrue\n"); };
    if (text_at(submission, "id") == "refused") {
      CHECK_FALSE(error_of<SchedulerError>(submit_one).value().may_have_gone_through());
    } else {
      CHECK(submit_one().text() == text_at(submission, "id"));
    }
  }
}

}  // namespace
}  // namespace test
