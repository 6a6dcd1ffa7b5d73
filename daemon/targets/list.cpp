#include "daemon/targets/awa/target.hpp"
#include "daemon/targets/cleveragents/target.hpp"
#include "daemon/targets/rules/target.hpp"

namespace awagc {

TargetTypes TargetTypes::all() { return TargetTypes({&awa::type(), &cleveragents::type(), &rules::type()}); }

} // namespace awagc
