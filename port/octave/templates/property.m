function varargout = NAME (varargin)
  % Only the root object, 0, exists.
  if nargin > 0 && isequal (varargin{1}, 0)
    [varargout{1:nargout}] = builtin ('NAME', varargin{:});
  elseif nargout > 0
    varargout{1} = ones (1, 4);
  end
end
