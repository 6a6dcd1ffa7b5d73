-- Shows the plan, asks, and deletes only what was shown. Call it inside `daemon.run`.
local daemon = require("awagc.daemon")
local plan = require("awagc.plan")
local text = require("awagc.text")

local YES, NO, UNDOABLY = 1, 2, 3

local function total(outcomes, figure)
  local sum = 0
  for _, outcome in ipairs(outcomes) do
    sum = sum + outcome.summary[figure]
  end
  return sum
end

local function deletes_something(made)
  return made.summary and made.summary.blocked == 0 and made.summary.planned_delete > 0
end

local function carry_out(plans, undoable)
  local swept, notes = {}, {}
  for _, made in ipairs(plans) do
    local problem, result = daemon.try("sweep", { plan_id = made.id, undoable = undoable, list = "none" })
    local outcome = result and result.targets[1] or {}
    table.insert(swept, outcome.summary and outcome)
    table.insert(notes, problem)
    vim.list_extend(notes, vim.tbl_map(function(failure) return failure.error end, outcome.failures or {}))
    vim.list_extend(notes, vim.tbl_filter(function(warning)
      return not vim.tbl_contains(made.warnings, warning)
    end, outcome.warnings or {}))
  end
  return swept, notes
end

return function()
  local plans = plan.make("none")
  local lines = text.plans(plans, daemon.status.config_error)
  plans = vim.tbl_filter(deletes_something, plans)
  local count = total(plans, "planned_delete")
  if count == 0 then
    return text.say(vim.list_extend(lines, { "awagc: nothing can be deleted" }))
  end
  local can_hold = #vim.tbl_filter(function(made) return made.below_min_free end, plans) == 0
  if not can_hold then
    table.insert(lines, "The disk is below min_free, so this cannot be held for undo.")
  end
  table.insert(lines, ("Delete %s (%s)?"):format(text.items(count), text.size(total(plans, "disk_bytes_planned"))))
  local answer = vim.fn.confirm(table.concat(lines, "\n"), "&Yes\n&No" .. (can_hold and "\n&Undoably" or ""), NO)
  if answer ~= YES and answer ~= UNDOABLY then
    return
  end

  local swept, notes = carry_out(plans, answer == UNDOABLY)
  local said = ("awagc: deleted %d of %s, freed %s"):format(total(swept, "deleted"), text.items(count),
    text.size(total(swept, "disk_bytes_freed")))
  if total(swept, "waiting") > 0 then
    said = ("%s; :AwagcUndo puts back %s"):format(said, text.items(total(swept, "waiting")))
  end
  text.say(vim.list_extend({ said }, notes), #notes > 0 and vim.log.levels.WARN or nil)
end
