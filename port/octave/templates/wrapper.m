function varargout = NAME (varargin)
  [varargout{1:nargout}] = HOOK ('NAME', @octport_inner_NAME, varargin{:});
end
