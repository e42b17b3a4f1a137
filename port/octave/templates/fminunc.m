function varargout = fminunc (objective, varargin)
  if ischar (objective) && nargin > 1
    objective = str2func (objective);
  end
  [varargout{1:max (nargout, 1)}] = octport_optimise ('fminunc', octport_state ('real').fminunc, objective, varargin{:});
end
