vim.api.nvim_create_user_command("AwagcPlan", function() require("awagc").plan() end, {
  desc = "Show what a sweep of this project would delete",
})
vim.api.nvim_create_user_command("AwagcSweep", function() require("awagc").sweep() end, {
  desc = "Plan this project, ask, and sweep it",
})
