if vim.g.loaded_uds then
  return
end
vim.g.loaded_uds = true

-- Root instruction files are Markdown, but have no ending that says so.
vim.filetype.add({
  filename = {
    ['.clinerules'] = 'markdown',
    ['.cursorrules'] = 'markdown',
    ['.roorules'] = 'markdown',
    ['.windsurfrules'] = 'markdown',
  },
})

local command = vim.api.nvim_create_user_command

command('UdsImpact', function(call)
  require('uds.quickfix').impact(0, call.args, call.count > 0 and call.count or nil)
end, { nargs = '?', count = 0, desc = 'List what a change here may affect, up to [count] hops away' })

command('UdsChanges', function(call)
  require('uds.worklist').changes(call.args, call.bang)
end, { nargs = '?', bang = true, desc = 'List what the changes since HEAD, or since a ref, may affect' })

command('UdsGaps', function(call)
  require('uds.worklist').gaps(call.bang)
end, { bang = true, desc = 'List the specs without code or tests, and with ! their requirements too' })

command('UdsTranslations', function(call)
  require('uds.quickfix').translations(0, call.args)
end, { nargs = '?', desc = 'List the drifted and missing translations, of one locale or of all' })

command('UdsDrift', function()
  require('uds.drift').show(0)
end, { desc = 'Diff the canonical file against its text when this variant was translated' })

command('UdsDesk', function(call)
  require('uds.desk').command(call.args)
end, {
  nargs = '?',
  complete = function(typed)
    return vim.tbl_filter(function(word)
      return vim.startswith(word, typed)
    end, require('uds.desk').WORDS)
  end,
  desc = 'Open this translation beside its canonical file, or take a step there',
})

command('UdsFixAll', function()
  vim.lsp.buf.code_action({
    context = { only = { 'source.fixAll' } },
    filter = function(action)
      return action.title:find('UDS', 1, true) ~= nil
    end,
    apply = true,
  })
end, { desc = 'Apply all safe UDS fixes to this buffer' })

-- Code actions and lenses lead to the same views, instead of the server's plain reports.
vim.lsp.commands['uds.showImpact'] = function(call, context)
  require('uds.quickfix').impact(context.bufnr, call.arguments[2])
end
vim.lsp.commands['uds.showDrift'] = function(_, context)
  require('uds.drift').show(context.bufnr)
end
vim.lsp.commands['uds.showSections'] = function(_, context)
  require('uds.desk').open(context.bufnr)
end
vim.lsp.commands['uds.openCreated'] = function(call, context)
  local created, origin = unpack(call.arguments)
  if origin then
    require('uds.quickfix').dependants(context.bufnr, origin)
  end
  vim.lsp.util.show_document({ uri = created }, 'utf-8', { focus = true })
end
