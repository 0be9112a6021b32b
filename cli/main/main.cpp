#include "cli/commands/dispatch.hpp"

int main(int argc, char** argv) { return weft::cli::dispatch({argv + 1, argv + argc}); }
