#include <functional>
#include <jobmeta/dragon.hpp>
#include <map>
#include <unordered_set>

#include "support/test.hpp"

namespace test {
namespace {

using namespace jobmeta;

using namespace jobmeta::dragon;

static_assert(sizeof(Puid) == 8);
static_assert(std::is_trivially_copyable_v<Puid>);
static_assert(std::is_standard_layout_v<Puid>);
static_assert(std::is_constructible_v<Muid, int>);
static_assert(!std::is_convertible_v<int, Muid>);
static_assert(std::is_constructible_v<Cuid, Cuid>);
static_assert(!std::is_constructible_v<Cuid, Puid>);
static_assert(!std::is_convertible_v<Cuid, std::uint64_t>);
static_assert(!std::is_constructible_v<Cuid, double>);
static_assert(std::equality_comparable<Puid>);
static_assert(!std::equality_comparable_with<Puid, Cuid>);

template <auto Index>
concept ConstantIndex = requires {
  typename std::bool_constant<(localservices_cuid_from_index(Index), true)>;
};
static_assert(ConstantIndex<0>);
static_assert(ConstantIndex<16777215>);
static_assert(!ConstantIndex<-1>);
static_assert(!ConstantIndex<16777216>);

// The ends of the ranges, against the numbers of Dragon's reference.
static_assert(LAUNCHER_PUID == Puid{0});
static_assert(GS_PUID == Puid{1});
static_assert(GS_INPUT_CUID == Cuid{2});
static_assert(FIRST_TRANSPORT_PUID.value == 256);
static_assert(RANGE_TRANSPORT_PUID == 4294967040);
static_assert(FIRST_PUID.value == 4294967296);
static_assert(is_transport_puid(Puid{4294967295}));
static_assert(!is_transport_puid(FIRST_PUID));
static_assert(BASE_EXTERNAL_PUID.value == 281474976710656);
static_assert(ranges::external_process.last().value == 281483566645247);
static_assert(BASE_ATTACH_TEMP_CUID.value == 9007199254740992);
static_assert(RANGE_ATTACH_TEMP_CUID == 1048576);
static_assert(BASE_PMOD_LAUNCH_CUID.value == 18014398509481984);
static_assert(ranges::pmod_channel.last() == FE_CUID);
static_assert(BASE_USER_MANAGED_CUID == BASE_PMOD_LAUNCH_CUID);
static_assert(ranges::user_managed_channel.last() == FE_CUID);
static_assert(BASE_TA_CUID.value == 36028797018963968);
static_assert(ranges::transport_channel.last().value == 72057594037927935);
static_assert(BASE_BE_FE_CUID.value == 72057594037927936);
static_assert(ranges::be_fe_channel.last().value == 144115188075855871);
static_assert(BASE_BE_CUID.value == 144115188075855872);
static_assert(ranges::launcher_channel.last().value == 288230376151711743);
static_assert(BASE_GW_CUID.value == 288230376151711744);
static_assert(ranges::gateway_channel.last().value == 576460752303423487);
static_assert(BASE_LOG_CUID.value == 576460752303423488);
static_assert(ranges::logging_channel.last().value == 1152921504606846975);
static_assert(BASE_BE_GW_CUID.value == 1152921504606846976);
static_assert(ranges::be_gateway_channel.last().value == 2305843009213693951);
static_assert(BASE_BE_LOCAL_CUID.value == 2305843009213693952);
static_assert(ranges::be_local_channel.last().value == 4611686018427387903);
static_assert(RANGE_LS_CUID == 4611686018427387904);
static_assert(ranges::localservices_channel.last().value == FIRST_CUID.value - 1);
static_assert(FIRST_CUID.value == 9223372036854775808U);
static_assert(ranges::user_channel.last().value == UINT64_MAX);
static_assert(FIRST_LS_MANAGED_MUID.value == 576460752303423488);
static_assert(RANGE_LS_MUIDS_PER_NODE == 34359738368);
static_assert(ranges::local_pool.last() == FE_OVERLAY_TRANSPORT_AGENT_MUID);
static_assert(FE_OVERLAY_TRANSPORT_AGENT_MUID.value == 1152921504606846975);
static_assert(FIRST_BE_MUID.value == 1152921504606846976);
static_assert(ranges::be_pool.last().value == 2305843009213693951);
static_assert(FIRST_LOGGING_MUID.value == 2305843009213693952);
static_assert(FIRST_DEFAULT_MUID.value == 4611686018427387904);
static_assert(FIRST_MUID.value == 9223372036854775808U);
static_assert(FIRST_GUID.value == FIRST_MUID.value);
static_assert(is_default_pool(Muid{FIRST_MUID.value - 1}));
static_assert(!is_default_pool(FIRST_MUID));
static_assert(!is_default_pool(Muid{7}));
static_assert(is_external_puid(BASE_EXTERNAL_PUID));
static_assert(!is_external_puid(FIRST_PUID));
static_assert(!is_external_puid(external_puid_bounds(MAX_NODES - 1).end));
static_assert(describe(FE_CUID).size() == 3);
static_assert(node_ids(3).localservices_cuid == localservices_cuid_from_index(3));
static_assert(host_id_from_boot_id("3f2c9b1e-7a44-4d0e-9c31-5be8a07d6f12") == 7682289304976764585);
static_assert(to_string(TransportAgentOptions::DRAGON_CONFIG) == "configured");

TEST_CASE("every answer of the real Dragon module holds", "[dragon]") {
  using Numbers = std::vector<std::uint64_t>;
#define JOBMETA_CALL(function, ...)                                           \
  {                                                                           \
#function, [](const Numbers& n) { return answer(function(__VA_ARGS__)); } \
  }
  static constexpr auto answer = [](auto result) {
    if constexpr (std::same_as<decltype(result), bool>) {
      return std::string(result ? "true" : "false");
    } else if constexpr (std::integral<decltype(result)>) {
      return cat({result});
    } else {
      return cat({result.value});
    }
  };
  const std::map<std::string, std::string (*)(const Numbers&)> functions{
      JOBMETA_CALL(transport_puid_from_index, n[0]),
      JOBMETA_CALL(launcher_cuid_from_index, n[0]),
      JOBMETA_CALL(transport_cuid_from_index, n[0]),
      JOBMETA_CALL(localservices_cuid_from_index, n[0]),
      JOBMETA_CALL(default_pool_muid_from_index, n[0]),
      JOBMETA_CALL(logging_pool_muid_from_index, n[0]),
      JOBMETA_CALL(infrastructure_pool_muid_from_index, n[0]),
      JOBMETA_CALL(local_pool_first_muid, n[0]),
      JOBMETA_CALL(gw_cuid_from_index, n[0], n[1]),
      JOBMETA_CALL(be_gw_cuid_from_hostid, n[0]),
      JOBMETA_CALL(be_fe_cuid_from_hostid, n[0]),
      JOBMETA_CALL(be_local_cuid_in_from_hostid, n[0]),
      JOBMETA_CALL(be_local_cuid_out_from_hostid, n[0]),
      JOBMETA_CALL(be_pool_muid_from_hostid, n[0]),
      JOBMETA_CALL(pmod_launch_cuid_from_jobinfo, n[0], n[1], n[2]),
      JOBMETA_CALL(index_from_localservices_cuid, Cuid{n[0]}),
      JOBMETA_CALL(index_from_default_pool_muid, Muid{n[0]}),
      JOBMETA_CALL(index_from_infrastructure_pool_muid, Muid{n[0]}),
      JOBMETA_CALL(is_transport_puid, Puid{n[0]}),
      JOBMETA_CALL(is_pre_defined_pool, Muid{n[0]})};
#undef JOBMETA_CALL
  const auto rows = table("dragon-vectors.tsv");
  REQUIRE(rows.size() == 158);
  for (const Strings& row : rows) {
    CAPTURE(row);
    Numbers arguments;
    for (const std::string& word : split(row[1], ",")) arguments.push_back(std::stoull(word));
    CHECK(functions.at(row[0])(arguments) == row[2]);
  }
}

TEST_CASE("index and ID round-trip", "[dragon][property]") {
  Random random(3);
  for (int i = 0; i < 200; ++i) {
    const auto index = static_cast<std::uint64_t>(random.between(0, (1 << 24) - 1));
    const NodeIds node = node_ids(index);
    CHECK(index_from_localservices_cuid(node.localservices_cuid) == index);
    CHECK(index_from_default_pool_muid(node.default_pool_muid) == index);
    CHECK(index_from_infrastructure_pool_muid(node.infrastructure_pool_muid) == index);
    CHECK(external_puid_node_index(Puid{node.external_puids.end.value - 1}) == index);
    CHECK(describe(node.local_pool_first_muid).begin()->node_index == index);
  }
}

TEST_CASE("arguments out of range are refused", "[dragon]") {
  CHECK_FAILS(transport_puid_from_index(-1), ValueError, "node index: expected 0 to 16777215, found -1");
  CHECK_FAILS(local_pool_first_muid(MAX_NODES), ValueError, "found 16777216");
  CHECK_FAILS(gw_cuid_from_index(1, 0), ValueError, "gateway channels");
  CHECK_FAILS(gw_cuid_from_index(4, 1ULL << 56), ValueError, "expected 0 to 3");
  CHECK_FAILS(be_fe_cuid_from_hostid(-5), ValueError, "host ID");
  CHECK_FAILS(Cuid{-1}, ValueError, "found -1");
  CHECK_FAILS(index_from_default_pool_muid(FIRST_MUID), ValueError, "default pool");
  CHECK_FAILS(index_from_localservices_cuid(process_local_cuid_bounds(0).first), ValueError, "node index");
  CHECK_FAILS(external_puid_node_index(FIRST_PUID), ValueError, "external process");
  CHECK(process_local_cuid_bounds((1 << 23) - 2).end <= FIRST_CUID);
  CHECK_FAILS(process_local_cuid_bounds((1 << 23) - 1), ValueError, "expected 0 to 8388606");
  CHECK(validate_external_puid_block_size(512) == 512);
  CHECK_FAILS(validate_external_puid_block_size(0), ValueError, "block size");
  CHECK_FAILS(validate_external_puid_block_size(1ULL << 40), ValueError, "block size");
  CHECK(attach_temp_cuid_from_pid((1 << 20) + 5).value == BASE_ATTACH_TEMP_CUID.value + 5);
}

TEST_CASE("describe names every range that holds an ID", "[dragon]") {
  CHECK(describe(localservices_cuid_from_index(3)).text() == "local services channel of node 3");
  CHECK(describe(process_local_cuid_bounds(2).first).text() ==
        "local services channel; process-local channel of node 2");
  CHECK(describe(FE_OVERLAY_TRANSPORT_AGENT_MUID).text() ==
        "local services managed pool of node 16777215; front end overlay pool");
  CHECK(describe(FIRST_PUID).text() == "user process");
  CHECK(describe(Cuid{3}).text() == "in no range");
  CHECK(std::unordered_set<Cuid>{FE_CUID, FE_CUID, FIRST_CUID}.size() == 2);
}

TEST_CASE("host IDs follow Dragon's own routine", "[dragon]") {
  CHECK(host_id_from_boot_id("00000000-0000-4000-8000-000000000010\n") == 4452640338368974745);
  CHECK(host_id_from_boot_id("FFFFFFFF-FFFF-4FFF-9999-999999999999") == 8925176356353061904);
  CHECK_FAILS(host_id_from_boot_id("abc"), ValueError, "16 hexadecimal digits");
  CHECK_FAILS(host_id_from_boot_id("this-is-no-uuid-0123456789abcdef"), ValueError, "UUID");
}

TEST_CASE("the audit finds colliding channels and pools", "[dragon]") {
  CHECK(audit_host_ids({}).empty());
  CHECK(audit_host_ids({7682289304976764585, 4452640338368974745, 8925176356353061904}).empty());
  const auto neighbours = audit_host_ids({10, 11});
  REQUIRE(neighbours.size() == 1);
  CHECK(neighbours[0].text() ==
        "channel 2305843009213693963: be_local_cuid_out of node 0, be_local_cuid_in of node 1");
  CHECK(audit_host_ids({10, 10}).size() == 5);
  // Bit 60 takes a host's pool down among the infrastructure pools.
  CHECK(audit_host_ids({1ULL << 60}).back().text() ==
        "pool 0: be_pool_muid of node 0, infrastructure_pool_muid of node 0");
}

TEST_CASE("enumerations convert to and from text", "[dragon]") {
  CHECK(from_str<TransportAgentOptions>("configured") == TransportAgentOptions::DRAGON_CONFIG);
  CHECK(from_str<HighSpeedTransportBackends>("OFI") == HighSpeedTransportBackends::OFI);
  CHECK(from_str<PMIBackend>(to_string(PMIBackend::CRAY)) == PMIBackend::CRAY);
  CHECK_FAILS(from_str<PMIBackend>("slurm"), ValueError, "expected one of: cray, pmix");
}

}  // namespace
}  // namespace test
