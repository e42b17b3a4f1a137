function value = octport_pack (value)
  % Rewrite what a MAT file would damage as tagged structs, which transport.py undoes.
  if iscell (value)
    % Full doubles need nothing, and are nearly everything.
    other = ~cellfun ('isclass', value, 'double');
    nested = cellfun ('isclass', value, 'cell');
    if all (nested(:)) && ~isempty (value) && all (cellfun ('size', value(:), 1) == 1) ...
       && all (cellfun ('ndims', value(:)) == 2)
      members = [value{:}];
      other(:) = ~all (cellfun ('isclass', members, 'double') | cellfun ('islogical', members)) ...
                 || any (cellfun (@issparse, members));
    end
    value(other) = cellfun (@octport_pack, value(other), 'UniformOutput', false);
  elseif isstruct (value)
    for name = fieldnames (value)'
      members = octport_pack ({value.(name{1})});
      [value.(name{1})] = members{:};
    end
  elseif ischar (value)
    value = struct ('octport_text', uint8 (value));
  elseif islogical (value) && issparse (value)
    value = struct ('octport_mask', double (value));
  elseif isa (value, 'function_handle')
    about = functions (value);
    workspace = struct ();
    if isfield (about, 'workspace') && strcmp (about.type, 'anonymous')
      workspace = about.workspace{1};
    end
    value = octport_pack (struct ('octport_function', func2str (value), 'workspace', workspace));
  elseif ~isnumeric (value) && ~islogical (value)
    value = octport_pack (struct ('octport_object', class (value)));
  end
end
