function varargout = NAME (varargin)
  % Data that the original reads for itself is an input too, so a rerun shakes it.
  data = octport_shake (builtin ('NAME', varargin{:}));
  if nargout > 0 || ~strcmp ('NAME', 'load')
    varargout{1} = data;
  elseif isstruct (data)
    for [value, name] = data
      assignin ('caller', name, value);
    end
  else
    [~, name] = fileparts (varargin{find (~strncmp (varargin, '-', 1), 1)});
    assignin ('caller', regexprep (regexprep (name, '\W', '_'), '^(\d)', 'X$1'), data);
  end
end
