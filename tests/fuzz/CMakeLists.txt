weft_library(fuzz FOLDERS . PRIVATE weft::planner weft::coordinator weft::transfer weft::report)

if(WEFT_FUZZ)
  foreach(reader workflow platform dax pegasus wfformat dot simgrid journal messages)
    add_executable(fuzz_${reader} target/target.cpp)
    target_compile_definitions(fuzz_${reader} PRIVATE WEFT_READER="${reader}")
    target_link_libraries(fuzz_${reader} PRIVATE weft::fuzz -fsanitize=fuzzer)
  endforeach()
else()
  # Not linked, but compiled and linted with the rest.
  add_library(fuzz_target OBJECT target/target.cpp)
  target_compile_definitions(fuzz_target PRIVATE WEFT_READER="workflow")
  target_link_libraries(fuzz_target PRIVATE weft::fuzz)
endif()
