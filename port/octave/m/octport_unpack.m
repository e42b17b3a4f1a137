function value = octport_unpack (value)
  % The reverse of octport_pack.
  if iscell (value)
    nested = cellfun ('isclass', value, 'cell') | cellfun ('isclass', value, 'struct');
    value(nested) = cellfun (@octport_unpack, value(nested), 'UniformOutput', false);
  elseif isfield (value, 'octport_text')
    value = char (value.octport_text);
  elseif isfield (value, 'octport_mask')
    value = logical (value.octport_mask);
  elseif isfield (value, 'octport_function')
    value = closure (octport_unpack (value.octport_function), octport_unpack (value.workspace));
  elseif isstruct (value) && ~isempty (value)
    for name = fieldnames (value)'
      members = octport_unpack ({value.(name{1})});
      [value.(name{1})] = members{:};
    end
  end
end

function octport_handle = closure (octport_text, octport_workspace)
  if octport_text(1) ~= '@'
    octport_handle = str2func (octport_text);
    return;
  end
  for [octport_value, octport_name] = octport_workspace
    assign (octport_name, octport_value);
  end
  octport_handle = eval (octport_text);
end

function assign (name, value)
  assignin ('caller', name, value);
end
