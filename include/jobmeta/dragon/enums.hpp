#pragma once

#include "jobmeta/core/language.hpp"

#include <array>
#include <string_view>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/choices.hpp"

namespace jobmeta::inline v0_2::dragon {

enum class TransportAgentOptions { HSTA, TCP, DRAGON_CONFIG };
enum class HighSpeedTransportBackends { UCX, OFI };
enum class PMIBackend { CRAY, PMIX };

}  // namespace jobmeta::inline v0_2::dragon

namespace jobmeta::inline v0_2::detail {

template <class Enum>
struct DragonWords;

template <>
struct DragonWords<dragon::TransportAgentOptions> {
  using Enum = dragon::TransportAgentOptions;
  static constexpr std::string_view what = "transport agent";
  static constexpr std::array<Named<Enum>, 3> table{
      {{"hsta", Enum::HSTA}, {"tcp", Enum::TCP}, {"configured", Enum::DRAGON_CONFIG}}};
};

template <>
struct DragonWords<dragon::HighSpeedTransportBackends> {
  using Enum = dragon::HighSpeedTransportBackends;
  static constexpr std::string_view what = "high-speed transport back end";
  static constexpr std::array<Named<Enum>, 2> table{{{"ucx", Enum::UCX}, {"ofi", Enum::OFI}}};
};

template <>
struct DragonWords<dragon::PMIBackend> {
  using Enum = dragon::PMIBackend;
  static constexpr std::string_view what = "PMI back end";
  static constexpr std::array<Named<Enum>, 2> table{{{"cray", Enum::CRAY}, {"pmix", Enum::PMIX}}};
};

}  // namespace jobmeta::inline v0_2::detail

namespace jobmeta::inline v0_2::dragon {

/// Dragon's word for an enumerator.
template <class Enum>
requires requires { detail::DragonWords<Enum>::table; }
[[nodiscard]] constexpr std::string_view to_string(Enum value) {
  return detail::name_of(value, detail::DragonWords<Enum>::table);
}

/// The enumerator for a word in any letter case: `from_str<PMIBackend>("pmix")`. Throws ValueError.
template <class Enum>
[[nodiscard]] Enum from_str(TextView word) {
  return detail::choose(detail::DragonWords<Enum>::what, word, detail::DragonWords<Enum>::table).value;
}

}  // namespace jobmeta::inline v0_2::dragon
