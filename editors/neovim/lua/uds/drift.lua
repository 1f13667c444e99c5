-- The canonical file as it was translated, beside the canonical file now, in a tab of their own.
local server = require('uds.server')
local M = {}

function M.show(buffer)
  server.ask(buffer, 'uds/drift', {}, function(change)
    local path = vim.uri_to_fname(change.canonical)
    local name = vim.fn.fnamemodify(path, ':.')
    if change.diff == '' then
      return server.say(('Nothing has changed since %s in %s.'):format(change.date, name))
    end
    vim.cmd('tabedit ' .. vim.fn.fnameescape(path))
    vim.cmd.diffthis()

    local title = ('uds://%s/%s/%s'):format(change.date, change.commit, name)
    local before = vim.fn.bufadd(title)
    local options = vim.bo[before]
    options.buftype, options.bufhidden, options.swapfile = 'nofile', 'wipe', false
    options.modeline, options.modifiable = false, true
    vim.api.nvim_buf_set_lines(before, 0, -1, true, vim.split((change.before:gsub('\n$', '')), '\n'))
    options.filetype, options.modifiable = vim.bo.filetype, false
    vim.api.nvim_open_win(before, true, { split = 'left' })
    vim.cmd.diffthis()
    vim.cmd.wincmd('p')
  end)
end

return M
