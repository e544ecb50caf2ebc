// A PMIx server does not expect a rank to come back, as it does when MPI starts after the command has asked.
// It answers PMIx_Finalize before it notes that the rank has left politely, and if the connection ends in
// between, it counts the rank as dead: every later fence then hangs. On a busy node that happens often.
//
// libpmix ends the connection with shutdown(), inside PMIx_Finalize. So the command has a shutdown() of its
// own, which the dynamic linker prefers, and which puts that one off.
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "ask.hpp"

namespace {

bool is_parting = false;
bool keeps_connection = false;

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" int shutdown(int descriptor, int how) noexcept {
  if (is_parting && keeps_connection) return ::dup(descriptor) < 0 ? -1 : 0;
  if (is_parting) std::this_thread::sleep_for(std::chrono::milliseconds(200));
  return reinterpret_cast<int (*)(int, int)>(::dlsym(RTLD_NEXT, "shutdown"))(descriptor, how);
}

void cli::part_slowly_from_pmix(bool keep_connection) {
  is_parting = true;
  keeps_connection = keep_connection;
}
