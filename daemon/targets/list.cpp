#include "daemon/targets/awa/target.hpp"
#include "daemon/targets/cleveragents/target.hpp"
#include "daemon/targets/rules/target.hpp"
#include "daemon/targets/tools/target.hpp"

namespace awagc {

TargetTypes TargetTypes::all() {
    return TargetTypes({&awa::type(), &cleveragents::type(), &tools::type(), &rules::type()});
}

} // namespace awagc
