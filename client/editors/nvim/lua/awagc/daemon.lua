-- The connection, and the status of the project that holds the working directory.
local Connection = require("awagc.connection")
local text = require("awagc.text")

local M = {
  --- The result of `status`, kept current by subscription.
  status = { targets = {} },
}

local connection

local function show(status)
  M.status = status or { targets = {} }
  vim.cmd("redrawstatus!")
end

local function here()
  return { path = vim.fn.getcwd(), env = connection:environment() }
end

local function refresh(method)
  connection:call(method, here(), function(_, status) show(status) end)
end

--- The latest status of one of the project's targets, and its position.
function M.status_of(wanted)
  for position, target in ipairs(M.status.targets) do
    if target.type == wanted.type and target.root == wanted.root then
      return target, position
    end
  end
end

local function on_event(event)
  -- A sweep with flags of its own leaves its target without a plan.
  if event.event == "config" or event.event == "swept" and not event.target.planned_at then
    return refresh("status")
  end
  local _, position = M.status_of(event.target or {})
  if position then
    M.status.targets[position] = event.target
    show(M.status)
  end
end

local function complain(problem)
  text.say({ "awagc: " .. problem }, vim.log.levels.ERROR)
end

local function resume(job, ...)
  local passed, problem = coroutine.resume(job, ...)
  return passed or complain(problem)
end

--- Starts the daemon unless it runs, and then runs `job` as a coroutine. What it throws is shown as an error.
function M.run(job, client)
  if not connection then
    connection = Connection.new(client or "awagc-client", {
      opened = function() refresh("subscribe") end,
      closed = show,
      event = on_event,
    })
    vim.api.nvim_create_autocmd({ "DirChanged", "FocusGained" }, {
      callback = function() return connection.variables and refresh("status") end,
    })
  end
  connection:start(function(problem)
    if problem then
      return complain(problem)
    end
    resume(coroutine.create(job))
  end)
end

--- Inside `run`: waits for the answer without blocking the editor, and returns problem, result, candidates.
function M.try(method, params)
  local job = coroutine.running()
  connection:call(method, params, vim.schedule_wrap(function(...) resume(job, ...) end))
  return coroutine.yield()
end

--- As `try`, but throws the problem.
function M.call(method, params)
  local problem, result = M.try(method, params)
  return problem and error(problem, 0) or result
end

--- Adds the environment, which a request that chooses targets needs.
function M.selection(params)
  return vim.tbl_extend("force", params, { env = connection:environment() })
end

--- Inside `run`: the project's targets as they are now.
function M.targets()
  show(M.call("status", here()))
  return M.status.targets
end

return M
