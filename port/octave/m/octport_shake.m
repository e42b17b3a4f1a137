function value = octport_shake (value, round_numbers)
  % In a rerun, move each value up or down by about one unit in its last place.
  % Round numbers (3, 0.5, 2.25) are exact, and may be indices, labels or ties, so they stay unless asked for.
  % A negative shake asks for them in matrices.
  shake = octport_state ('shake');
  if shake == 0
    return;
  elseif iscell (value)
    value = cellfun (@octport_shake, value, 'UniformOutput', false);
  elseif isstruct (value) && isscalar (value)
    value = structfun (@octport_shake, value, 'UniformOutput', false);
  elseif isfloat (value) && ~issparse (value)
    moved = isfinite (value) & value ~= 0;
    if nargin < 2 && (shake > 0 || isvector (value))
      moved = moved & value * 1024 ~= fix (value * 1024);
    end
    picked = value(moved)(:);
    % The direction is a hash of the value, so that ties and symmetry survive, and rand's state is left alone.
    [mantissa, exponent] = log2 (double (abs (picked)));
    hash = 43758.5453 * sin (1e6 * mantissa + 12.9898 * exponent + 78.233 * shake);
    value(moved) = picked + (2 * (hash - floor (hash) < 0.5) - 1) .* sign (picked) .* eps (abs (picked));
  end
end
