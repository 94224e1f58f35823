#include "monitor_node/live/api_bridge.h"

#include <charconv>
#include <future>

#include "common/scenario/scenario_source.h"
#include "common/text/errors.h"
#include "monitor_node/live/api.h"
#include "monitor_node/live/live_run.h"

namespace skewlab {
namespace {

using Reply = std::function<void(ApiAnswer)>;

std::int64_t position(const ApiRequest& request, const std::string& key) {
  std::int64_t value = 0;
  if (const auto given = request.query.find(key); given != request.query.end()) {
    const std::string& text = given->second;
    if (std::from_chars(text.data(), &text[text.size()], value).ptr != &text[text.size()]) {
      throw InputError(key + ": expected a whole number");
    }
  }
  return value;
}

void dispatch(LiveRun& run, const ApiRequest& request, const Reply& reply) try {
  const bool post = request.method == "POST";
  if (post && request.path == "/api/inject") {
    const Injection injection = parse_injection(request.body, "request");
    if (injection.at != TrueTime()) {
      throw InputError("at: a live injection takes effect at once; leave this key out");
    }
    run.inject(injection, [&run, reply](const Injected& injected) {
      reply({200, injected_json(run, injected)});
    });
  } else if (!post && request.path == "/api/status") {
    reply({200, status_json(run)});
  } else if (!post && request.path == "/api/feed") {
    reply({200,
           run.record().feed().since(position(request, "events"), position(request, "samples"))});
  } else if (!post && request.path == "/healthz") {
    reply({200, "{}"});
  } else {
    reply(ApiAnswer::error(404, "the API has GET /api/status, GET /api/feed and POST /api/inject"));
  }
} catch (const InputError& error) {
  reply(ApiAnswer::error(400, error.what()));
} catch (const Failure& error) {
  reply(ApiAnswer::error(503, error.what()));
}

}  // namespace

ApiAnswer ApiAnswer::error(int status, std::string_view message) {
  return {status, json_text({{"error", message}})};
}

ApiAnswer ApiBridge::answer(LiveRun& run, const ApiRequest& request) {
  const auto promise = std::make_shared<std::promise<ApiAnswer>>();
  std::future<ApiAnswer> future = promise->get_future();
  asio::post(io_, [&run, request, promise] {
    dispatch(run, request, [promise](ApiAnswer answer) { promise->set_value(std::move(answer)); });
  });
  constexpr auto step = std::chrono::milliseconds(20);
  for (auto left = std::chrono::seconds(10) / step; left > 0; --left) {
    if (future.wait_for(step) == std::future_status::ready) {
      return future.get();
    }
    if (closed_) {
      return ApiAnswer::error(503, "the run has ended");
    }
  }
  return ApiAnswer::error(504, "no answer came in 10 s; an injection may still take effect");
}

}  // namespace skewlab
