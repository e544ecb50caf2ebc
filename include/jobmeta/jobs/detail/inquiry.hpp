#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/detail/dossier.hpp"
#include "jobmeta/jobs/detail/site.hpp"

namespace jobmeta::inline v0_2::detail {

/// Asks about jobs, in rounds. A round asks the queue once, then the journal and the records once about what
/// the queue left open.
class Inquiry {
 public:
  using Dossiers = std::vector<Dossier*>;

  explicit Inquiry(const Computer& computer) : site_(computer), traits_(site_.client->traits()) {}

  Site& site() { return site_; }

  /// The time on the scheduler's side when the journal was last read.
  std::chrono::sys_seconds journal_time() const { return journal_time_; }

  /// They last as long as the inquiry. Throws ValueError for what is not a job's id.
  Dossiers open(const std::vector<JobId>& jobs) {
    Dossiers dossiers;
    for (const JobId& job : jobs) {
      if (!is_job_id(job.id) || !is_job_id(job.cluster.value_or("none"))) {
        throw ValueError(cat({"expected a job id, found ", excerpt(job.text())}));
      }
      dossiers.push_back(&open(job));
    }
    return dossiers;
  }

  void ask(const Dossiers& jobs) {
    // A job that waits for one that is stuck is stuck too, so the queue is asked about those as well.
    Dossiers watched = jobs;
    watched.insert(watched.end(), awaited_.begin(), awaited_.end());
    for (Dossier* job : watched) job->begin_round();
    ask_each(queries_about(watched), Dossier::Source::queue);
    complete(jobs, watched);
  }

  /// One round about all that the queue lists for this user.
  Dossiers ask_for_all() {
    const JobQuery everything;
    Dossiers jobs;
    const ProgramResult listing = site_.shell.ask(site_.client->queue_command(everything));
    for (JobRecord& record : site_.client->read_queue(everything, listing)) {
      const std::size_t known = dossiers_.size();
      Dossier& job = open(record.report.id);
      if (dossiers_.size() > known) jobs.push_back(&job);
      file(std::move(record), std::nullopt, Dossier::Source::queue);
    }
    complete(jobs, jobs);
    return jobs;
  }

  void read_journal(const Dossiers& jobs) {
    if (jobs.empty() || !site_.journal.is_kept()) return;
    std::vector<std::string> keys;
    for (const Dossier* job : jobs) keys.push_back(job->address.job);
    const Journal::Excerpt excerpt = site_.journal.read(keys);
    journal_time_ = excerpt.time;
    for (const JournalEntry& entry : excerpt.entries) {
      const JobAddress address = site_.client->address(entry.id.id);
      for (Dossier* job : matching(address, entry.id.cluster)) {
        const bool names_its_site =
            job->id.cluster || (!address.server.empty() && !job->address.server.empty());
        if (names_its_site || entry.site == excerpt.site) job->entry = std::make_unique<JournalEntry>(entry);
      }
    }
  }

 private:
  Dossier& open(const JobId& job) {
    JobAddress address = site_.client->address(job.id);
    Dossiers& namesakes = by_job_[address.job];
    const auto same =
        std::find_if(namesakes.begin(), namesakes.end(), [&](Dossier* other) { return other->id == job; });
    if (same != namesakes.end()) return **same;
    return *namesakes.emplace_back(&dossiers_.emplace_back(job, std::move(address)));
  }

  Dossiers matching(const JobAddress& address, const std::optional<std::string>& cluster) const {
    const auto namesakes = by_job_.find(address.job);
    if (namesakes == by_job_.end()) return {};
    Dossiers found = namesakes->second;
    std::erase_if(found, [&](const Dossier* job) {
      const std::string& server = job->address.server;
      return job->id.cluster != cluster ||
             (!server.empty() && !address.server.empty() && server != address.server);
    });
    return found;
  }

  void file(JobRecord record, const std::optional<std::string>& cluster, Dossier::Source source) {
    const Dossiers jobs = matching(site_.client->address(record.report.id.id), cluster);
    const auto shared = std::make_shared<const JobRecord>(std::move(record));
    const bool is_whole = source == Dossier::Source::queue ? traits_.queue_has_every_element
                                                           : traits_.records_have_every_element;
    for (Dossier* job : jobs) job->add(shared, source, is_whole);
  }

  static std::vector<JobQuery> queries_about(const Dossiers& jobs) {
    std::vector<JobId> ids;
    std::unordered_set<const Dossier*> seen;
    for (const Dossier* job : jobs) {
      if (seen.insert(job).second) ids.push_back(job->id);
    }
    return queries_for(ids);
  }

  void ask_each(const std::vector<JobQuery>& queries, Dossier::Source source) {
    const JobClient& client = *site_.client;
    const bool is_queue = source == Dossier::Source::queue;
    std::optional<Invocation> last;
    ProgramResult result;
    for (const JobQuery& query : queries) {
      std::optional<Invocation> command =
          is_queue ? client.queue_command(query) : client.records_command(query);
      if (!command) continue;
      if (command != last)
        result = site_.shell.ask(*command);  // Some commands list all jobs, whatever the ids.
      last = std::move(command);
      for (JobRecord& record :
           is_queue ? client.read_queue(query, result) : client.read_records(query, result)) {
        file(std::move(record), query.cluster, source);
      }
    }
  }

  /// The rest of a round, after the queue has answered.
  void complete(const Dossiers& jobs, const Dossiers& watched) {
    Dossiers open_jobs = jobs;
    std::erase_if(open_jobs, [this](const Dossier* job) {
      const bool lacks_paths = !traits_.queue_has_paths && !job->entry;
      return job->is_settled_by_scheduler() && !lacks_paths;
    });
    read_journal(open_jobs);
    std::erase_if(open_jobs, [](const Dossier* job) {
      return job->is_active_in_queue() || job->is_settled_by_scheduler();
    });
    ask_records(open_jobs);
    find_stuck(watched);
    find_dropped(open_jobs);
  }

  void ask_records(const Dossiers& jobs) {
    std::vector<JobQuery> queries = queries_about(jobs);
    const auto submitted = [](const Dossier* job) {
      return job->entry ? std::optional(job->entry->submitted) : std::nullopt;
    };
    // A job whose submission is not in the journal counts as the earliest, so then there is no bound.
    const auto earliest = std::min_element(jobs.begin(), jobs.end(), [&](const Dossier* a, const Dossier* b) {
      return submitted(a) < submitted(b);
    });
    for (JobQuery& query : queries) query.since = submitted(*earliest);
    try {
      ask_each(queries, Dossier::Source::records);
    } catch (const SchedulerError&) {
      // The failure matters only where the journal does not have the answer.
      if (std::any_of(jobs.begin(), jobs.end(), [](const Dossier* job) { return is_open(job->report()); }))
        throw;
    }
  }

  /// The dossier of a job that `job` depends on.
  Dossier& dependency_of(const Dossier& job, const std::string& id) { return open({id, job.id.cluster}); }

  /// Marks the jobs that wait in the queue for one that is stuck, however long the chain.
  void find_stuck(const Dossiers& jobs) {
    std::unordered_map<const Dossier*, Dossiers> dependents;
    awaited_.clear();
    for (Dossier* job : jobs) {
      const JobRecord* record = job->waiting_record();
      if (record == nullptr) continue;
      for (const std::string& id : record->waits_for) {
        Dossier& awaited = dependency_of(*job, id);
        if (!dependents.contains(&awaited)) awaited_.push_back(&awaited);
        dependents[&awaited].push_back(job);
      }
    }
    Dossiers changed = awaited_;
    std::erase_if(changed, [](const Dossier* job) { return !job->is_stuck(); });
    while (!changed.empty()) {
      const Dossier* cause = changed.back();
      changed.pop_back();
      for (Dossier* job : dependents[cause]) {
        if (mark_if_held(*job)) changed.push_back(job);
      }
    }
  }

  /// A job that needs a stuck one to succeed will never run. One that only needs it to end would start if
  /// that were cancelled, so it has not failed. Returns whether the mark is new.
  bool mark_if_held(Dossier& job) {
    const JobRecord& record = *job.waiting_record();
    const auto holding = [&](const auto& holds) {
      const auto found = std::ranges::find_if(record.waits_for, holds);
      const bool is_held = record.one_is_enough ? std::ranges::all_of(record.waits_for, holds)
                                                : found != record.waits_for.end();
      return is_held ? *found : std::string();
    };
    const bool was_dead = !job.dead_dependency.empty();
    const bool was_blocked = !job.blocker.empty();
    job.dead_dependency = holding([&](const std::string& id) {
      return dependency_of(job, id).is_stuck() && std::ranges::count(record.must_succeed, id) > 0;
    });
    job.blocker = holding([&](const std::string& id) {
      const Dossier& awaited = dependency_of(job, id);
      return awaited.is_stuck() || !awaited.blocker.empty();
    });
    return was_dead == job.dead_dependency.empty() || was_blocked == job.blocker.empty();
  }

  /// Some schedulers drop a job without a trace when its dependency fails. The journal tells which those are.
  void find_dropped(Dossiers jobs) {
    Dossiers vanished;
    std::unordered_set<const Dossier*> seen(jobs.begin(), jobs.end());
    while (!jobs.empty()) {
      Dossiers unread;
      for (Dossier* job : jobs) {
        if (!job->entry || job->report().state != JobState::unknown) continue;
        vanished.push_back(job);
        for (const auto* ids : {&job->entry->plan.must_succeed, &job->entry->plan.must_fail}) {
          for (const std::string& id : *ids) {
            Dossier& dependency = dependency_of(*job, id);
            if (seen.insert(&dependency).second) unread.push_back(&dependency);
          }
        }
      }
      read_journal(unread);
      jobs = std::move(unread);
    }
    for (bool has_news = true; has_news;) {
      has_news = std::erase_if(vanished, [&](Dossier* job) { return mark_if_dropped(*job); }) > 0;
    }
  }

  bool mark_if_dropped(Dossier& job) {
    for (const std::string& id : job.entry->plan.must_succeed) {
      const JobState state = dependency_of(job, id).report().state;
      if (state == JobState::failed || state == JobState::cancelled) job.dead_dependency = id;
    }
    for (const std::string& id : job.entry->plan.must_fail) {
      if (dependency_of(job, id).report().state == JobState::completed) job.dead_dependency = id;
    }
    return !job.dead_dependency.empty();
  }

  Site site_;
  ClientTraits traits_;
  std::deque<Dossier> dossiers_;
  std::unordered_map<std::string, Dossiers> by_job_;
  Dossiers awaited_;
  std::chrono::sys_seconds journal_time_{};
};

}  // namespace jobmeta::inline v0_2::detail
