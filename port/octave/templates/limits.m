function varargout = NAME (varargin)
  % The limits of axes that do not exist.
  if nargout > 0
    varargout{1} = repmat ([0, 1], 1, 1 + strcmp ('NAME', 'axis'));
  end
end
