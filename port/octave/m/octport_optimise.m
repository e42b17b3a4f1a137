function varargout = octport_optimise (name, inner, varargin)
  % Call a function. If it is given a handle it may be an optimiser, so log its calls to that handle.
  place = find (cellfun ('isclass', varargin, 'function_handle'), 1);
  outermost = ~isempty (place) && ~octport_state ('optimising');
  if outermost
    octport_log (6, name);
    objective = varargin{place};
    varargin{place} = @(varargin) watched (objective, varargin{:});
    octport_state ('optimising', true);
    finished = onCleanup (@() octport_state ('optimising', false));
  end
  [varargout{1:nargout}] = inner (varargin{:});
end

function varargout = watched (objective, varargin)
  [varargout{1:max (nargout, 1)}] = objective (varargin{:});
  cost = varargout{1};
  if isnumeric (cost) && isscalar (cost) && isreal (cost) && nargin > 1 && isfloat (varargin{1})
    % One weighted sum stands for the point (see `fingerprint` in job.py).
    x = full (real (varargin{1}(:)));
    octport_log (7, [double(cost); double(abs (x))' * (1 + mod ((1:numel (x))' * 0.6180339887498949, 1))]);
    % Shaking the results stands for the objective's own rounding, which round inputs would never show.
    for k = 1:numel (varargout)
      varargout{k} = octport_shake (varargout{k}, true);
    end
  end
end
