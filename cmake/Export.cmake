# The libraries for other programs: find_package(weft), and then weft::planner or weft::client.
add_library(weft_planner INTERFACE)
add_library(weft::planner ALIAS weft_planner)
target_link_libraries(weft_planner INTERFACE weft::comparison weft::formats weft::search weft::tradeoff)
target_compile_features(weft_planner INTERFACE cxx_std_20)
target_compile_features(weft_client PUBLIC cxx_std_20)

weft_export(base os model status slurm_syntax formats schedulers search engine simulator comparison tradeoff planner
            ssh tasks recipes client)
install(DIRECTORY include/weft DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(weftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT weftTargets NAMESPACE weft:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(FILES cmake/weftConfig.cmake ${PROJECT_BINARY_DIR}/weftConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
