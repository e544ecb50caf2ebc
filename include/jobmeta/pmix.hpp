#pragma once

#include "jobmeta/core/language.hpp"

#include <pmix.h>

#include <cstdlib>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/exchange.hpp"
#include "jobmeta/group/exchange/detail/departure_gate.hpp"

// Asks launchers that speak PMIx, such as Open MPI's mpirun and `srun --mpi=pmix`. Needs jobmeta::pmix.
namespace jobmeta::inline v0_2 {

/// The functions of libpmix that an Exchange calls, for a program that loads the library at run time.
struct PmixFunctions {
  decltype(&PMIx_Init) init;
  decltype(&PMIx_Finalize) finalize;
  decltype(&PMIx_Put) put;
  decltype(&PMIx_Commit) commit;
  decltype(&PMIx_Fence_nb) fence_nb;
  decltype(&PMIx_Get) get;
  decltype(&PMIx_Error_string) error_string;
};

namespace detail {

/// It uses none of PMIx's macros, because what they call differs between versions of the library.
class PmixChannel final : public StoreChannel {
 public:
  PmixChannel(const PmixFunctions& library, const EnvironmentReader& in)
      : gate_(std::string(in.text("PMIX_SERVER_TMPDIR"))), session_(library), pmix_(library) {
    const Value size = look_up(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, flag(PMIX_IMMEDIATE));
    if (!size || size->type != PMIX_UINT32) {
      throw SchedulerError(
          "PMIx does not tell the size of the launch; if this task has used PMIx before, set "
          "PMIX_MCA_gds=hash");
    }
    size_ = static_cast<int>(size->data.uint32);
  }

  int rank() const override { return static_cast<int>(session_.self.rank); }
  int size() const override { return size_; }

  /// A PMIx server does not reliably serve a rank that comes back.
  bool close() override { return false; }

 private:
  /// libpmix counts these, so MPI may have one of its own meanwhile.
  struct Session {
    explicit Session(const PmixFunctions& pmix) : finalize(pmix.finalize) {
      const pmix_status_t status = pmix.init(&self, nullptr, 0);
      if (status == PMIX_SUCCESS) return;
      throw NoAnswerError(cat({"cannot ask the launcher: PMIx_Init failed: ", pmix.error_string(status)}));
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { finalize(nullptr, 0); }

    decltype(&PMIx_Finalize) finalize;
    pmix_proc_t self{};
  };

  struct FreeValue {
    void operator()(pmix_value_t* value) const {
      if (value->type == PMIX_BYTE_OBJECT) std::free(value->data.bo.bytes);
      std::free(value);
    }
  };
  using Value = std::unique_ptr<pmix_value_t, FreeValue>;
  using Outcome = std::promise<pmix_status_t>;

  static pmix_info_t flag(std::string_view name) {
    pmix_info_t info{};
    name.copy(info.key, PMIX_MAX_KEYLEN);
    info.value.type = PMIX_BOOL;
    info.value.data.flag = true;
    return info;
  }

  /// PMIx counts whole seconds, and takes 0 for no limit.
  static pmix_info_t timeout(const ExchangeDeadline& deadline) {
    pmix_info_t info = flag(PMIX_TIMEOUT);
    info.value.type = PMIX_INT;
    info.value.data.integer = deadline.milliseconds_left() / 1000 + 1;
    return info;
  }

  void check(pmix_status_t status, std::string_view call) const {
    if (status != PMIX_SUCCESS) throw SchedulerError(cat({call, " failed: ", pmix_.error_string(status)}));
  }

  Value look_up(pmix_rank_t owner, const char* name, const pmix_info_t& patience) const {
    pmix_proc_t process = session_.self;
    process.rank = owner;
    pmix_value_t* value = nullptr;
    const pmix_status_t status = pmix_.get(&process, name, &patience, 1, &value);
    if (status == PMIX_ERR_NOT_FOUND || status == PMIX_ERR_TIMEOUT) return nullptr;
    check(status, "PMIx_Get");
    return Value(value);
  }

  void put(const std::string& name, std::string_view bytes, const ExchangeDeadline& /*deadline*/) override {
    pmix_value_t value{};
    value.type = PMIX_BYTE_OBJECT;
    value.data.bo = {const_cast<char*>(bytes.data()), bytes.size()};  // It is only copied.
    check(pmix_.put(PMIX_GLOBAL, name.c_str(), &value), "PMIx_Put");
    check(pmix_.commit(), "PMIx_Commit");
  }

  void fence(const ExchangeDeadline& deadline) override { wait_for_all(&collect_, deadline); }

  /// PMIx 5 may fetch a value from its owner's node only when it is read.
  void let_all_read(const ExchangeDeadline& deadline) override { wait_for_all(nullptr, deadline); }

  /// Not every launcher honours PMIX_TIMEOUT, so the waiting is done here. The callback may come after that
  /// has ended, and so it owns the outcome.
  void wait_for_all(const pmix_info_t* option, const ExchangeDeadline& deadline) {
    auto* outcome = new Outcome;
    std::future<pmix_status_t> result = outcome->get_future();
    const pmix_status_t status =
        pmix_.fence_nb(nullptr, 0, option, option != nullptr ? 1 : 0, report, outcome);
    if (status != PMIX_SUCCESS) report(status == PMIX_OPERATION_SUCCEEDED ? PMIX_SUCCESS : status, outcome);
    if (result.wait_for(deadline.left()) != std::future_status::ready) deadline.fail();
    check(result.get(), "PMIx_Fence");
    gate_.enter();
  }

  static void report(pmix_status_t status, void* outcome) {
    std::unique_ptr<Outcome>(static_cast<Outcome*>(outcome))->set_value(status);
  }

  /// This node's server has what this rank has put, but may have to fetch what another has.
  std::optional<std::string> get(int owner, const std::string& name,
                                 const ExchangeDeadline& deadline) override {
    const Value value = look_up(static_cast<pmix_rank_t>(owner), name.c_str(),
                                owner == rank() ? flag(PMIX_IMMEDIATE) : timeout(deadline));
    if (!value || value->type != PMIX_BYTE_OBJECT) return std::nullopt;
    return std::string(value->data.bo.bytes, value->data.bo.size);
  }

  const pmix_info_t collect_ = flag(PMIX_COLLECT_DATA);
  DepartureGate gate_;  // It must outlast the session.
  Session session_;
  PmixFunctions pmix_;
  int size_ = 0;
};

inline PmixFunctions linked_pmix() {
  return {PMIx_Init, PMIx_Finalize, PMIx_Put, PMIx_Commit, PMIx_Fence_nb, PMIx_Get, PMIx_Error_string};
}

}  // namespace detail

/// open_exchange() for a program that is not linked to libpmix. `load_pmix` is called only under a launcher
/// that needs the library, and may throw.
[[nodiscard]] inline Exchange open_exchange(const ExchangeOptions& options, PmixFunctions (*load_pmix)()) {
  const detail::Opening opening(options);
  if (std::optional<Exchange> exchange = opening.without_library()) return *std::move(exchange);
  if (!opening.offers_pmix()) opening.refuse_unserved();
  auto channel = std::make_unique<detail::PmixChannel>(load_pmix(), opening.in());
  if (!opening.fits_size(channel->size())) opening.refuse_unserved();
  return opening.over(std::move(channel), "PMIx");
}

/// Joins the other ranks through their launcher, by PMI-1 or PMIx; a group of one needs neither. Collective.
/// Throws NoAnswerError if the launcher offers neither or is out of reach, and else as an Exchange does.
[[nodiscard]] inline Exchange open_exchange(const ExchangeOptions& options = {}) {
  return open_exchange(options, detail::linked_pmix);
}

}  // namespace jobmeta::inline v0_2
