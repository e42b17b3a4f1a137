function drawn = randi (varargin)
  % Logged as one draw, without the calls to rand behind it.
  octport_state ('drawing', true);
  unwind_protect
    drawn = feval (octport_state ('real').randi, varargin{:});
  unwind_protect_cleanup
    octport_state ('drawing', false);
  end_unwind_protect
  octport_log (3, drawn);
end
