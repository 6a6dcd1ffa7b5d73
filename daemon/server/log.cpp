#include "daemon/server/log.hpp"

#include "base/paths.hpp"

#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace awagc::server {

void start_log(const std::string& folder, Echo echo) {
    constexpr std::size_t file_size = 1 << 20;
    constexpr std::size_t older_files = 2;
    const auto logger = std::make_shared<spdlog::logger>("awagcd");
    if (echo == Echo::to_stderr) logger->sinks().push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    try {
        if (!folder.empty()) {
            logger->sinks().push_back(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(join(folder, "awagcd.log"),
                                                                                             file_size, older_files));
        }
    } catch (const spdlog::spdlog_ex& problem) {
        logger->warn("{}", problem.what());
    }
    logger->set_pattern("%Y-%m-%dT%H:%M:%S.%e%z %l: %v");
    logger->set_error_handler([](const std::string&) {});
    logger->flush_on(spdlog::level::info);
    spdlog::set_default_logger(logger);
}

} // namespace awagc::server
