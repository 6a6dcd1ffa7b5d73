-- Plans, and the buffer that shows them. Call these inside `daemon.run`.
local daemon = require("awagc.daemon")
local text = require("awagc.text")

local M = {}

-- Bounds what the editor has to decode. The counts of each reason are whole regardless.
local CANDIDATE_LIMIT = 5000

-- The buffer that shows a plan, and the candidate on each of its lines.
local buffer, items

--- An enrolled target gets its recorded flags, so that its plan agrees with the status line.
local function plan_of(target, list)
  if target.blocked and target.blocked.stalled then
    return { error = "It cannot be planned while a job on it has stalled." }
  end
  local params = { type = target.type, root = target.root, list = list, limit = CANDIDATE_LIMIT, bulk = false }
  local problem, result, candidates =
    daemon.try("plan", daemon.selection(vim.tbl_extend("force", params, target.flags or {})))
  return problem and { error = problem }
    or vim.tbl_extend("force", result.targets[1], { id = result.plan_id, candidates = candidates })
end

--- One plan for each target of the project, with the target's `status` after it. `list` is as in the protocol.
function M.make(list)
  local targets, plans = daemon.targets(), {}
  if #targets == 0 then
    error("no project holds " .. vim.fn.getcwd(), 0)
  end
  for position, target in ipairs(targets) do
    plans[position] = plan_of(target, list)
    plans[position].status = daemon.status_of(target) or target
  end
  return plans
end

--- Plans again, so that the status line and any open plan show a change. With `opens`, it opens one.
function M.show(opens)
  local plans = M.make("all")
  local lines
  lines, items = text.plans(plans, daemon.status.config_error)
  if not (buffer and vim.api.nvim_buf_is_valid(buffer)) then
    if not opens then
      return
    end
    vim.cmd("botright new")
    vim.cmd("setlocal buftype=nofile bufhidden=wipe noswapfile nomodeline")
    buffer = vim.api.nvim_get_current_buf()
  elseif opens then
    vim.fn.win_gotoid(vim.fn.win_findbuf(buffer)[1])
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

--- The `item` parameter for the cursor's line, in a plan. A session's path is that of its database.
function M.item_at_cursor()
  local item = vim.api.nvim_get_current_buf() == buffer and items[vim.fn.line(".")]
  return item and (item.kind == "session" and item.id or item.path) or nil
end

return M
