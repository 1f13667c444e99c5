-- The server's own requests, which docs/protocol.md describes.
local M = {}

function M.say(message, level)
  vim.notify('UDS: ' .. message, level or vim.log.levels.INFO)
end

--- Ask about a buffer. `on_result` gets the result and the client; a failure is shown to the user,
--- or given to `on_failure`.
function M.ask(buffer, method, params, on_result, on_failure)
  on_failure = on_failure or function(message)
    M.say(message, vim.log.levels.WARN)
  end
  local client = vim.lsp.get_clients({ bufnr = buffer, name = 'uds_lsp' })[1]
  if not client then
    return on_failure('The server is not attached to this buffer. See :checkhealth vim.lsp')
  end
  params = vim.tbl_extend('keep', params, {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = vim.lsp.util.make_position_params(0, client.offset_encoding).position,
  })
  client:request(method, params, function(failure, result)
    if failure then
      on_failure(failure.message)
    else
      on_result(result, client)
    end
  end, buffer)
end

return M
