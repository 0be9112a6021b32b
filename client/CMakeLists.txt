set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
weft_library(ssh ssh PUBLIC weft::model weft::os)
weft_library(tasks tasks PUBLIC weft::ssh PRIVATE weft::formats ${json})
weft_library(recipes recipes PUBLIC weft::tasks PRIVATE weft::formats ${json})
weft_library(client jobs PUBLIC weft::recipes)
target_compile_definitions(weft_ssh PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_compile_features(weft_client PUBLIC cxx_std_20)

# A desktop program carries these, wherever it is put.
foreach(recipe autodock default mpi)
  file(READ recipes/shipped/${recipe}.yaml text)
  string(APPEND recipes "{\"${recipe}\", R\"recipe(${text})recipe\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS recipes/shipped/${recipe}.yaml)
endforeach()
configure_file(recipes/recipe_texts.hpp.in ${PROJECT_BINARY_DIR}/generated/recipes/recipe_texts.hpp @ONLY)
target_include_directories(weft_recipes PRIVATE ${PROJECT_BINARY_DIR}/generated/recipes)
install(DIRECTORY recipes/shipped/ DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/recipes COMPONENT program)

weft_export(os ssh tasks recipes client)
install(FILES jobs/client.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/client)
weft_install_headers(ssh/host.hpp tasks/bundle.hpp tasks/progress.hpp tasks/recipe_file.hpp tasks/tasks.hpp
                     recipes/job.hpp recipes/job_workflow.hpp recipes/recipe.hpp recipes/recipes.hpp)
