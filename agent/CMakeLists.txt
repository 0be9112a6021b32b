weft_library(courier courier PUBLIC weft::wire PRIVATE PkgConfig::xxhash fmt::fmt)
weft_library(agent . PUBLIC weft::os PRIVATE weft::claim weft::courier weft::files weft::output PkgConfig::hwloc spdlog::spdlog)
# Speed 1 must mean the same in every kind of build.
set_source_files_properties(speed_kernel.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all"
                                                        SKIP_UNITY_BUILD_INCLUSION ON)
