#include "client/tasks/protocol.hpp"

#include "client/tasks/encoding.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {

void send_request(const Channel& channel, const Request& request) { channel.send(encode(request)); }

Request receive_request(const Channel& channel) { return decode<Request>(channel.receive()); }

void send_reply(const Channel& channel, const Reply& reply) { channel.send(encode(reply)); }

Reply receive_reply(const Channel& channel) {
  auto reply = decode<Reply>(channel.receive());
  const auto* const refusal = std::get_if<Refusal>(&reply);
  if (refusal == nullptr) return reply;
  if (refusal->kind == Refusal::Kind::bad_input) throw InputError(refusal->message);
  if (refusal->kind == Refusal::Kind::interruption) throw Interruption(refusal->message);
  throw std::runtime_error(refusal->message);
}

void throw_complaint(std::string errors) {
  constexpr std::string_view kPrefix = "weft: ";
  if (errors.starts_with(kPrefix)) errors.erase(0, kPrefix.size());
  if (errors.ends_with('\n')) errors.pop_back();
  throw InputError(errors);
}

}  // namespace weft::client
