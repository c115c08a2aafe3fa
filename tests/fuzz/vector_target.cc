// SPDX-License-Identifier: LGPL-2.1-or-later
// LDOSCENE_FUZZ_NARROWEST holds a fuzzer to the narrowest vector target.
#include <hwy/highway.h>

#include <cstdlib>

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (std::getenv("LDOSCENE_FUZZ_NARROWEST") != nullptr) {
    hwy::SetSupportedTargetsForTest(hwy::SupportedAndGeneratedTargets().back());
  }
  return 0;
}
