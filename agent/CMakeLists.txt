weft_library(transfer PUBLIC weft::wire PRIVATE PkgConfig::xxhash)
weft_library(agent FOLDERS . environment memory probe process task PUBLIC weft::os
  PRIVATE weft::lock weft::transfer weft::files weft::output PkgConfig::hwloc spdlog::spdlog)
weft_embed(agent/environment/software_text.hpp weft::agent kWithSoftware=environment/with-software)
# Speed 1 must mean the same in every kind of build.
set_source_files_properties(probe/speed_kernel.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all"
                                                              SKIP_UNITY_BUILD_INCLUSION ON)
