-- Run by test_editors.py in headless Neovim, in a project with one expired run.
local awagc = require("awagc")

local function expect(what, condition)
  assert(vim.wait(60000, condition, 10), what .. "; the status line is '" .. awagc.statusline() .. "'")
end

local function expect_line(text)
  expect("expected " .. text, function() return awagc.statusline() == text end)
end

local function session()
  awagc.setup()
  expect("expected some space", function() return awagc.statusline():match("^awagc %d.*KiB$") end)
  local before = awagc.statusline()

  vim.cmd("AwagcPlan")
  expect("expected the plan", function() return vim.fn.search("run-expired") > 0 end)

  local asked = 0
  vim.fn.confirm = function() -- no, and then yes
    asked = asked + 1
    return asked == 1 and 2 or 1
  end
  vim.cmd("AwagcSweep")
  expect("expected a question", function() return asked == 1 end)

  vim.fn.system({ "awagc-client", "stop" })
  expect_line("")
  vim.fn.system({ "awagc-client", "start" })
  expect_line(before)

  vim.cmd("AwagcSweep")
  expect_line("awagc 0 B")

  vim.fn.writefile({}, ".awa/locks/unknown")
  vim.fn.system({ "awagc-client", "plan" })
  expect_line("awagc blocked")
end

local passed, problem = pcall(session)
io.stderr:write(passed and "" or problem)
vim.cmd(passed and "qall!" or "cquit")
