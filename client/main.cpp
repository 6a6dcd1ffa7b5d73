#include "client/arguments.hpp"
#include "client/show/terminal.hpp"

int main(int argc, char** argv) {
    using namespace awagc;
    try {
        auto invocation = client::parse_arguments(argc, argv);
        const Exit exit = invocation ? invocation->command->run(*invocation) : Exit::ok;
        client::out().flush();
        return static_cast<int>(exit);
    } catch (const std::exception& problem) {
        client::complain(problem.what());
        return static_cast<int>(exit_of(problem));
    }
}
