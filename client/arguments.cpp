#include "client/arguments.hpp"

#include "base/paths.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "client/help.hpp"
#include "client/show/terminal.hpp"
#include "proto/locations.hpp"

#include <CLI/CLI.hpp>

namespace awagc::client {
namespace {

/// Gives CLI11 the option that fits a variable's type.
class Binder {
public:
    Binder(CLI::App& app, const Option& option)
        : app_(app), option_(option), name_(option.names.empty() ? option.value : option.names) {}

    CLI::Option* operator()(Flag* flag) const {
        return app_.add_flag_callback(name_, [flag] { *flag = true; })->disable_flag_override();
    }
    CLI::Option* operator()(Detail* detail) const {
        return app_
            .add_flag_function(
                name_, [detail](std::int64_t count) { *detail = count > 1 ? Detail::bulk_too : Detail::every_item; })
            ->disable_flag_override();
    }
    CLI::Option* operator()(OneOrMore* values) const {
        const auto store = [values, option = &option_](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) values->push_back(checked(*option, text));
        };
        return app_.add_option_function<std::vector<std::string>>(name_, store)
            ->allow_extra_args(option_.names.empty());
    }
    CLI::Option* operator()(std::optional<std::string>* value) const {
        return parsed(value, [](std::string_view text) { return std::optional<std::string>(text); }, "");
    }
    CLI::Option* operator()(std::optional<std::int64_t>* value) const {
        return parsed(value, whole_number, "a whole number, 0 or more");
    }
    CLI::Option* operator()(std::optional<Duration>* value) const {
        return parsed(value, parse_duration, "a duration such as 30d, 2w or 1h30m");
    }
    CLI::Option* operator()(Option::SimpleDuration simple) const {
        return parsed(simple.value, parse_simple_duration, "a whole number and d, h, m or s, such as 30d");
    }
    CLI::Option* operator()(std::optional<ByteSize>* value) const {
        return parsed(value, parse_size, "a size such as 10GiB");
    }
    CLI::Option* operator()(std::optional<proto::AgeBy>* value) const {
        return parsed(value, from_token<proto::AgeBy>, "");
    }

private:
    static std::string checked(const Option& option, const std::string& text) {
        if (text.empty())
            throw CLI::ValidationError(std::string(option.names.empty() ? option.value : option.long_name()),
                                       "it is empty");
        return option.is_path() && !text.starts_with('/') ? join(working_directory(), text) : text;
    }

    template <class T, class Parse>
    CLI::Option* parsed(std::optional<T>* value, Parse parse, const char* wanted) const {
        const auto store = [value, parse, wanted, option = &option_](const std::string& text) {
            const auto result = parse(checked(*option, text));
            if (!result) throw CLI::ValidationError(std::string(option->long_name()), text + " is not " + wanted);
            *value = T(*result);
        };
        CLI::Option* added = app_.add_option_function<std::string>(name_, store);
        if (!option_.names.empty()) added->take_last();
        return option_.choices.empty() ? added : added->check(CLI::IsMember(option_.choices));
    }

    CLI::App& app_;
    const Option& option_;
    std::string name_;
};

class Parser {
public:
    std::optional<Invocation> parse(int argc, char** argv) && {
        CLI::App app("", "awagc-client");
        app.set_version_flag("--version", "awagc-client " AWAGC_VERSION);
        app.require_subcommand(0, 1);
        add_options(app, leading_options());
        add_options(app, common_options());
        add_commands(app, "");
        try {
            app.parse(argc, argv);
        } catch (const CLI::CallForVersion& version) {
            out().line(version.what());
            return std::nullopt;
        } catch (const CLI::CallForHelp&) {
            show_help(out(), call_.command);
            return std::nullopt;
        } catch (const CLI::ParseError& error) {
            throw Failure(Exit::usage, std::string(error.what()) + "; see `awagc-client " + typed() + "--help`");
        }
        if (call_.command == nullptr || call_.command->run == nullptr) {
            show_help(err(), call_.command);
            throw Failure(Exit::usage, "name a command");
        }
        for (const Option* option : leading_options()) {
            const std::string name(option->names);
            if (app.count(name) > 0 && !std::ranges::contains(call_.command->options, option)) {
                throw Failure(Exit::usage, typed() + "takes no " + name);
            }
        }
        if (call_.json && call_.stream) throw Failure(Exit::usage, "--json and --stream exclude one another");
        call_.program = *argv;
        return std::move(call_);
    }

private:
    [[nodiscard]] std::string typed() const {
        return call_.command != nullptr ? std::string(call_.command->words) + ' ' : "";
    }

    void add_options(CLI::App& app, const std::vector<const Option*>& options) {
        for (const Option* option : options)
            std::visit(Binder(app, *option), option->variable(call_))->required(option->is_required);
    }

    /// A command gets its options only once it is named: making them all would take as long as a small plan.
    void add_commands(CLI::App& parent, const std::string& prefix) {
        for (const Command& command : commands()) {
            if (!command.words.starts_with(prefix) || command.words.find(' ', prefix.size()) != std::string_view::npos)
                continue;
            const std::string word(command.words.substr(prefix.size()));
            CLI::App* app = parent.add_subcommand(word);
            app->preparse_callback([this, app, &command, prefix, word](std::size_t) {
                if (typed() != prefix) throw CLI::ExtrasError({word});
                if (prefix.empty()) call_.name = word;
                call_.command = &command;
                add_options(*app, command.options);
                add_options(*app, common_options());
                add_commands(*app, typed());
            });
        }
    }

    Invocation call_;
};

} // namespace

std::optional<Invocation> parse_arguments(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (!words.empty() && words.front() == "--complete") {
        show_completions({words.begin() + 1, words.end()});
    } else if (words == std::vector<std::string>{"--man-page"}) {
        show_man_page();
    } else {
        return Parser().parse(argc, argv);
    }
    return std::nullopt;
}

} // namespace awagc::client
