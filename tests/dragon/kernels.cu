// Kernels whose PTX check-cuda reads. One whose name starts with checked_ must be able to trap.
#include <cstdint>

#include <jobmeta/dragon.hpp>

#ifdef JOBMETA_HOST_DEVICE
#error "a macro has leaked"
#endif

namespace ids = jobmeta::dragon;
using Out = std::uint64_t*;

extern "C" {

__global__ void checked_localservices(Out out, int index) {
  *out = ids::localservices_cuid_from_index(index).value;
}
__global__ void checked_node(ids::NodeIds* out, long index, int gateways) {
  *out = ids::node_ids(index, gateways);
}
__global__ void checked_host(ids::HostIds* out, long host_id) { *out = ids::host_ids(host_id); }
__global__ void checked_id(ids::Muid* out, long number) { *out = ids::Muid{number}; }

__global__ void checked_other_mappings(Out out, int a, int b, int c) {
  out[0] = ids::process_local_cuid_bounds(a).end.value;
  out[1] = ids::pmod_launch_cuid_from_jobinfo(a, b, c).value;
  out[2] = ids::attach_temp_cuid_from_pid(b).value;
  out[3] = ids::validate_external_puid_block_size(c);
}

__global__ void checked_inverses(Out out, ids::Cuid cuid, ids::Muid muid, ids::Puid puid) {
  out[0] = ids::index_from_localservices_cuid(cuid);
  out[1] = ids::index_from_default_pool_muid(muid);
  out[2] = ids::index_from_infrastructure_pool_muid(ids::Muid{out[2]});
  out[3] = ids::external_puid_node_index(puid);
}

#ifdef __CUDACC_RELAXED_CONSTEXPR__
__global__ void checked_boot_id(Out out, const char* boot_id) { *out = ids::host_id_from_boot_id(boot_id); }
#endif

__global__ void predicates(bool* out, ids::Muid muid, ids::Puid puid, ids::Bounds<ids::Puid> bounds) {
  out[0] = ids::is_pre_defined_pool(muid);
  out[1] = ids::is_default_pool(muid);
  out[2] = ids::is_transport_puid(puid);
  out[3] = ids::is_external_puid(puid);
  out[4] = bounds.contains(puid);
  constexpr ids::Puid first_user = ids::FIRST_PUID;
  out[5] = puid == bounds.first || puid > first_user || puid.value == ids::GS_PUID.value;
}

__global__ void constant(Out out) { *out = ids::localservices_cuid_from_index(3).value; }
}
