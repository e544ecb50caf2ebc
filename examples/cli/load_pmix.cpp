// Linking to libpmix would slow every start, and stop the command from running where the library is absent.
#include "ask.hpp"

#ifdef JOBMETA_CLI_PMIX_FOLDER
#include <dlfcn.h>

#include <string>

#include <jobmeta/pmix.hpp>

namespace cli {
namespace {

[[noreturn]] void fail_to_load(const std::string& reason) {
  throw jobmeta::NoAnswerError("cannot ask the launcher: it speaks PMIx, but " + reason +
                               "; install libpmix, or add its folder to LD_LIBRARY_PATH");
}

template <class Function>
void find_function(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(::dlsym(library, name));
  if (function == nullptr) fail_to_load(::dlerror());
}

/// The search path comes first, since the job's modules or mpirun put the launcher's own library there.
jobmeta::PmixFunctions load_pmix() {
  constexpr int mode = RTLD_NOW | RTLD_GLOBAL;  // The library's plug-ins use its symbols.
  void* library = ::dlopen("libpmix.so.2", mode);
  if (library == nullptr) {
    const std::string reason = ::dlerror();
    library = ::dlopen(JOBMETA_CLI_PMIX_FOLDER "/libpmix.so.2", mode);
    if (library == nullptr) fail_to_load(reason);
  }
  jobmeta::PmixFunctions pmix{};
  find_function(library, "PMIx_Init", pmix.init);
  find_function(library, "PMIx_Finalize", pmix.finalize);
  find_function(library, "PMIx_Put", pmix.put);
  find_function(library, "PMIx_Commit", pmix.commit);
  find_function(library, "PMIx_Fence_nb", pmix.fence_nb);
  find_function(library, "PMIx_Get", pmix.get);
  find_function(library, "PMIx_Error_string", pmix.error_string);
  return pmix;
}

}  // namespace

jobmeta::Exchange open_exchange(const jobmeta::ExchangeOptions& options) {
  return jobmeta::open_exchange(options, load_pmix);
}

}  // namespace cli

#else

jobmeta::Exchange cli::open_exchange(const jobmeta::ExchangeOptions& options) {
  return jobmeta::open_exchange_core(options);
}

#endif
