#pragma once

#include "base/codec.hpp"
#include "base/text.hpp"
#include "daemon/service/methods/table.hpp"
#include "daemon/service/service.hpp"
#include "tests/support/scratch.hpp"

#include <spdlog/spdlog.h>

namespace awagc::test {

/// A daemon's service without its socket or its scheduler, whose user lives in a scratch folder.
struct InProcess {
    explicit InProcess(TargetTypes types = TargetTypes::all())
        : service(locate(environment, ""), std::move(types), service::Storage::stored, std::nullopt) {
        spdlog::set_level(spdlog::level::off);
        make_private_folder(service.at.state);
        make_private_folder(scratch.path("tmp"));
    }

    /// Calls a method as a client would, and adds the candidates that it sends to `candidates`.
    Json call(std::string_view method, Json params) {
        if (!params.contains("env") && method != "history") params["env"] = environment;
        const auto send = [this](const service::Producer& producer) {
            std::string lines;
            while (producer(lines)) {
            }
            for (const std::string& line : split(lines, '\n')) {
                const Json message = parse_json(line);
                if (message.at("method") != "candidates") continue;
                for (const Json& item : message.at("params").at("items"))
                    candidates.push_back(decode<proto::Candidate>(item));
            }
        };
        candidates.clear();
        return service::method_named(method)(service, params, {1, os::Halt(), send});
    }

    Scratch scratch;
    Environment environment{{"HOME", scratch.path("home")}, {"TMPDIR", scratch.path("tmp")}};
    service::Service service;
    std::vector<proto::Candidate> candidates;
};

} // namespace awagc::test
