function NAME (status, varargin)
  % Ends the script, and keeps its variables.
  if nargin > 0 && isnumeric (status) && status ~= 0
    error ('NAME(%d) was called', status);
  end
  error ('octport:exit', 'NAME was called');
end
