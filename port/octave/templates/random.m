function varargout = NAME (varargin)
  % Draws as usual, and logs the draw so that Python can be given the same numbers.
  if nargin > 0 && ischar (varargin{1}) && ~any (strcmp (varargin{1}, {'single', 'double'}))
    [varargout{1:nargout}] = builtin ('NAME', varargin{:});
    if nargin > 1
      octport_log (5, []);
    end
  else
    varargout{1} = octport_shake (builtin ('NAME', varargin{:}));
    if ~octport_state ('drawing')
      octport_log (find (strcmp ('NAME', {'rand', 'randn', 'randi', 'randperm'})), varargout{1});
    end
  end
end
