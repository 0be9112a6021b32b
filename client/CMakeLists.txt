set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
weft_library(ssh PUBLIC weft::base weft::os)
weft_library(tasks PUBLIC weft::ssh weft::status PRIVATE weft::formats ${json})
weft_library(recipes PUBLIC weft::tasks PRIVATE weft::formats ${json})
weft_library(client FOLDERS jobs PUBLIC weft::recipes)
target_compile_definitions(weft_ssh PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

weft_embed(client/recipes/recipe_texts.hpp weft::client kAutodockRecipe=recipes/shipped/autodock.yaml
  kDefaultRecipe=recipes/shipped/default.yaml kMpiRecipe=recipes/shipped/mpi.yaml)
install(DIRECTORY recipes/shipped/ DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/recipes COMPONENT program)
