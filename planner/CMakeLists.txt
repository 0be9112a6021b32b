weft_library(model FOLDERS model model/workflow PUBLIC weft::base)
weft_library(status PUBLIC weft::model)
weft_library(schedulers FOLDERS schedulers schedulers/placement PUBLIC weft::model)
weft_library(search FOLDERS search search/links PUBLIC weft::model PRIVATE weft::schedulers Threads::Threads)
weft_library(engine FOLDERS engine engine/* PUBLIC weft::model PRIVATE weft::schedulers)
weft_library(simulator PUBLIC weft::engine weft::search PRIVATE weft::schedulers weft::status)
weft_library(tradeoff PUBLIC weft::simulator PRIVATE weft::schedulers)
weft_library(learning PUBLIC weft::status PRIVATE PkgConfig::xxhash)
weft_library(analysis PUBLIC weft::status PRIVATE weft::simulator)
weft_library(comparison PUBLIC weft::simulator PRIVATE weft::schedulers)

# At -O2, GCC leaves the loops over nodes scalar. Unless they are aligned, their speed changes by several
# percent with where unrelated code happens to put them.
target_compile_options(weft_schedulers PRIVATE "$<$<CONFIG:Release>:-O3;-falign-functions=64;-falign-loops=32>")
