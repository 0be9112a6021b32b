#pragma once

#include "app/observer.hpp"

namespace weft::app {

/// This is the cluster's end of a client's SSH session. It answers requests on standard input and output
/// until the client leaves.
void serve_client(Observer& observer);

}  // namespace weft::app
