function value = octport_state (name, value)
  % Get or set a piece of the harness's state. Locked, so that it survives `clear all`.
  persistent state = struct ('shake', 0, 'answers', {{}}, 'streams', [], 'optimising', false, ...
                             'drawing', false, 'kept', struct ());
  mlock ();
  if nargin == 2
    state.(name) = value;
  else
    value = state.(name);
  end
end
