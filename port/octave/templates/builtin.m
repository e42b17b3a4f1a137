function varargout = NAME (varargin)
  % The user has a NAME.m. Being private, this one still comes first for the harness.
  [varargout{1:nargout}] = builtin ('NAME', varargin{:});
end
